from datetime import date, datetime

import pytest

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.importing.importer import import_paths
from memlens.review import deciding, following
from memlens.review.following import current_reviews
from memlens.review.queue import queue, suggestion
from memlens.review.reviews import REVIEWS
from memlens.review.sheets import sheet, to_markdown
from memlens.review.verification import scenario_for
from memlens.store import catalog
from tests.support.helpers import SAMPLES, hermes_session, with_models
from tests.support.reviewing import decided, imported, queue_item

CEDAR = "Prefers Tool Cedar for every project."
OSLO, TURIN = "Lives in Oslo.", "Lives in Turin."


def fields(snapshot, words):
    return sheet(snapshot, queue_item(snapshot, words)).fields


@with_models
def test_the_queue_opens_with_the_corrected_claim_and_all_its_copies(hermes_with_models):
    first, *rest = queue(hermes_with_models)
    assert (first.claim, len(first.case.copies)) == (CEDAR, 4)
    assert not [queued for queued in rest if "Cedar" in queued.claim]
    decision, wording = suggestion(hermes_with_models, first)
    assert decision == "correct" and wording.startswith("Keep Cedar out")
    assert suggestion(hermes_with_models, queue_item(hermes_with_models, "nightly import")) == (
        None,
        "",
    )


@with_models
def test_the_worksheet_is_filled_from_the_export(hermes_with_models):
    filled = fields(hermes_with_models, CEDAR)
    assert len(filled) == 14 and len(filled["stored_in"].splitlines()) == 4
    assert filled["kind"] == "Inference"
    assert filled["passage"] == "Try Cedar for this disposable prototype."
    assert filled["scope"] == "Less than the claim says."
    assert "Keep Cedar out" in filled["later_evidence"]
    assert filled["event_time"].startswith("3 April 2026")
    assert fields(hermes_with_models, "port 5544")["kind"] == "Live state"


def test_what_is_not_known_is_not_recorded(hermes):
    filled = fields(hermes, "Office plants")
    known = {name for name, text in filled.items() if text != "not recorded"}
    assert known == {"claim", "stored_in", "uncertainty"}


def test_the_persons_own_words_are_a_raw_record(load):
    turns = [("user", OSLO), {"action": "add", "target": "user", "content": OSLO}]
    snapshot = load({"s.jsonl": hermes_session(turns), "memories/USER.md": OSLO})
    assert fields(snapshot, OSLO)["kind"] == "Raw record"


@pytest.mark.parametrize(
    ("decision", "standing"),
    [(None, "unchallenged"), ("dismiss", "unchallenged"), ("keep", "confirmed")],
)
def test_only_keeping_confirms(hermes, decision, standing):
    if decision:
        decided(hermes, "Office plants", decision)
    assert sheet(hermes, queue_item(hermes, "Office plants")).standing == standing


@with_models
def test_an_edit_is_kept_until_it_is_emptied(hermes_with_models):
    deciding.edit(
        hermes_with_models, queue_item(hermes_with_models, CEDAR), {"scope": "One prototype"}
    )
    assert fields(hermes_with_models, CEDAR)["scope"] == "One prototype"
    assert queue_item(hermes_with_models, CEDAR).state == "open"
    deciding.edit(hermes_with_models, queue_item(hermes_with_models, CEDAR), {"scope": ""})
    assert fields(hermes_with_models, CEDAR)["scope"] == "Less than the claim says."


def test_a_review_keeps_one_passage_and_no_other_message(hermes):
    decided(hermes, CEDAR, "forget")
    stored = REVIEWS.path.read_text()
    said = hermes.rows("SELECT DISTINCT text FROM messages WHERE length(text) > 25")
    kept = [row["text"] for row in said if row["text"] in stored]
    assert kept == ["Try Cedar for this disposable prototype."]


@pytest.mark.parametrize(
    ("decision", "wording", "due", "message"),
    [
        ("correct", " ", None, "should hold instead"),
        ("narrow", CEDAR.lower(), None, "same as the claim"),
        ("keep", "Something else", None, "takes a new wording"),
        ("keep", "", date(2001, 1, 1), "after today"),
    ],
)
def test_a_bad_decision_saves_nothing(hermes, decision, wording, due, message):
    with pytest.raises(MemlensError, match=message):
        decided(hermes, CEDAR, decision, wording, due)
    assert current_reviews() == []


