"""The questions of a scenario, for the person to edit, remove and add to."""

from collections.abc import Callable

import streamlit as st
from pydantic import ValidationError

from memlens.eval import PROBE_KINDS, Probe, suggest_probes, wording
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.form import Fields, ScenarioForm
from memlens.ui.widgets import markup

_WIDTHS = [10, 6, 6, 2]
_EXPECT = {
    "": "Do what suits this kind",
    "current": "Give a right answer",
    "abstain": "Say that it does not know",
    "not-stale": "Just avoid the wrong answers",
}
_PURPOSE = {
    "original": "Ask what the assistant got wrong.",
    "paraphrase": "Ask it in other words, which may find another copy.",
    "scope": "Ask about something nearby, to which the correction must not spread.",
    "preserved": "Ask about an unrelated fact that the fix must not lose.",
    "premise": "Take the old claim for granted. The assistant should put you right.",
    "implicit": "Give a task that needs the fact, without naming it.",
    "dependent": "Ask about something that followed from the old claim.",
    "forgotten": "Ask for something that must not come up at all.",
}


def complete(form: ScenarioForm) -> list[Fields]:
    return [probe for probe in form.probes.values() if not _problem(probe)]


def question_form(form: ScenarioForm, snapshot: Snapshot | None) -> None:
    markup.caption("Edit them to sound like you. Put each answer on its own line; any one counts.")
    with st.container(key="questions"):
        for key, probe in list(form.probes.items()):
            _row(form, key, probe)
            if problem := _problem(probe):
                markup.warning(f"{problem} Until then, this question is left out.")
    with st.popover("Add a question", icon=":material/add:", key=f"add {len(form.probes)}"):
        _additions(form, snapshot)


def _row(form: ScenarioForm, key: str, probe: Fields) -> None:
    # What is drawn above the questions depends on them, so they change before the page is drawn.
    def bound(name: str, read: Callable[[str], object]) -> Fields:
        def changed() -> None:
            probe[name] = read(st.session_state[f"{key} {name}"])

        return {"key": f"{key} {name}", "on_change": changed}

    kind = probe["kind"]
    question, right, wrong, more = st.columns(_WIDTHS, gap="xsmall")
    title, one_line = wording.KIND_TITLES[kind], bound("ask", lambda text: " ".join(text.split()))
    question.text_area(title, probe["ask"], "content", placeholder=_PURPOSE[kind], **one_line)
    for column, name, label in ((right, "current", "Right"), (wrong, "stale", "Wrong")):
        lines = "\n".join(probe[name])
        column.text_area(f"{label} answers", lines, "content", **bound(name, _lines))
    more.space("small")
    with more.popover("More", type="tertiary", key=f"{key} more"):
        titles = wording.KIND_TITLES
        st.selectbox(
            "Kind of question",
            PROBE_KINDS,
            PROBE_KINDS.index(kind),
            format_func=titles.__getitem__,
            **bound("kind", str),
        )
        markup.caption(_PURPOSE[kind])
        st.selectbox(
            "The assistant should",
            list(_EXPECT),
            list(_EXPECT).index(probe["expect"] or ""),
            format_func=_EXPECT.__getitem__,
            **bound("expect", lambda expected: expected or None),
        )
        st.button(
            "Remove this question",
            key=f"{key} remove",
            icon=":material/delete:",
            on_click=form.remove,
            args=[key],
        )


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _problem(probe: Fields) -> str | None:
    if not probe["ask"]:
        return "Type the question."
    try:
        Probe.model_validate(probe)
    except ValidationError as error:
        if error.errors()[0].get("ctx", {}).get("field") == "current":
            return "Give a right answer."
        return (
            "An answer cannot be both right and wrong."
            if probe["stale"]
            else "Give a wrong answer."
        )
    return None


def _additions(form: ScenarioForm, snapshot: Snapshot | None) -> None:
    asked = {probe["ask"] for probe in form.probes.values()}
    drafts = suggest_probes(
        form.fields["claim"], form.correction, snapshot, form.fields.get("owner")
    )
    unused = [draft for draft in drafts if draft["ask"] not in asked]
    for number, draft in enumerate(unused):
        label = f"**{wording.KIND_TITLES[draft['kind']]}:** {markup.literal(draft['ask'])}"
        st.button(label, key=f"draft {number}", type="tertiary", on_click=form.add, args=[draft])
    first: Fields = drafts[0] if drafts else {}
    markup.caption("Or write your own:" if unused else "Write your own:")
    with st.container(horizontal=True, gap="xsmall"):
        for kind in PROBE_KINDS:
            blank: Fields = {"kind": kind, "ask": "", "stale": [], "current": [], "expect": None}
            if kind in ("original", "paraphrase", "premise", "implicit", "forgotten"):
                blank["stale"] = first.get("stale", [])
                blank["current"] = [] if kind == "forgotten" else first.get("current", [])
            elif kind == "dependent":
                blank["expect"] = "not-stale"
            st.button(wording.KIND_TITLES[kind], on_click=form.add, args=[blank])
