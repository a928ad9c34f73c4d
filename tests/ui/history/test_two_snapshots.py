import shutil

import pytest

from memlens.errors import AnswererUnavailableError
from memlens.importing.importer import import_paths
from memlens.judging import choice, local_models
from memlens.reports.history.relatives import in_order
from memlens.ui.widgets.changes import before_and_after
from tests.support.helpers import SAMPLES
from tests.support.screens import choose_tab, labelled, shown

NOTES = {
    "MEMORY.md": "- Keeps bees.\n- Lives in Oslo.\n",
    "memory/2026-03-02.md": "- Reads Welsh.\n",
    "memory/2026-04-01.md": "- Allergic to latex.\n",
}
TAB = {"tab": "Two snapshots"}


def pair(app):
    return [box.value for box in app.main.selectbox]


@pytest.fixture
def twice(folder):
    """Import a folder, then `others`, then the folder without its newest note, and edited."""

    def import_all(others=0):
        path = folder(NOTES)
        import_paths([path], "then")
        for number in range(others):
            import_paths([folder({"MEMORY.md": f"- Keeps bees.\n- Has {number} cats.\n"})])
        (path / "memory/2026-04-01.md").unlink()
        (path / "MEMORY.md").write_text("- Keeps bees.\n- Lives in Bergen.\n")
        import_paths([path], "now")

    return import_all


def test_a_deleted_note_is_lost_whatever_was_imported_between(visit, twice):
    twice(others=6)
    app = visit("history", export="now", **TAB)
    assert pair(app) == ["then", "now"]
    assert "Lost: 1" in shown(app) and "Added" not in shown(app) and not app.warning


def test_a_swap_is_held_in_the_address(visit, twice):
    twice()
    app = visit("history", export="now", **TAB)
    choose_tab(app, TAB["tab"])
    labelled(app.button, "Swap").click().run()
    reloaded = visit("history", **dict(app.query_params) | TAB)
    assert pair(reloaded) == ["now", "then"]
    assert "Added: 1" in shown(reloaded) and "seems to be the later one" in shown(reloaded)


def test_a_copy_that_only_lacks_things_is_not_taken_for_older(folder, tmp_path):
    path = folder(NOTES)
    copy = shutil.copytree(path, tmp_path / "copy", ignore=shutil.ignore_patterns("2026-04*"))
    order = in_order(import_paths([path], "whole"), import_paths([copy], "pruned"))
    assert order[:2] == ("whole", "pruned") and order.doubt


@pytest.fixture
def fetches(monkeypatch, tmp_path):
    """Call it to have the models wanted, but absent and out of reach. It lists each attempt."""
    tried = []

    def offline(_progress, model):
        tried.append(model)
        raise AnswererUnavailableError("Could not download it.")

    def start():
        monkeypatch.setenv("MEMLENS_ANALYSIS", "models")
        monkeypatch.setenv("MEMLENS_MODELS", str(tmp_path / "no models"))
        monkeypatch.setattr(local_models, "prepare", offline)
        monkeypatch.setattr(local_models, "_failures", {})
        return tried

    return start


def test_only_the_button_downloads_and_its_failure_is_shown(visit, twice, fetches):
    twice()
    import_paths([SAMPLES / "muse"])
    tried = fetches()
    asked = visit("context", export="muse").text_input[0].set_value("Where do I live?").run()
    apps = [
        asked,
        visit("context", export="muse", tab="Dreaming"),
        visit("history", export="muse", tab="What was lost"),
        app := visit("history", export="now", **TAB),
    ]
    assert all("Compared by words only" in shown(each) for each in apps) and tried == []
    choose_tab(app, TAB["tab"])
    labelled(app.button, f"Use the models ({choice.DOWNLOAD_MB} MB").click().run()
    assert tried and "Could not download it." in shown(app)


def test_a_model_that_cannot_be_loaded_is_reported(visit, twice, fetches, monkeypatch):
    twice()
    fetches()
    monkeypatch.setattr(choice, "is_ready", lambda _: True)
    text = shown(visit("history", export="now", **TAB))
    assert "Could not download it." in text and "Compared by words only" in text


def test_a_change_at_the_end_of_a_long_entry_is_in_sight():
    opening = "The hives stand in the orchard. " * 40
    assert "<mark>ten</mark>" in before_and_after(f"{opening}Has six.", f"{opening}Has ten.")[1]
