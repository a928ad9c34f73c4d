"""Keeps slow work from one run of a page to the next, until its snapshot is closed."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st

from memlens.remembering import per_snapshot
from memlens.store.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Report = TypeVar("Report")

# For each kind of report on one snapshot.
MOST_KEPT = 4


def cached(
    report: Callable[Concatenate[Snapshot, Arguments], Report], doing: str
) -> Callable[Concatenate[Snapshot, Arguments], Report]:
    """`doing` is shown while it is worked out. The other arguments are told apart by `repr`."""

    def recall(snapshot: Snapshot, /, *rest: Arguments.args, **named: Arguments.kwargs) -> Report:
        kept: dict[str, Report] = _reports(snapshot).setdefault(report.__qualname__, {})
        key = repr(([_identity(argument) for argument in rest], named))
        if (found := kept.get(key)) is None:
            with st.spinner(doing):
                found = kept[key] = report(snapshot, *rest, **named)
            for oldest in list(kept)[:-MOST_KEPT]:
                kept.pop(oldest, None)
        return found

    return recall


@per_snapshot
def _reports(_snapshot: Snapshot) -> dict[str, dict[str, Any]]:
    return {}


def _identity(argument: object) -> object:
    if isinstance(argument, list):
        return list(map(_identity, argument))
    return argument.manifest if isinstance(argument, Snapshot) else argument
