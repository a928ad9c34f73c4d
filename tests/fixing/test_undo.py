"""Undo after the assistant has gone on writing, and what else learns of a fix's state."""

import json
import random
import shlex

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.fixing.merging import ConflictError, without_fix
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import last_fix, undo_fix
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from memlens.review.following import current_reviews
from memlens.store.fix_journal import Journal
from tests.support.fixes import copy_of, in_store, plan_for, tree
from tests.support.reviewing import decided, imported

OSLO, BERGEN = "Lives in Oslo.", "Lives in Bergen."
USER = "memories/USER.md"


def fixed(folder, correction=BERGEN, claim=OSLO):
    plan = plan_for(folder, claim, correction)
    write_fix(plan)
    return plan.source


def refused(source):
    before, record = tree(source.path), last_fix(source)
    with pytest.raises(MemlensError, match="changed after the fix"):
        undo_fix(source)
    assert (tree(source.path), last_fix(source)) == (before, record)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_added_on_both_sides_of_the_fixed_one_stay(folder, encoding, end):
    def saved(*lines):
        return end.join(f"- {line}" for line in lines).encode(encoding)

    notes = folder({"notes.md": saved("Drinks café.", "Keeps bees.", OSLO)})
    source = fixed(notes)
    later = "Drinks thé.", "Keeps bees.", "Sails."
    (notes / "notes.md").write_bytes(saved(*later, BERGEN, "Skis."))
    undo_fix(source)
    assert tree(notes) == {"notes.md": saved(*later, OSLO, "Skis.")}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "correction", "later", "restored"),
    [
        (["Sails.", OSLO], BERGEN, ["Sails.", BERGEN, "Skis."], ["Sails.", OSLO, "Skis."]),
        (["Sails.", OSLO], None, ["Sails.", "Skis."], ["Sails.", OSLO, "Skis."]),
        ([OSLO, "Sails."], None, ["Rows.\nAt dawn."], [OSLO, "Rows.\nAt dawn."]),
        ([OSLO], None, ["Skis.", "Rows."], [OSLO, "Skis.", "Rows."]),
        ([OSLO, "Sails."], None, [], [OSLO]),
        ([OSLO, "Sails."], None, ["Sails.", OSLO], ["Sails.", OSLO]),
    ],
)
def test_hermes_entries_stay_apart(folder, end, before, correction, later, restored):
    def saved(entries):
        return "\n§\n".join(entries).replace("\n", end).encode()

    home = folder({USER: saved(before)})
    source = fixed(home, correction)
    (home / USER).write_bytes(saved(later))
    undo_fix(source)
    assert (home / USER).read_bytes() == saved(restored)


@pytest.mark.parametrize("later", ["- Lives in Bergen, by the sea.\n- Sails.\n", "- Sails.\n"])
def test_a_change_to_the_fixed_line_stops_the_whole_undo(folder, later):
    notes = folder({"a.md": f"- {OSLO}\n", "b.md": f"- {OSLO}\n- Sails.\n"})
    source = fixed(notes)
    (notes / "b.md").write_text(later)
    refused(source)


def test_a_removed_line_does_not_adopt_the_lines_nested_under_its_neighbour():
    merged = without_fix("- Anna\n- Bo\n", "- Anna\n", "- Anna\n  - Is six.\n")
    assert merged == "- Anna\n  - Is six.\n- Bo\n"


def test_an_added_line_that_was_reworded_is_a_conflict():
    with pytest.raises(ConflictError):
        without_fix("- Anna\n", "- Anna\n- Bo\n", "- Anna\n- Bo is six.\n")


def test_an_undo_keeps_every_later_line_and_can_run_twice():
    for seed in range(500):
        dice = random.Random(seed)
        # Each line as it was, as the fix left it, and as the assistant did.
        rows = [(f"kept {n}",) * 3 for n in range(dice.randint(1, 6))]
        changes = [("old", "new", "new"), ("gone", None, None), (None, "added", "added")]
        for row in [dice.choice(changes), *((None, None, f"later {n}") for n in range(3))]:
            rows.insert(dice.randint(0, len(rows)), row)
        before, after, now = ("\n".join(filter(None, side)) for side in zip(*rows, strict=True))
        merged = without_fix(before, after, now)
        lines = merged.split("\n")
        assert [line for line in lines if "later" not in line] == before.split("\n")
        others = [line for line in now.split("\n") if line not in ("new", "added")]
        assert [line for line in lines if line not in ("old", "gone")] == others
        assert without_fix(before, after, merged, resumed=True) == merged


@pytest.fixture
def store(tmp_path):
    return copy_of("hermes", tmp_path)


def facts(home):
    return dict(in_store(home, "SELECT fact_id, content FROM facts"))


