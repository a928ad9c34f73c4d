import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, open_page, settle
from tests.support.helpers import ROOT, SAMPLES

pytestmark = pytest.mark.browser
QUERY = "SELECT 'a private word' AS said"


@pytest.fixture
def page():
    for sample in ("muse", "hermes"):
        import_paths([SAMPLES / sample])
    command = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(command, ROOT) as port, browser_tab(port) as (tab, _):
        tab.goto("/memories?export=hermes")
        yield tab


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    expect(page.get_by_role("tab", name=title)).to_have_attribute("aria-selected", "true")
    settle(page)


def test_back_forward_a_reload_and_the_sidebar_return_to_a_search(page):
    search = page.get_by_label("Search", exact=True)
    search.fill("Cedar")
    search.press("Enter")
    expect(page.locator(".st-key-choices button").first).to_contain_text("Cedar")
    settle(page)
    first = page.locator(".ml-claim").first.inner_text()
    page.locator(".st-key-choices button").nth(1).click()
    expect(page.locator(".ml-claim").first).not_to_have_text(first)
    settle(page)
    page.go_back()
    expect(page.locator(".ml-claim").first).to_have_text(first)
    settle(page)
    page.go_forward()
    expect(page.locator(".ml-claim").first).not_to_have_text(first)
    page.wait_for_url("**memory=**")
    settle(page)
    opened = page.locator(".ml-claim").first.inner_text()

    def is_as_it_was():
        expect(search).to_have_value("Cedar")
        expect(page.locator(".ml-claim").first).to_have_text(opened)
        settle(page)

    open_page(page, "Overlap")
    page.go_back()
    is_as_it_was()
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_have_text("Overlap")
    settle(page)
    open_page(page, "Memories")
    is_as_it_was()
    open_tab(page, "Chats")
    page.go_back()
    is_as_it_was()
    open_tab(page, "Chats")
    open_tab(page, "Memories")
    is_as_it_was()
    page.reload()
    is_as_it_was()

    page.get_by_test_id("stSidebar").get_by_role("combobox").click()
    page.get_by_role("option", name="muse").click()
    page.wait_for_url("**export=muse**")
    settle(page)
    expect(search).to_have_value("Cedar")
    page.wait_for_url("**search=Cedar**")
    assert "no longer holds" not in page.inner_text("body")
    page.go_back()
    is_as_it_was()


def test_typed_text_is_kept_but_stays_out_of_the_address(page):
    open_tab(page, "SQL")
    box = page.get_by_label("One SELECT query")
    box.fill(QUERY)
    page.get_by_role("button", name="Run query").click()
    expect(page.get_by_text("1 row.", exact=True)).to_be_visible()
    assert "private" not in page.url
    page.reload()
    expect(box).to_have_value(QUERY)
    open_tab(page, "Chats")
    open_tab(page, "SQL")
    expect(box).to_have_value(QUERY)
    open_page(page, "Overlap")
    open_page(page, "Memories")
    expect(box).to_have_value(QUERY)


def test_a_tab_survives_a_visit_to_another_page_s_tab(page):
    open_tab(page, "Chats")
    open_page(page, "History")
    open_tab(page, "What was lost")
    page.go_back()
    settle(page)
    page.go_back()
    expect(page.get_by_role("tab", name="Chats")).to_have_attribute("aria-selected", "true")
    settle(page)
    open_page(page, "History")
    expect(page.get_by_role("tab", name="Timeline")).to_have_attribute("aria-selected", "true")
    open_tab(page, "What was lost")
    open_page(page, "Memories")
    expect(page.get_by_role("tab", name="Chats")).to_have_attribute("aria-selected", "true")
