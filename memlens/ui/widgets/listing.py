"""Lists: of rows to read, a page at a time, or of things to open."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import streamlit as st

from memlens.language.sentences import shorten
from memlens.ui.widgets.markup import Html, literal, show

Item = TypeVar("Item")


class ListChoice(NamedTuple):
    id: str
    text: str
    about: str


def listing(items: list[Item], row: Callable[[Item], Html], name: str, size: int = 20) -> None:
    place = st.container()
    if shown := paged(items, size, name):
        with place:
            show(*map(row, shown))


def paged(items: list[Item], size: int, name: str = "") -> list[Item]:
    """Draw a page picker if one is needed, and return the items of the chosen page."""
    start = page_start(len(items), size, name)
    return items[start : start + size]


def page_start(total: int, size: int, name: str, showing: int = 0) -> int:
    """The number of items before the chosen page, which at first is that of item `showing`."""
    pages = -(-total // size)
    if pages <= 1:
        return 0
    number = st.pagination(pages, default=showing // size + 1, key=f"page of {name} {total}")
    return (number - 1) * size


def choice_list(choices: Iterable[ListChoice], chosen: str, choose: Callable[[str], None]) -> None:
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
