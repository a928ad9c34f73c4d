"""Choosing a live target: the real software, told and asked on a scratch copy."""

import os
from typing import Any

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import Result, Scenario, remove_remote, targets, wording
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.running import PlannedRun
from memlens.ui.frame import address
from memlens.ui.widgets import markup
from memlens.ui.widgets.server_form import kept_field
from memlens.vendor.live.programs import program_variable
from memlens.vendor.live.scratch import leftovers, remove_leftover
from memlens.vendor.live.target import KEY_VARIABLE, Options, Target

# A program is never named here: whoever could open the page could then start any.
_FIELDS = {
    "base_url": ("Model server's address", "http://localhost:11434/v1"),
    "model": ("Model's name", ""),
    "embedding_model": ("Embedding model's name", ""),
    "service": ("Memory service's address", "http://localhost:8888"),
    "bank": ("Bank to clone", "The one in this export"),
}


def live_run(scenario: Scenario, snapshot: Snapshot, is_fixed: bool) -> PlannedRun:
    markup.caption(
        "Tells the real software your correction, and asks it in new chats. It runs on a copy, "
        "so your own memory is unchanged."
    )
    _leftovers()
    target = _target(snapshot)
    options = _options(target)
    explained = "Untick this if you have already corrected it."
    tells = st.checkbox("Tell it the correction first", not is_fixed, help=explained)
    scenario = evaluation.applied(scenario, "tell" if tells else "none")
    evaluation.source_paths(snapshot)
    if options and (hosts := options.remote_hosts):
        markup.warning(wording.live_disclosure(target.title, hosts))

    def run(progress: Progress) -> list[Result]:
        assert options
        return [evaluation.run_live(scenario, snapshot, target.name, options, progress)]

    return PlannedRun("Run it on a copy", "Running the real software", run if options else None)


def _target(snapshot: Snapshot) -> Target:
    fitting = [name for name in targets() if name in (*snapshot.manifest.layouts, "command")]
    name = st.selectbox(
        "Which software",
        fitting,
        format_func=lambda name: targets()[name].title,
        **address.held("software"),
    )
    return targets()[name]


def _options(target: Target) -> Options | None:
    """Draw the target's fields. None until all that it needs are filled in."""
    names = [name for name in _FIELDS if name in (*target.needs, *target.takes)]
    chosen: dict[str, Any] = {}
    for name, column in zip(names, st.columns(len(names)) if names else [], strict=True):
        label, example = _FIELDS[name]
        chosen[name] = column.text_input(
            label if name in target.needs else f"{label}, if any",
            placeholder=example,
            help=f"A key is read from {KEY_VARIABLE}." if name == "base_url" else None,
            **kept_field(f"live {name}", ""),
        ).strip()
    if "refresh" in target.takes and chosen.get("service"):
        chosen["refresh"] = st.checkbox("Have it rebuild its summaries once it is told")
    variable = program_variable(target.name)
    if program := os.environ.get(variable):
        markup.caption(f"It starts {program}.")
    elif "program" in target.takes:
        markup.caption(f"To name the program, set {variable} before you start the dashboard.")
    if missing := [_FIELDS[name][0].lower() for name in target.needs if not chosen[name]]:
        markup.caption(f"Fill in the {' and the '.join(missing)}.")
        return None
    return Options(**{name: value for name, value in chosen.items() if value})


def _leftovers() -> None:
    if not (left := leftovers()):
        return
    notice = st.empty()
    with notice.container():
        st.warning("An earlier run was cut off, and left a scratch copy of your memory.")
        removing = st.button("Delete what it left")
    if removing:
        notice.empty()
        for problem in (p for leftover in left for p in remove_leftover(leftover, remove_remote)):
            markup.error(problem)
