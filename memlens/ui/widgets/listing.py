"""Lists: of rows to read, a page at a time, or of things to open."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import streamlit as st

from memlens.language.sentences import shorten
from memlens.ui.widgets.markup import Html, literal, show
from memlens.ui.widgets.paging import Item, paged


class Choice(NamedTuple):
    id: str
    text: str
    about: str


def listing(items: list[Item], row: Callable[[Item], Html], name: str, size: int = 20) -> None:
    place = st.container()
    if shown := paged(items, size, name):
        with place:
            show(*map(row, shown))


def choice_list(choices: Iterable[Choice], chosen: str, choose: Callable[[str], None]) -> None:
    with st.container(gap="xsmall", key="choices"):
        for choice in choices:
            st.button(
                f"{literal(shorten(choice.text, 160))}  \n*{literal(choice.about)}*",
                key=f"open {choice.id}",
                type="primary" if choice.id == chosen else "secondary",
                width="stretch",
                on_click=choose,
                args=[choice.id],
            )
