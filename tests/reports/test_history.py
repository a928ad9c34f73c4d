import json
from datetime import date

import pytest

import memlens
from memlens.analysis.losses.requests import to_forget, to_remember
from memlens.reports.history.losses import losses
from memlens.reports.history.timeline import timeline
from tests.support.helpers import SAMPLES, hermes_session, with_models

DAY = 86_400
START = 1_775_000_000  # 31 March 2026


def add(text, **more):
    return {"action": "add", "content": text, **more}


def state(snapshot, day, start):
    """Whether the memories that open with these words were held, by their view."""
    then = timeline(snapshot).on(day)
    groups = {"held": then.held, "uncertain": then.uncertain}
    return {m.view.name: name for name in groups for m in groups[name] if m.text.startswith(start)}


@pytest.fixture
def lost(load):
    def found(turns, *memory):
        files = {"s.jsonl": hermes_session(turns), "memories/MEMORY.md": "\n§\n".join(memory)}
        return losses(load(files))

    return found


@pytest.mark.parametrize(
    ("day", "start", "expected"),
    [
        (2, "Prefers Tool Cedar", {}),
        (3, "Prefers Tool Cedar", {"user": "held", "facts": "held"}),
        (10, "Prefers Tool Cedar", {"facts": "held"}),
        (10, "Keep Cedar out", {"user": "held"}),
        # No call wrote this. One stored prompt lacks it, and a later one has it.
        (9, "Office plants", {}),
        (12, "Office plants", {"memory": "uncertain"}),
        (14, "Office plants", {"memory": "held"}),
        (14, "Say so when", {"persona": "uncertain"}),
    ],
)
def test_memory_on_a_chosen_day(hermes, day, start, expected):
    assert state(hermes, date(2026, 4, day), start) == expected


def test_a_superseded_note_stays_in_its_file(muse):
    assert state(muse, date(2026, 9, 1), "The user lives in Bergen").get("daily notes") is None
    assert state(muse, date(2026, 10, 1), "The user lives in Bergen")["daily notes"] == "held"
    [move] = [event for event in timeline(muse).events if "Trondheim" in event.text]
    assert (move.action, move.old.text) == ("replaced", "The user lives in Bergen.")
    assert not any(memory.view.role == "dreams" for memory in timeline(muse).memories)


def test_a_memory_that_is_removed_and_comes_back(load):
    turns = (add("Keeps bees."), {"action": "remove", "old_text": "bees"}, add("Keeps bees."))
    log = "".join(
        hermes_session([turn], f"s{n}", START + 2 * n * DAY) for n, turn in enumerate(turns)
    )
    snapshot = load({"s.jsonl": log, "memories/MEMORY.md": "Keeps bees."})
    assert [event.action for event in timeline(snapshot).events] == ["added", "removed", "returned"]
    held = [bool(state(snapshot, date(2026, 4, day), "Keeps")) for day in (1, 3, 5)]
    assert held == [True, False, True]


def test_a_removal_that_only_a_listing_shows_is_not_given_a_day():
    snapshot = memlens.load(SAMPLES / "chatgpt")
    days = (date(2026, 2, 1), date(2026, 3, 10), date(2026, 3, 22))
    states = [list(state(snapshot, day, "Keep answers under 100").values()) for day in days]
    assert states == [["held"], ["uncertain"], []]


def test_the_history_command(cli):
    report = json.loads(cli("history", SAMPLES / "hermes", "--json").stdout)
    known = {event["text"][:13]: event["known"] for event in report["events"]}
    assert (known["Office plants"], known["Standup is at"]) == ("first-seen", "write")
    then = cli("history", SAMPLES / "hermes", "--on", "2026-04-05").stdout
    assert "09:30" in then and "10:00" not in then
    for bad in (["--on", "yesterday"], ["--owner", "nobody"]):
        assert cli("history", SAMPLES / "hermes", *bad).exit_code == 2


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("Remember that I keep bees.", "I keep bees."),
        ("Thanks! Could you remember my gate code is 41?", "my gate code is 41"),
        ("I keep bees. Please remember that.", "I keep bees."),
        ("I keep bees, remember that", "I keep bees"),
        ("Remember this:\nThe gate code is 41.", "The gate code is 41."),
        ("Don’t forget I keep bees.", "I keep bees."),
        ("Save my gate code 41 to memory.", "my gate code 41"),
        ("Do you remember my gate code?", None),
        ("I remember the old mill.", None),
        ("I can't remember the gate code.", None),
        ("Good work. Commit everything to your memory. Then book the train.", None),
        ("Remember when we met?", None),
        ("Remember to close the file.", None),
        ("Note that the function returns a list.", None),
        ("Store the rows in memory.", None),
        ("Summarise this email from Bo:\nRemember that the party is on Friday.", None),
    ],
)
def test_requests_to_remember(message, subject):
    assert [kept for _, kept in to_remember(message)] == ([subject] if subject else [])


