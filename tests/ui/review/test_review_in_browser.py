import sys
from shutil import copytree

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, open_page, settle
from tests.support.helpers import ROOT, SAMPLES

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def write(page):
    press(page, "4. Write")
    press(page, "Write the fix")
    press(page, "Yes, change 3 files")
    expect(page.get_by_text("Written to 3 files")).to_be_visible()
    settle(page)


@pytest.mark.model
def test_from_a_finding_to_a_fix_and_a_written_guide(tmp_path, models):
    home = copytree(SAMPLES / "hermes", tmp_path / "hermes")
    notes = home / "memories" / "MEMORY.md"
    before = notes.read_bytes()
    import_paths([home])
    serve = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
        page.goto("/")
        page.get_by_role("link", name="4 copies survive").click()
        expect(page.get_by_role("heading", level=1)).not_to_contain_text("Overview")
        settle(page)
        open_page(page, "Review")
        expect(page.get_by_text("Try Cedar for this disposable prototype.").first).to_be_visible()
        press(page, "Save, and fix it")
        expect(page.get_by_text("Memory holds 4 copies")).to_be_visible()
        settle(page)
        press(page, "Choose the edits")
        for left in ("3 of 3 left", "2 of 3 left", "1 of 3 left"):
            expect(page.get_by_text(left)).to_be_visible()
            settle(page)
            press(page, "Remove")
        write(page)
        assert b"by default" not in notes.read_bytes()

        press(page, "Undo the last fix")
        press(page, "Yes, undo it")
        expect(page.get_by_text("The fix is undone")).to_be_visible()
        open_page(page, "Review")
        expect(page.get_by_text("Still to fix", exact=True)).to_be_visible()
        assert notes.read_bytes() == before

        page.get_by_role("tab", name="A guide to working with me").click()
        press(page, "Draft rules from this export")
        page.get_by_role("button", name="Approve", exact=True).first.click()
        expect(page.get_by_test_id("stCode").first).to_contain_text(
            "the user said this): Keep Cedar out"
        )
        settle(page)
        press(page, "Write it to USER.md")
        press(page, "Yes, write the guide")
        expect(page.get_by_text("USER.md holds this guide")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Undo the last fix")).to_be_visible()
        assert "Approved rule" in (home / "memories" / "USER.md").read_text(encoding="utf-8")

        page.get_by_role("tab", name="Review memories").click()
        press(page, "Fix it")
        write(page)
        open_page(page, "Review")
        expect(page.get_by_role("link", name="Open this run")).to_be_visible()
        settle(page)
        page.get_by_text("Edit", exact=True).click()
        page.get_by_label("Holds for").fill("One prototype")
        press(page, "Save the worksheet")
        expect(page.get_by_text("Holds for (edited)")).to_be_attached()
        page.get_by_role("link", name="Open this run").click()
        expect(page.get_by_role("button", name="Grade it again")).to_be_visible()
    assert outside == []
