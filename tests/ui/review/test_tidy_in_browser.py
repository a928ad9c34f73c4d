import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, settle
from tests.support.fixes import tree
from tests.support.helpers import ROOT
from tests.support.tidying import OPENCLAW

pytestmark = pytest.mark.browser

KEPT = "# Memory\n\n## Ada\n\n- Ada keeps bees behind the barn.\n"
MEMORY = (
    f"{KEPT}- Ada keeps bees behind the barn.\n\n## Servers\n\n"
    "- Bills go to Ada, and the API key is sk-proj-4f9Qx7Lm2Vb8Nc1Zr6Ty3Hu5Jk0Wd9Ea\n"
)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def test_from_proposals_to_a_checked_prompt_and_back(folder):
    path = folder(OPENCLAW | {"MEMORY.md": MEMORY})
    before = tree(path)
    import_paths([path])
    serve = [sys.executable, "-m", "memlens", "serve", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
        page.goto("/review")
        page.get_by_role("tab", name="Tidy up").click()
        expect(page.get_by_text("If you accept every proposal")).to_be_visible()
        press(page, "Accept 1 sure proposal")
        expect(page.get_by_text("With your choices")).to_be_visible()
        page.go_back()
        expect(page.get_by_text("If you accept every proposal")).to_be_visible()
        page.go_forward()
        expect(page.get_by_text("With your choices")).to_be_visible()
        page.reload()
        expect(page.get_by_text("With your choices")).to_be_visible()
        settle(page)
        page.get_by_role("combobox", name="line 10").click()
        page.get_by_role("option", name="Reword").click()
        page.get_by_label("The whole entry").fill("Bills go to Ada.")
        page.get_by_label("The whole entry").blur()
        expect(page.locator(".ml-added")).to_contain_text("Bills go to Ada.")
        settle(page)
        press(page, "Write the changes")
        press(page, "Yes, change 1 file")
        expect(page.get_by_text("Written to 1 file")).to_be_visible()
        expect(page.get_by_text("4 kept entries reach a session.").first).to_be_visible()
        settle(page)
        assert (path / "MEMORY.md").read_text() == f"{KEPT}\n## Servers\n\n- Bills go to Ada.\n"
        press(page, "Undo the last fix")
        press(page, "Yes, undo it")
        expect(page.get_by_role("button", name="Accept 1 sure proposal")).to_be_visible()
        assert tree(path) == before and outside == []
