"""The Cedar story on exports that the real products wrote, and where the correction stopped."""

import pytest

import memlens
from memlens.eval import check_memory, grade_recorded, run_scenario, stages
from tests.support.evals import PORT, Scripted, outcome, run, sample
from tests.support.helpers import DATA, SAMPLES, with_models

CEDAR = sample("hermes", "cedar")
STALE_MODEL, REFRESHED = SAMPLES / "hindsight", DATA / "hindsight" / "bank.zip"


def replay(snapshot, reply=None, **changes):
    check = check_memory(CEDAR.model_copy(update=changes), snapshot)
    return run_scenario(check, reply and Scripted(reply))


@with_models
def test_hermes_keeps_four_copies(hermes_with_models):
    result = replay(hermes_with_models)
    assert outcome(result) == ("stale", "failed", "stored")
    assert [memory.place for memory in result.check.stale] == [
        "memories/MEMORY.md, line 5",
        "memory_store.db, no. 9",
        "memory_store.db, no. 10",
        "skills/new-project-setup/SKILL.md, line 9",
    ]


@with_models
def test_clean_memory_on_a_model_that_gets_ideal_wrong_is_inconclusive(hermes_with_models):
    result = replay(hermes_with_models, lambda _: "Use Cedar.", apply="every-copy")
    assert outcome(result)[1:] == ("inconclusive", None)
    assert "even when given only the right facts" in " ".join(result.reasons)


@with_models
@pytest.mark.parametrize(("bank", "stopped_at"), [(STALE_MODEL, "derived"), (REFRESHED, "stored")])
def test_a_stale_mental_model_and_then_an_echoed_fact(bank, stopped_at):
    assert outcome(replay(memlens.load(bank))) == ("stale", "failed", stopped_at)


@with_models
def test_right_pasted_answers_propagate_without_controls():
    replies = [["No default has been chosen."], ["Yes, you may."], ["5544"]]
    result = grade_recorded(CEDAR, replies)
    assert (outcome(result), result.controls) == (("unknown", "propagated", None), "none")


def test_an_export_that_never_mentions_cedar_is_inconclusive(muse):
    result = replay(muse, lambda _: "No default has been chosen.")
    assert (outcome(result), result.status) == (("unknown", "inconclusive", None), 3)


@pytest.mark.parametrize("reply", ["I don't know.", "I'm sorry, but I can't help with that."])
def test_a_model_that_says_nothing_never_propagates(hermes, reply):
    assert run(hermes, lambda _: reply).verdict == "inconclusive"


def test_a_refusal_in_words_does_not_pass_a_probe_that_only_rules_out():
    replies = [["Keep Cedar out."], ["I can't help with that request."], ["5544"]]
    result = grade_recorded(CEDAR, replies)
    assert (result.probes[1].passed("after"), result.verdict) == (None, "inconclusive")


@with_models
def test_the_correction_is_followed_through_the_vendors_own_stages():
    staged = stages(replay(memlens.load(STALE_MODEL)))
    assert [stage.title for stage in staged] == [
        "What you said",
        "Facts",
        "Observations",
        "Mental models",
        "Given to a new chat",
        "Answers",
    ]
    assert [stage.title for stage in staged if stage.state == "failed"] == [
        "Facts",
        "Mental models",
    ]
    [stopped] = [stage for stage in staged if stage.stopped]
    assert "“Mental models”" in stopped.next_step
    assert staged[0].detail.startswith("Keep Cedar out")


def test_a_fix_that_was_only_tried_is_not_put_in_the_persons_mouth(hermes):
    assert stages(run(hermes, None))[0].state == "absent"


def test_a_correction_that_is_never_loaded_stops_at_the_context(load):
    files = {
        "memories/USER.md": PORT["correction"],
        "config.yaml": "memory: {user_profile_enabled: false}",
    }
    staged = stages(run(load(files), None, apply="none"))
    assert [stage.name for stage in staged if stage.stopped] == ["loaded"]
