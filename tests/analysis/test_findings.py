"""Copies, conflicts, secrets, unrecorded corrections and echoes."""

from datetime import date, timedelta

import pytest

from tests.support.helpers import (
    column,
    flagged,
    hermes_session,
    with_models,
)


def test_a_later_guess_does_not_outrank_what_the_person_said(load):
    own, guess = "The API listens on port 8080.", "The API listens on port 9090."
    turns = [("user", own), {"action": "add", "content": own}, ("user", "Why did it fail?")]
    turns += [
        ("assistant", "The API probably listens on 9090."),
        {"action": "add", "content": guess},
    ]
    snapshot = load(
        {"sessions.jsonl": hermes_session(turns), "memories/MEMORY.md": f"{own}\n§\n{guess}"}
    )
    [detail] = set(column(snapshot, "SELECT detail FROM findings WHERE rule = 'conflict'"))
    assert detail.startswith(f"“{own}” traces back to you")


def test_copies_form_one_cluster_and_one_card(load):
    snapshot = load(
        {"a.md": "- Use British spelling.\n- Use British spelling\n- use british spelling."}
    )
    assert column(snapshot, "SELECT count(DISTINCT cluster) FROM claims") == [1]
    [headline] = column(snapshot, "SELECT DISTINCT headline FROM findings")
    assert headline.endswith("a session can get 3 copies")


@with_models
def test_a_conflict_marks_the_later_side(load):
    snapshot = load({"a.md": "[2026-03-09] Indent with spaces.\n[2026-01-02] Indent with tabs."})
    [detail] = set(column(snapshot, "SELECT detail FROM findings WHERE rule = 'conflict'"))
    assert detail.startswith("“Indent with spaces.” was written later")


def test_a_secret_is_flagged_without_being_repeated(load):
    snapshot = load(
        {"a.md": "- The router password is tr0ub4dor-and-3\n- Uses a password manager."}
    )
    assert len(flagged(snapshot, "secret")) == 1
    assert "tr0ub4dor" not in str(snapshot.rows("FROM findings"))


@pytest.mark.parametrize(
    "files",
    [
        {f"2026-03-0{day}.md": f"- The backup holds {day}0 files." for day in range(1, 6)},
        {"2026-03-01.md": "- Queue length: 4", "2026-03-02.md": "- Queue length: 9"},
        {"a.md": "# Ida\n\n- Phone: 555 0101", "b.md": "# Bo\n\n- Phone: 555 0102"},
        {"a.md": "# Avoid\n\n- Long preambles\n\n# Style\n\n- No long preambles."},
    ],
    ids=["daily readings", "a logged field", "two contacts", "a list of don'ts"],
)
def test_records_and_lists_are_not_conflicts(load, files):
    assert flagged(load(files), "conflict") == []


@with_models
@pytest.mark.parametrize(
    ("later", "stale"),
    [
        (["I live in Turin now."], True),
        (["I moved from Oslo to Turin."], True),
        (["My sister lives in Turin."], False),
        (["Suppose I live in Turin."], False),
        (["Do I live in Turin?"], False),
        (["I live in Turin now.", "I live in Oslo again."], False),
    ],
)
def test_a_correction_that_memory_never_recorded(load, later, stale):
    turns = [("user", "I live in Oslo."), {"action": "add", "content": "Lives in Oslo."}]
    session = hermes_session([*turns, *(("user", text) for text in later)])
    snapshot = load({"sessions.jsonl": session, "memories/MEMORY.md": "Lives in Oslo."})
    assert flagged(snapshot, "stale-copy") == ["Lives in Oslo."] * stale


def test_a_sentence_stored_again_and_again_is_one_echo(load):
    first = "- [fact|high] Keeps bees.\n  - claim: aaaaaaaaaa\n  - sources: message:1\n"
    days = (date(2026, 1, 2) + timedelta(days) for days in range(600))
    snapshot = load(
        {"memory/2026-01-01.md": first} | {f"memory/{d}.md": "- Keeps bees." for d in days}
    )
    counts = "SELECT [count(DISTINCT cluster), count(DISTINCT evidence), count(*)] FROM claims"
    assert column(snapshot, counts) == [[1, 1, 601]]
    assert column(snapshot, "SELECT count(DISTINCT card) FROM findings WHERE rule = 'echo'") == [1]
