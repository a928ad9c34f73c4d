"""Only a browser that was given the token gets into the dashboard."""

import re
import sys
import time
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from memlens.ui.frame import access
from tests.support.dashboard import browser_tab, dashboard
from tests.support.helpers import ROOT

SERVE = [sys.executable, "-m", "memlens", "serve", "--no-browser", "--port"]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=false"]
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def ask(port, path, headers=None, method="GET"):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request(method, path, headers=headers or {})
    return connection.getresponse()


def test_every_route_needs_the_cookie_that_the_token_buys(home):
    routes = [
        *(("GET", path) for path in ("/", "/memories", "/media/a.csv", "/_stcore/host-config")),
        ("GET", "/?token=wrong"),
        ("GET", "/?token=%C3%A9"),
        ("PUT", "/_stcore/upload_file/a/b"),
    ]
    with dashboard(SERVE, ROOT) as port:
        let_in = ask(port, f"/memories?export=a&token={access.token()}")
        assert let_in.getheader("Location") == f"http://127.0.0.1:{port}/memories?export=a"
        cookie, *flags = let_in.getheader("Set-Cookie").split("; ")
        assert {"HttpOnly", "SameSite=lax"} <= set(flags)
        for headers in ({}, {"Cookie": cookie[:-1]}):
            for method, path in routes:
                refused = ask(port, path, headers, method)
                assert refused.status == 403 and b"printed in your terminal" in refused.read()
            assert ask(port, "/_stcore/stream", headers | SOCKET).status == 403
        assert ask(port, "/", {"Cookie": cookie}).status == 200
        assert ask(port, "/_stcore/stream", {"Cookie": cookie} | SOCKET).status == 101
    assert (home / "dashboard" / "token").stat().st_mode & 0o077 == 0


def test_an_emptied_token_is_replaced(home):
    first = access.token()
    (home / "dashboard" / "token").write_text("")
    assert access.token() not in ("", first)


@pytest.mark.browser
def test_the_opened_file_lets_a_browser_in_and_a_bookmark_outlasts_a_restart(tmp_path, monkeypatch):
    opened, printed, browser = (tmp_path / name for name in ("opened", "printed", "browser"))
    browser.write_text(f'#!/bin/sh\necho "$@" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with (
        printed.open("w") as output,
        dashboard([*STREAMLIT, "--server.port"], ROOT, output=output) as port,
        browser_tab(port, let_in=False) as (page, _),
    ):
        assert re.findall(r"http://\S+", printed.read_text()) == [access.address(port)]
        page.goto("/import")
        expect(page.get_by_text("only for the person who started it")).to_be_visible()

        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert access.token() not in opened.read_text()
        page.unroute_all()
        page.goto(opened.read_text().strip(), wait_until="commit")
        expect(page.get_by_test_id("stSidebarNav")).to_be_visible()
        assert "token" not in page.url
        cookies = page.context.cookies()

    with dashboard(SERVE, ROOT, port), browser_tab(port, let_in=False) as (page, _):
        # A browser that is started again has only the cookies that have an end date.
        page.context.add_cookies([cookie for cookie in cookies if cookie["expires"] > 0])
        page.goto("/import")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Import")
