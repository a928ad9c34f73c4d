from dataclasses import replace

import pytest

from memlens.importing.importer import import_paths
from memlens.judging import choice
from memlens.loaders import Fact, layouts
from memlens.reports.compare.maps import map_of
from memlens.ui.compare import maps, two_assistants
from memlens.ui.compare.facts import Popovers
from tests.support.helpers import SAMPLES, with_models
from tests.support.screens import labelled, shown


@pytest.mark.parametrize(
    ("tab", "expected"),
    [
        ("Your exports", "without repeats"),
        ("Two assistants", "Only words were compared"),
        ("Shared memory", "Another wrote"),
    ],
)
def test_each_comparison_opens(visit, tab, expected):
    for name in ("chatgpt", "grok-bot"):
        import_paths([SAMPLES / name])
    assert expected in shown(visit("compare", tab=tab))


def test_every_vendor_can_be_drawn_at_once(visit):
    app = visit("compare")
    text = shown(app.multiselect[0].set_value(app.multiselect[0].options).run())
    assert all(view.rule in text for layout in layouts().values() for view in layout.views)


def test_a_layout_without_a_map_is_drawn_from_its_views_and_its_text_is_only_text():
    hermes = layouts()["hermes"]
    views = (replace(hermes.views[0], kept_in="<b>.md"), *hermes.views[1:])
    vendor = map_of(replace(hermes, map=None, views=views))
    drawn = maps.side_by_side([replace(vendor, limit=Fact("<b>", '"><b>'))], Popovers())
    assert (vendor.places[0].label, vendor.flows) == ("state.db", ())
    assert "2,200 chars" in drawn and "Not known where corrections stall" in drawn
    assert "<b>" not in drawn


@pytest.fixture
def pair(folder):
    import_paths([folder({"a.md": "- Lives in York."})], "a")
    import_paths([folder({"b.md": "- The user has settled and lives in Manchester."})], "b")


def test_the_models_are_fetched_only_when_asked_for_and_a_failure_shows(pair, visit, monkeypatch):
    asked = []
    monkeypatch.setenv("MEMLENS_ANALYSIS", "models")
    monkeypatch.setattr(choice, "are_ready", lambda: False)
    for module in (choice, two_assistants):
        monkeypatch.setattr(module, "obstacle", lambda *what: asked.append(what) or "No network.")
    app = visit("compare", tab="Two assistants")
    assert ("Only words were compared" in shown(app), asked) == (True, [])
    button = labelled(app.button, "Compare by meaning")
    assert f"{choice.DOWNLOAD_MB} MB" in button.label
    assert "No network" in shown(button.click().run())


@with_models
def test_the_comparison_is_made_again_once_the_models_are_there(pair, visit, monkeypatch):
    fetched = []
    monkeypatch.setattr(choice, "are_ready", lambda: bool(fetched))
    monkeypatch.setattr(two_assistants, "obstacle", lambda *what: fetched.append(what))
    app = visit("compare", tab="Two assistants")
    labelled(app.button, "Compare by meaning").click().run()
    assert "Only words" not in shown(app)
    assert app.subheader[0].value == "1 disagreement found"


def test_a_cut_line_is_said_to_reach_no_answer(visit, folder):
    index = "".join(f"- Shelf {n} holds plums.\n" for n in range(200)) + "- Keeps bees at home.\n"
    import_paths([folder({".claude/projects/p/memory/MEMORY.md": index})], "a")
    import_paths([folder({"b.md": "- Keeps bees at home."})], "b")
    app = visit("compare", tab="Two assistants")
    assert "Held, but reaches no answer: cut by a budget" in shown(app)
    assert "Only in b (0)" in [part.label.replace("\\", "") for part in app.expander]
