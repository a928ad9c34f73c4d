from memlens.importing.importer import QuickStart, import_paths
from memlens.store import catalog
from memlens.ui.frame import session
from tests.support.helpers import SAMPLES, claim
from tests.support.screens import labelled, shown


def test_a_link_opens_one_memory_with_its_speaker_time_and_line(visit):
    row = claim(import_paths([SAMPLES / "hermes"]), "Keep Cedar out")
    text = shown(visit("memories", memory=row["id"]))
    assert "memories/USER.md, line 9" in text
    assert "You · 10 April 2026, 11:04 UTC" in text


def test_nothing_unanalysed_is_shown_as_a_fact(visit, monkeypatch):
    previews = {}
    stored = import_paths(
        [SAMPLES / "hermes"], quick_start=QuickStart(lambda preview: previews.update(key=preview))
    )
    catalog.remove(stored.name)
    monkeypatch.setattr(session, "previews", previews)
    app = visit("memories")
    text = shown(app) + " ".join(widget.label for widget in (*app.button, *app.tabs))
    assert "still being worked out" in text
    assert [word for word in ("Source unknown", "No source", "Copies") if word in text] == []
    assert labelled(app.multiselect, "Origin").disabled
