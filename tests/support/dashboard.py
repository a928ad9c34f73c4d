"""Starts a real dashboard, and a Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from playwright.sync_api import Error, expect, sync_playwright

from memlens.ui.frame.access import address

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def request(port, path, host=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    connection.request("GET", path, headers={"Host": host} if host else {})
    return connection.getresponse()


@contextmanager
def dashboard(command, cwd, port=None, output=None):
    """Run a command whose last argument takes a port. Yields the port."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = port or listener.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    server = subprocess.Popen(
        [*map(str, command), str(port)], cwd=cwd, env=environment, stdout=output
    )
    try:
        deadline = time.monotonic() + 90
        while not _is_up(port):
            assert server.poll() is None and time.monotonic() < deadline, (
                "The server did not start."
            )
            time.sleep(0.2)
        yield port
    finally:
        server.terminate()
        server.wait(30)


def _is_up(port):
    try:
        return request(port, "/_stcore/health").status == 200
    except OSError:
        return False


@contextmanager
def browser_tab(port, let_in=True):
    """Yields a page, and a list of the addresses outside the dashboard that it tried to reach."""
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    origin, outside = f"http://127.0.0.1:{port}", []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        page = browser.new_page(base_url=origin, viewport={"width": 1400, "height": 1600})
        page.set_default_timeout(60_000)
        if let_in:
            # This leaves the cookie, and draws nothing.
            page.request.get(address(port), max_redirects=0)
        page.route(lambda url: not url.startswith(origin), refuse)
        try:
            yield page, outside
        except (AssertionError, Error) as failure:
            failure.add_note(f"The page, at {page.url}:\n{page.inner_text('body')}")
            raise
        browser.close()


def open_page(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
    settle(page)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def click_chart(page, label, until):
    """Plotly ignores a click until it has drawn the point under the mouse, so try again."""
    for _ in range(10):
        label.hover(force=True)
        page.wait_for_timeout(300)
        label.click(force=True)
        page.wait_for_timeout(1500)
        settle(page)
        if until.count():
            break
    expect(until.first).to_be_visible()
