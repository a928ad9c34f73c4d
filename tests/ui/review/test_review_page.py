import re

from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import undo_fix
from memlens.importing.importer import import_paths
from memlens.review.following import current_reviews
from memlens.review.rule_checks import current_rules
from memlens.ui.frame.address import setting
from tests.support.flows import answer, go, press, write
from tests.support.helpers import SAMPLES, claim, with_models
from tests.support.reviewing import decided
from tests.support.screens import choose_tab, labelled, shown
from tests.support.tidying import HERMES


@with_models
def test_the_page_opens_on_a_filled_worksheet(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("review")
    assert "Try Cedar for this disposable prototype." in shown(app)
    assert "Memory holds 4 copies" in press(app, "Save, and fix it")
    assert [review.decision for review in current_reviews()] == ["correct"]
    assert "Still to fix" in shown(visit("review"))


def test_a_fix_finishes_its_review_and_an_undo_reopens_it(visit, folder):
    path = folder({"a.md": "- Lives in Oslo.\n- Keeps bees.\n", "b.md": "- Lives in Oslo\n"})
    review = decided(import_paths([path]), "Oslo", "correct", "Lives in Rome.")
    app = visit("eval", review=review.id)
    go(app, "SAY")
    labelled(app.text_input, "What is true instead").set_value("Lives in Turin.")
    write(app)
    assert [(review.state, review.wording) for review in current_reviews()] == [
        ("done", "Lives in Turin.")
    ]
    assert "memory unsure" in shown(visit("review", review=review.id))
    press(app, "Yes, undo it")
    assert [review.state for review in current_reviews()] == ["to fix"]


def test_an_entry_that_is_ruled_out_does_not_keep_a_review_open(visit, folder):
    path = folder({"a.md": "- Lives in Oslo.\n- Keeps bees.\n- Lives in Oslo, they say.\n"})
    review = decided(import_paths([path]), "Lives in Oslo.", "forget")
    app = visit("eval", review=review.id)
    answer(app, "they say", "No")
    write(app)
    assert [review.state for review in current_reviews()] == ["done"]


def test_fields_that_are_not_recorded_are_folded_away(visit, folder):
    row = claim(import_paths([folder({"a.md": "- Keeps bees."})]), "Keeps bees")
    text = shown(visit("review", memory=row["id"]))
    assert "Stored in" in text and "not recorded" not in text


def test_a_link_opens_any_memory(visit):
    printer = claim(import_paths([SAMPLES / "hermes"]), "The label printer", "view = 'memory'")
    text = shown(visit("review", memory=printer["id"]))
    assert "62 mm" in text and "Not confirmed by you" in text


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
        choose_tab(app, "A guide to working with me")
        action.run()

    app = visit("review")
    on_guide(app)
    app.text_area[0].set_value("Be *brief*.")
    on_guide(labelled(app.button, "Add as a draft").click())
    assert not app.code
    on_guide(labelled(app.button, "Approve").click())
    assert "(the user said this): Be *brief*." in app.code[0].value
    assert [rule.state for rule in current_rules()] == ["approved"]


def test_an_undo_outside_the_dashboard_reopens_the_review(visit, folder):
    path = folder({"a.md": "- Lives in Oslo.\n- Keeps bees.\n"})
    review = decided(import_paths([path]), "Oslo", "correct", "Lives in Rome.")
    write(visit("eval", review=review.id))
    assert "0 to do, 1 done" in shown(visit("review"))
    undo_fix(SourceFolder.at(path))
    assert "Still to fix" in shown(visit("review"))


def test_the_address_holds_the_list(visit, folder):
    snapshot = import_paths([folder({"a.md": "- Lives in Oslo.\n- Keeps bees.\n"})])
    decided(snapshot, "Oslo", "keep")

    def listed(**view):
        buttons = visit("review", **setting("review", **view)).button
        return [b.label.split()[0] for b in buttons if (b.key or "").startswith("open ")]

    assert (listed(), listed(show="Done"), listed(search="bees")) == ([], ["Lives"], ["Keeps"])


@with_models
def test_a_merge_shows_both_wordings_and_one_size(visit, folder):
    notes = "Ada wants short answers with British spelling.\n§\nKeeps bees."
    copy = "Ada wants short answers in British spelling.\n§\nRows on Sundays."
    import_paths([folder(HERMES | {"memories/USER.md": notes, "memories/MEMORY.md": copy})])
    text = " ".join(shown(visit("review", tab="Tidy up")).split())
    assert "spelling.” stays in memories/" in text and "lacks what is underlined" in text
    card = text[text.index("is proposed") : text.index("stays in")]
    assert re.findall(r"(\d+) characters", card) == [str(copy.index("Rows"))] * 3
