"""Prompts and messages, shown as they were."""

import streamlit as st

from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box

LONGEST_SHOWN = 40_000


def exact(text: str) -> None:
    is_long = len(text) > 1_200 or text.count("\n") > 14
    with st.container(border=True, height=340 if is_long else "content"):
        markup.show(box("line", "", box("text", text[:LONGEST_SHOWN])))
    if len(text) > LONGEST_SHOWN:
        markup.caption(f"These are the first {LONGEST_SHOWN:,} of {len(text):,} characters.")
