import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, click_chart, dashboard, open_page, settle
from tests.support.helpers import ROOT, SAMPLES

pytestmark = pytest.mark.browser


def test_a_click_chooses_a_day_and_dreaming_shows_its_gates():
    import_paths([SAMPLES / "openclaw"])
    serve = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
        page.goto("/")
        open_page(page, "History")
        first_bar = page.locator(".barlayer .point").first
        click_chart(page, first_bar, page.get_by_text("Memory on 20 April 2026"))
        expect(page.get_by_text("Replaced later")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Memory on 20 April 2026")).to_be_visible()
        open_page(page, "Context")
        page.get_by_role("tab", name="Dreaming").click()
        page.get_by_label("Words in the note").fill("rye loaves")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Seen 2 times; needs 3").first).to_be_visible()
        settle(page)
    assert outside == []
