import threading

import pytest
from streamlit.testing.v1 import AppTest

from memlens.ui.frame import work
from tests.support.screens import labelled

PAGE = """
import streamlit as st
from memlens.ui.frame import work

released, started = st.session_state["released"], st.session_state["started"]

def count(progress):
    started.append(1)
    while not released.wait(0.01):
        progress("Counting", 0.5)
    return f"Start {len(started)}"

st.text(work.needed("The count", st.text_input("Of"), count) or "Waiting")
"""


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    app = AppTest.from_string(PAGE, default_timeout=60)
    app.session_state["released"], app.session_state["started"] = threading.Event(), []
    yield app.run()
    app.session_state["released"].set()


def once_ended(app):
    for kept in work._all().values():
        assert kept.job.has_ended(wait=30)
    return app.run()


def test_slow_work_shows_progress_and_is_done_once(app):
    assert (app.text[0].value, len(app.get("progress"))) == ("Waiting", 1)
    app.session_state["released"].set()
    assert once_ended(app).run().text[0].value == "Start 1"


def test_cancelled_work_stays_cancelled_until_it_is_started_again(app):
    labelled(app.button, "Cancel").click().run()
    assert "was cancelled" in once_ended(app).run().info[0].value
    app.session_state["released"].set()
    labelled(app.button, "Start it again").click().run()
    assert once_ended(app).text[0].value == "Start 2"


def test_an_edit_cancels_the_work_that_it_outdates(app):
    [first] = work._all().values()
    app.text_input[0].set_value("bees").run()
    assert first.job.is_cancelled
