"""The choice of whose session to rebuild, of what kind, and under which rules."""

import streamlit as st

from memlens.context import ContextBuilder, Session, context_builder
from memlens.context.choices import Choices, choices
from memlens.store.snapshot import Snapshot
from memlens.ui.frame.work import cached

session_builder = cached(context_builder, "Rebuilding the session")


def whose(snapshot: Snapshot) -> Choices:
    usual = choices(snapshot)
    if not usual.owners[1:]:
        return usual
    first = usual.owners.index(usual.owner or "")
    return choices(snapshot, st.selectbox("Whose sessions", usual.owners, first, width=320))


def chosen_session(snapshot: Snapshot, possible: Choices) -> ContextBuilder:
    generation = snapshot.manifest.analysis
    usual = session_builder(snapshot, Session(owner=possible.owner))
    kind = version = project = day = budget = total = None
    with st.container(horizontal=True):
        if possible.kinds:
            kinds = possible.kinds
            kind = st.selectbox(
                "Kind of session", list(kinds), format_func=kinds.__getitem__, width=210
            )
        if possible.projects:
            project = st.selectbox(
                "In the project", possible.projects, None, placeholder="None", width=210
            )
        if possible.versions:
            version = st.selectbox(
                "Rules of release",
                list(possible.versions),
                None,
                placeholder="The export's own",
                help="  \n".join(
                    f"**{name}**: {words}" for name, words in possible.versions.items()
                ),
                width=190,
            )
        if usual.takes_budget:
            budget = _budget("Budget for each file", f"each {generation}")
        if usual.takes_total_budget:
            total = _budget("Budget for all files", f"all {generation}")
        if kind in possible.dated_kinds:
            day = st.date_input("Starting on", None, width=160)
    session = Session(
        owner=possible.owner,
        kind=None if kind == next(iter(possible.kinds), None) else kind,
        version=version,
        project=project,
        budget=budget,
        total_budget=total,
        day=day,
    )
    return session_builder(snapshot, session)


def _budget(label: str, key: str) -> int | None:
    return st.number_input(
        label, 1, 10**9, None, 500, key=f"budget {key}", placeholder="Try a size", width=190,
        help="In characters. Left empty, it is the export's own, or none if that is not known.",
    )  # fmt: skip
