"""What a typed question would retrieve, and what it would narrowly miss."""

import streamlit as st

from memlens.context import ContextBuilder, Session
from memlens.context.near_misses import MOST_COMPARED, QUICKLY_COMPARED, WORDS_ONLY, NearMiss
from memlens.context.report import SessionReport, report
from memlens.language.sentences import listed
from memlens.records import Claim
from memlens.store.snapshot import Snapshot
from memlens.ui.context.controls import session_builder
from memlens.ui.context.exact_text import exact
from memlens.ui.frame import address
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.model_offer import with_offer
from memlens.ui.widgets.turns import said_by, turn


def typed_question() -> str:
    return st.text_input(
        "Ask a question, to see what it adds",
        key=address.private("question"),
        placeholder="Where do I live?",
        max_chars=2_000,
    ).strip()


def question_panel(snapshot: Snapshot, builder: ContextBuilder, question: str) -> None:
    added, missed = st.columns(2, gap="large")
    looks_further = st.query_params.get("further") == "yes"
    retrieval, offer = with_offer(
        _asked,
        "Searching",
        snapshot,
        builder.session,
        question,
        MOST_COMPARED if looks_further else QUICKLY_COMPARED,
        models_would="also find other wordings",
    )
    with added:
        st.subheader("What the question adds", anchor=False)
        _added(retrieval, builder)
    with missed:
        st.subheader("Related, but not given", anchor=False)
        if retrieval.misses.nearest:
            markup.show(*map(_miss, retrieval.misses.nearest))
        else:
            st.write("Nothing was found.")
        if note := (retrieval.misses.note or "").removeprefix(WORDS_ONLY):
            markup.caption(note.strip())
        if retrieval.misses.is_partial and not looks_further:
            st.button("Compare more", on_click=st.query_params.update, kwargs={"further": "yes"})
        offer()
    st.divider()


def _asked(snapshot: Snapshot, session: Session, question: str, most: int) -> SessionReport:
    return report(snapshot, session_builder(snapshot, session), question, most)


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
    how = badge("Our estimate", "medium") if approximate else badge("Its own search", "passed")
    when = badge("On every question" if automatic else "Only if it is looked up")
    return box(
        "entry", "", box("badges", "", box("heading", title), how, when), box("quiet", method)
    )


def _miss(miss: NearMiss) -> Html:
    record = miss.record
    place = f"{record.view.title}: {record.place}" if isinstance(record, Claim) else said_by(record)
    return box("row", "", markup.quotation(miss.text), box("quiet", f"{place}. {miss.reason}"))
