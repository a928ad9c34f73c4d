import json
from shutil import copytree

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.review import guide_rules
from memlens.review.drafting import draft_rules
from memlens.review.guide_export import export_guide, guide_formats
from memlens.review.queue import queue
from memlens.review.rule_checks import current_rules
from tests.support.helpers import SAMPLES, hermes_session, texts, with_models, write_files
from tests.support.reviewing import decided, imported

TABS = "Prefers tabs for indenting."


def drafted(snapshot):
    return {rule.text: rule for rule in draft_rules(snapshot, most=50)}


def approved(rule):
    rule = guide_rules.write_rule(rule) if isinstance(rule, str) else rule
    return guide_rules.approve(rule.id, rule.line)


@pytest.mark.model
def test_drafts_say_whose_word_they_are_and_count_origins(models):
    rules = drafted(memlens.load(SAMPLES / "hermes"))
    spelling = next(rule for text, rule in rules.items() if "British" in text)
    assert (len(spelling.evidence), spelling.origins, spelling.origin) == (4, 2, "user")
    table = rules["Wants every comparison formatted as a table."]
    assert table.origin == "assistant" and "just this once" in table.caution
    assert [text for text in rules if "Cedar" in text] == [
        "Keep Cedar out of the next project; no default tool chosen."
    ]
    assert {rule.state for rule in rules.values()} == {"draft"}
    assert all(rule.revisit for rule in rules.values())


def test_a_synthesis_is_the_assistants_inference(muse):
    assert drafted(muse)["Never suggest food that contains hazelnuts."].origin == "assistant"


@with_models
def test_a_mental_model_is_drafted_unless_it_is_stale(load):
    stale = drafted(memlens.load(SAMPLES / "hindsight"))
    assert "Use Cedar for every project." not in stale
    model = {"id": "m1", "bank_id": "b", "name": "Working guide", "source_query": "How?"}
    model |= {"last_refreshed_at": "2026-04-01T10:00:00Z"}
    fresh = load({"models.json": {"items": [model | {"content": "Lead with the numbers."}]}})
    assert fresh.layouts == ["hindsight"]
    assert drafted(fresh)["Lead with the numbers."].origin == "assistant"


def test_one_projects_rule_applies_only_there():
    rules = drafted(memlens.load(SAMPLES / "claude-code"))
    assert "tidebook" in rules["Use pnpm to install packages, not npm."].line


def test_decisions_become_drafts_but_a_forgotten_claim_does_not(tmp_path):
    snapshot = imported(tmp_path / "home", TABS, "Wants no reminders.", "Has a cat.")
    decided(snapshot, TABS, "narrow", "Prefers tabs in Makefiles only.")
    decided(snapshot, "reminders", "forget")
    decided(snapshot, "cat", "ask")
    assert set(drafted(snapshot)) == {
        "Prefers tabs in Makefiles only.",
        "Ask before relying on this: Has a cat.",
    }
    decided(snapshot, "cat", "keep")
    assert "changed the decision" in current_rules()[1].caution


def test_a_retired_rule_is_not_drafted_again(tmp_path):
    snapshot = imported(tmp_path / "home", TABS)
    guide_rules.retire(drafted(snapshot)[TABS].id)
    assert drafted(snapshot) == {}


@pytest.mark.parametrize("target", guide_formats())
def test_only_approved_rules_are_exported_with_their_origin(muse, target):
    approved(drafted(muse)["Never suggest food that contains hazelnuts."])
    guide_rules.retire(approved("Call me Captain.").id)
    approved(guide_rules.write_rule("Use metric units.", scope="recipes"))
    text = export_guide(target).text
    assert text.count("Approved rule") == 2
    assert "(the assistant inferred this): Never suggest food" in text
    assert "(the user said this): Use metric units. (Applies to: recipes.)" in text


def test_an_edit_needs_a_new_approval_of_the_new_words():
    rule = approved("Be brief.")
    assert guide_rules.edit_rule(rule.id, revisit="In June").state == "approved"
    edited = guide_rules.edit_rule(rule.id, "Be thorough.")
    assert edited.state == "draft" and "Be brief." in edited.history[-1].what
    with pytest.raises(MemlensError, match="changed since you read it"):
        guide_rules.approve(rule.id, rule.line)
    assert export_guide("text").text == ""


