import sys

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import browser_tab, dashboard, open_page, settle
from tests.support.helpers import ROOT, SAMPLES

pytestmark = pytest.mark.browser


def test_pastes_an_undo_a_rename_and_a_new_upload_lose_nothing():
    command = [sys.executable, "-m", "memlens", "serve", "--no-browser", "--port"]
    chats = next((SAMPLES / "grok").rglob("prod-grok-backend.json"))
    with dashboard(command, ROOT) as port, browser_tab(port) as (page, _):

        def click(name):
            settle(page)
            page.get_by_role("button", name=name).click()

        def upload():
            page.locator("input[type=file]:not([webkitdirectory])").set_input_files(chats)
            click("Import files")

        def holds(memories):
            expect(page.get_by_text(f": {memories} current memor").first).to_be_visible()

        page.goto("/import")
        upload()
        holds(0)
        settle(page)
        page.get_by_role("textbox", name="One memory a line").fill("Keeps bees.\nReads Welsh.")
        click("Add these memories")
        holds(2)
        for text, replaces, memories in (("Rows a canoe.", False, 3), ("Sings bass.", True, 1)):
            click("Paste memories")
            page.get_by_role("textbox", name="One memory a line").fill(text)
            click("Replace the 3 memories pasted before" if replaces else "Add these memories")
            holds(memories)
        page.reload()
        click("Undo the last paste")
        holds(3)

        click("Rename")
        page.get_by_label("New name").fill("My Grok")
        click("Save the name")
        page.wait_for_url("**export=My*Grok*")
        click("Refresh")
        expect(page.get_by_text("choose its newer export")).to_be_visible()
        upload()
        holds(3)
        expect(page.get_by_text("Nothing has changed in “My Grok”")).to_be_visible()

        said = page.get_by_label("Did the assistant say something wrong?")
        said.fill("You read Welsh.")
        click("Find out why")
        for leave_and_return in (page.reload, lambda: (open_page(page, "Import"), page.go_back())):
            expect(page.get_by_text("1 memory may be behind it")).to_be_visible()
            leave_and_return()
            expect(said).to_have_value("You read Welsh.")
        assert "Welsh" not in page.url
