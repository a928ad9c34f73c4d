"""Starts a run of the questions. A flow has one run at a time, and so one verdict."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens.errors import MemlensError
from memlens.eval import Result, save_run
from memlens.runtime.progress import Progress
from memlens.ui.eval.state import Flow
from memlens.ui.frame import work
from memlens.ui.widgets import markup


class PlannedRun(NamedTuple):
    """A way to ask the questions: its button's label, its progress title, and the work."""

    button: str
    title: str
    # None until all that it needs is filled in.
    ask: Callable[[Progress], list[Result]] | None


def run_button(flow: Flow, run: PlannedRun, name: str, bar: DeltaGenerator) -> None:
    """Draw the button that starts a run. Its answers are shown until `name` changes."""

    def ask(progress: Progress) -> None:
        assert run.ask
        results = run.ask(progress)
        for result in results:
            # It can still be read and downloaded, and the page says that it is not stored.
            with suppress(MemlensError):
                save_run(result)
        flow.answers = name, results

    is_main = not answered(flow, name)
    if bar.button(
        markup.literal(run.button),
        key="run",
        type="primary" if is_main else "secondary",
        disabled=not run.ask or work.is_running(_key(flow)),
    ):
        flow.answers, flow.notice, flow.runs = ("", []), "", flow.runs + 1
        work.start(_key(flow), run.title, ask, "eval")
        st.rerun()


def follow(flow: Flow) -> None:
    """Draw the run's progress, or why it failed."""
    work.outcome(_key(flow))
    if work.is_running(_key(flow)):
        markup.caption("You can leave this page. If you cancel, the answers so far are kept.")


def answered(flow: Flow, name: str) -> list[Result]:
    tested, results = flow.answers
    return results if tested == name else []


def _key(flow: Flow) -> str:
    return f"asking {flow.key}"