@with_models
@pytest.mark.parametrize(
    ("later", "reason"),
    [
        ([TABS, "Has a cat."], None),
        ([], "no longer stored"),
        (["Does not want tabs for indenting."], "now reads"),
        ([TABS, "Does not want tabs for indenting."], "contradicted"),
    ],
)
def test_a_rule_goes_back_when_its_evidence_changes(tmp_path, later, reason):
    approved(drafted(imported(tmp_path / "home", TABS))[TABS])
    imported(tmp_path / "home", *later)
    assert bool(export_guide("text").text) == (not reason)
    [rule] = current_rules()
    assert not reason or reason in rule.caution
    approved(rule)
    imported(tmp_path / "home", *later, "Has a dog.")
    assert current_rules()[0].state == "approved"


def test_a_rule_goes_back_when_its_source_is_deleted(tmp_path):
    said = [("user", "I prefer tabs."), {"action": "add", "target": "user", "content": TABS}]
    first = imported(tmp_path / "home", TABS, files={"s.jsonl": hermes_session(said)})
    approved(drafted(first)[TABS])
    imported(tmp_path / "home", TABS, files={"s.jsonl": hermes_session([("user", "Hello.")])})
    assert "source can no longer be found" in current_rules()[0].caution


def test_a_rule_goes_back_when_a_review_corrects_its_evidence(tmp_path):
    snapshot = imported(tmp_path / "home", TABS)
    approved(drafted(snapshot)[TABS])
    decided(snapshot, TABS, "forget")
    assert export_guide("text").included == []


def test_hermes_gets_what_fits_beside_its_own_entries(tmp_path):
    config = {"config.yaml": "memory:\n  user_char_limit: 170\n"}
    snapshot = imported(tmp_path / "home", files=config)
    for text in ("Be brief.", "Explain at length. " * 5, "Check in with me daily.", "Use metric."):
        approved(text)
    made = export_guide("hermes", snapshot)
    assert [rule.text for rule in made.included] == ["Be brief.", "Use metric."]
    too_long, withheld = (reason for _, reason in made.left_out)
    assert "over the budget" in too_long and "injection" in withheld
    assert made.file_text.startswith("Keeps bees.\n§\n")
    assert made.used == len(made.file_text) <= made.budget == 170


@pytest.mark.parametrize("layout", ["hermes", "openclaw"])
def test_a_guide_replaces_the_last_and_is_not_its_own_evidence(tmp_path, layout):
    home = copytree(SAMPLES / layout, tmp_path / "home")
    old = approved("Always call me Captain.")
    made = export_guide(layout, memlens.load(home))
    before = (home / made.path).read_text()
    write_files(home, {made.path: made.file_text})
    snapshot = memlens.load(home)
    assert texts(snapshot, "reach = 'standing' AND text LIKE '%Captain%'") == [old.line]
    assert not [text for text in drafted(snapshot) if "Captain" in text]
    assert not [queued for queued in queue(snapshot) if "Captain" in queued.claim]
    guide_rules.retire(old.id)
    assert export_guide(layout, snapshot).file_text.strip() == before.strip()


def test_directives_are_request_bodies():
    rule = approved('Say "Bodø".')
    [directive] = json.loads(export_guide("hindsight").text)
    assert (directive["content"], directive["tags"]) == (rule.line, [])


def test_a_rule_does_not_import_a_file_into_claude_md():
    for text in ("Follow @~/notes.md", "Follow `@~/style.md`", "Ask @ada first."):
        approved(text)
    [(rule, reason)] = export_guide("claude-code").left_out
    assert rule.text == "Follow @~/notes.md" and "backticks" in reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "Write"),
        ("x" * 401, "400"),
        ("My password is Tr0ub4dor&3x", "password"),
        ("be brief", "already"),
    ],
)
def test_a_bad_rule_is_refused(text, message):
    guide_rules.write_rule("Be brief.")
    with pytest.raises(MemlensError, match=message):
        guide_rules.write_rule(text)
