"""Times the dashboard's pages and clicks in Chromium: `python -m benchmarks.pages SNAPSHOT`."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

import click
from playwright.sync_api import Locator, Page

from benchmarks.browser import dashboard_tab, seconds_to_draw
from memlens.runtime.home import folder
from memlens.ui.frame.links import GROUPS

Timings = Iterator[tuple[str, float]]


def measure(home: Path, snapshot: str) -> dict[str, float]:
    """Seconds until each page or click is drawn, on a new server. The snapshot needs memories.

    A click that the export gives no occasion for, such as a second page, is left out.
    """
    with dashboard_tab(home) as page:
        page.goto(f"/overview?{urlencode({'export': snapshot})}", wait_until="commit")
        timings = {"first page": seconds_to_draw(page)}
        for name in (name for group in GROUPS.values() for name in group):
            timings[f"{name} page"] = _open(page, name)
        return timings | dict(_clicks(page))


def _clicks(page: Page) -> Timings:
    _open(page, "memories")
    listed = page.locator(".st-key-choices button")
    sentence = listed.last.inner_text().partition("\n")[0]
    words = " ".join(sorted(sentence.split(), key=len)[-2:])
    yield from _click("open a memory", listed.last)
    yield from _click("next page", page.get_by_role("button", name="Next page"))
    yield "search", _type(page, "Search", words)
    _type(page, "Search", "")
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="Reaches an answer").click()
    yield from _click("filter", page.get_by_role("option", name="In every session"))
    page.locator("h1").click(force=True)
    yield from _tabs(page, "Chats")
    if page.get_by_label("Search the chats").count():
        yield "search the chats", _type(page, "Search the chats", words)
    yield from _tabs(page, "SQL")
    _open(page, "overview")
    yield "find out why", _type(page, "Did the assistant say something wrong?", sentence)
    _open(page, "overlap")
    yield from _click("open the most copied", page.locator(".ml-statement"))
    yield from _click("where it came from", page.get_by_role("link", name="See where it came from"))
    yield from _click("open a box", page.locator(".ml-node"))
    yield from _tabs(page, "The whole export")
    _open(page, "context")
    yield "ask a question", _type(page, "Ask a question, to see what it adds", sentence)
    yield from _tabs(page, "Past answers", "Dreaming")
    _open(page, "history")
    yield from _tabs(page, "What was lost")
    _open(page, "compare")
    yield from _tabs(page, "Your exports", "Shared memory")
    _open(page, "eval")
    _type(page, "What it has wrong", sentence)
    _type(page, "What is true instead", f"It is no longer so: {sentence}")
    yield from _click("find the copies", page.get_by_role("button", name="Find the copies"))
    yield from _click("choose the edits", page.get_by_role("button", name="3. Edits"))


def _open(page: Page, name: str) -> float:
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name.title()).click()
    return seconds_to_draw(page)


def _type(page: Page, label: str, text: str) -> float:
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")
    return seconds_to_draw(page)


def _click(name: str, target: Locator) -> Timings:
    if target.count():
        target.first.click()
        yield name, seconds_to_draw(target.page)


def _tabs(page: Page, *titles: str) -> Timings:
    for title in titles:
        yield from _click(f"{title} tab", page.get_by_role("tab", name=title, exact=True))


@click.command()
@click.argument("snapshot")
def main(snapshot: str) -> None:
    """Time the pages on a stored snapshot."""
    for name, seconds in measure(folder("snapshots").parent, snapshot).items():
        click.echo(f"{seconds:6.2f} s  {name}")


if __name__ == "__main__":
    main()