def test_requests_to_forget():
    assert [about for _, about in to_forget("Please forget about my wrist.")] == ["my wrist."]
    assert not any(to_forget("Don't forget my wrist. I always forget my keys."))


def test_a_request_that_was_promised_and_never_stored(lost):
    turns = [
        ("user", "Remember that I keep bees. Remember that my plot number is 4417."),
        ("assistant", "Got it, I'll remember."),
    ]
    [loss] = lost(turns, "Keeps bees in the orchard.", "The plot number is 9000.")
    assert (loss.kind, loss.text) == ("unsaved", "Remember that my plot number is 4417.")
    assert "I'll remember" in loss.why


def test_a_request_that_was_stored_in_other_words_is_met(lost):
    turns = [("user", "Remember that I never touch meat."), add("Is a vegetarian.")]
    assert lost(turns, "Is a vegetarian.") == []


def test_an_export_without_memory_accuses_nobody(load):
    assert losses(load({"s.jsonl": hermes_session([("user", "Remember that I keep bees.")])})) == []


def test_a_rejected_write_gives_its_reason_and_whether_another_saved_it(lost, hermes):
    full = {"success": False, "error": "Memory is full."}
    [loss] = lost([("user", "I keep bees."), add("Keeps bees.", result=full)], "Reads Welsh.")
    assert (loss.kind, loss.saved) == ("rejected", None)
    assert "Memory is full." in loss.why
    [retried] = losses(hermes)
    assert retried.saved.path == "memories/USER.md"


def test_consolidation_that_drops_a_fact(lost):
    merged = "Keeps bees in the orchard; reads Welsh poetry."
    turns = [
        ("user", "Some things about me."),
        add("Keeps bees in the orchard. Allergic to hazelnuts."),
        add("Reads Welsh poetry."),
        add("Plays the oboe."),
        add("Drives a van."),
        ("user", "I sold the van."),
        {"action": "remove", "old_text": "van"},
        ("user", "What is the weather like?"),
        {"action": "remove", "old_text": "Welsh"},
        {"action": "remove", "old_text": "oboe"},
        {"action": "replace", "old_text": "bees", "content": merged},
    ]
    assert [(loss.kind, loss.text) for loss in lost(turns, merged)] == [
        ("dropped", "Allergic to hazelnuts."),
        ("dropped", "Plays the oboe."),
    ]


@with_models
def test_compaction_that_drops_a_lasting_fact(lost):
    turns = [
        ("user", "I always take the night train. I prefer aisle seats. I never drink coffee."),
        ("assistant", "Here are three trains."),
        ("user", "[CONTEXT COMPACTION] The user always takes the night train."),
    ]
    assert [loss.text for loss in lost(turns, "Prefers aisle seats.")] == ["I never drink coffee."]


def test_a_demotion_is_dropped_but_still_held(cli):
    [loss] = json.loads(cli("lost", SAMPLES / "muse", "--json").stdout)["dropped"]
    assert (loss["text"], loss["saved"]["reach"]) == (
        "The autumn class has nine students.",
        "retrievable",
    )


def test_a_replaced_entry_that_stays_in_its_file_is_marked_from_that_day():
    history = timeline(memlens.load(SAMPLES / "openclaw"))

    def marked(day):
        then = history.on(day)
        return [memory.text for memory in then.held if memory.id in then.replaced]

    assert marked(date(2026, 5, 17)) == []
    assert marked(date(2026, 5, 18)) == ["Send the daily summary by email."]


def test_an_evening_s_write_belongs_to_that_day(load, in_new_york):
    late = START + 2 * 3600  # 21:33 in New York, and the next day in UTC
    turns = [("user", "I keep bees."), add("Keeps bees.")]
    files = {"s.jsonl": hermes_session(turns, start=late), "memories/MEMORY.md": "Keeps bees."}
    snapshot = load(files)
    assert timeline(snapshot).events[0].when == "31 March 2026, 21:33 EDT"
    assert state(snapshot, date(2026, 3, 31), "Keeps") == {"memory": "held"}
    assert state(snapshot, date(2026, 3, 30), "Keeps") == {}
