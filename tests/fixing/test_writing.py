import codecs
import errno
import fcntl
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from memlens.errors import MemlensError
from memlens.fixing import writing
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import recover, undo_fix
from memlens.fixing.writing import write_fix
from memlens.store.fix_journal import Journal
from memlens.vendor import locking
from tests.support.fixes import CEDAR, PORT, copy_of, in_store, plan_for, plan_of, tree
from tests.support.helpers import ROOT, SAMPLES, with_models

OSLO, BERGEN = "Lives in Oslo.", "Lives in Bergen."
NOTES = "- Drinks café crème.\r\n- Lives in Oslo.\n- Keeps bees.\r\n- Plays chess."
SKILL = "skills/new-project-setup/SKILL.md"
# Runs a fix or an undo, and dies just before the given step that changes something on disk.
DYING = """
import contextlib, os, signal, sys
from pathlib import Path
from memlens.fixing import undoing, writing
from tests.support.fixes import plan_of

folder, action, steps, guard = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4]
plan = plan_of(folder)
if action == "undo":
    writing.write_fix(plan)
if guard == "no":
    writing.guarded = undoing.guarded = lambda source: contextlib.nullcontext()

def count(event, _):
    global steps
    if event == "os.rename" and (steps := steps - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
undoing.undo_fix(plan.source) if action == "undo" else writing.write_fix(plan)
"""


@pytest.fixture(autouse=True)
def short_wait(monkeypatch):
    monkeypatch.setattr(locking, "WAIT_SECONDS", 0.2)


@pytest.fixture
def hermes_home(tmp_path):
    return copy_of("hermes", tmp_path)


def refused(action, folder, reason):
    before = tree(folder)
    with pytest.raises(MemlensError, match=reason):
        action()
    assert tree(folder) == before


def kill(folder, action, step, guard):
    command = [sys.executable, "-c", DYING, folder, action, str(step), guard]
    assert subprocess.run(command, cwd=ROOT, check=False).returncode == -signal.SIGKILL


def without_locks(folder):
    return {path: data for path, data in tree(folder).items() if not path.endswith(".lock")}


@pytest.mark.parametrize(
    ("mark", "encoding", "padding"),
    [
        (b"", "utf-8", b""),
        (codecs.BOM_UTF8, "utf-8", b""),
        (codecs.BOM_UTF16_LE, "utf-16-le", b""),
        (codecs.BOM_UTF16_BE, "utf-16-be", b""),
        (b"", "windows-1252", b"\x1a"),
    ],
)
def test_encoding_line_ends_and_permissions_are_kept(folder, mark, encoding, padding):
    notes = folder({"notes.md": mark + NOTES.encode(encoding) + padding})
    (notes / "notes.md").chmod(0o640)
    write_fix(plan_for(notes, OSLO, "Lives in Tromsø."))
    fixed = mark + NOTES.replace("Oslo", "Tromsø").encode(encoding) + padding
    assert tree(notes) == {"notes.md": fixed}
    assert (notes / "notes.md").stat().st_mode & 0o777 == 0o640


def test_bytes_that_are_not_text_are_kept_on_other_lines(folder):
    data = "- Likes crème brûlée ".encode() + b"\xff.\n- Lives in Oslo.\n"
    notes = folder({"notes.md": data})
    write_fix(plan_for(notes, OSLO, BERGEN))
    assert tree(notes) == {"notes.md": data.replace(b"Oslo", b"Bergen")}


def test_a_correction_that_the_encoding_cannot_hold_is_refused(folder):
    notes = folder({"a.md": "- Lives in Oslo.\n", "b.md": NOTES.encode("windows-1252")})
    refused(lambda: write_fix(plan_for(notes, OSLO, "Lives in Łódź.")), notes, "has no “Ł”")


@pytest.mark.parametrize("other", ["Zoë runs a café.", "Mag Käse und Brötchen.", "Doesn’t ski."])
def test_new_letters_are_not_written_in_an_encoding_that_is_only_a_guess(folder, other):
    data = f"- Lives in Oslo.\n- {other}\n".encode("mac_roman")
    notes = folder({"notes.md": data})
    refused(lambda: write_fix(plan_for(notes, OSLO, "Lives in Málaga.")), notes, "Save it as UTF-8")
    write_fix(plan_for(notes, OSLO, BERGEN))
    assert tree(notes) == {"notes.md": data.replace(b"Oslo", b"Bergen")}


