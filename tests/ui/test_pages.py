import re

import pytest
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from memlens.importing.importer import import_paths
from memlens.store import catalog
from tests.support.helpers import DATA, SAMPLES, claim, hermes_session
from tests.support.screens import PAGES, labelled, shown


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("export", ["nothing", "no memories", "muse"])
def test_every_page_opens(visit, folder, page, export):
    if export == "no memories":
        import_paths([folder({"s.jsonl": hermes_session([("user", "Hello.")])})])
    elif export == "muse":
        import_paths([SAMPLES / "muse"])
    app = visit(page)
    assert app.title[0].value.lower().startswith(page)
    assert not app.error


def test_reading_no_memories_does_not_look_clean(visit, folder):
    import_paths([folder({"s.jsonl": hermes_session([("user", "Hello.")])})])
    text = shown(visit("overview"))
    assert "holds no memories" in text
    assert "No problems" not in text


def test_an_upload_is_imported_and_then_let_go(visit, monkeypatch):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *ids: removed.append(ids))
    app = visit("import")
    data = (DATA / "hermes" / "hermes-backup.zip").read_bytes()
    app.get("file_uploader")[0].set_value([("backup.zip", data, "application/zip")]).run()
    labelled(app.button, "Import files").click().run()
    assert "36 current memories" in shown(app)
    assert len(removed) == 1


def test_a_paste_is_imported(visit):
    app = visit("import")
    app.text_area[0].set_value("Keeps bees.\nReads Welsh.")
    labelled(app.button, "Import list").click().run()
    assert "2 current memories" in shown(app)


def test_a_bad_path_gets_a_message_and_no_snapshot(visit):
    app = visit("import")
    app.text_input[0].set_value("/no/such/folder")
    labelled(app.button, "Import path").click().run()
    assert "There is no file or folder" in shown(app)
    assert catalog.list_snapshots() == []


def test_an_export_can_be_removed(visit):
    import_paths([SAMPLES / "muse"])
    app = visit("import")
    labelled(app.button, "Remove").click().run()
    labelled(app.button, "Remove this export").click().run()
    assert (catalog.list_snapshots(), list(app.exception)) == ([], [])


def test_a_wrong_answer_leads_to_its_passage(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("overview")
    app.text_input[0].set_value("I formatted the comparison as a table, as you always want.")
    labelled(app.button, "Find out why").click().run()
    assert re.search("Its likely source:.*just this once", shown(app))


def test_a_link_opens_one_memory_with_its_speaker_time_and_line(visit):
    row = claim(import_paths([SAMPLES / "hermes"]), "Keep Cedar out")
    text = shown(visit("memories", memory=row["id"]))
    assert "memories/USER.md, line 9" in text
    assert "You · 10 April 2026, 11:04 UTC" in text


def test_chats_without_memory_offer_the_paste_and_trace_it(visit):
    import_paths([SAMPLES / "grok"])
    app = visit("overview")
    assert app.subheader[0].value == "This export holds no memories"
    app.text_area[0].set_value("Keeps bees.")
    labelled(app.button, "Trace these").click().run()
    assert "1 current memory" in shown(app)


@pytest.mark.parametrize(
    ("tab", "expected"),
    [
        ("Your exports", "Copies per statement"),
        ("Two assistants", "compared by their words"),
        ("Shared memory", "Another wrote"),
    ],
)
def test_each_comparison_opens(visit, tab, expected):
    for name in ("chatgpt", "grok-bot"):
        import_paths([SAMPLES / name])
    app = visit("compare")
    app.session_state["compared"] = tab
    assert expected in shown(app.run())
