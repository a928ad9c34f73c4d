"""Long lists, a page at a time."""

from typing import TypeVar

import streamlit as st

Item = TypeVar("Item")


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