def test_a_claim_that_matches_as_it_was_read_confirms_the_encoding(folder):
    text = "- Пользователь живёт в Москве.\n- Пользователь работает врачом в больнице.\n"
    notes = folder({"notes.md": text.encode("cp1251")})
    write_fix(plan_for(notes, "Пользователь живёт в Москве.", "Пользователь живёт в Уфе."))
    assert tree(notes) == {"notes.md": text.replace("Москве", "Уфе").encode("cp1251")}


def test_one_file_can_be_the_source(folder):
    notes = folder({"notes.md": "- Lives in Oslo.\n"})
    write_fix(plan_for(notes / "notes.md", OSLO, BERGEN))
    assert tree(notes) == {"notes.md": b"- Lives in Bergen.\n"}
    undo_fix(SourceFolder.at(notes / "notes.md"))
    assert tree(notes) == {"notes.md": b"- Lives in Oslo.\n"}


@with_models
@pytest.mark.parametrize("name", ["memories/MEMORY.md", "skills", "memory_store.db"])
def test_a_link_that_leaves_the_folder_is_refused(hermes_home, tmp_path, name):
    plan, outside = plan_of(hermes_home), tmp_path / "outside"
    outside.mkdir()
    (hermes_home / name).symlink_to((hermes_home / name).rename(outside / "moved"))
    before = tree(outside)
    refused(lambda: write_fix(plan), hermes_home, "leads outside")
    assert tree(outside) == before


def test_a_hard_link_is_refused(hermes_home, tmp_path):
    (tmp_path / "other.db").hardlink_to(hermes_home / "memory_store.db")
    refused(lambda: write_fix(plan_of(hermes_home)), hermes_home, "hard link")


def test_a_link_inside_the_folder_stays_a_link(folder):
    notes = folder({"a.md": "- Lives in Oslo.\n"})
    (notes / "b.md").symlink_to("a.md")
    write_fix(plan_for(notes, OSLO, BERGEN))
    assert (notes / "b.md").is_symlink()
    assert set(tree(notes).values()) == {b"- Lives in Bergen.\n"}


def add_step(folder):
    with (folder / SKILL).open("a") as skill:
        skill.write("9. Tell the team.\n")


def add_fact(folder):
    in_store(folder, "INSERT INTO facts (content) VALUES ('Keeps bees.')")


@with_models
@pytest.mark.parametrize("change", [add_step, add_fact])
def test_a_target_that_changed_since_the_import_is_refused(hermes_home, change):
    plan = plan_of(hermes_home)
    change(hermes_home)
    refused(lambda: write_fix(plan), hermes_home, "has changed since it was imported")
    refused(lambda: undo_fix(plan.source), hermes_home, "no fix to undo")


@with_models
def test_undo_is_refused_if_a_backup_is_damaged(hermes_home):
    plan = plan_of(hermes_home)
    next(write_fix(plan).glob("*SKILL.md")).write_text("")
    refused(lambda: undo_fix(plan.source), hermes_home, "is damaged")


def test_fixes_are_undone_newest_first(hermes_home):
    states = []
    for scenario in (CEDAR, PORT):
        states.append(tree(hermes_home))
        write_fix(plan_of(hermes_home, scenario))
    for state in reversed(states):
        undo_fix(SourceFolder.at(hermes_home))
        assert tree(hermes_home) == state


