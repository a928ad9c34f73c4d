import re

from memlens.importing.importer import import_paths
from tests.support.helpers import SAMPLES, hermes_session
from tests.support.screens import labelled, shown


def test_reading_no_memories_does_not_look_clean(visit, folder):
    import_paths([folder({"s.jsonl": hermes_session([("user", "Hello.")])})])
    text = shown(visit("overview"))
    assert "holds no memories" in text
    assert "No problems" not in text


def test_a_wrong_answer_leads_to_its_passage(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("overview")
    app.text_input[0].set_value("I formatted the comparison as a table, as you always want.")
    labelled(app.button, "Find out why").click().run()
    assert re.search("Its likely source:.*just this once", shown(app))


def test_chats_without_memory_offer_the_paste_and_trace_it(visit):
    import_paths([SAMPLES / "grok"])
    app = visit("overview")
    assert app.subheader[0].value == "This export holds no memories"
    app.text_area[0].set_value("Keeps bees.")
    labelled(app.button, "Trace these").click().run()
    assert "1 current memory" in shown(app)
