"""Starts the dashboard and a Chromium, and times an action until its page is drawn."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from memlens.runtime.home import APP_ROOT

PATIENCE_SECONDS = 180
# The browser notes the person's last input and the frame after the page's last change.
_WATCH = """
window.times = {input: 0, drawn: 0};
for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, () => times.input = performance.now(), true);
new MutationObserver(() =>
    requestAnimationFrame(() => setTimeout(() => times.drawn = performance.now()))
).observe(document, {subtree: true, childList: true, characterData: true,
                     attributeFilter: ["data-test-script-state"]});
"""
_SECONDS_IF_DRAWN = """() => {
    const waiting = `[data-testid=stSkeleton], [data-stale=true], [class*=st-key-cancel],
                     [data-testid=stPlotlyChart]:not(:has(.main-svg))`;
    const done = document.querySelector("[data-test-script-state=notRunning] h1")
        && ![...document.querySelectorAll(waiting)].some(element => element.checkVisibility())
        && times.drawn > times.input && performance.now() - times.drawn > 400;
    return done ? (times.drawn - times.input) / 1000 : null;
}"""


@contextmanager
def dashboard_tab(home: Path) -> Iterator[Page]:
    """An empty tab, with a new server that has drawn nothing yet."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    command = [sys.executable, "-m", "memlens", "serve", "--no-browser", f"--port={port}"]
    environment = os.environ | {"MEMLENS_HOME": str(home)}
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with (
        subprocess.Popen(command, cwd=APP_ROOT, env=environment, stdout=sys.stderr) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            page = browser.new_page(
                base_url=f"http://127.0.0.1:{port}", viewport={"width": 1366, "height": 768}
            )
            page.add_init_script(_WATCH)
            _wait_for(port)
            # This leaves the cookie, and draws nothing.
            token = (home / "dashboard" / "token").read_text()
            page.request.get(f"/?token={token}", max_redirects=0)
            yield page
        finally:
            server.terminate()


def seconds_to_draw(page: Page) -> float:
    """Seconds until the page is drawn, from the last click or key, or else from its request."""
    for _ in range(PATIENCE_SECONDS * 5):
        if (seconds := page.evaluate(_SECONDS_IF_DRAWN)) is not None:
            if (failure := page.get_by_test_id("stException")).count():
                raise RuntimeError(f"The page failed: {failure.first.inner_text()}")
            return round(float(seconds), 2)
        time.sleep(0.2)
    raise TimeoutError(f"{page.url} was not drawn in {PATIENCE_SECONDS} seconds.")


def _wait_for(port: int) -> None:
    for _ in range(PATIENCE_SECONDS * 10):
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/_stcore/health")
            connection.getresponse()
            return
        time.sleep(0.1)
    raise TimeoutError("The dashboard did not start.")
