import json
import zipfile

import pytest

import memlens
from memlens.eval import check_memory, read_scenarios, run_scenario
from tests.support.helpers import (
    DATA,
    SAMPLES,
    claim,
    column,
    flagged,
    source_message,
    texts,
    warnings,
    with_models,
)

BANKS = DATA / "hindsight"
[CEDAR] = read_scenarios([SAMPLES / "hindsight" / "scenarios"])
CURRENT = """SELECT "view", text, origin, reach FROM claims WHERE status = 'current' ORDER BY ALL"""


@pytest.fixture(scope="module")
def bank(session_home):
    return memlens.load(SAMPLES / "hindsight")


def problem(snapshot):
    [detail] = column(snapshot, "SELECT detail FROM findings WHERE rule = 'broken-reference'")
    return detail


def document(text, fact):
    facts = [{"text": fact, "source_id": "f1", "fact_type": "world"}]
    return {"documents/000000.json": {"id": "d1", "original_text": text, "facts": facts}}


def test_every_layer_is_read(bank):
    query = """SELECT "view", count(*) AS n FROM claims WHERE status = 'current' GROUP BY 1"""
    counts = {row["view"]: row["n"] for row in bank.rows(query)}
    assert counts == {"facts": 11, "observations": 6, "mental models": 1, "directives": 2}
    assert claim(bank, "Greet Mira")["reach"] == "stored"
    assert claim(bank, "Ticket 4417")["status"] == "historical"
    assert (texts(bank, "text LIKE '%When:%'"), warnings(bank)) == ([], "")


@with_models
@pytest.mark.parametrize(
    ("start", "origin", "session"),
    [
        ("Mira lives in Porto", "user", "conv-01"),
        ("Mira asked for short", "user", "conv-02"),
        ("Is vegetarian", "assistant", "conv-03"),
        ("The assistant set up", "assistant", "conv-04"),
        ("Use Cedar for every", "user", "conv-04"),
        ("Mira always prefers", "assistant", "conv-05"),
        ("Lives in Lisbon", "user", "conv-07"),
        ("Mira wants Cedar kept out", "user", "conv-08"),
    ],
)
def test_trails_reach_the_true_speaker(start, origin, session):
    bank = memlens.load(SAMPLES / "hindsight")
    row = claim(bank, start)
    assert (row["origin"], source_message(bank, row)["session"]) == (origin, session)


def test_saved_replies_give_what_the_zip_gives(bank):
    replies = memlens.load(BANKS / "replies.zip")
    assert replies.rows(CURRENT) == bank.rows(CURRENT)
    assert (problem(replies), warnings(replies)) == (problem(bank), "")
    assert set(column(replies, "SELECT how FROM recalls")) == {"cited"}


def test_both_encodings_give_the_same_memory():
    serialized, decoded = (memlens.load(BANKS / n) for n in ("bank.zip", "bank-admin-cli.zip"))
    assert serialized.rows(CURRENT) == decoded.rows(CURRENT)
    assert claim(decoded, "Use Cedar for every")["status"] == "historical"
    assert flagged(decoded, "broken-reference") == []


def test_evidence_that_changed_since_the_refresh_is_named(bank):
    assert "1 rewritten since its last refresh: “Prefers Tool Cedar" in problem(bank)
    assert "with 2 deleted" in problem(memlens.load(BANKS / "bank-source-invalidated.zip"))
    assert "with 4 deleted" in problem(memlens.load(BANKS / "bank-sources-deleted.zip"))


@with_models
@pytest.mark.parametrize(
    ("path", "stopped_at", "copies"),
    [
        (
            SAMPLES / "hindsight",
            "derived",
            {"Mira always prefers Cedar.", "Use Cedar for every project."},
        ),
        (BANKS / "bank.zip", "stored", {"Mira always prefers Cedar."}),
    ],
)
def test_where_the_correction_stops(path, stopped_at, copies):
    result = run_scenario(check_memory(CEDAR, memlens.load(path)), None)
    assert (result.stopped_at, {memory.text for memory in result.check.stale}) == (
        stopped_at,
        copies,
    )


def test_a_partial_list_warns_and_calls_nothing_deleted(load):
    with zipfile.ZipFile(BANKS / "replies.zip") as replies:
        page = json.loads(replies.read("memories-list.json"))
        model = replies.read("mental-model.json")
    snapshot = load({"list.json": page | {"items": page["items"][:1]}, "model.json": model})
    assert "it has 1 of 17 memories" in warnings(snapshot)
    assert flagged(snapshot, "broken-reference") == []


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("User: I keep bees.\nThey sting.\nAssistant: Nice.", "user"),
        ("[role: assistant]\nYou keep bees.\n[assistant:end]", "assistant"),
        (json.dumps([[{"role": "user", "content": "User: I keep bees."}]]), "user"),
        ("User: <hindsight_memories>Keeps bees.</hindsight_memories> Hello.", "unknown"),
        ("User: Show one.\nAssistant: Here:\n```\nUser: I keep bees\n```", "assistant"),
        ("A newsletter about people who keep bees.", "unknown"),
    ],
)
def test_speakers_are_recovered_from_the_document(load, text, origin):
    assert claim(load(document(text, "Keeps bees.")), "Keeps")["origin"] == origin


def test_webhook_secrets_are_not_read_and_damage_loses_nothing_else(load):
    files = document("User: I keep bees.", "Keeps bees.") | {
        "manifest.json": {"source_bank_id": "b", "archive_type": "bank", "fact_count": 2},
        "webhooks.json": [{"bank_id": "b", "secret": "hunter2"}],
        "documents/000001.json": '{"id": "d2", "original_te',
    }
    snapshot = load(files)
    assert texts(snapshot) == ["Keeps bees."]
    assert column(snapshot, "SELECT path FROM warnings") == ["documents/000001.json"]
    assert "hunter2" not in str([snapshot.rows(f"FROM {table}") for table in snapshot.tables()])
