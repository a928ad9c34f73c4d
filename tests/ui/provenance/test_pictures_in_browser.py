import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, settle
from tests.support.helpers import ROOT, SAMPLES

pytestmark = pytest.mark.browser
PLACES = "boxes => boxes.map(box => [box.value, box.getBoundingClientRect().toJSON()])"


@pytest.fixture
def page():
    import_paths([SAMPLES / "muse"])
    command = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(command, ROOT) as port, browser_tab(port) as (tab, _):
        tab.set_viewport_size({"width": 1366, "height": 768})
        yield tab


def press(page, part):
    part.click()
    expect(part).to_have_attribute("aria-pressed", "true")
    settle(page)


def all_in_sight(page, selector):
    expect(page.locator(selector).first).to_be_visible()
    for part in page.locator(selector).all():
        expect(part).to_be_in_viewport(ratio=0.99)


def test_no_box_moves_and_the_address_holds_the_open_one(page):
    page.goto("/provenance")
    boxes, details = page.locator(".ml-node"), page.locator(".st-key-details")
    expect(details).to_contain_text("Bergen")
    settle(page)
    for selector in (".ml-node", ".ml-is-correction", ".ml-answer", ".ml-lines", ".st-key-details"):
        all_in_sight(page, selector)
    places = boxes.evaluate_all(PLACES)
    for box in boxes.all():
        press(page, box)
        assert boxes.evaluate_all(PLACES) == places
    said = page.get_by_role("button", name="We've moved")
    said.press("Enter")
    expect(details).to_contain_text("We've moved")
    expect(said).to_be_focused()
    assert "moved" not in page.url
    press(page, page.get_by_role("button", name="Shopping profile"))
    page.go_back()
    expect(said).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(details).to_contain_text("We've moved")
    expect(said).to_have_attribute("aria-pressed", "true")
    assert boxes.evaluate_all(PLACES) == places

    page.get_by_role("tab", name="The whole export").click()
    page.get_by_text("Notes and logs", exact=True).click()
    page.wait_for_url("**count=**")
    page.reload()
    expect(page.get_by_text("entries in notes or logs")).to_be_visible()
    all_in_sight(page, ".annotation")


def test_overlap_fits_a_screen_and_the_address_holds_its_cell_and_statement(page):
    page.goto("/overlap")
    wordings = page.locator(".ml-wording")
    for selector in (".ml-wording", ".ml-view", ".ml-set"):
        all_in_sight(page, selector)
    press(page, page.get_by_title("In Daily notes and Long-term memory:"))
    statements = page.locator(".ml-statement")
    expect(statements).to_have_count(2)
    press(page, statements.last)
    words = statements.last.locator(".ml-words").inner_text()
    page.reload()
    expect(wordings).to_have_count(2)
    expect(wordings.first).to_contain_text(words)
    first, second = (wording.bounding_box() for wording in wordings.all())
    assert first["y"] == second["y"] and first["x"] < second["x"]
    page.go_back()
    expect(statements.first).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("are stored more than once")).to_be_visible()
