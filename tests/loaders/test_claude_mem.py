import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import memlens
from memlens.context import Session, context_builder
from memlens.errors import MemlensError
from memlens.eval import build_scenario
from memlens.fixing.plan import plan_fix
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from tests.support.fixes import copy_of
from tests.support.helpers import (
    SAMPLES,
    claim,
    column,
    flagged,
    source_message,
    texts,
    with_models,
)

SAMPLE = SAMPLES / "claude-mem"
OLD, NEW = "The ledger stores data in SQLite", "The ledger now stores data in Postgres, not SQLite"
STANDING = "reach = 'standing' AND project = 'ledger'"


@pytest.fixture
def home(tmp_path):
    return copy_of("claude-mem", tmp_path)


def run(home, query, *values):
    with closing(sqlite3.connect(home / "claude-mem.db", isolation_level=None)) as database:
        return database.execute(query, values).fetchall()


def observe(home, titles):
    run(
        home,
        """INSERT INTO observations
           (memory_session_id, project, type, title, concepts, created_at, created_at_epoch)
           SELECT 's', 'ledger', 'change', value, '["gotcha"]', '2026-04-01T00:00:00Z',
                  1775001600000 + key FROM json_each(?)""",
        json.dumps(titles),
    )


def set_context(home, **settings):
    named = {f"CLAUDE_MEM_CONTEXT_{name}": value for name, value in settings.items()}
    named["CLAUDE_MEM_GEMINI_API_KEY"] = "invented-key"
    (home / "settings.json").write_text(json.dumps(named), encoding="utf-8")


def edit(home, changes):
    snapshot = memlens.load(home)
    edits = [
        {"at": row["id"], "was": row["text"], "text": changes[row["native_id"]]}
        for row in snapshot.rows("FROM claims")
        if row["native_id"] in changes
    ]
    scenario = {"id": "test", "claim": edits[0]["was"], "apply": "forget", "edits": edits}
    plan = plan_fix(build_scenario(scenario), snapshot)
    write_fix(plan)
    return plan


def matches(home, word):
    run(home, "INSERT INTO observations_fts (observations_fts, rank) VALUES ('integrity-check', 1)")
    return run(home, "SELECT rowid FROM observations_fts WHERE observations_fts MATCH ?", word)


def test_a_session_starts_with_what_claude_mem_sent_for_its_project():
    parts = context_builder(memlens.load(SAMPLE), Session(owner="stall-site")).build().parts
    assert [memory.text for part in parts for memory in part.memories] == [
        "The site is built with Eleventy",
        "Publish the price list",
        "The price list drives every page.",
        "Published the spring prices.",
    ]


def test_observations_trace_to_prompts_and_tool_output():
    snapshot = memlens.load(SAMPLE)
    assert source_message(snapshot, claim(snapshot, NEW))["speaker"] == "user"
    assert source_message(snapshot, claim(snapshot, "The container runs"))["tool"] == "Bash"


@with_models
def test_a_bare_table_shows_its_repeats_and_its_outdated_decision(tmp_path):
    run(
        tmp_path,
        "CREATE TABLE observations (id, project, type, title, created_at, created_at_epoch)",
    )
    for number, title in enumerate([OLD, OLD, OLD, NEW], start=1):
        row = number, title, f"2026-0{number}-01T09:00:00Z", number
        run(tmp_path, "INSERT INTO observations VALUES (?, 'ledger', 'decision', ?, ?, ?)", *row)
    snapshot = memlens.load(tmp_path / "claude-mem.db")
    assert flagged(snapshot, "duplicate") == [OLD] * 3
    assert set(flagged(snapshot, "conflict")) == {OLD, NEW}


def test_newer_observations_push_out_old_titles_and_the_last_summary(home):
    observe(home, [f"Moved report {number}" for number in range(49)])
    standing = texts(memlens.load(home), STANDING)
    assert NEW in standing
    assert not {OLD, "Copied 4,120 entries."} & set(standing)


def test_a_start_over_the_limit_loses_summaries_and_then_half_the_titles(home):
    observe(home, [f"Moved report {number} " + "far " * 50 for number in range(50)])
    snapshot = memlens.load(home)
    assert len(texts(snapshot, STANDING)) == 25
    assert "10,000" in claim(snapshot, "Moved report 0 ")["note"]


def test_settings_decide_the_start_and_are_not_kept(home):
    set_context(home, OBSERVATIONS="1", FULL_COUNT="1", FULL_FIELD="facts", SESSION_COUNT="0")
    snapshot = memlens.load(home)
    assert texts(snapshot, f"{STANDING} AND view != 'summaries'") == [
        NEW,
        "Backups run every night at 02:00",
    ]
    assert column(snapshot, "SELECT text FROM files WHERE path = 'settings.json'") == [None]


def test_its_backups_and_logs_are_not_memory(home):
    set_context(home)
    (home / "backups").mkdir()
    shutil.copy(home / "claude-mem.db", home / "backups" / "claude-mem-pre-12.4.3.db")
    (home / "backups" / "notes.md").write_text("- Keeps wasps.\n", encoding="utf-8")
    assert texts(memlens.load(home)) == texts(memlens.load(SAMPLE))


def test_a_fix_changes_one_fact_and_its_index_and_keeps_the_rest(home):
    before = texts(memlens.load(home))
    edit(home, {"2/facts/0": None, "2/facts/1": "Rounding happens on the receipt"})
    after = texts(memlens.load(home))
    assert set(before) ^ set(after) == {
        "Amounts are integers in every table",
        "Rounding happens only on the printed invoice",
        "Rounding happens on the receipt",
    }
    assert (matches(home, "integers"), matches(home, "receipt")) == ([], [(2,)])


def test_an_emptied_row_goes_and_an_undo_keeps_later_observations(home):
    before = run(home, "SELECT * FROM observations")
    plan = edit(home, {"6": None, "6/narrative": None, "2/facts/0": None})
    assert not run(home, "SELECT 1 FROM observations WHERE id = 6")
    observe(home, ["Moved a report"])
    undo_fix(plan.source)
    *restored, later = run(home, "SELECT * FROM observations")
    assert (restored, "Moved a report" in later) == (before, True)
    assert matches(home, "megabytes") == [(6,)]


def test_a_new_correction_is_sent_at_the_start(home):
    snapshot, correction = memlens.load(home), "Backups are made by the bank's own service"
    old = claim(snapshot, "Backups run")
    removal = {"at": old["id"], "was": old["text"], "text": None}
    scenario = {"id": "test", "claim": old["text"], "correction": correction, "edits": [removal]}
    write_fix(plan_fix(build_scenario(scenario), snapshot))
    assert correction in texts(memlens.load(home), STANDING)


def test_only_a_row_in_cloud_sync_is_refused(home):
    run(home, "UPDATE observations SET synced_at = 1")
    run(home, "INSERT INTO sync_entity_heads VALUES ('e', 'observation', 'd', '2', '1', '', 0, 1)")
    with pytest.raises(MemlensError, match="DELETE /api/observation/2"):
        edit(home, {"2": None, "5": None})
    assert run(home, "SELECT id FROM observations WHERE title ISNULL") == []
    edit(home, {"5": None})
    assert run(home, "SELECT id FROM observations WHERE title ISNULL") == [(5,)]
