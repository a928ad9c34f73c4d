"""Prompts and messages, shown as they were."""

from collections.abc import Sequence

import streamlit as st

from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box

LONGEST_SHOWN = 40_000


def exact(text: str, marked: Sequence[str] = ()) -> None:
    """`marked` are passages of the text, in order."""
    is_long = len(text) > 1_200 or text.count("\n") > 14
    rest, pieces = text[:LONGEST_SHOWN], []
    for passage in marked:
        before, passage, rest = rest.partition(passage[: LONGEST_SHOWN // 2])
        pieces += [(before, False), (passage, True)]
    with st.container(border=True, height=340 if is_long else "content"):
        markup.show(box("line", "", markup.marked([*pieces, (rest, False)])))
    if len(text) > LONGEST_SHOWN:
        markup.caption(f"These are the first {LONGEST_SHOWN:,} of {len(text):,} characters.")
