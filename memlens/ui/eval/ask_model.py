"""Choosing a model to answer the questions, and saying what it would be sent."""

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import AnswerCache, Answerer, Result, wording
from memlens.judging.models import download
from memlens.runtime.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui.eval import answers
from memlens.ui.eval.running import PlannedRun
from memlens.ui.frame import work
from memlens.ui.widgets import markup


def builtin() -> Answerer | None:
    fetch = f" The first run downloads it from huggingface.co ({download.DOWNLOAD_MB} MB)."
    markup.caption(
        "A small model on this computer. Your own assistant may answer differently."
        + ("" if download.is_ready() else fetch)
    )
    return evaluation.make_answerer("builtin")


def model_run(
    answerer: Answerer | None, plans: list[Result], snapshot: Snapshot, name: str
) -> PlannedRun:
    """The run that asks a model.

    `plans` are the memory checks that the sessions are built from, and `name` names them.
    """
    fresh = st.checkbox("Ask again, instead of reusing earlier answers")
    label = "Ask the questions"
    if answerer and answerer.remote_host:
        label = f"Send to {answerer.remote_host} and ask"
        _disclose(plans, answerer.remote_host, name)

    def run_all(progress: Progress) -> list[Result]:
        cache = AnswerCache(fresh, snapshot.name)
        return [
            evaluation.run_scenario(
                plan.check,
                answerer,
                part_of(progress, number / len(plans), (number + 1) / len(plans)),
                snapshot=snapshot,
                earlier=plan.earlier,
                cache=cache,
            )
            for number, plan in enumerate(plans)
        ]

    return PlannedRun(label, "Asking the questions", run_all if answerer else None)


def _disclose(plans: list[Result], host: str, name: str) -> None:
    checks = [plan.check for plan in plans]
    sent = work.needed(
        "Measuring what is sent", (name, host), lambda _: wording.disclosure(checks, host)
    )
    markup.warning(sent or f"This sends memory to {host}.")
    with st.expander("See exactly what will be sent", key="sent", on_change="rerun") as details:
        for plan in plans if details.open else []:
            for outcome in evaluation.planned_sessions(plan.check):
                markup.caption(f"{wording.tested(plan.check.scenario)} · {outcome.probe.ask}")
                answers.sessions(outcome)
