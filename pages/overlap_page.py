"""Overlap: which statements live in which views, and what each view adds."""

from pathlib import Path

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.reports.overlap import StatementCopies, overlap
from memlens.store.inventory import inventory
from memlens.ui import overlap as parts
from memlens.ui.frame import address, links
from memlens.ui.overlap.upset import upset
from memlens.ui.overlap.wordings import counted, statement_row, wording
from memlens.ui.widgets import markup, picture
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.listing import page_start, paged
from memlens.ui.widgets.markup import box, show

STATEMENTS_SHOWN = 7
WORDINGS_SHOWN = 6


def choose_cell(clicked: list[str]) -> None:
    """`clicked` is a name in the address, and its values. Choosing the same again clears it."""
    is_new = bool(clicked) and st.query_params.get_all(clicked[0]) != clicked[1:]
    for name in ("cell", "in", "statement"):
        st.query_params.pop(name, None)
    if is_new:
        st.query_params[clicked[0]] = clicked[1:]


def choose_statement(clicked: list[str]) -> None:
    st.query_params["statement"] = clicked[0]


def chosen_list() -> tuple[str, list[StatementCopies]]:
    if cell:
        own = report.cells.get(cell, [])
        where = f"these {len(cell)} places" if len(cell) > 1 else shorten(min(cell), 40)
        return f"{count(len(own), 'statement')} only in {where}", own
    if view:
        own = [statement for statement in report.statements if view in statement.views]
        return f"{count(len(own), 'statement')} in {shorten(view, 40)}", own
    own, total = report.repeated, count(len(report.statements), "statement")
    return f"{len(own):,} of {total} {'is' if len(own) == 1 else 'are'} stored more than once", own


def statement_list() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show(box("heading", title))
        if cell or view:
            st.button("Clear", type="tertiary", on_click=choose_cell, args=[[]])
    if not statements:
        markup.caption("Click a place to see what it holds.")
        return
    place, at = st.container(), statements.index(chosen) if chosen in statements else 0
    start = page_start(
        len(statements), STATEMENTS_SHOWN, f"{owner} {sorted(cell)} {view}", showing=at
    )
    page = statements[start : start + STATEMENTS_SHOWN]
    rows = (statement_row(snapshot, report, statement, statement is chosen) for statement in page)
    with place:
        picture.draw(box("statements", "", *rows), "statements", choose_statement)


def wordings(statement: StatementCopies) -> None:
    first, own = statement.copies[0], counted(snapshot, report, statement)
    with st.container(horizontal=True, vertical_alignment="center"):
        note = " Copies of one origin are one piece of evidence."
        is_echo = own.origins < sum(bool(copy.evidence) for copy in own.copies)
        show(box("heading", f"{own.tally}.{note if is_echo else ''}"))
        copies = paged(statement.copies, WORDINGS_SHOWN, f"wordings {first.id}")
        links.link("provenance", "See where it came from", memory=first.id)
    cards = (wording(snapshot, report, copy, copy in own.copies) for copy in copies)
    show(box("wordings", "", *cards))


st.title("Overlap")
snapshot = export_for("See which statements are stored in several places, and where.")
st.html(Path(parts.__file__).with_name("overlap.css"))
body = st.container(gap="xsmall")
plot, right = body.columns([8, 5], gap="medium")
side, owners, owner = right.container(gap="xsmall"), inventory(snapshot).owners, None
if owners[1:]:
    owner = side.selectbox(
        "Whose memory",
        owners,
        None,
        placeholder="Everyone's memory",
        label_visibility="collapsed",
        on_change=choose_cell,
        args=[[]],
        **address.held("owner"),
    )
with st.spinner("Counting the copies"):
    report = overlap(snapshot, owner)
if not report.statements:
    no_memories(snapshot, "there is nothing to compare")
    st.stop()

cell = frozenset(st.query_params.get_all("cell"))
view = st.query_params.get("in")
if not cell <= report.views.keys() or view not in (None, *report.views):
    st.toast("This export has no such place.")
    choose_cell([])
    cell, view = frozenset(), None
title, statements = chosen_list()
linked = st.query_params.get("statement")
chosen = report.by_copy.get(linked) if linked else next(iter(statements), None)
with plot:
    marked = frozenset(chosen.views if chosen else ())
    picture.draw(upset(report, cell, view, marked), "upset", choose_cell)
with side:
    statement_list()
with body:
    if chosen:
        wordings(chosen)
    elif linked:
        markup.warning("This export no longer holds the statement that the link names.")
markup.caption(
    "A statement counts once, however often it is stored. Notes and instructions count too."
)
