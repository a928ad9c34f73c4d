import json
import shutil
import sqlite3
from contextlib import closing

import memlens
from tests.support.helpers import SAMPLES, claim, column, flagged, source_message, texts, warnings

SAMPLE = SAMPLES / "retaindb"
OLD, NEW = "Standup is at 09:30 every weekday.", "Standup is at 10:00 every weekday."


def store(*memories):
    common = {"project": "default", "memory_type": "factual", "active": True, "embedding": [0.1]}
    rows = [common | {"id": f"mem_{n}"} | memory for n, memory in enumerate(memories)]
    return {"projects": [{"id": "proj_1", "slug": "default"}], "memories": rows}


def test_the_sample_shows_its_planted_faults():
    snapshot = memlens.load(SAMPLE)
    assert flagged(snapshot, "stale-copy") == [OLD]
    assert flagged(snapshot, "expired") == ["No deployments until 2 April."]
    assert claim(snapshot, NEW)["trail_end"] == "session"
    assert texts(snapshot, "status = 'superseded' AND reach = 'stored'") == [OLD]


def test_a_version_history_loads_alone():
    snapshot = memlens.load(SAMPLE / "standup-versions.json")
    statuses = column(snapshot, "SELECT (text, status) FROM claims")
    assert statuses == [(OLD, "superseded"), (NEW, "current")]


def test_the_local_store_has_turns_owners_and_inactive_memories(load):
    turn = {"content": "User asked: I keep bees.", "session_id": "s1"}
    turn["metadata"] = {"source": "session_message", "role": "user"}
    memories = store(
        turn,
        {"content": "Keeps bees.", "session_id": "s1"},
        {"content": "Owns a van.", "active": False},
        {"content": "Likes tea.", "project": "home"},
    )
    files = {"local-store.json": memories, "local-store.json.journal.jsonl": "{}", "a.md": "Copy."}
    snapshot = load({f".retaindb/{name}": content for name, content in files.items()})
    assert column(snapshot, "SELECT (text, owner, reach) FROM claims") == [
        ("I keep bees.", "default", "retrievable"),
        ("Keeps bees.", "default", "retrievable"),
        ("Owns a van.", "default", "stored"),
        ("Likes tea.", "home", "retrievable"),
    ]
    assert source_message(snapshot, claim(snapshot, "Keeps bees"))["speaker"] == "user"


def test_the_queue_in_a_hermes_home_is_not_the_providers_memory(tmp_path):
    home = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    (home / "config.yaml").write_text("memory:\n  provider: retaindb\n")
    with closing(sqlite3.connect(home / "retaindb_queue.db")) as queue:
        queue.execute("CREATE TABLE pending (id INTEGER, messages_json TEXT)")
    snapshot = memlens.load(home)
    assert "/v1/memory/profile" in warnings(snapshot)
    [reason] = column(snapshot, "SELECT reason FROM files WHERE path = 'retaindb_queue.db'")
    assert "not yet sent" in reason
    shutil.copy(SAMPLE / "profile.json", home)
    snapshot = memlens.load(home)
    assert "provider" not in warnings(snapshot)
    lisbon = claim(snapshot, "Works on Lisbon", "layout = 'retaindb'")
    assert (lisbon["owner"], source_message(snapshot, lisbon)["native_id"]) == ("default", "1")


def test_a_provider_without_a_loader_is_named(load):
    files = {"memories/USER.md": "Likes tea.", "config.yaml": "memory:\n  provider: acme\n"}
    assert "cannot read the provider “acme”" in warnings(load(files))


def test_a_store_that_breaks_off_keeps_what_came_before(load):
    memories = store({"content": "Keeps bees.", "metadata": 3}, {"content": 7}, {"content": "Lost"})
    versions = {"memory_id": "m", "current_version": 1, "versions": [3, {"version": []}]}
    snapshot = load({"a.json": json.dumps(memories)[:-9], "b.json": versions})
    assert texts(snapshot) == ["Keeps bees."]
    assert "breaks off" in warnings(snapshot)


def test_another_list_of_memories_is_not_taken(load):
    snapshot = load(
        {"a.json": {"user_id": "ada", "memories": [{"note": "Likes tea."}], "count": 1}}
    )
    assert snapshot.layouts == ["plain"]
