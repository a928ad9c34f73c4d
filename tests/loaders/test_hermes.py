import shutil
import sqlite3
from contextlib import closing

import pytest

import memlens
from memlens.importing.importer import import_paths
from tests.support.helpers import (
    DATA,
    SAMPLES,
    claim,
    column,
    flagged,
    hermes_session,
    source_message,
    texts,
    warnings,
    with_models,
)

# The start of each current entry, its origin, and the id of the message that it came from.
ENTRIES = [
    ("Name is Ines Varga", "user", "1"),
    ("Works on Lisbon time", "user", "1"),
    ("Wants short answers", "user", "5"),
    ("Standup is at 10:00", "user", "47"),
    ("Keep Cedar out", "user", "89"),
    ("Wants every comparison", "user", "63"),
    ("Staging Postgres", "evidence", "15"),
    ("Orchard repo", "user", "20"),
    ("Use Tool Cedar", "user", "32"),
    ("The nightly import", "assistant", "42"),
    ("Germination results", "user", "51"),
    ("The label printer", "user", "65"),
    ("The next project", "user", "85"),
    ("Office plants", "unknown", None),
    ("Ines wants British", "user", "99"),
]
PROMPT_MEMORY = "view IN ('memory', 'user') AND status = 'current'"


@pytest.fixture(scope="module")
def backup(session_home):
    return memlens.load(DATA / "hermes" / "hermes-backup.zip")


def test_backup_has_all_four_layers(backup):
    assert backup.layouts == ["hermes", "holographic"]
    assert len(texts(backup, PROMPT_MEMORY)) == 15
    assert len(texts(backup, "layout = 'holographic'")) == 15
    assert len(texts(backup, "view = 'skills'")) == 3
    assert column(backup, "SELECT count(DISTINCT session) FROM messages") == [8]
    assert warnings(backup) == ""


@pytest.mark.parametrize(("start", "origin", "message"), ENTRIES)
def test_each_entry_and_its_mirror_trace_to_the_true_source(backup, start, origin, message):
    assert claim(backup, start, PROMPT_MEMORY)["reach"] == "standing"
    for row in backup.rows("FROM claims WHERE starts_with(text, ?)", [start]):
        source = source_message(backup, row)
        assert (row["origin"], source and source["native_id"]) == (origin, message)


def test_replay_recovers_replaced_and_removed_wording(backup):
    assert texts(backup, "status = 'superseded'") == [
        "Standup is at 09:30 every weekday.",
        "Prefers Tool Cedar for every project.",
    ]
    removed = claim(backup, "No deployments", "view = 'memory'")
    assert (removed["status"], removed["note"]) == ("historical", "Removed on 3 April 2026.")


def test_failed_and_repeated_calls_are_not_writes(backup):
    query = """SELECT native_id, outcome FROM writes JOIN messages ON message = id
               WHERE outcome != 'applied' ORDER BY position"""
    assert [tuple(row.values()) for row in backup.rows(query)] == [
        ("90", "rejected"),
        ("100", "unchanged"),
    ]


def test_a_background_write_is_dated_by_the_first_prompt_that_holds_it(backup):
    row = claim(backup, "Wants every comparison")
    assert (row["time_basis"], row["written_at"].day, row["basis"]) == ("first-seen", 8, "inferred")


def test_compaction_copies_are_one_message_with_the_earlier_time(backup):
    query = "SELECT native_id FROM messages WHERE speaker = 'user' AND text ILIKE '%parquet%'"
    assert column(backup, query) == ["51"]
    summaries = "SELECT speaker FROM messages WHERE text LIKE '%CONTEXT COMPACTION%'"
    assert column(backup, summaries) == ["system"]


@with_models
def test_planted_faults_are_found():
    backup = memlens.load(DATA / "hermes" / "hermes-backup.zip")
    assert len(flagged(backup, "stale-copy")) == 6
    assert {text[:18] for text in flagged(backup, "assistant-only")} == {"The nightly import"}
    assert flagged(backup, "unsourced") == ["Office plants are watered on Thursdays."]
    assert [text[:14] for text in flagged(backup, "expired")] == ["No deployments"]


def test_a_persona_is_not_traced_to_a_chance_likeness(backup):
    assert set(column(backup, "SELECT origin FROM claims WHERE view = 'persona'")) == {"unknown"}


def test_home_and_backup_give_the_same_ids(backup, hermes):
    query = "SELECT id FROM claims UNION ALL SELECT id FROM messages ORDER BY id"
    assert column(backup, query) == column(hermes, query)


def test_profile_export_has_memory_but_blames_nobody_for_missing_sources():
    snapshot = memlens.load(DATA / "hermes" / "profile-default.tar.gz")
    assert len(texts(snapshot, PROMPT_MEMORY)) == 15
    assert flagged(snapshot, "unsourced") == []
    assert "its store is not in this export" in warnings(snapshot)


def test_sessions_export_alone_rebuilds_memory_and_says_so():
    snapshot = memlens.load(DATA / "hermes" / "sessions.jsonl")
    assert len(texts(snapshot, PROMPT_MEMORY)) == 15
    assert "rebuilt from the sessions" in warnings(snapshot)


def test_profile_and_sessions_exports_join():
    paths = [DATA / "hermes" / name for name in ("profile-default.tar.gz", "sessions.jsonl")]
    snapshot = import_paths(paths)
    assert source_message(snapshot, claim(snapshot, "Keep Cedar out"))["native_id"] == "89"
    assert len(texts(snapshot, PROMPT_MEMORY)) == 15


