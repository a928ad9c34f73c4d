from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

import memlens
from memlens.importing.importer import import_paths, refresh
from memlens.review.renaming import rename
from memlens.store import catalog
from memlens.ui.eval import state
from tests.support.helpers import DATA, SAMPLES, claim, write_files
from tests.support.screens import labelled, shown


def test_an_upload_is_imported_and_then_let_go(visit, monkeypatch):
    removed = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *ids: removed.append(ids))
    app = visit("import")
    data = (DATA / "hermes" / "hermes-backup.zip").read_bytes()
    app.get("file_uploader")[0].set_value([("backup.zip", data, "application/zip")]).run()
    labelled(app.button, "Import files").click().run()
    assert "30 current memories" in shown(app)
    assert len(removed) == 1


def test_a_paste_is_imported(visit):
    app = visit("import")
    app.text_area[0].set_value("Keeps bees.\nReads Welsh.")
    labelled(app.button, "Import list").click().run()
    assert "2 current memories" in shown(app)


def test_a_bad_path_gets_a_message_and_no_snapshot(visit):
    app = visit("import")
    labelled(app.text_input, "A folder").set_value("/no/such/folder")
    labelled(app.button, "Import path").click().run()
    assert "There is no file or folder" in shown(app)
    assert catalog.list_snapshots() == []


def test_an_export_can_be_removed(visit):
    import_paths([SAMPLES / "muse"])
    app = visit("import")
    labelled(app.button, "Remove").click().run()
    labelled(app.button, "Remove this export").click().run()
    assert (catalog.list_snapshots(), list(app.exception)) == ([], [])


def test_an_export_is_named_imported_again_and_refreshed(visit, folder):
    path = folder({"notes.md": "- Keeps bees."})
    for name, memories in (("Bees", 1), ("", 2)):
        app = visit("import")
        labelled(app.text_input, "A folder").set_value(str(path))
        app.text_input(key="name of path").set_value(name)
        labelled(app.button, "Import path").click().run()
        assert f"{memories} current memor" in shown(app)
        write_files(path, {f"{memories}.md": f"- Has {memories} hens."})
    assert "is updated" in app.toast[0].value
    app = visit("import")
    labelled(app.button, "Refresh").click().run()
    assert "3 current memories" in shown(app)
    assert (app.sidebar.selectbox[0].options, len(catalog.earlier_versions("Bees"))) == (
        ["Bees"],
        2,
    )


def test_a_csv_is_called_a_list(visit, folder):
    import_paths([folder({"memories.csv": "memory\nKeeps bees on the roof.\n"})])
    for page in ("import", "overview"):
        assert "Listed memories" in (text := shown(visit(page))) and "Plain notes" not in text


def test_a_correction_goes_on_with_the_refreshed_export(visit, folder):
    path = folder({"notes.md": "- Lives in Oslo.\n- Keeps bees."})
    import_paths([path], "mine")
    app = visit("eval", correct=claim(memlens.load("mine"), "Lives in Oslo")["id"])
    memlens.refresh("mine", write_files(path, {"notes.md": "- Lives in Turin.\n- Keeps bees."}))
    flow = state._kept()[app.session_state["flow"]]
    flow.go(state.FlowStep.WRITE)
    assert not app.run().exception
    assert flow.before == catalog.earlier_versions("mine")[0].name


def test_an_old_address_finds_a_renamed_export_after_a_refresh(visit, folder):
    path = folder({"MEMORY.md": "- Keeps bees.\n"})
    import_paths([path], "old")
    rename("old", "new")
    (path / "MEMORY.md").write_text("- Keeps bees.\n- Rows.\n", encoding="utf-8")
    refresh("new")
    import_paths([folder({"MEMORY.md": "- Is someone else.\n"})], "other")
    app = visit("memories", export="old")
    assert app.session_state["export"] == "new" and "no export named" not in shown(app)
