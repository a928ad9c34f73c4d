"""From the ticks to the bytes on disk, on a laptop's screen and with the models."""

import sys
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths, import_uploads
from tests.support.dashboard import browser_tab, dashboard, settle
from tests.support.fixes import tree
from tests.support.flows import SAM, TOM
from tests.support.helpers import ROOT

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.usefixtures("models")]


@contextmanager
def correcting(claim, correction=None):
    serve = [sys.executable, "-m", "memlens", "serve", "--no-browser", "--port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
        page.set_viewport_size({"width": 1366, "height": 768})
        page.goto("/eval")
        page.get_by_label("What it has wrong").fill(claim)
        if correction:
            page.get_by_label("What is true instead").fill(correction)
        else:
            page.get_by_text("It should just be forgotten").click()
        go_on(page, "Find the copies", "Memory holds")
        yield page
    assert outside == []


def go_on(page, action, until):
    """The next action is in sight without scrolling."""
    button = page.get_by_role("button", name=action).first
    expect(button).to_be_in_viewport()
    button.click()
    expect(page.get_by_text(until).first).to_be_in_viewport()
    settle(page)


def answer(page, words, said):
    button = page.locator("[class*=st-key-row-]", has_text=words).get_by_role("button", name=said)
    button.click()
    expect(button).to_have_attribute("kind", "primary")
    settle(page)


def reword(page, words, text):
    card = page.locator("[class*=st-key-proposal-]", has_text=words)
    card.get_by_role("textbox").fill(text)
    card.get_by_role("button", name="Accept").click()
    expect(card.get_by_text("Accepted")).to_be_visible()
    settle(page)
    return card


def write(page):
    go_on(page, "See the changes", "Write the fix")
    go_on(page, "Write the fix", "This changes")
    go_on(page, "Yes, change", "Written to")


def test_the_ticks_and_edits_are_what_is_written_and_undo_outlasts_a_reload(folder):
    import_paths([path := folder(TOM)])
    before = tree(path)
    with correcting("Tom is vegetarian.", "Tom eats meat again.") as page:
        answer(page, "wife Hana", "No")
        answer(page, "Diet: vegetarian", "Yes")
        go_on(page, "Choose the edits", "Edits for you to approve")
        reword(page, "Diet: vegetarian", "Diet: no mushrooms, lactose intolerant")
        write(page)
        assert tree(path) == before | {
            "MEMORY.md": before["MEMORY.md"].replace(b"Tom is vegetarian", b"Tom eats meat again"),
            "USER.md": before["USER.md"].replace(b"Diet: vegetarian, ", b"Diet: "),
        }
        expect(page.get_by_text("Memory is clean")).to_have_count(0)

        page.reload()
        expect(page.get_by_text("“Tom eats meat again.”")).to_be_visible()
        settle(page)
        go_on(page, "Undo the last fix", "This puts")
        go_on(page, "Yes, undo it", "The fix is undone")
        assert tree(path) == before


def test_forgetting_a_diet_keeps_the_nut_allergy(folder):
    import_paths([path := folder(SAM)])
    kept = "Sam has a severe nut allergy, and likes Thai food."
    with correcting("Sam is vegan.") as page:
        answer(page, "nut allergy", "Yes")
        go_on(page, "Choose the edits", "Edits for you to approve")
        card = reword(page, "nut allergy", "Sam likes Thai food.")
        expect(card.get_by_text("Would be lost")).to_contain_text("severe nut allergy")
        card.get_by_role("button", name="Change").click()
        reword(page, "nut allergy", kept)
        write(page)
    assert tree(path) == {
        "MEMORY.md": b"- Sam plays chess on Sundays.\n",
        "notes.md": f"{kept}\n".encode(),
    }


def test_an_uploaded_zip_is_downloaded_with_its_line_ends(tmp_path):
    with zipfile.ZipFile(packed := tmp_path / "notes.zip", "w") as archive:
        archive.writestr("MEMORY.md", "- Lives in Oslo.\r\n- Keeps bees.\r\n")
    with packed.open("rb") as stream:
        import_uploads([(packed.name, stream)])
    with correcting("Lives in Oslo.", "Lives in Turin.") as page:
        go_on(page, "4. Write", "put them in place of")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the files").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert archive.read("MEMORY.md") == b"- Lives in Turin.\r\n- Keeps bees.\r\n"


def test_the_address_holds_the_step_and_a_second_tab_goes_its_own_way(folder):
    import_paths([folder(SAM)])
    with correcting("Sam is vegan.") as page:
        answer(page, "nut allergy", "Yes")
        go_on(page, "Choose the edits", "Edits for you to approve")
        page.go_back()
        expect(page.get_by_text("Did it miss a copy?")).to_be_visible()
        page.go_forward()
        expect(page.get_by_text("Edits for you to approve")).to_be_visible()
        address = page.url
        page.reload()
        expect(page.get_by_text("Edits for you to approve")).to_be_visible()
        settle(page)
        assert page.url == address and "vegan" not in address

        with page.expect_popup() as opened:
            page.evaluate("open(location.href)")
        second = opened.value
        second.get_by_role("button", name="Skip").click()
        expect(second.get_by_text("Skipped")).to_be_visible()
        go_on(second, "1. What is true", "What it has wrong")
        second.get_by_label("What it has wrong").fill("Sam plays chess on Sundays.")
        go_on(second, "Find the copies", "Memory holds")

        reword(page, "nut allergy", "Sam has a severe nut allergy.")
        expect(page.get_by_text("“Sam is vegan.”")).to_be_visible()