@pytest.mark.parametrize("correction", ["Staging Postgres listens on port 6432.", None])
def test_a_store_keeps_the_facts_added_since(store, correction):
    before = facts(store)
    links = in_store(store, "SELECT * FROM fact_entities ORDER BY 1, 2")
    source = fixed(store, correction, before[5])
    assert facts(store) != before
    in_store(store, "INSERT INTO facts (fact_id, content) VALUES (99, 'Keeps bees.')")
    in_store(store, "UPDATE facts SET retrieval_count = 7")
    undo_fix(source)
    assert facts(store) == before | {99: "Keeps bees."}
    assert in_store(store, "SELECT * FROM fact_entities ORDER BY 1, 2") == links
    assert in_store(store, "SELECT rowid FROM facts_fts WHERE facts_fts MATCH '5544'") == [(5,)]
    assert in_store(store, "SELECT sum(fact_count) FROM memory_banks") == [(len(before),)]


def test_a_fixed_fact_that_changed_again_is_left(store):
    source = fixed(store, "Staging Postgres listens on port 6432.", facts(store)[5])
    in_store(store, "UPDATE facts SET content = 'Staging is gone.' WHERE fact_id = 5")
    refused(source)


def test_a_backup_of_format_1_undoes_as_it_did_with_its_locks(folder):
    notes = folder({"notes.md": f"- {OSLO}\n"})
    source = fixed(notes)
    backups = Journal(source.path).folder(last_fix(source))
    record = json.loads((backups / "fix.json").read_text())
    [target] = record["targets"]
    (backups / target["written"]).unlink()
    old = {name: record[name] for name in ("number", "plan", "scenario", "time", "state")}
    old["targets"] = [{n: target[n] for n in ("path", "backup", "is_store", "before", "after")}]
    locks = [["notes.md.lock", "held"], ["short-term-promotion.lock", "present"]]
    (backups / "fix.json").write_text(json.dumps(old | {"format": 1, "locks": locks}))
    (notes / "notes.md").write_text(f"- {BERGEN}\n- Sails.\n")
    refused(source)
    (notes / "notes.md").write_text(f"- {BERGEN}\n")
    assert [kind for _, kind in undo_fix(source).locks] == ["held", "present"]
    assert tree(notes) == {"notes.md": f"- {OSLO}\n".encode()}


def test_the_last_fix_is_found_by_its_folder(folder):
    notes = folder({"notes.md": f"- {OSLO}\n"})
    assert last_fix(SourceFolder.at(notes)) is None
    fixed(notes)
    record = last_fix(SourceFolder.at(notes))
    assert (record.scenario, [target.path for target in record.targets]) == ("test", ["notes.md"])
    assert undo_fix(SourceFolder.at(notes)).time == record.time
    assert last_fix(SourceFolder.at(notes)) is None


@pytest.mark.parametrize("was_looked_at", [True, False])
def test_an_undo_reopens_only_its_own_review(tmp_path, cli, was_looked_at):
    def states():
        return {review.claim: review.state for review in current_reviews()}

    home = tmp_path / "hermes"
    snapshot = imported(home, OSLO, "Owns a canoe.")
    decided(snapshot, OSLO, "correct", BERGEN)
    decided(snapshot, "Owns a canoe.", "forget")
    fixed(home, None, "Owns a canoe.")
    fixed(home)
    import_paths([home])
    assert not was_looked_at or set(states().values()) == {"done"}
    cli("undo", home)
    assert states() == {OSLO: "to fix", "Owns a canoe.": "done"}
    assert current_reviews() == current_reviews()
    fixed(home)
    import_paths([home])
    assert set(states().values()) == {"done"}


@pytest.fixture
def half_fixed(folder):
    notes = folder(
        {"Ann's (old) notes/in/a.md": f"- {OSLO}\n", "Ann's (old) notes/out/b.md": "- Sails."}
    )
    source = fixed(notes / "Ann's (old) notes")
    record = last_fix(source)
    record.state = "unfinished"
    Journal(source.path).save(record)
    return source


def warnings_of(snapshot):
    return [row["message"] for row in snapshot.rows("FROM warnings")]


@pytest.mark.parametrize("part", [".", "..", "in", "in/a.md"])
def test_reading_a_half_written_fix_says_how_to_undo_it(half_fixed, part):
    path = half_fixed.path / part
    for snapshot in (memlens.load(path), import_paths([path])):
        [warning] = warnings_of(snapshot)
        assert shlex.split(warning.partition(": ")[2]) == ["memlens", "undo", str(half_fixed.path)]


def test_a_command_shows_that_warning_until_the_undo(half_fixed, cli):
    assert "A fix was interrupted" in cli("check", half_fixed.path).stderr
    undo_fix(half_fixed)
    assert "interrupted" not in cli("check", half_fixed.path).stderr


def test_a_running_fix_and_an_untouched_folder_get_no_warning(half_fixed):
    assert warnings_of(memlens.load(half_fixed.path / "out")) == []
    with Journal(half_fixed.path).locked():
        assert warnings_of(memlens.load(half_fixed.path)) == []
