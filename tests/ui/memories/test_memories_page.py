from memlens.importing.importer import QuickStart, import_paths
from memlens.reports.overview import reading
from memlens.store import catalog
from memlens.ui.frame import session
from tests.support.helpers import SAMPLES, claim
from tests.support.screens import labelled, shown


def test_a_link_opens_one_memory_with_its_speaker_time_and_line(visit):
    row = claim(import_paths([SAMPLES / "hermes"]), "Keep Cedar out")
    text = shown(visit("memories", memory=row["id"]))
    assert "memories/USER.md, line 9" in text
    assert "You · 10 April 2026, 11:04 UTC" in text


def test_the_address_follows_a_search_to_the_memory_that_it_opens(visit):
    row = claim(import_paths([SAMPLES / "hermes"]), "Keep Cedar out")
    app = visit("memories", memory=row["id"])
    labelled(app.text_input, "Search").set_value("Postgres").run()
    [opened] = [button.key for button in app.button if button.proto.type == "primary"]
    assert row["id"] not in opened
    assert opened == f"open {app.query_params['memory']}"


def test_an_unknown_memory_is_said_to_be_gone_and_no_other_is_opened(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("memories", memory="0000")
    assert "no longer holds the memory" in shown(app)
    assert [button for button in app.button if button.proto.type == "primary"] == []


def test_the_list_counts_as_the_overview_does(visit):
    read = reading(import_paths([SAMPLES / "openclaw"]))
    text = shown(visit("memories"))
    assert f"{read.memories} memories · " in text and f"{read.notes} in notes or logs" in text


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
