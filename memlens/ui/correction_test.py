"""The steps of testing one correction: say what is wrong, see what is left, ask in new chats."""

from functools import partial

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.memories import inventory
from memlens.progress import Progress
from memlens.store import catalog
from memlens.store.snapshot import Snapshot
from memlens.ui import eval_answers, eval_report, kept_results, links, markup, session
from memlens.ui.answer_sources import ask
from memlens.ui.copy_choices import copy_choices
from memlens.ui.probe_form import probe_form
from memlens.ui.scenario_form import Form, scenario_form
from memlens.ui.scenario_picker import pick_scenario, save_buttons
from memlens.ui.worked_out import worked_out


def correction_test() -> None:
    snapshot = session.current() if st.session_state.get("export") else None
    st.header("1. What did it get wrong?")
    if not snapshot:
        markup.caption("With no export you can still test your assistant, by pasting its replies.")
        links.link("import", "Import an export to find old copies in its memory too")
    elif not worked_out(
        "Looking for corrections", snapshot.manifest.analysis, partial(_read, snapshot)
    ):
        return
    if not (form := pick_scenario(snapshot)):
        return
    scenario_form(form, snapshot)
    if not form.is_started:
        st.info("Type the claim and your correction. The questions are then drafted for you.")
        return
    # The questions are drawn below the memory check, but belong to the scenario that it checks.
    memory = st.container()
    st.header(f"{3 if snapshot else 2}. Questions for a new chat")
    probe_form(form, snapshot)
    scenario = evaluation.build_scenario(form.scenario_fields())
    save_buttons(form, scenario)
    checked = None
    if snapshot:
        with memory:
            try:
                checked = _memory(form, scenario, snapshot)
            except MemlensError as error:
                markup.error(str(error))
        if not checked:
            return
    st.header(f"{4 if snapshot else 3}. Get the answers")
    if not scenario.probes:
        st.info("Add a question first. Only answers can prove that the correction took.")
        return
    ask(scenario, snapshot, checked, "eval")


def _read(snapshot: Snapshot, progress: Progress) -> bool:
    """What the form needs of an export, after which it follows the person's typing at once."""
    progress("Reading the memories", 0.0)
    held = inventory(snapshot)
    progress("Finding the names in them", 0.1)
    _ = held.cast
    progress("Indexing their words", 0.4)
    _ = held.index
    progress("Drafting a test for each correction", 0.7)
    evaluation.offers(snapshot)
    return True


def _memory(form: Form, scenario: Scenario, snapshot: Snapshot) -> Result | None:
    st.header("2. Where does the old claim survive?")
    picture = st.container()
    titles = ["The copies", "Compare ways of fixing it", "Compare with an earlier export"]
    copies, ways, exports = st.tabs(titles, key="memory view", on_change="rerun")
    with exports:
        before = _earlier_export(snapshot)
    with picture:
        if not (checked := kept_results.checked(scenario, snapshot, before)):
            return None
    with exports:
        eval_report.since_earlier(checked)
    with picture:
        answered = kept_results.answered(checked)
        eval_report.verdict(answered[0] if len(answered) == 1 else checked)
        if copies_left := checked.check.fixed or checked.check.stale:
            links.link("review", "Fix it for real, on the Review page", memory=copies_left[0].id)
        if checked.earlier:
            markup.caption(f"Tested as exported, against {checked.earlier.snapshot.name}.")
    with copies:
        copy_choices(form, checked.check, snapshot)
        eval_report.history(checked.check)
    if ways.open:
        with ways:
            _ways(checked, snapshot)
    return checked


def _earlier_export(snapshot: Snapshot) -> Snapshot | None:
    others = {held.name: held for held in catalog.list_snapshots() if held.name != snapshot.name}
    if not others:
        st.info(
            "Export your assistant's memory before you correct it, and again afterwards. Import "
            "both, and this shows what the assistant itself changed."
        )
        return None
    name = st.selectbox(
        "The export from before you corrected it",
        list(others),
        index=None,
        placeholder="Choose an export",
        key=f"earlier than {snapshot.name}",
        persist_state="session",
    )
    return session.opened(others[name]) if name else None


def _ways(checked: Result, snapshot: Snapshot) -> None:
    if checked.check.state == "unknown":
        st.info("Nothing in this export matches, so there is nothing to fix.")
        return
    if ways := kept_results.ways(checked.check.scenario, snapshot):
        eval_answers.ways_table(ways)
        markup.caption("To compare their answers too, tick “Try every way of fixing it” in step 4.")
