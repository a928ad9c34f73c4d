import sys

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import browser_tab, dashboard
from tests.support.helpers import ROOT

pytestmark = pytest.mark.browser

# The frame around a page whose first drawing ends only after the second has ended.
APP = """
import threading, time
import streamlit as st
from memlens.ui.frame import navigation, work

redrawn, ended = st.cache_resource(lambda: (threading.Event(), threading.Event()))()

def count(progress):
    ended.wait()
    time.sleep(2)
    return "All counted"

def page(_):
    is_started = st.button("Start")
    if is_started:
        work.start("counting", "Counting", count, "import")
    if outcome := work.outcome("counting"):
        st.write(outcome)
    if is_started:
        redrawn.set()
    elif not redrawn.is_set():
        redrawn.wait()
        time.sleep(1)
        ended.set()

st.Page.run = page
navigation.main()
"""


def test_a_drawing_that_a_click_overtook_does_not_freeze_the_progress_bar(tmp_path):
    (tmp_path / "slow.py").write_text(APP, encoding="utf-8")
    serve = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        tmp_path / "slow.py",
        "--server.headless=true",
        "--server.port",
    ]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, _):
        page.goto("/import")
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("All counted")).to_be_visible()


WAITING = """
import time
import streamlit as st
from memlens.ui.frame import navigation, work

def wait(progress):
    for _ in range(3000):
        progress("Waiting", 0.5)
        time.sleep(0.1)

def page(_):
    if st.button("Start"):
        work.start("waiting", "Started", wait, "import")
        st.rerun()
    work.outcome("waiting")
    work.needed("Needed", 1, wait)

st.Page.run = page
navigation.main()
"""
# Notes the most progress bars that were ever in sight at once.
WATCH = """setInterval(() => {
  const bars = [...document.querySelectorAll("[data-testid=stProgress]")];
  const own = bars.filter((bar) => bar.checkVisibility() && /Started|Needed/.test(bar.innerText));
  window.most = Math.max(window.most ?? 0, own.length);
}, 20)"""


def test_progress_is_drawn_once_even_after_a_reload(tmp_path):
    (tmp_path / "slow.py").write_text(WAITING, encoding="utf-8")
    serve = [sys.executable, "-m", "streamlit", "run", tmp_path / "slow.py"]
    serve += ["--server.headless=true", "--server.port"]
    with dashboard(serve, ROOT) as port, browser_tab(port) as (page, _):
        page.add_init_script(WATCH)
        page.goto("/import")
        expect(page.get_by_text("Needed")).to_be_visible()
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Started").last).to_be_visible()
        page.reload()
        expect(page.get_by_text("Needed").last).to_be_visible()
        page.wait_for_timeout(2000)
        expect(page.get_by_role("button", name="Cancel")).to_have_count(2)
        assert page.evaluate("most") == 2
