import sys
import zipfile

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from memlens.fixing.writing import write_fix
from memlens.importer import import_paths
from tests.dashboard import browser_tab, dashboard, open_page, settle
from tests.fixes import CEDAR, PORT, copy_of, in_store, plan_of, tree
from tests.helpers import ROOT, SAMPLES

PAGE = """
from pathlib import Path
import streamlit as st
from memlens.eval import read_scenarios
from memlens.store import catalog
from memlens.ui import links
from memlens.ui.fix import fix_panel

def panel():
    [scenario] = read_scenarios([Path(st.query_params["scenario"])])
    fix_panel(catalog.open_snapshot(st.query_params["export"]), scenario)

st.navigation([st.Page(panel, default=True), links.page("overview")]).run()
"""


def panel(export, scenario=CEDAR):
    app = AppTest.from_string(PAGE, default_timeout=120)
    app.query_params.update(export=export, scenario=str(scenario))
    return app.run()


def press(app, label):
    [button] = [button for button in app.button if button.label == label]
    assert not button.click().run().exception


def shown(app):
    return " ".join(part.proto.body for part in app.get("html"))


def test_a_refused_fix_goes_on_with_a_new_import_and_is_undone_from_the_next(tmp_path):
    home = copy_of("hermes", tmp_path)
    app = panel(import_paths([home]).name)
    in_store(home, "INSERT INTO facts (content) VALUES ('Keeps bees.')")
    before = tree(home)
    press(app, "Yes, change 3 files")
    assert "has changed since" in app.error[0].value
    press(app, "Import it again")
    press(app, "Yes, change 3 files")
    assert "memory is clean" in shown(app) and "new session" in app.success[0].value
    press(panel("hermes-3"), "Undo the fix")
    assert tree(home) == before


def test_a_fix_under_a_later_one_is_still_shown_as_written(tmp_path):
    home = copy_of("hermes", tmp_path)
    app = panel(import_paths([home]).name)
    press(app, "Yes, change 3 files")
    write_fix(plan_of(home, PORT))
    assert "first undo what was written" in shown(app.run())
    assert [button.label for button in app.button] == []


def test_a_service_has_calls_and_a_trial_but_nothing_to_write():
    export = SAMPLES / "hindsight"
    app = panel(import_paths([export]).name, export / "scenarios/cedar.yaml")
    assert [button.label for button in app.button] == ["Try it first"]
    assert app.code[0].value.startswith("curl -X PATCH")
    press(app, "Try it first")
    assert "memory would be clean" in shown(app) and "own way" in shown(app)


@pytest.mark.browser
def test_a_sample_is_copied_and_its_fix_is_tried_downloaded_and_written(home):
    import_paths([SAMPLES / "hermes"])
    serve = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):

        def click(name):
            page.get_by_role("button", name=name).first.click()
            settle(page)

        page.goto("/")
        open_page(page, "Review")
        click("Save, and show the fix")
        click("Try it first")
        expect(page.get_by_text("Trial: memory would be clean")).to_be_visible()
        with page.expect_download() as download:
            click("Download the corrected files")
        assert len(zipfile.ZipFile(download.value.path()).namelist()) == 3
        click("Make a copy to fix")
        click("Write the fix")
        click("Yes, change 3 files")
        page.get_by_text("Test it with answers").click()
        expect(page.get_by_text("Who answers")).to_be_visible()
        settle(page)
    [notes] = home.glob("practice/*/*/memories/MEMORY.md")
    assert "Cedar" not in notes.read_text(encoding="utf-8")
    assert outside == []
