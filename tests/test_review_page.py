import streamlit as st

from memlens.importer import import_paths
from memlens.review.following import current_reviews
from memlens.review.rule_checks import current_rules
from memlens.ui import work
from tests.fixes import copy_of
from tests.helpers import SAMPLES, claim, until
from tests.screens import labelled, shown


def test_the_page_opens_on_a_filled_worksheet(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("review")
    assert "Try Cedar for this disposable prototype." in shown(app)
    labelled(app.button, "Save, and show the fix").click().run()
    assert "Still to fix" in shown(app)
    assert [review.decision for review in current_reviews()] == ["correct"]


def test_a_fix_can_be_undone_though_its_replay_overtakes_the_page(visit, tmp_path, monkeypatch):
    def draw_too_late(key):
        until(lambda: not work.is_running(key))
        st.rerun()

    home = copy_of("hermes", tmp_path)
    notes = home / "memories" / "MEMORY.md"
    before = notes.read_bytes()
    import_paths([home])
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 60)
    app = visit("review")
    labelled(app.button, "Save, and show the fix").click().run()
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(work, "_on_the_page", draw_too_late)
    labelled(app.button, "Yes, change 3 files").click().run()
    assert "Replay: memory is clean" in shown(app)
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 60)
    labelled(app.button, "Undo the fix").click().run()
    assert "Still to fix" in shown(app) and notes.read_bytes() == before


def test_a_link_opens_any_memory(visit):
    printer = claim(import_paths([SAMPLES / "hermes"]), "The label printer", "view = 'memory'")
    text = shown(visit("review", memory=printer["id"]))
    assert "62 mm" in text and "Unchallenged, but not confirmed" in text


def test_a_whole_list_is_decided_at_once(visit):
    import_paths([SAMPLES / "openclaw"])
    app = visit("review")
    labelled(app.selectbox, "Finding").set_value("cut").run()
    labelled(app.checkbox, "All").check()
    labelled(app.selectbox, "Decision for all").set_value("dismiss")
    labelled(app.button, "Save for all").click().run()
    assert not app.exception
    assert [review.decision for review in current_reviews()] == ["dismiss"] * 3


def test_a_guide_can_be_written_without_an_export(visit):
    def on_guide(action):
        app.session_state["review section"] = "A guide to working with me"
        action.run()

    app = visit("review")
    on_guide(app)
    app.text_area[0].set_value("Be *brief*.")
    on_guide(labelled(app.button, "Add as a draft").click())
    assert not app.code
    on_guide(labelled(app.button, "Approve").click())
    assert "(the user said this): Be *brief*." in app.code[0].value
    assert [rule.state for rule in current_rules()] == ["approved"]
