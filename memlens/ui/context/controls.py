"""The choice of whose session to rebuild, of what kind, and with which settings."""

import streamlit as st

from memlens.context import ContextBuilder, Session, context_builder
from memlens.context.choices import Choices, choices
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address
from memlens.ui.frame.work import cached

session_builder = cached(context_builder, "Rebuilding the session")


def whose(snapshot: Snapshot) -> Choices:
    usual = choices(snapshot)
    if not usual.owners[1:]:
        return usual
    first = usual.owners.index(usual.owner or "")
    owner = st.selectbox("Whose memory", usual.owners, first, width=240, **address.held("owner"))
    return choices(snapshot, owner)


def chosen_session(snapshot: Snapshot, possible: Choices) -> ContextBuilder:
    """Draw the choices, for a row that the caller has opened."""
    usual = session_builder(snapshot, Session(owner=possible.owner))
    kind = version = project = day = budget = total = None
    if kinds := possible.kinds:
        kind = st.selectbox(
            "Kind of session",
            list(kinds),
            format_func=kinds.__getitem__,
            width=200,
            **address.held("session"),
        )
    if possible.projects:
        project = st.selectbox(
            "In the project",
            possible.projects,
            None,
            placeholder="None",
            width=200,
            **address.held("project"),
        )
    if kind in possible.dated_kinds:
        day = st.date_input("Starting on", None, width=140, **address.held("day"))
    if possible.versions or usual.takes_budget:
        with st.popover("What if…"):
            if usual.takes_budget:
                budget = _budget("Budget for each file", "budget")
            if usual.takes_total_budget:
                total = _budget("Budget for all files", "total")
            if possible.versions:
                version = _version(possible.versions)
    session = Session(
        owner=possible.owner,
        kind=None if kind == next(iter(kinds), None) else kind,
        version=version,
        project=project,
        budget=budget,
        total_budget=total,
        day=day,
    )
    return session_builder(snapshot, session)


def supposed(session: Session) -> list[str]:
    """The settings that are the person's, and not the export's."""
    settings = (
        session.budget and f"a budget of {session.budget:,} for each file",
        session.total_budget and f"a budget of {session.total_budget:,} for all files",
        session.version and f"version {session.version}",
    )
    return [setting for setting in settings if setting]


def _budget(label: str, name: str) -> int | None:
    return st.number_input(
        f"{label}, in characters", 1, 10**9, None, 500, placeholder="As now", **address.held(name)
    )


def _version(versions: dict[str, str]) -> str | None:
    return st.selectbox(
        "Version of the assistant",
        list(versions),
        None,
        placeholder="As now",
        help="  \n".join(f"**{name}**: {words}" for name, words in versions.items()),
        **address.held("version"),
    )
