"""Says when a page compared by words only, and offers the models. Only its button downloads."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

import streamlit as st

from memlens.errors import MemlensError
from memlens.importing.importer import reanalyse
from memlens.judging import choice
from memlens.judging.local_models import obstacle
from memlens.reports.method import used_models
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing, work
from memlens.ui.widgets import markup

Outcome = TypeVar("Outcome")


def with_offer(
    report: Callable[..., Outcome],
    doing: str,
    snapshot: Snapshot,
    *arguments: object,
    models_would: str,
    uses_analysis: bool = False,
) -> tuple[Outcome, Callable[[], None]]:
    """A cached report, and a function that draws the offer if it was made by words only.

    With `uses_analysis`, the report also rests on how the snapshot was analysed.
    """

    @wraps(report)
    def run(snapshot: Snapshot, _state: object, *rest: Any) -> tuple[Outcome, str | None]:
        return report(snapshot, *rest), _why_words()

    state = _why_words(), st.session_state.get("tries at the models")
    outcome, why = work.cached(run, doing)(snapshot, state, *arguments)
    is_stale = uses_analysis and bool(snapshot.manifest.claims) and not used_models(snapshot)
    return outcome, partial(_offer, snapshot, why, is_stale, models_would)


def _why_words() -> str | None:
    """None if the models are at hand. Otherwise their failure, which is empty if none was tried."""
    is_here = choice.are_wanted() and choice.are_ready()
    return obstacle(choice.USUAL, load=False) if is_here else ""


def _offer(snapshot: Snapshot, why: str | None, is_stale: bool, models_would: str) -> None:
    if why is None and not is_stale:
        return
    if why:
        markup.error(why)
    note = f"Compared by words only. The local models would {models_would}."
    if not choice.are_wanted():
        markup.caption(f"{note} MEMLENS_ANALYSIS has turned them off.")
        return

    def job(snapshot: Snapshot, progress: Progress) -> None:
        if reason := obstacle(choice.USUAL, progress):
            raise MemlensError(reason)
        if is_stale:
            reanalyse(snapshot, progress, with_models=True)

    size = "" if choice.are_ready() else f" ({choice.DOWNLOAD_MB} MB download, once)"
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.caption(note)
        is_asked = st.button(
            f"Use the models{size}",
            key=f"models to {models_would}",
            help="They come from huggingface.co and run here. None of your export is sent.",
            disabled=work.is_running(importing.analysis_key(snapshot.name)),
        )
    if is_asked:
        st.session_state["tries at the models"] = st.session_state.get("tries at the models", 0) + 1
        importing.change(snapshot, "Switching to the local models", job)
