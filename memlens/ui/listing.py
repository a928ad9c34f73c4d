"""A long list of rows, a page at a time, with the page picker under it."""

from collections.abc import Callable

import streamlit as st

from memlens.ui.markup import Html, show
from memlens.ui.paging import Item, paged


def listing(items: list[Item], row: Callable[[Item], Html], name: str, size: int = 20) -> None:
    place = st.container()
    if shown := paged(items, size, name):
        with place:
            show(*map(row, shown))
