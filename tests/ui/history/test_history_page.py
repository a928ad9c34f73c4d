from memlens.importing.importer import import_paths
from tests.support.helpers import SAMPLES
from tests.support.screens import shown


def test_the_page_opens_on_a_linked_day_and_lists_losses(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("history", day="2026-04-05")
    assert "09:30" in shown(app) and "10:00" not in shown(app)
    app.session_state["tab"] = "What was lost"
    assert "No entry matched" in shown(app.run())
