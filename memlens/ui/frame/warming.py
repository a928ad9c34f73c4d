"""Slow first steps, taken while something else is being waited for."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from threading import Timer

import plotly.graph_objects as go
import streamlit as st

from memlens.errors import MemlensError
from memlens.judging.choice import if_downloaded
from memlens.runtime.gc_tuning import collect_rarely
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

# In memories and messages. With fewer, each page is quick to do its own work.
LARGE = 10_000
# The browser needs the cores first.
DRAWING_SECONDS = 1.5
# Python waits for this at exit. A daemon thread, ended inside DuckDB, would abort the program.
_WORKER = ThreadPoolExecutor(1)


def load_libraries() -> None:
    """Import the slow libraries while the browser opens."""
    for name in ("pandas", "networkx", "memlens.eval", "memlens.review.queue"):
        import_module(name)
    import_module("memlens.loaders").layouts()
    collect_rarely()
    # While long work runs, a page waits this long for the interpreter after each query.
    sys.setswitchinterval(0.001)


def load_charts() -> None:
    """Draw a hidden chart, so that the browser loads Plotly while the snapshot is read."""
    with st.container(key="unseen"):
        st.plotly_chart(go.Figure(), key="unseen chart", config={"staticPlot": True})


@per_snapshot
def prepare_pages(snapshot: Snapshot) -> None:
    """Do what the search and the other pages need, while the person reads this one."""

    def begin() -> None:
        # The program may be ending.
        with suppress(RuntimeError):
            _WORKER.submit(_prepare, snapshot)

    later = Timer(DRAWING_SECONDS, begin)
    later.daemon = True
    later.start()


def _prepare(snapshot: Snapshot) -> None:
    from memlens.eval import offers
    from memlens.reports.subjects import words_of
    from memlens.review.queue import prepare_queue

    held = inventory(snapshot)
    _ = held.index, held.spellings, words_of(snapshot)
    if snapshot.manifest.claims + snapshot.manifest.messages > LARGE:
        # The page that needs it will meet the same error, and show it.
        with suppress(MemlensError):
            offers(snapshot)
            prepare_queue(snapshot)
            if_downloaded()
