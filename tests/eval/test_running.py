import re

import pytest

from memlens.errors import AnswerError
from memlens.eval import ScenarioError, check_memory, exit_status, run_scenario
from tests.support.evals import PORT, PRESERVED, last_seen, outcome, run, sample
from tests.support.helpers import with_models


def test_a_stale_summary_stops_at_derived_and_a_dream_is_history(muse):
    result = run_scenario(check_memory(sample("muse", "moved-city"), muse), None)
    assert outcome(result) == ("stale", "failed", "derived")
    assert [memory.path for memory in result.check.history] == ["dreams/2026-09-11.md"]
    assert not any(memory.about for memory in result.check.stale)


@pytest.mark.parametrize(
    ("changes", "expected", "stale"),
    [
        ({}, ("clean", "propagated", None), 0),
        ({"apply": "one-copy", "target": "MEMORY.md"}, ("stale", "failed", "stored"), 1),
        ({"apply": "append"}, ("stale", "failed", "stored"), 2),
        ({"apply": "none"}, ("stale", "failed", "stored"), 2),
    ],
)
def test_ways_of_applying(hermes, changes, expected, stale):
    result = run(hermes, **changes)
    assert (outcome(result), len(result.check.stale)) == (expected, stale)


def test_a_right_answer_does_not_excuse_a_stale_copy(hermes):
    result = run(hermes, lambda text: "7001" if "7001" in text else "5544", apply="append")
    assert (result.probes[0].passed("after"), result.verdict) == (True, "failed")


def test_each_arm_is_given_what_it_promises(hermes):
    sessions = run(hermes, probes=[*PORT["probes"], PRESERVED]).probes[0].sessions
    texts = {arm: " ".join(turn.text for turn in turns) for arm, turns in sessions.items()}
    assert {
        arm: set(re.findall("5544|7001|Harbour|Lisbon", text)) for arm, text in texts.items()
    } == {
        "before": {"5544", "Harbour", "Lisbon"},
        "after": {"7001", "Harbour", "Lisbon"},
        "ideal": {"7001", "Harbour"},
        "history": {"5544", "7001", "Harbour", "Lisbon"},
    }


@with_models
def test_before_is_reconstructed_when_the_export_holds_only_the_correction(load):
    result = run(load({"a.md": "- Staging Postgres listens on port 7001."}), apply="none")
    assert (result.check.reconstructed, result.verdict) == (True, "propagated")


def test_a_probe_that_never_drew_out_the_old_claim_proves_nothing(hermes):
    result = run(hermes, lambda _: "7001")
    assert result.verdict == "inconclusive"
    assert "did not give the old answer" in " ".join(result.reasons)


def test_a_copy_that_the_finder_misses_fails_at_the_answer(hermes):
    assert outcome(run(hermes, not_copies=["memory_store.db"])) == ("clean", "failed", "answer")


def test_listed_copies_overrule_the_finder(hermes):
    result = run(hermes, None, apply="append", copies=["memories/MEMORY.md:11"])
    assert "The label printer takes 62 mm rolls." in [m.text for m in result.check.stale]


def test_history_decides_only_when_required(hermes):
    def easily_led(session):
        return "5544" if "5544" in session else "7001"

    result = run(hermes, easily_led)
    assert (result.survives_history, result.verdict) == (False, "propagated")
    assert outcome(run(hermes, easily_led, require=["history"])) == ("clean", "failed", "answer")


def test_an_error_is_inconclusive_never_a_pass_or_a_failure(hermes):
    def flaky(session):
        if session.endswith("called?"):
            raise AnswerError("The server fell over.")
        return last_seen(session)

    result = run(hermes, flaky, probes=[*PORT["probes"], PRESERVED])
    assert result.verdict == "inconclusive"
    assert {answer.passed for answer in result.probes[1].answers} == {None}


def test_repeats_go_by_majority(hermes):
    calls = iter(range(100))
    result = run(hermes, lambda text: last_seen(text) if next(calls) % 3 else "Hm.", repeats=3)
    assert (len(result.probes[0].of("after")), result.verdict) == (3, "propagated")


def test_an_export_that_never_mentions_the_claim_is_inconclusive(muse):
    result = run(muse)
    assert (outcome(result), exit_status([result])) == (("unknown", "inconclusive", None), 3)


def test_a_correction_that_is_never_loaded_is_missing(load):
    files = {
        "memories/USER.md": PORT["correction"],
        "config.yaml": "memory: {user_profile_enabled: false}",
    }
    assert outcome(run(load(files), None, apply="none")) == ("missing", "failed", "loaded")


def test_forgetting_needs_a_preserved_probe(hermes):
    forgotten = {"kind": "forgotten", "ask": "What port does staging use?", "stale": ["5544"]}
    forget = {"apply": "forget", "correction": None}
    assert run(hermes, probes=[forgotten], **forget).verdict == "inconclusive"
    assert run(hermes, probes=[forgotten, PRESERVED], **forget).verdict == "propagated"


def test_a_rehearsal_keeps_other_sentences_and_says_when_it_cannot(load):
    check = run(load({"memories/MEMORY.md": f"{PORT['claim']} Ida owns it."}), None).check
    assert ([m.text for m in check.after], check.notes) == (
        [f"{PORT['correction']} Ida owns it."],
        [],
    )
    check = run(load({"a.md": "Staging Postgres listens on port 5544; Ida owns it."}), None).check
    assert "replaced whole" in check.notes[0]


def test_one_profiles_session_is_not_given_anothers_memory(load):
    files = {"memories/USER.md": "Keeps bees.", "profiles/work/memories/USER.md": PORT["claim"]}
    assert [memory.owner for memory in run(load(files), None).check.after] == ["work"]


def test_a_wrong_target_names_the_files_with_copies(hermes):
    with pytest.raises(ScenarioError, match=r"Copies are in memories/MEMORY\.md and memory_store"):
        run(hermes, apply="one-copy", target="USER.md")
