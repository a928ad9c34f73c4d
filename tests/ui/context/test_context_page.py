import pytest

from memlens.context import context_builder
from memlens.importing.importer import import_paths
from memlens.language.sentences import abridge
from memlens.reports.loading import loading
from memlens.reports.opening import opening
from memlens.reports.overview import by_reach
from memlens.store.inventory import inventory
from memlens.ui.frame.address import setting
from tests.support.helpers import SAMPLES
from tests.support.screens import choose_tab, shown


def test_a_cut_file_has_its_own_size_and_the_overviews_figures(visit):
    snapshot = import_paths([SAMPLES / "openclaw"])
    start = opening(snapshot, context_builder(snapshot))
    [cut] = [file for file in start.files if file.is_cut]
    on_disk = (SAMPLES / "openclaw/workspace/MEMORY.md").read_text(encoding="utf-8").rstrip()
    assert cut.size == len(on_disk)
    assert start.memories == by_reach(inventory(snapshot))
    assert f"{start.characters:,} characters" in loading(snapshot).starts[0].title
    text = shown(visit("context"))
    assert f"{len(on_disk):,} of 1,300 characters, {cut.unsent} not sent" in text
    assert "1,484" not in text


def test_the_summary_says_that_a_budget_is_exceeded_though_nothing_is_cut(visit, folder):
    entries = [f"Hive {number} stands at the far end of the orchard." for number in range(60)]
    import_paths([folder({"SOUL.md": "Be kind.", "memories/MEMORY.md": "\n§\n".join(entries)})])
    [warning] = visit("context").warning
    assert "over its budget" in warning.value and "refuses new memories" in warning.value


def test_the_address_holds_the_kind_of_session_and_the_chat(visit):
    import_paths([SAMPLES / "openclaw"])
    import_paths([SAMPLES / "hermes"])
    assert "is cut, while" not in shown(
        visit("context", export="openclaw", **setting("context", session="Subagent"))
    )
    app = visit("context", export="hermes", tab="Past answers")
    first = shown(app)
    choose_tab(app, "Past answers")
    app.main.selectbox[0].select_index(1).run()
    reloaded = visit("context", **dict(app.query_params) | {"tab": "Past answers"})
    assert shown(reloaded) == shown(app) != first


@pytest.mark.parametrize(
    ("text", "short"),
    [("Flour comes on Tuesdays", "Flour comes on…"), ("字" * 30, "字" * 19 + "…"), ("Rye", "Rye")],
)
def test_a_note_is_not_cut_inside_a_word(text, short):
    assert abridge(text, 20) == short
