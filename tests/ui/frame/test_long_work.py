"""An import on the dashboard: it can be browsed early, outlasts its page, and can be cancelled."""

import sys
import threading
import time

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from memlens import analysis
from memlens.errors import MemlensError
from memlens.importing.importer import import_paths
from memlens.runtime.jobs import Job
from memlens.store import catalog
from memlens.ui.frame import session, work
from tests.support.dashboard import browser_tab, dashboard, open_page
from tests.support.helpers import ROOT, until
from tests.support.screens import labelled, shown


@pytest.fixture
def paused(visit, monkeypatch):
    """The Import page, with an import that waits before its analysis. Call the second to go on."""
    release, real, failures = threading.Event(), analysis.analyse, []

    def wait(*arguments):
        release.wait(60)
        if failures:
            raise failures[0]
        return real(*arguments)

    monkeypatch.setattr(analysis, "analyse", wait)
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    app = visit("import")
    app.text_area[0].set_value("Keeps bees.\nReads Welsh.")
    labelled(app.button, "Import list").click().run()
    until(lambda: session.previews)
    key = app.session_state["import"]

    def finish(*failure):
        failures.extend(failure)
        release.set()
        until(lambda: not work.is_running(key))

    yield app.run(), finish
    finish()


def test_another_tab_can_browse_an_import_but_sees_no_findings_yet(paused, visit):
    _, finish = paused
    assert "Keeps bees" in shown(visit("memories"))
    overview = visit("overview")
    assert "still being analysed" in shown(overview)
    assert "No problems" not in shown(overview)
    finish()
    assert "2 current memories" in shown(overview.run())


def test_a_cancelled_import_stores_nothing(paused):
    app, finish = paused
    labelled(app.button, "Cancel").click().run()
    finish()
    assert "Cancelled" in app.run().toast[0].value
    assert (catalog.list_snapshots(), session.previews) == ([], {})


def test_a_failure_is_shown_on_whichever_page_is_open(paused, visit):
    _, finish = paused
    finish(MemlensError("The disk is full."))
    app = visit("compare")
    assert "The disk is full" in app.error[0].value
    assert not labelled(app.button, "Dismiss").click().run().error


def test_removing_an_export_first_stops_the_work_on_it(visit, folder):
    import_paths([folder({"notes.md": "- Keeps bees."})], "mine")

    def endless(progress):
        while True:
            progress("Asking", 0.5)
            time.sleep(0.01)

    job = Job(endless)
    work.begin("run", work.Work("A test", job, "eval", {"export": "mine"}))
    app = visit("import")
    labelled(app.button, "Remove").click().run()
    labelled(app.button, "Remove this export").click().run()
    assert (job.has_ended(), catalog.list_snapshots()) == (True, [])


@pytest.mark.browser
def test_an_import_outlasts_a_change_of_page_and_a_reload(home, folder):
    export = folder({"notes.md": "- Keeps bees."})
    command = [sys.executable, "-m", "memlens", "serve", "--no-browser", "--port"]
    with dashboard(command, ROOT) as port, browser_tab(port) as (page, _):
        page.goto("/")
        page.get_by_role("tab", name="Type a path").click()
        page.get_by_placeholder("~/Downloads/export").fill(str(export))
        # While the test holds this, the import cannot be stored.
        with FileLock(home / "snapshots" / "catalog.lock"):
            page.get_by_role("button", name="Import path").click()
            page.get_by_role("link", name="Browse it meanwhile").click()
            expect(page.get_by_text("Keeps bees.").first).to_be_visible()
            open_page(page, "Overview")
            page.reload()
            expect(page.get_by_text("still being analysed")).to_be_visible()
            expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        expect(page.get_by_text("1 current memory").first).to_be_visible()
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
