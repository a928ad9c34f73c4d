"""Which message a memory came from, and whose word it is."""

import pytest

from memlens.importing.importer import import_paths
from tests.support.helpers import (
    claim,
    column,
    flagged,
    hermes_session,
    source_message,
)


@pytest.mark.parametrize(
    "said",
    [
        'My boss wrote "every expense claim needs a receipt". Can I ask for an exception?',
        "The policy states: every expense claim needs a receipt.",
        "From: Finance\nEvery expense claim needs a receipt.",
    ],
)
def test_quoted_words_are_not_the_persons(stored_after, said):
    snapshot = stored_after([("user", said)], "Every expense claim needs a receipt.")
    assert claim(snapshot, "Every")["origin"] == "evidence"


def test_a_guess_is_the_assistants_until_the_person_confirms_it(stored_after):
    memory = "The boiler rattles because of trapped air."
    turns = [("user", "Any idea?"), ("assistant", "The boiler probably rattles from trapped air.")]
    guessed = stored_after(turns, memory)
    assert (claim(guessed, "The")["origin"], flagged(guessed, "assistant-only")) == (
        "assistant",
        [memory],
    )
    confirmed = stored_after([*turns, ("user", "Yes, exactly.")], memory)
    assert (claim(confirmed, "The")["origin"], flagged(confirmed, "assistant-only")) == ("user", [])


def test_a_cause_that_the_assistant_adds_is_the_assistants(stored_after):
    turns = [("user", "The nightly build is slow."), ("assistant", "Probably the antivirus.")]
    snapshot = stored_after(turns, "The nightly build is slow due to antivirus.")
    assert claim(snapshot, "The")["origin"] == "assistant"


def test_a_source_cannot_come_after_its_claim(load):
    turns = [
        {"action": "add", "content": "Keeps bees in Ghent."},
        ("user", "I keep bees in Ghent."),
    ]
    snapshot = load({"sessions.jsonl": hermes_session(turns)})
    assert claim(snapshot, "Keeps bees")["origin"] == "unknown"


def test_a_dated_memory_is_traced_to_what_was_said_that_day(folder):
    days = {"s1": 1_772_452_800, "s2": 1_773_662_400}
    said = [hermes_session([("user", "I keep bees.")], name, start) for name, start in days.items()]
    paths = {"sessions.jsonl": "".join(said), "list.txt": "[2026-03-16] Keeps bees."}
    snapshot = import_paths(sorted(folder(paths).iterdir()))
    assert source_message(snapshot, claim(snapshot, "Keeps"))["session"] == "s2"


@pytest.mark.parametrize(
    ("said", "origin"),
    [
        ("Summarise this email from my landlord:\nThe rent is due on the fifth.", "evidence"),
        ("Look at this.\n> The rent is due on the fifth.", "evidence"),
        ("Ida wrote: The rent is due on the fifth.", "evidence"),
        ("> When is it due?\nThe rent is due on the fifth.", "user"),
        ("Note for later: the rent is due on the fifth.", "user"),
    ],
)
def test_pasted_text_is_not_the_persons_statement(stored_after, said, origin):
    assert (
        claim(stored_after([("user", said)], "Rent is due on the fifth."), "Rent")["origin"]
        == origin
    )


def test_saying_it_again_on_another_day_is_a_second_origin(folder):
    days = {"s1": 1_772_452_800, "s2": 1_773_662_400}
    said = [hermes_session([("user", "I keep bees.")], name, start) for name, start in days.items()]
    paths = {
        "s.jsonl": "".join(said),
        "a.txt": "[2026-03-02] Keeps bees.\n[2026-03-16] Keeps bees.",
    }
    snapshot = import_paths(sorted(folder(paths).iterdir()))
    assert column(snapshot, "SELECT count(DISTINCT evidence) FROM claims") == [2]
