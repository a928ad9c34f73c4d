from io import BytesIO

from memlens.importing.importer import import_list, import_paths, import_uploads
from memlens.reports.history.relatives import closest_relative, in_order
from memlens.store import catalog
from tests.support.helpers import SAMPLES
from tests.support.screens import choose_tab, shown


def test_the_page_opens_on_a_linked_day_and_lists_losses(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("history", day="2026-04-05")
    assert "09:30" in shown(app) and "10:00" not in shown(app)
    choose_tab(app, "What was lost")
    assert "No entry matched" in shown(app.run())


def test_an_upload_s_earlier_version_is_paired_with_it_without_doubt():
    notes = ["[2026-01-05] Keeps bees.\n", "[2026-03-09] Is allergic to penicillin.\n"]
    for kept in (notes, notes[:1]):
        later = import_uploads([("notes.md", BytesIO("".join(kept).encode()))], name="notes")
    name = closest_relative(later, catalog.list_snapshots())
    assert in_order(later, catalog.open_snapshot(name)) == (name, "notes", None)


def test_exports_that_share_one_line_are_not_paired(folder):
    lines = ["Lives in Porto.", "Keeps bees.", "Plays the cello.", "Is vegan.", "Rows on Sundays."]
    import_paths([folder({"notes.md": "\n".join(f"- {line}" for line in lines)})], "notes")
    other = import_list(lines[0])
    assert closest_relative(other, catalog.list_snapshots()) is None
