"""Choosing a model to answer the questions, and saying what it would be sent."""

import os
from collections.abc import Callable
from typing import Any

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import SERVERS, AnswerCache, Answerer, Result, wording
from memlens.judging.models import download
from memlens.runtime.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui.eval import answers
from memlens.ui.eval.flow.running import Run
from memlens.ui.frame import work
from memlens.ui.widgets import markup


def builtin() -> Answerer | None:
    fetch = f" The first run downloads it from huggingface.co ({download.DOWNLOAD_MB} MB)."
    markup.caption(
        "A small stand-in: it shows what this memory does to a model, not what your assistant "
        "would say. It runs on this computer, in a minute or two."
        + ("" if download.is_ready() else fetch)
    )
    return evaluation.make_answerer("builtin")


def _own_field(name: str, blank: object) -> dict[str, Any]:
    lasts = None if name.endswith(" key") else "session"
    return {"key": name, "value": blank, "persist_state": lasts}


def server(field: Callable[[str, object], dict[str, Any]] = _own_field) -> Answerer | None:
    """Draw a server's fields. None until they are filled in.

    `field` gives each widget its key and first value.
    """
    kind, address, model, key, wait = st.columns([6, 6, 4, 4, 3])
    names, options = list(SERVERS), field("server", next(iter(SERVERS)))
    first = names.index(options.pop("value"))
    name = kind.selectbox(
        "Where it runs", names, first, format_func=lambda name: SERVERS[name].title, **options
    )
    usual = evaluation.usual_address(name)
    url = address.text_input(
        "Address", placeholder=usual or "https://…/v1", **field(f"{name} address", "")
    )
    chosen = model.text_input("Model's name", **field(f"{name} model", ""))
    variable = SERVERS[name].key_variable
    secret = key.text_input(
        "API key, if needed",
        type="password",
        placeholder=f"From {variable}" if os.environ.get(variable) else None,
        help="It is never stored.",
        autocomplete="off",
        **field(f"{name} key", ""),
    )
    timeout = wait.number_input(
        "Timeout (s)", 1, 3_600, placeholder="Usual", **field("timeout", None)
    )
    if not (url or usual) or not (chosen or name == "llama.cpp"):
        markup.caption(f"Fill in {'' if url or usual else 'the address and '}the model's name.")
        return None
    return evaluation.make_answerer(name, url, chosen, secret, timeout=timeout)


def model_run(answerer: Answerer | None, plans: list[Result], snapshot: Snapshot, name: str) -> Run:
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

    return Run(label, "Asking the questions", run_all if answerer else None)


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
