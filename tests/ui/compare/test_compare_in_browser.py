import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, settle
from tests.support.helpers import ROOT

pytestmark = pytest.mark.browser


def choose(page, box, option):
    page.get_by_test_id("stMain").get_by_role("combobox").nth(box).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    page.wait_for_url(f"**={option}**")
    settle(page)


def test_four_maps_fit_one_screen_and_the_address_holds_each_choice(folder):
    for name in ("ash", "birch", "cedar"):
        import_paths([folder({"a.md": f"- Planted one {name}."})], name)
    command = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(command, ROOT) as port, browser_tab(port) as (page, _):
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto("/compare?export=ash")
        page.wait_for_url("**compare-vendors=**")
        page.goto(
            "/compare?export=ash&compare-vendors=Hermes&compare-vendors=OpenClaw&compare-vendors=Muse"
        )
        choose(page, 0, "Codex")
        page.reload()
        expect(page.locator(".ml-map-title")).to_have_text(["Hermes", "OpenClaw", "Muse", "Codex"])
        for drawn in page.locator(".ml-map, .ml-map-legend").all():
            expect(drawn).to_be_in_viewport(ratio=0.99)

        rule = page.get_by_text("USER.md is sent whole")
        expect(rule).to_be_hidden()
        page.get_by_role("button", name="USER.md 1,375").click()
        expect(rule).to_be_in_viewport()
        page.keyboard.press("Escape")

        page.set_viewport_size({"width": 1366, "height": 320})
        page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, main.scrollHeight)")
        heading = page.get_by_role("columnheader", name="Muse").bounding_box()
        first_row = page.get_by_role("cell", name="Correcting").bounding_box()
        assert heading["y"] > max(0, first_row["y"])
        page.set_viewport_size({"width": 1366, "height": 768})

        page.goto("/compare?export=ash&compare-tab=Your+exports&compare-exports=birch")
        choose(page, 0, "cedar")
        page.reload()
        expect(page.locator(".ml-sheet th")).to_have_text(["", "birch", "cedar"])

        page.get_by_role("tab", name="Two assistants").click()
        expect(page.get_by_text("Only in ash")).to_be_visible()
        page.wait_for_url("**compare-first=ash**compare-second=**")
        for box, name in enumerate(("cedar", "birch")):
            page.get_by_test_id("stMain").get_by_role("combobox").nth(box).click()
            page.get_by_role("option", name=name).click()
            expect(page.get_by_text(f"Only in {name}").nth(0)).to_be_visible()
            page.wait_for_url(f"**{('first', 'second')[box]}={name}**")
            settle(page)
        page.reload()
        expect(page.get_by_text("Only in")).to_contain_text(["cedar", "birch"])
