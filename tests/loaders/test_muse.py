import shutil

import memlens
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings

NOTE = """## Verified extraction — 09:14 UTC (run sirun_00000000000000000000000000000001)

- [fact|high] The user keeps bees.
  - claim: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - quote: "I said "bees", not wasps"
  - sources: message:1111, message:assistant-msg-2222
- Checked the hive supplier's prices.
"""


def test_every_kind_of_file_is_read(muse):
    assert warnings(muse) == ""
    assert set(column(muse, "SELECT name FROM views")) == {
        *("identity", "user", "memory", "personalization", "proactive", "daily notes"),
        *("people", "people index", "groups", "groups index", "shopping", "dreams", "synthesis"),
        *("bank/world", "bank/experience", "bank/opinions", "bank/reflections"),
        *("alignment state", "progression", "repair threads"),
    }


def test_an_extracted_claim_keeps_its_id_quote_and_time(load):
    snapshot = load({"memory/2026-03-02.md": NOTE})
    row = claim(snapshot, "The user keeps bees.")
    assert (row["native_id"], row["line"], row["kind"]) == ("a" * 32, 3, "fact")
    assert (row["origin"], row["trail_end"]) == ("user", "quote")
    assert row["written_at"].isoformat() == "2026-03-02T09:14:00"
    assert set(column(snapshot, "SELECT quote FROM citations")) == {'I said "bees", not wasps'}
    assert claim(snapshot, "Checked the hive")["native_id"] is None


def test_supersession_by_id_and_in_prose(muse):
    query = """SELECT text, links.basis FROM links JOIN claims ON dst = id
               WHERE links.kind = 'supersedes' AND status = 'superseded'"""
    assert {row["text"]: row["basis"] for row in muse.rows(query)} == {
        "The user lives in Bergen.": "inferred",
        "The user's swimming lesson is on Tuesdays.": "cited",
    }


def test_stale_copies_leave_out_dreams_and_other_people(muse):
    query = """SELECT "view" FROM findings JOIN claims ON claim = id
               WHERE rule = 'stale-copy' AND text LIKE '%Bergen%'"""
    assert set(column(muse, query)) == {"daily notes", "bank/world", "shopping", "synthesis"}


def test_a_verified_claim_that_quotes_the_assistant_is_the_assistants(muse):
    assert set(column(muse, "SELECT origin FROM claims WHERE text LIKE '%wrist%'")) == {"assistant"}


def test_a_citation_follows_a_line_that_moved_and_reports_one_that_is_gone(muse):
    moved = claim(muse, "Prefers metric", "view = 'bank/opinions'")
    [link] = muse.rows("FROM links WHERE src = ? AND kind = 'source'", [moved["id"]])
    assert (link["basis"], link["note"]) == ("cited", "Cited as line 11; it has moved to line 13.")
    assert flagged(muse, "broken-reference") == ["Orders glaze from Nordlys Keramikk."]


def test_text_has_no_tags_or_citations(muse):
    assert texts(muse, "regexp_matches(text, 'src:|\\.md|\\|(low|medium|high)\\]|^claim:')") == []


def test_a_rearranged_backup_keeps_its_trails(tmp_path, muse):
    copy = shutil.copytree(SAMPLES / "muse", tmp_path / "backup")
    (copy / "memory/daily").mkdir()
    for note in list(copy.glob("memory/2026-*.md")):
        note.rename(copy / "memory/daily" / note.name)
    for file in list(copy.glob("dreams/**/*.yaml")):
        file.rename(copy / file.name)
    (copy / "MEMORY.md").rename(copy / "memory/MEMORY.md")
    query = 'SELECT "view", text, origin, trail_end FROM claims ORDER BY ALL'
    assert memlens.load(copy).rows(query) == muse.rows(query)


def test_damaged_yaml_is_a_warning_with_its_line(load):
    broken = "outcomes:\n- observed_at: 1\n  rate: [unclosed\n"
    snapshot = load({"memory/2026-03-02.md": NOTE, "PROGRESSION_HISTORY.yaml": broken})
    [warning] = snapshot.rows("FROM warnings")
    assert (warning["path"], warning["line"]) == ("PROGRESSION_HISTORY.yaml", 4)
    assert len(texts(snapshot)) == 2


def test_a_workspace_inside_a_workspace_is_a_second_one(load):
    files = {"MEMORY.md": "- Keeps bees.", "memory/2026-03-02.md": NOTE}
    snapshot = load(files | {f"old/{path}": text for path, text in files.items()})
    assert column(snapshot, "SELECT count(DISTINCT owner) FROM claims") == [2]
