"""What few corrections need: an earlier export to compare with, options, and keeping the test."""

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Scenario
from memlens.store import catalog
from memlens.ui.eval import questions, report
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.form import ScenarioForm
from memlens.ui.eval.state import Flow
from memlens.ui.eval.step3_edits import approved_plan
from memlens.ui.widgets import markup


def more_options(flow: Flow, now: MemoryNow | None) -> None:
    title = "Save this test, and other options"
    with st.expander(title, key="more", on_change="rerun", type="compact") as more:
        if not more.open:
            return
        if now:
            _earlier_export(flow, now)
        _options(flow.form)
        scenario = flow.form.scenario(questions.complete(flow.form))
        scenario = evaluation.as_exported(scenario) if scenario.forgets else scenario
        with st.container(horizontal=True, vertical_alignment="center"):
            _save(flow.form, scenario)
            _download(flow, now, scenario)


def _earlier_export(flow: Flow, now: MemoryNow) -> None:
    def changed() -> None:
        flow.before = st.session_state[key]

    others = [held.name for held in catalog.list_snapshots() if held.name != now.snapshot.name]
    key = f"{flow.key} earlier than {now.snapshot.name}"
    st.selectbox(
        "The export from before you corrected it",
        others,
        others.index(flow.before) if flow.before in others else None,
        key=key,
        placeholder="Choose an export" if others else "Import one to compare with",
        disabled=not others,
        on_change=changed,
    )
    report.since_earlier(now.result)


def _options(form: ScenarioForm) -> None:
    def changed() -> None:
        form.fields["require"] = ["history"] if st.session_state[key] else []

    name, repeats = st.columns(2)
    form.widget(name.text_input, "id", "Name of this test", key=f"{form.key} {form.drafted_from}")
    label, explained = "Times to ask a model each question", "The majority counts."
    form.widget(repeats.number_input, "repeats", label, min_value=1, max_value=25, help=explained)
    label, key = "It must also hold after the old claim comes up in a chat", f"{form.key} require"
    st.checkbox(label, bool(form.fields.get("require")), key, on_change=changed)


def _save(form: ScenarioForm, scenario: Scenario) -> None:
    explained = "Offers it in step 1, to run again on your next export."
    if not st.button("Save this test", icon=":material/bookmark:", help=explained):
        return
    try:
        # Edits are for one import, and a saved test is for the next.
        kept = scenario.model_copy(update={"edits": []})
        evaluation.save_scenario(kept, replace=scenario.id in form.saved_as)
    except MemlensError as error:
        markup.error(str(error))
    else:
        form.saved_as.add(scenario.id)
        st.toast("Saved. Step 1 now offers it.")


def _download(flow: Flow, now: MemoryNow | None, scenario: Scenario) -> None:
    if now:
        if not (plan := approved_plan(flow, now)):
            return
        scenario = scenario.model_copy(update={"edits": plan.scenario.edits})
        scenario = evaluation.with_decisions(scenario, now.check)
    st.download_button(
        "Download as YAML",
        scenario.to_yaml(),
        "scenario.yaml",
        help="With your answers and edits, for `memlens eval` and `memlens fix`.",
        on_click="ignore",
        type="tertiary",
    )
