from memlens.importing.importer import import_paths
from tests.support.flows import chat_files
from tests.support.helpers import hermes_session
from tests.support.screens import labelled, shown


def test_an_export_without_memories_opens_on_its_chats(visit, folder):
    import_paths([folder(chat_files("I keep bees.", "The shed is red."))])
    app = visit("memories")
    assert "The shed is red." in shown(app)
    labelled(app.text_input, "Search the chats").set_value("bees").run()
    assert "1 message, the latest first" in shown(app)
    assert "I keep  bees ." in shown(app)


def test_a_match_far_into_a_chat_opens_on_its_page(visit, folder):
    turns = [("user", f"Filler {n}.") for n in range(70)] + [("user", "The shed is red.")]
    import_paths([folder({"s.jsonl": hermes_session(turns)})])
    app = visit("memories")
    labelled(app.text_input, "Search the chats").set_value("shed").run()
    assert "Filler 69." in shown(app)
    assert "Filler 3." not in shown(app)