@with_models
def test_a_decision_becomes_a_scenario_whose_run_verifies_it(hermes_with_models):
    review = decided(
        hermes_with_models,
        CEDAR,
        *suggestion(hermes_with_models, queue_item(hermes_with_models, CEDAR)),
    )
    check = evaluation.check_memory(scenario_for(hermes_with_models, review), hermes_with_models)
    assert (len(check.fixed), check.stale) == (4, [])
    assert fields(hermes_with_models, CEDAR)["verification"] == "not recorded"
    run = evaluation.save_run(evaluation.run_scenario(check, None, snapshot=hermes_with_models))
    verification = fields(hermes_with_models, CEDAR)["verification"]
    assert run in verification and "on a copy" in verification and "no model" in verification


@with_models
@pytest.mark.parametrize(
    ("later", "reason"),
    [
        (["Has a cat.", OSLO], None),
        ([TURIN], "now reads “Lives in Turin.”"),
        ([], "no longer stored"),
        ([OSLO, TURIN], "contradicted"),
    ],
)
def test_a_kept_claim_is_followed_into_the_next_import(tmp_path, later, reason):
    first = imported(tmp_path / "march", OSLO)
    decided(first, OSLO, "keep")
    catalog.remove(first.name)
    followed = queue_item(imported(tmp_path / "april", *later), OSLO)
    assert followed.state == ("reopened" if reason else "done")
    assert not reason or reason in followed.review.reopened


def test_a_claim_that_returns_reopens_even_if_nobody_looked_in_between(tmp_path):
    decided(imported(tmp_path / "home", OSLO), OSLO, "correct", TURIN)
    imported(tmp_path / "home", TURIN)
    first, *_ = queue(imported(tmp_path / "home", TURIN, "The user lives in Oslo."))
    assert first.state == "reopened" and "has returned" in first.review.reopened


def test_a_correction_is_to_fix_until_an_import_lacks_the_claim(tmp_path):
    decided(imported(tmp_path / "home", OSLO), OSLO, "correct", TURIN)
    assert queue_item(imported(tmp_path / "home", OSLO, TURIN), OSLO).state == "to fix"
    fixed = imported(tmp_path / "home", TURIN)
    assert queue_item(fixed, OSLO).state == "done"
    assert fields(fixed, OSLO)["stored_in"] == "No file holds it now."


def test_a_finding_that_was_known_does_not_reopen(tmp_path):
    decided(imported(tmp_path / "home", OSLO, TURIN), OSLO, "dismiss")
    assert queue_item(imported(tmp_path / "home", "Has a cat.", OSLO, TURIN), OSLO).state == "done"


def test_live_state_comes_due(hermes, monkeypatch):
    assert decided(hermes, "port 5544", "keep").state == "done"
    monkeypatch.setattr(following, "now", lambda: datetime(2999, 1, 1))
    assert "recheck was due" in queue(hermes)[0].review.reopened


def test_another_assistant_changes_no_review(tmp_path):
    decided(imported(tmp_path / "mine", OSLO), OSLO, "keep")
    assert not any(queued.review for queued in queue(import_paths([SAMPLES / "hermes"])))
    assert [review.state for review in current_reviews()] == ["done"]


def test_an_old_backup_changes_no_review(tmp_path):
    def chat(start):
        return {"s.jsonl": hermes_session([("user", "Hello.")], start=start)}

    decided(imported(tmp_path / "now", TURIN, files=chat(1_780_000_000)), TURIN, "keep")
    imported(tmp_path / "backup", OSLO, files=chat(1_770_000_000))
    assert [review.state for review in current_reviews()] == ["done"]


def test_markdown_keeps_text_as_text_and_leaves_secrets_out(tmp_path):
    picture, secret = (
        "Likes | ![x](http://x.invalid/a.png) <b>",
        "The wifi password is Tr0ub4dor&3x",
    )
    snapshot = imported(tmp_path / "home", picture, secret)
    text = to_markdown(snapshot, [queue_item(snapshot, "Likes |"), queue_item(snapshot, "wifi")])
    assert r"| Claim | Likes \| \!\[x\](http://x.invalid/a.png) \<b\> |" in text
    assert "Tr0ub4dor" not in text


def test_a_review_is_done_only_once_its_possible_copies_are_settled(folder):
    export = folder({"notes.md": "- Lives in Oslo.\n\n# Grandmother\n- Lives in Oslo.\n"})
    first = import_paths([export])
    review = decided(first, first.rows("FROM claims")[0]["id"], "correct", "Lives in Bergen.")
    (export / "notes.md").write_text("- Lives in Bergen.\n\n# Grandmother\n- Lives in Oslo.\n")
    later = import_paths([export])
    assert [review.state for review in current_reviews(later)] == ["to fix"]
    evaluation.settle_places(scenario_for(later, review), later, ["notes.md:4"], False)
    assert [review.state for review in current_reviews(later)] == ["done"]
