"""The loader on what OpenClaw itself wrote."""

import pytest

import memlens
from memlens.context import context_builder
from memlens.context.past import past_sessions
from tests.support.helpers import DATA, claim, column, flagged, source_message, texts, warnings


@pytest.fixture(scope="module")
def run(session_home):
    return memlens.load(DATA / "openclaw")


def test_both_databases_are_read_whatever_their_checks_call(run):
    assert warnings(run) == ""
    assert len(column(run, "SELECT text FROM messages WHERE speaker = 'user'")) == 5


def test_an_edit_is_traced_to_the_message_that_asked_for_it(run):
    new = claim(run, "Sells honey at 120")
    assert (new["origin"], new["basis"]) == ("user", "logged")
    assert source_message(run, new)["text"].startswith("I raised the price.")
    assert texts(run, "status = 'superseded'") == ["Sells honey at 90 kroner a jar."]


def test_a_promotion_cites_its_note(run):
    promoted = claim(run, "The queen", "kind = 'promotion'")
    assert (promoted["trail_end"], promoted["basis"]) == ("line", "cited")


def test_an_untrusted_file_is_held_back_as_the_trace_shows(run):
    context = context_builder(run).build("What does a jar of honey cost?")
    [asked] = past_sessions(run)[0].exchanges
    predicted = [p.text.partition("\n")[2] for p in context.parts if p.delivery == "standing"]
    assert predicted == [prompt.text for prompt in asked.prompts]
    assert "120 kroner" in context.retrieved and "kroner" not in context.standing
    assert flagged(run, "withheld") == texts(run, "view = 'memory' AND status = 'current'")
    assert [(memory.text, how) for memory, how in asked.recalled] == [
        ("The queen of hive 4 is marked blue.", "read")
    ]


def test_sizes_stand_in_for_a_prompt_that_the_trace_dropped(run):
    first, last = past_sessions(run)[-1].exchanges
    assert first.prompts == []
    assert {one.view: one.sent_chars for one in last.prompts}["user"] == len("- Name: Marit Engen")
