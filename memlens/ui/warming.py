"""Slow first steps, taken while something else is being waited for."""

import sys
from importlib import import_module
from threading import Thread

import plotly.graph_objects as go
import streamlit as st

from memlens.garbage import collect_rarely
from memlens.memories import inventory
from memlens.remembering import per_snapshot
from memlens.store.snapshot import Snapshot


def load_libraries() -> None:
    """For the time in which a browser opens."""
    for name in ("pandas", "networkx", "memlens.eval"):
        import_module(name)
    import_module("memlens.loaders").layouts()
    collect_rarely()
    # While long work runs, a page waits this long for the interpreter after each query.
    sys.setswitchinterval(0.001)


def load_charts() -> None:
    """An unseen chart makes the browser load Plotly while the server reads the snapshot."""
    with st.container(key="unseen"):
        st.plotly_chart(go.Figure(), key="unseen chart", config={"staticPlot": True})


@per_snapshot
def prepare_search(snapshot: Snapshot) -> None:
    """Index the memories' words while the person reads the page and types."""
    held = inventory(snapshot)
    Thread(target=lambda: (held.index, held.spellings), daemon=True).start()