@with_models
def test_a_held_lock_is_respected(hermes_home):
    plan = plan_of(hermes_home)
    with (hermes_home / "memories/MEMORY.md.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        refused(lambda: write_fix(plan), hermes_home, "is using MEMORY.md.lock")
    write_fix(plan)
    assert (hermes_home / "memories/MEMORY.md.lock").exists()


def test_a_lock_file_is_respected_while_its_owner_lives(tmp_path):
    openclaw = copy_of("openclaw", tmp_path)
    plan = plan_of(openclaw, openclaw / "scenarios/stall-hours.yaml")
    lock = openclaw / "workspace/memory/.dreams/short-term-promotion.lock"
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as owner:
        lock.write_text(f"{owner.pid}:1\n")
        refused(lambda: write_fix(plan), openclaw, "is using short-term-promotion.lock")
    write_fix(plan)
    assert not lock.exists()


@with_models
def test_a_store_that_is_open_is_changed_under_its_own_lock(hermes_home):
    search = "SELECT rowid FROM facts_fts WHERE facts_fts MATCH 'Cedar' ORDER BY 1"
    with closing(sqlite3.connect(hermes_home / "memory_store.db", isolation_level=None)) as live:
        live.execute("PRAGMA journal_mode = WAL")
        live.execute("INSERT INTO facts (content) VALUES ('Keeps bees.')")
        plan, facts = plan_of(hermes_home), live.execute("SELECT * FROM facts").fetchall()
        live.execute("BEGIN IMMEDIATE")
        with pytest.raises(MemlensError, match=r"is using memory_store\.db"):
            write_fix(plan)
        live.execute("ROLLBACK")
        write_fix(plan)
        assert live.execute(search).fetchall() == []
        undo_fix(plan.source)
        assert live.execute(search).fetchall() == [(9,), (10,)]
        assert live.execute("SELECT * FROM facts").fetchall() == facts
        live.execute("INSERT INTO facts_fts (facts_fts, rank) VALUES ('integrity-check', 1)")


@with_models
def test_a_removed_fact_leaves_no_link_and_no_share_of_its_bank(hermes_home):
    write_fix(plan_of(hermes_home))
    assert in_store(hermes_home, "SELECT * FROM fact_entities WHERE fact_id IN (9, 10)") == []
    counts = in_store(hermes_home, "SELECT 'cat:' || category, count(*) FROM facts GROUP BY 1")
    banks = in_store(hermes_home, "SELECT bank_name, fact_count FROM memory_banks")
    assert dict(banks) == dict(counts)


def test_a_rewritten_fact_gets_the_vector_that_hermes_gave_those_words(hermes_home):
    def vectors():
        query = "SELECT hrr_vector FROM facts UNION ALL SELECT vector FROM memory_banks"
        return np.frombuffer(b"".join(vector for [vector] in in_store(hermes_home, query)))

    original, said = vectors(), "Name is Ines Varga; data engineer at Fernhill Seed Library."
    other = said.replace("Fernhill", "Oakridge")
    write_fix(plan_for(hermes_home, said, other))
    assert not np.allclose(np.cos(vectors() - original), 1)
    write_fix(plan_for(hermes_home, other, said))
    assert np.allclose(np.cos(vectors() - original), 1)


@with_models
def test_an_error_half_way_changes_nothing(hermes_home, monkeypatch):
    replace_file = writing.replace_file

    def fill_the_disk(path, data):
        if path.name == "SKILL.md":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace_file(path, data)

    monkeypatch.setattr(writing, "replace_file", fill_the_disk)
    refused(lambda: write_fix(plan_of(hermes_home)), hermes_home, "No space left")


@with_models
def test_a_change_made_during_the_fix_is_kept(hermes_home, monkeypatch):
    replace_file, before = writing.replace_file, tree(hermes_home)
    monkeypatch.setattr(
        writing, "replace_file", lambda *a: (replace_file(*a), add_step(hermes_home))
    )
    with pytest.raises(MemlensError, match="has changed"):
        write_fix(plan_of(hermes_home))
    assert tree(hermes_home) == before | {SKILL: before[SKILL] + b"9. Tell the team.\n"}


@with_models
@pytest.mark.parametrize(("action", "step"), [("fix", 2), ("fix", 3), ("fix", 4), ("undo", 3)])
def test_a_power_cut_is_rolled_back_by_the_next_run(hermes_home, action, step):
    kill(hermes_home, action, step, guard="no")
    assert without_locks(hermes_home) != tree(SAMPLES / "hermes")
    assert recover(SourceFolder.at(hermes_home))
    assert without_locks(hermes_home) == tree(SAMPLES / "hermes")


@with_models
def test_a_killed_fix_is_rolled_back_at_once(hermes_home):
    write_fix(plan_of(hermes_home, PORT))
    before, source = tree(hermes_home), SourceFolder.at(hermes_home)
    kill(hermes_home, "fix", 3, guard="yes")
    deadline = time.monotonic() + 60
    while Journal(source.path).latest().state != "rolled back":
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert without_locks(hermes_home) == before
    # This undo is meant for the killed fix, so the earlier one stays.
    assert undo_fix(source).scenario == "cedar"
    assert without_locks(hermes_home) == before
