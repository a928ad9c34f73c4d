"""What a typed question would retrieve, and what it would narrowly miss."""

import streamlit as st

from memlens.context import ContextBuilder
from memlens.context.near_misses import MOST_COMPARED, QUICKLY_COMPARED, NearMiss
from memlens.context.report import SessionReport, report
from memlens.language.sentences import listed
from memlens.records import Claim
from memlens.store.snapshot import Snapshot
from memlens.ui.context.exact_text import exact
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.turns import said_by, turn


def question_panel(snapshot: Snapshot, builder: ContextBuilder) -> None:
    question = st.text_input(
        "Ask a question, to see what retrieval would add",
        key="question",
        placeholder="Which port does the billing server use?",
        bind="query-params",
        max_chars=2_000,
    )
    if not question.strip():
        return
    most = MOST_COMPARED if st.session_state.get("look further") else QUICKLY_COMPARED
    with st.spinner("Searching"):
        retrieval = report(snapshot, builder, question, most)
    added, missed = st.columns(2, gap="large")
    with added:
        st.subheader("What the question adds", anchor=False)
        _added(retrieval, builder)
    with missed:
        st.subheader("Near misses", anchor=False)
        if retrieval.misses.nearest:
            markup.show(*map(_miss, retrieval.misses.nearest))
        else:
            st.write("None were found.")
        if retrieval.misses.note:
            markup.caption(retrieval.misses.note)
        if retrieval.misses.is_partial and most < MOST_COMPARED:
            st.button("Compare more of them", key="look further")
    st.divider()


def _added(retrieval: SessionReport, builder: ContextBuilder) -> None:
    parts = {part.view: part for part in retrieval.context.parts if part.delivery == "retrieved"}
    if not (builder.searchable or retrieval.archives):
        st.write("Nothing. This export has no memory that is searched.")
    for searched in (searched for searched in builder.searchable if searched.view in parts):
        search = searched.search
        markup.show(
            _heading(searched.view.title, search.method, searched.approximate, search.automatic)
        )
        exact(parts[searched.view].text)
    for archive in retrieval.archives:
        markup.show(_heading(archive.view.title, archive.method, True, False))
        turns = list(map(turn, archive.hits))
        markup.show(*turns or [box("text", "No message has every word of the question.")])
    if empty := [
        searched.view.title for searched in builder.searchable if searched.view not in parts
    ]:
        markup.show(box("text", f"Nothing is found in {listed(empty)}."))
        if any(
            searched.approximate and searched.view not in parts for searched in builder.searchable
        ):
            markup.caption("memlens matches keywords here. The assistant's search may find more.")


def _heading(title: str, method: str, approximate: bool, automatic: bool) -> Html:
    how = badge("Approximation", "medium") if approximate else badge("Its own method", "passed")
    when = badge("Runs on every question" if automatic else "Only if it is looked up")
    return box(
        "entry", "", box("badges", "", box("heading", title), how, when), box("quiet", method)
    )


def _miss(miss: NearMiss) -> Html:
    record = miss.record
    place = f"{record.view.title}: {record.place}" if isinstance(record, Claim) else said_by(record)
    return box("row", "", markup.quotation(miss.text), box("quiet", f"{place}. {miss.reason}"))
