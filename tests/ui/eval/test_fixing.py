"""The flow on Eval, from the copies to the files."""

import re

import pytest

from memlens.eval import list_runs
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_list, import_paths, import_uploads
from memlens.reports.findings import problems
from memlens.store import catalog
from tests.support.fixes import plan_for, tree
from tests.support.flows import SAM, answer, go, press, reword, say, write
from tests.support.helpers import SAMPLES, claim, with_models
from tests.support.screens import labelled, shown

OSLO, TURIN = "Lives in Oslo.", "Lives in Turin."
NOTES = f"- {OSLO}\n- Cycles to work in Oslo and plays the cello.\n- Keeps bees.\n"


@pytest.fixture
def notes(folder):
    path = folder({"MEMORY.md": NOTES})
    import_paths([path])
    return path / "MEMORY.md"


@pytest.fixture
def app(visit, notes):
    return say(visit("eval"), OSLO, TURIN)


def test_a_new_correction_shows_memory_as_it_is_now(app):
    text = shown(app)
    assert "Memory holds 1 copy of the old claim" in text
    assert not any(word in text for word in ("Failed", "Rehearsal", "Has the correction"))


def test_an_answer_about_a_copy_is_kept_and_can_be_taken_back(app, visit):
    assert "2 copies of the old claim" in answer(app, "Cycles", "Yes")
    assert "2 copies of the old claim" in shown(say(visit("eval"), OSLO, TURIN))
    assert "1 possible copy is undecided" in answer(app, "Cycles", "back")
    assert "undecided" not in press(app, "No to the rest")
    assert "1 possible copy is undecided" in press(app, "Take back all")


def test_a_missed_copy_is_searched_for(app):
    labelled(app.text_input, "Did it miss").set_value("bee").run()
    assert "2 copies of the old claim" in answer(app, "bees", "Yes", place="found")


def test_the_same_words_are_told_apart_by_their_headings(visit, folder):
    import_paths([folder({"a.md": f"# Me\n\n- {OSLO}\n\n# Grandmother\n\n- {OSLO}\n"})])
    text = shown(say(visit("eval"), OSLO, TURIN))
    assert "line 3, under “Me”" in text and "line 7, under “Grandmother”" in text


def test_the_memory_that_it_starts_from_counts_as_a_copy(visit, notes):
    row = claim(import_paths([notes.parent]), "Cycles")
    assert "2 copies of the old claim" in shown(say(visit("eval", correct=row["id"]), OSLO, TURIN))


def test_memory_is_clean_only_once_every_doubt_is_settled(visit, folder):
    path = folder({"MEMORY.md": NOTES, "more.docx": "?"})
    import_paths([path])
    app = say(visit("eval"), OSLO, TURIN)
    assert "may still hold" in write(app)
    assert "may still hold" in press(app, "No to the rest")
    assert "may still hold" in press(app, "I have looked: the old claim is not in it")
    assert "Memory is clean" in press(app, "I have looked")


def test_lost_words_are_shown_before_anything_is_written(app, notes):
    answer(app, "Cycles", "Yes")
    go(app, "EDITS")
    text = reword(app, "Cycles", "Cycles to work in Turin.")
    assert re.search("Would be lost: “[^”]*plays the cello", text)
    assert "These words would be lost" in go(app, "WRITE")
    assert notes.read_text() == NOTES


def test_a_skipped_copy_stays_and_is_still_counted(app, notes):
    answer(app, "Cycles", "Yes")
    go(app, "EDITS")
    press(app, "Skip")
    assert "Memory holds 1 copy" in write(app)
    assert notes.read_text() == NOTES.replace(OSLO, TURIN)


def test_an_accepted_edit_is_not_written_once_its_entry_is_ruled_out(app, notes):
    answer(app, "Cycles", "Yes")
    go(app, "EDITS")
    press(app, "Remove")
    go(app, "COPIES")
    answer(app, "Cycles", "No")
    write(app)
    assert notes.read_text() == NOTES.replace(OSLO, TURIN)


def test_forgetting_leaves_a_longer_entry_alone_and_memory_not_clean(visit, folder):
    import_paths([path := folder(SAM)])
    assert "Memory is clean" not in write(say(visit("eval"), "Sam is vegan."))
    assert (path / "notes.md").read_text() == SAM["notes.md"]
    assert "vegan" not in (path / "MEMORY.md").read_text()