def test_profiles_are_separate_owners(load):
    snapshot = load(
        {
            "memories/USER.md": "Lives in Porto.",
            "profiles/work/memories/USER.md": "Lives in Turin.",
        }
    )
    assert column(snapshot, "SELECT owner FROM claims ORDER BY text") == ["default", "work"]
    assert flagged(snapshot, "conflict") == []


@pytest.mark.parametrize(
    ("encode", "withheld"),
    [
        (lambda text: text.replace("\n", "\r\n").encode(), 0),
        (lambda text: text.encode("utf-8-sig"), 0),
        (lambda text: text.encode("cp1252"), 2),
    ],
    ids=["crlf", "byte-order mark", "windows-1252"],
)
def test_other_encodings_give_the_same_entries(load, encode, withheld):
    snapshot = load({"memories/MEMORY.md": encode("Likes the café.\n§\nKeeps bees.")})
    assert texts(snapshot) == ["Likes the café.", "Keeps bees."]
    assert column(snapshot, "SELECT line FROM claims ORDER BY position") == [1, 3]
    assert len(flagged(snapshot, "withheld")) == withheld


def test_bullets_without_a_delimiter_are_claims_with_a_warning(load):
    snapshot = load({"memories/MEMORY.md": "- Keeps bees.\n- Rides a tandem.\n- Reads Welsh.\n"})
    assert len(texts(snapshot)) == 3
    assert "one replace would erase them all" in warnings(snapshot)


def test_codex_memory_is_read_as_plain(load):
    snapshot = load({"memories/MEMORY.md": "- Keeps bees.", "memories/memory_summary.md": "Bees."})
    assert snapshot.layouts == ["plain"]


def test_settings_switch_memory_off_and_their_keys_are_not_kept(load, home):
    config = "model:\n  api_key: hunter2-very-secret\nmemory:\n  user_profile_enabled: false\n"
    snapshot = load({"memories/USER.md": "Keeps bees.", "config.yaml": config})
    assert claim(snapshot, "Keeps bees")["reach"] == "stored"
    assert "hunter2" not in str(snapshot.rows("FROM files"))


@pytest.mark.parametrize(
    ("typed", "own_words"),
    [
        ("[System note: the session was reset.]\nI keep bees.", ["I keep bees."]),
        ("I keep bees.\n\n<memory-context>\n- Keeps goats.\n</memory-context>", ["I keep bees."]),
        ("[IMPORTANT: Background process 12 finished.]", []),
        ("[CONTEXT SUMMARY]: The user keeps goats.", []),
        (
            '[The user sent a voice message~ Here\'s what they said: "I keep bees."]',
            ["I keep bees."],
        ),
    ],
)
def test_injected_text_is_not_the_persons_speech(load, typed, own_words):
    snapshot = load({"sessions.jsonl": hermes_session([("user", typed)])})
    assert column(snapshot, "SELECT text FROM messages WHERE speaker = 'user'") == own_words


def test_session_files_are_read_when_there_is_no_database(load):
    said = {"role": "user", "content": "I keep bees.", "timestamp": "2026-04-02T10:00:00"}
    snapshot = load({"memories/USER.md": "Keeps bees.", "sessions/20260402_x.jsonl": said})
    assert claim(snapshot, "Keeps bees")["origin"] == "user"


def test_a_staged_write_is_not_a_memory(load):
    staged = {
        "action": "add",
        "content": "Keeps bees.",
        "result": {"success": True, "staged": True},
    }
    snapshot = load({"sessions.jsonl": hermes_session([("user", "I keep bees."), staged])})
    assert texts(snapshot) == []
    assert column(snapshot, "SELECT outcome FROM writes") == ["staged"]


def test_a_damaged_database_does_not_lose_the_rest(tmp_path):
    copy = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    (copy / "state.db").write_bytes((copy / "state.db").read_bytes()[:3000])
    snapshot = memlens.load(copy)
    assert len(texts(snapshot, PROMPT_MEMORY)) == 15
    assert column(snapshot, "SELECT path FROM files WHERE outcome = 'damaged'") == ["state.db"]


def test_a_damaged_session_is_reported_with_its_line(load):
    snapshot = load({"sessions.jsonl": hermes_session([("user", "Hello there.")]) + '{"id": "cut'})
    assert column(snapshot, "SELECT line FROM warnings") == [2]
    assert column(snapshot, "SELECT text FROM messages") == ["Hello there."]


def test_rows_still_in_a_live_databases_log_are_read(tmp_path):
    copy = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    with closing(sqlite3.connect(copy / "memory_store.db")) as live:
        live.execute("PRAGMA journal_mode = WAL")
        live.execute("INSERT INTO facts (content) VALUES ('Keeps bees.')")
        live.commit()
        assert "Keeps bees." in texts(memlens.load(copy))


@pytest.mark.parametrize(
    ("value", "memory", "persona"), [("yes", 2200, 20_000), ("900.0", 900, 900)]
)
def test_a_budget_is_taken_only_from_a_number(load, value, memory, persona):
    config = f"context_file_max_chars: {value}\nmemory:\n  memory_char_limit: {value}\n"
    files = {"memories/MEMORY.md": "Keeps bees.", "SOUL.md": "Be brief.", "config.yaml": config}
    budgets = {row["name"]: row["budget"] for row in load(files).rows("FROM views")}
    assert (budgets["memory"], budgets["persona"]) == (memory, persona)
