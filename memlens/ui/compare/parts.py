"""What the Compare page's tabs share."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from memlens.language.sentences import shorten
from memlens.records import Claim
from memlens.ui.frame import links
from memlens.ui.widgets.listing import Item, paged
from memlens.ui.widgets.markup import Html, badge, box, show, table

PAGE_SIZE = 20


def add_styles() -> None:
    st.html(Path(__file__).with_name("compare.css"))


def ask_for(exports: str) -> None:
    st.info(f"Import {exports} first. Samples work.")
    links.link("import", "Import an export")


def memory_cell(memory: Claim) -> Html:
    parts = [box("text", shorten(memory.statement, 300)), box("quiet", memory.view.title)]
    if not memory.may_reach:
        why = "cut by a budget" if memory.reach == "cut" else "never loaded"
        parts.append(badge(f"Held, but reaches no answer: {why}", "amber"))
    elif memory.reach == "cut":
        parts.append(badge("Cut by a budget, so only a search finds it", "amber"))
    return box("said", "", *parts)


def pair_table(
    header: list[str], pairs: list[tuple[Item, Item]], cell: Callable[[Item], Html], name: str
) -> None:
    place = st.container()
    if rows := [list(map(cell, pair)) for pair in paged(pairs, PAGE_SIZE, name)]:
        with place:
            show(box("sheet", "", table(header, rows, row_titles=False)))
