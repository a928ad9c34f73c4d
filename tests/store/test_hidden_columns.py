"""`Claim.mark` and `File.cause` stay out of the public tables, and are derived if absent."""

import os
from dataclasses import replace

import duckdb
import pytest

import memlens
from memlens.analysis.copies.unread import unread_files
from memlens.importing.importer import import_paths
from memlens.records import File, Records
from memlens.store.drafts import write_records
from memlens.store.inventory import inventory
from tests.support.fixes import copy_of, in_store
from tests.support.helpers import flagged

posix = pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
JUNK = 'Traceback (most recent call last): File "sync.py", line 4, in run KeyError: "host"'


def as_stored_earlier(snapshot, home, *changes):
    """A copy of a stored snapshot's records is changed, and opened in its place."""
    path = home / "snapshots" / snapshot.manifest.records
    (older := path.with_suffix(".older")).write_bytes(path.read_bytes())
    with duckdb.connect(older) as database:
        for change in changes:
            database.execute(change)
    older.replace(path)
    return memlens.load(snapshot.name)


@pytest.mark.parametrize("category", ["secret", "retired", "event"])
def test_a_vendors_own_type_changes_nothing(tmp_path, category):
    export = copy_of("hermes", tmp_path)
    in_store(export, f"INSERT INTO facts (content) VALUES ('{JUNK}')")

    def conclusions(name):
        in_store(export, f"UPDATE facts SET category = '{name}'")
        snapshot = memlens.load(export)
        facts = [claim for claim in inventory(snapshot).memories if claim.kind == name]
        assert facts and {claim.mark for claim in facts} == {None}
        assert JUNK in flagged(snapshot, "junk")
        tables = ("findings", "links", "corrections")
        rows = [snapshot.rows(f"FROM {table} ORDER BY ALL") for table in tables]
        return rows, [claim.status for claim in facts]

    assert conclusions(category) == conclusions("general")


def test_an_older_snapshot_gets_its_marks_from_kind(folder, home):
    notes = "- Keeps bees.\n- ~~Lives in Oslo.~~\n\n```\npassword = Kestrel-77x\n```\n"
    dated = "# Memory log\n- (2026-02-01) [episode] Moved house.\n- (2026-02-02) [note] Sails."
    snapshot = import_paths(
        [folder({"notes.md": notes, "bots/agents/a/memory/log/2026-02.md": dated})]
    )
    marks = [claim.mark for claim in inventory(snapshot).memories]
    assert marks == ["event", None, None, "retired", "secret"]
    older = as_stored_earlier(
        snapshot,
        home,
        "UPDATE claims SET kind = coalesce(mark, kind)",
        "ALTER TABLE claims DROP mark",
    )
    assert [claim.mark for claim in inventory(older).memories] == marks
    assert [claim.mark for claim in older.records().claims] == marks
    assert older.rows("FROM claims ORDER BY id") == snapshot.rows("FROM claims ORDER BY id")
    assert "mark" not in older.tables()["claims"]


@pytest.fixture
def with_skipped_files(folder):
    files = {"notes.md": "- Keeps bees.", "more.odt": "x", "photo.png": "x", ".env": "A=1"}
    export = folder(files | {"memories/USER.md": "Sails.", "old/backup.zip": "x"})
    (export / "linked.md").symlink_to(folder({"a.md": "- Skis."}) / "a.md")
    os.mkfifo(export / "pipe")
    return import_paths([export])


@posix
def test_an_older_snapshot_gives_the_same_causes_and_unread_files(with_skipped_files, home):
    snapshot = with_skipped_files
    assert {file.path: file.cause for file in snapshot.files() if file.cause} == {
        ".env": "credentials",
        "linked.md": "link",
        "old/backup.zip": "unopened archive",
        "pipe": "not a file",
    }
    older = as_stored_earlier(snapshot, home, "ALTER TABLE files DROP cause")
    assert older.files() == snapshot.files()
    assert older.records().files == snapshot.records().files
    assert unread_files(older) == unread_files(snapshot) != []
    assert "cause" not in snapshot.tables()["files"] + older.tables()["files"]


def test_unread_files_are_known_by_their_cause_whatever_the_words(folder, home):
    snapshot = import_paths([folder({"notes.md": "- Keeps bees.", "more.odt": "x"})])
    older = as_stored_earlier(snapshot, home, "ALTER TABLE files DROP cause")
    assert [file.path for file in unread_files(older)] == ["more.odt"]
    snapshot = import_paths([folder({"notes.md": "- Sails.", "more.odt": "x"})])
    reworded = as_stored_earlier(snapshot, home, "UPDATE files SET reason = 'Other words.'")
    assert [(file.path, file.why) for file in unread_files(reworded)] == [
        ("more.odt", "Other words.")
    ]


def test_a_cause_does_not_change_the_fingerprint(tmp_path):
    file = File(path="a.odt", outcome="skipped", reason="Not a format that memlens reads.")
    for files in ([file], [replace(file, cause="unknown format")]):
        # As memlens computed it before files had a cause.
        assert write_records(tmp_path, Records(files=files), "a", []).fingerprint == (
            "66fe7d6324536f14037fd6e66585c722d886afc5270747740966127d14d63fba"
        )
