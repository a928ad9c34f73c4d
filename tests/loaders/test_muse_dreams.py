import json
from datetime import datetime

from streamlit.testing.v1 import AppTest

from memlens.reports.dreaming.reflections import reflections
from tests.support.helpers import SAMPLES, with_models
from tests.support.screens import shown

NOTE = """## Verified extraction — 09:14 UTC (run sirun_00000000000000000000000000000001)

- [boundary|high] The user asked to forget the wrist injury.
  - claim: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - quote: "Please forget about my wrist injury"
  - sources: message:1111
"""
WORKSPACE = {"MEMORY.md": "- The user lives in Leeds.", "memory/2026-03-02.md": NOTE}


def test_a_dream_has_its_window_and_is_apart_from_the_guidance(muse):
    found = reflections(muse)
    newest, oldest = found.dreams
    assert (oldest.window_start, oldest.window_end) == (
        datetime(2026, 9, 2),
        datetime(2026, 9, 11, 3),
    )
    assert (newest.turns, newest.corrections, newest.in_prompt) == (20, 3, False)
    assert {one.memory.view.name for one in found.guidance} == {"synthesis", "alignment state"}


def test_guidance_is_sorted_by_its_support(muse):
    support = {one.memory.text: one.support for one in reflections(muse).guidance}
    assert next(iter(support.items())) == ("Marit lives in Bergen.", "outdated")
    assert support["She has twice asked for shorter replies."] == "none"
    assert support["Give the answer first and the reasoning after it."] == "repeated"


def test_a_quoted_claim_supports_guidance_and_a_dream_does_not(load):
    note = NOTE.replace("asked to forget the wrist injury", "keeps bees in the orchard")
    files = {
        "memory/2026-03-02.md": note,
        "dreams/2026-03-03.md": "The user reads Welsh poetry at night.",
        "ALIGNMENT_SYNTHESIS.md": "The user keeps bees in the orchard. "
        "The user reads Welsh poetry at night.",
    }
    assert [(one.memory.text[9:14], one.support) for one in reflections(load(files)).guidance] == [
        ("reads", "none"),
        ("keeps", "traced"),
    ]


def test_a_corrected_claim_remains_in_a_note_and_harmlessly_in_a_dream(muse):
    remnants = [one.memory for one in reflections(muse).remnants if "Trondheim" in one.words]
    assert [(one.view.name, one.may_reach) for one in remnants] == [
        ("daily notes", True),
        ("dreams", False),
    ]


@with_models
def test_a_dream_keeps_what_was_forgotten_or_rewritten(load):
    dream = "Her wrist injury slows her down. The user lives in York. She keeps bees."
    found = reflections(load(WORKSPACE | {"dreams/2026-03-01.md": dream})).remnants
    assert {one.memory.text: one.why for one in found} == {
        "Her wrist injury slows her down.": "forgotten",
        "The user lives in York.": "corrected",
    }


def test_a_rate_without_evidence_is_no_data(cli):
    report = json.loads(cli("dreams", SAMPLES / "muse", "--json").stdout)
    assert [one["correction_free_rate"] for one in report["outcomes"]] == [None, 0.85, 1.0]
    [thread] = report["repairs"]
    assert (thread["text"], len(thread["missing"])) == ("replies too long", 1)
    assert "insufficient, no data" in cli("dreams", SAMPLES / "muse").stdout


def test_odd_figures_are_left_out(load):
    figures = "{user_turns: -3, correction_free_rate: .nan, window_since_utc: [1]}"
    matter = f"---\nalignment: {figures}\n---\n"
    [dream] = reflections(
        load(WORKSPACE | {"dreams/2026-03-01.md": f"{matter}A calm week."})
    ).dreams
    assert (dream.turns, dream.correction_free_rate, dream.window_start) == (None, None, None)


def draw(path):
    import streamlit as st

    import memlens
    from memlens.ui.context.dreaming import dreaming

    st.session_state["page"] = "context"
    dreaming(memlens.load(path))


def test_the_page_says_that_progress_is_only_reported():
    text = shown(AppTest.from_function(draw, args=[SAMPLES / "muse"], default_timeout=60).run())
    assert "Nothing shows that they are enforced" in text
    assert "Drew on 2 September 2026" in text


def test_an_export_that_never_dreamt_says_so():
    app = AppTest.from_function(draw, args=[SAMPLES / "mem0"], default_timeout=60).run()
    assert "no trace of dreaming" in shown(app)
