"""Keeps a slow report from one run of a page to the next."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import streamlit as st

from memlens.store.snapshot import Snapshot

Arguments = ParamSpec("Arguments")
Report = TypeVar("Report")


def cached(report: Callable[Arguments, Report], doing: str) -> Callable[Arguments, Report]:
    """`doing` is shown while it is worked out."""
    keep = st.cache_resource(max_entries=4, show_spinner=doing, hash_funcs={Snapshot: _identity})
    return keep(report)


def _identity(snapshot: Snapshot) -> tuple[int, str]:
    # An id is given out again once its snapshot is closed.
    return id(snapshot), repr(snapshot.manifest)