def test_a_folder_that_changed_is_imported_again_and_keeps_the_edits(app, notes):
    answer(app, "Cycles", "Yes")
    go(app, "EDITS")
    reword(app, "Cycles", "Plays the cello.")
    notes.write_text(changed := f"- Reads Welsh.\n{NOTES}")
    assert "nothing was written" in write(app)
    assert notes.read_text() == changed
    write(app)
    assert notes.read_text() == f"- Reads Welsh.\n- {TURIN}\n- Plays the cello.\n- Keeps bees.\n"


def test_a_fix_is_undone_from_a_flow_that_is_opened_afresh(app, visit, notes):
    write(app)
    assert "The fix is undone" in press(visit("eval"), "Yes, undo it")
    assert notes.read_text() == NOTES


def test_an_undo_elsewhere_is_noticed_and_the_fix_can_be_written_again(app, notes):
    write(app)
    undo_fix(SourceFolder.at(notes.parent))
    assert "Memory holds 1 copy" in shown(app.run())
    assert "Written to 1 file" in write(app) and TURIN in notes.read_text()


def test_undo_never_takes_back_a_later_fix_than_it_showed(app, notes):
    write(app)
    write_fix(plan_for(notes.parent, "Keeps bees."))
    before = tree(notes.parent)
    assert "nothing was undone" in press(app, "Yes, undo it")
    assert tree(notes.parent) == before


def test_a_rehearsal_is_called_one_and_writes_nothing(app, notes):
    go(app, "WRITE")
    assert "Rehearsal: " in press(app, "Rehearse it")
    assert (notes.read_text(), list_runs()) == (NOTES, [])


def test_a_sample_is_fixed_in_a_copy(visit, home):
    import_paths([SAMPLES / "hermes"])
    app = visit("eval", scenario="staging-port-every-copy")
    go(app, "WRITE")
    press(app, "Make a copy to fix")
    assert "Written to 2 files" in write(app)
    [notes] = home.glob("practice/*/*/memories/MEMORY.md")
    assert "6432" in notes.read_text(encoding="utf-8")


def test_an_upload_is_told_where_the_files_go_and_goes_on_with_the_next(visit, notes):
    def upload(text):
        notes.write_text(text)
        with notes.open("rb") as stream:
            return import_uploads([("MEMORY.md", stream)]).name

    app = say(visit("eval", export=upload(NOTES)), OSLO, TURIN)
    assert "put them in place of MEMORY" in go(app, "WRITE")
    app.query_params["export"] = upload(NOTES.replace(OSLO, TURIN))
    assert "Memory may still hold the old claim" in shown(app.run())


def test_a_pasted_list_gets_words_to_say(visit):
    import_list(f"{OSLO}\nKeeps bees.")
    app = say(visit("eval"), OSLO, TURIN)
    answer(app, OSLO, "Yes")
    go(app, "WRITE")
    assert TURIN in app.code[0].value
    assert "in a new chat of its own" in press(app, "Ask your assistant")


@with_models
def test_a_service_gets_the_calls_to_make(visit):
    finding = problems(import_paths([SAMPLES / "hindsight"]))[0]
    app = visit("eval", finding=finding.id)
    go(app, "EDITS")
    press(app, "Accept")
    go(app, "WRITE")
    assert app.code[0].value.startswith("curl ")


@with_models
def test_a_corrected_claim_has_one_count_on_every_page(visit):
    finding = problems(import_paths([SAMPLES / "hermes"]))[0]
    memory, number = finding.memories[0].id, len(finding.memories)
    for page in ("memories", "review"):
        text = shown(visit(page, memory=memory))
        assert set(re.findall(r"(\d+) (?:copies|times|alike)", text)) == {str(number)}
    for link in ({"finding": finding.id}, {"correct": memory}):
        assert f"Memory holds {number} copies" in shown(visit("eval", **link))


def test_a_fix_makes_the_next_version_of_the_named_export(visit, folder):
    import_paths([folder({"MEMORY.md": NOTES})], "My notes")
    app = say(visit("eval"), OSLO, TURIN)
    press(app, "No to the rest")
    write(app)
    assert [export.name for export in catalog.list_exports()] == ["My notes"]
    [earlier] = catalog.earlier_versions("My notes")
    assert claim(catalog.open_snapshot(earlier.name), OSLO)
    assert claim(catalog.open_snapshot("My notes"), TURIN)


def test_a_retyped_claim_does_not_count_the_memory_that_it_started_from(visit, folder):
    profile = "Name is Dana.\n§\nDana lives in Oslo.\n§\nDana has a dog named Pixel."
    snapshot = import_paths([folder({"memories/USER.md": profile})])
    app = say(
        visit("eval", correct=claim(snapshot, "Dana has")["id"]), "Dana lives in Oslo.", TURIN
    )
    assert "Memory holds 1 copy of the old claim" in shown(app)
