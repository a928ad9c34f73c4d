import json
from shutil import copytree

import pytest

import memlens
from memlens.context import Session, context_builder
from memlens.context.past import past_sessions
from memlens.context.report import report
from memlens.store.inventory import inventory
from tests.support.helpers import SAMPLES, claim, hermes_session, texts
from tests.support.screens import shown

RULE = "═" * 46


def built(snapshot, question=None, **session):
    return context_builder(snapshot, Session(**session)).build(question)


def test_holographic_does_not_stem_and_recalls_five(hermes):
    def facts(question):
        return [m for m in built(hermes, question).memories if m.view.layout == "holographic"]

    assert facts("backups") and not facts("backup")
    assert len(facts("Cedar standup staging backups spelling import")) == 5


def test_recall_leaves_out_what_only_reflect_reads():
    snapshot = memlens.load(SAMPLES / "hindsight")
    views = {
        k: {p.view.name for p in built(snapshot, "Cedar", kind=k).parts if p.text}
        for k in ("reflect", "recall")
    }
    assert views["recall"] == {"observations", "facts"} < views["reflect"]
    assert all(p.approximate for p in built(snapshot, "Cedar").parts if p.delivery == "retrieved")


ARCHIVE = {
    "memories/USER.md": "Keeps bees.",
    "sessions.jsonl": hermes_session([("user", "The invoicing backend listens on port 8443.")]),
}


def test_keyword_search_needs_every_word_and_the_miss_is_shown(load):
    snapshot = load(ARCHIVE)
    builder = context_builder(snapshot)
    assert (
        len(report(snapshot, builder, "Which port is the invoicing backend on?").archives[0].hits)
        == 1
    )
    session_report = report(snapshot, builder, "Which port is the billing backend on?")
    [miss] = session_report.misses.nearest
    assert (session_report.archives[0].hits, "lacks “billing”" in miss.reason) == ([], True)


@pytest.mark.model
def test_a_near_miss_in_other_words(load, models):
    snapshot = load(ARCHIVE)
    builder = context_builder(snapshot)
    session_report = report(snapshot, builder, "How do I reach the billing server?")
    [miss] = session_report.misses.nearest
    assert "invoicing backend" in miss.text and "none of the question's words" in miss.reason
    assert report(snapshot, builder, "What shall I cook tonight?").misses.nearest == []


def test_project_memory_stays_in_its_project(load):
    stored = {"conversations_memory": "Keeps bees.", "project_memories": {"p1": "The shed is red."}}
    snapshot = load({"memories.json": [stored | {"account_uuid": "a1"}]})
    project = claim(snapshot, "The shed")["project"]
    assert "red" not in built(snapshot, "What colour is the shed?").text
    assert "red" in built(snapshot, "What colour is the shed?", project=project).text
    [miss] = report(snapshot, context_builder(snapshot), "Is the shed red?").misses.nearest
    assert "Only sessions in" in miss.reason


def test_a_bot_gets_only_the_projects_that_it_has_joined():
    snapshot = memlens.load(SAMPLES / "grok-bot")
    owners = inventory(snapshot).owners
    has_project = [
        any(m.project for m in built(snapshot, owner=owner).memories) for owner in owners
    ]
    assert sorted(has_project) == [False, True, True]


@pytest.mark.parametrize(("provider", "reach"), [("byterover", "retrievable"), ("mem0", "stored")])
def test_only_the_provider_that_hermes_names_is_searched(folder, provider, reach):
    home = folder({"memories/USER.md": "Tea.", "config.yaml": f"memory: {{provider: {provider}}}"})
    copytree(SAMPLES / "byterover/.brv", home / "byterover/.brv")
    snapshot = memlens.load(home)
    assert texts(snapshot, f"view = 'topics' AND reach <> '{reach}'") == []
    assert bool(built(snapshot, "When is standup?").retrieved) == (reach == "retrievable")


def test_a_session_that_outlives_a_correction_is_flagged(load):
    def prompt(text):
        return (
            f"{RULE}\nUSER PROFILE (who the user is) [1% — {len(text)}/1,375 chars]\n{RULE}\n{text}"
        )

    old, new = "Lives in Oslo.", "Lives in Bodø."
    chat = [("user", "Where do I live?"), ("assistant", "Oslo.")]
    fix = {"target": "user", "action": "replace", "old_text": "Oslo", "content": new}
    sessions = [
        hermes_session(chat * 3, "long", 1000_000_000, system_prompt=prompt(old)),
        hermes_session([("user", "I moved."), fix], "fix", 1000_000_015, system_prompt=prompt(old)),
        hermes_session(chat, "later", 1000_000_900, system_prompt=prompt(new)),
    ]
    snapshot = load({"memories/USER.md": new, "sessions.jsonl": "".join(sessions)})
    by_name = {
        session.name: session for session in past_sessions(snapshot, inventory(snapshot).owners[0])
    }
    assert [bool(exchange.outdated) for exchange in by_name["long"].exchanges] == [
        False,
        False,
        True,
    ]
    [change] = by_name["long"].frozen[0].outdated
    assert (change.old.text, change.new.text, change.session) == (old, new, "fix")
    assert (
        [prompt.text for prompt in by_name["later"].exchanges[0].prompts],
        by_name["later"].frozen,
    ) == (
        [new],
        [],
    )


def test_past_answers_show_what_was_recalled(cli):
    sessions = json.loads(cli("context", SAMPLES / "hermes", "--past", "--json").stdout)
    recalled = [
        recalled["text"]
        for s in sessions
        for turn in s["exchanges"]
        for recalled in turn["recalled"]
    ]
    assert "Prefers Tool Cedar for every project." in recalled


def test_the_page_follows_its_controls(cli, visit):
    cli("import", SAMPLES / "openclaw", "--name", "stall")
    page = visit("context", export="stall")
    page.text_input[0].set_value("When does the flour come?").run()
    assert "is cut, while" in shown(page)
    assert "What the question adds" in [header.value for header in page.subheader]
    page.number_input[0].set_value(50_000).run()
    assert not page.exception and not page.error
