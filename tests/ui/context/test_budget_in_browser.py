import sys

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import browser_tab, dashboard, settle
from tests.support.helpers import ROOT, SAMPLES


@pytest.mark.browser
def test_a_cut_is_drawn_and_goes_with_a_larger_budget(cli):
    cli("import", SAMPLES / "openclaw", "--name", "stall")
    serve = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
        page.goto("/context?export=stall")
        cut = page.locator(".ml-key", has_text="Not sent")
        expect(cut).to_be_visible()
        question = page.get_by_label("Ask a question")
        question.fill("When does the flour come?")
        question.press("Enter")
        expect(page.get_by_text("What the question adds")).to_be_visible()
        page.get_by_role("button", name="What if").click()
        budget = page.get_by_role("spinbutton", name="Budget for each file")
        budget.fill("5000")
        budget.press("Enter")
        expect(cut).to_have_count(0)
        settle(page)
        assert "flour" not in page.url
        page.reload()
        expect(page.get_by_text("a budget of 5,000 for each file")).to_be_visible()
        expect(question).to_have_value("When does the flour come?")
        page.get_by_role("tab", name="Dreaming").click()
        expect(page.get_by_text("Dreaming weighed 6 notes")).to_be_visible()
        settle(page)
    assert outside == []
