import pytest

from memlens.importing.importer import QuickStart, import_paths
from memlens.reports import chats
from memlens.store import catalog
from memlens.ui.frame import session
from tests.support.helpers import SAMPLES, hermes_session
from tests.support.screens import labelled, shown


def sessions(*texts):
    return {
        "s.jsonl": "".join(
            hermes_session(
                [("user", text), ("assistant", "Noted.")], f"s{n}", 1_775_000_000 + n * 99
            )
            for n, text in enumerate(texts)
        )
    }


def found(snapshot, query):
    ids = chats.search(snapshot, query)
    return [chats.message_by_id(snapshot, name).text for name in ids]


def test_chats_are_listed_latest_first_a_page_at_a_time(load):
    snapshot = load(sessions("One.", "Two.", "Three."))
    pages = [[chat.opening.text for chat in chats.chats(snapshot, start, 2)] for start in (0, 2)]
    assert pages == [["Three.", "Two."], ["One."]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("BEES", ["Bees in Århus.", "I keep bees."]),
        ("århus bees", ["Bees in Århus."]),
        ("c++ (50%", ["Likes C++ (50%)."]),
        (".*", []),
        ("it's", []),
    ],
)
def test_a_search_wants_every_word_as_typed_in_any_case(load, query, expected):
    snapshot = load(sessions("I keep bees.", "Bees in Århus.", "Likes C++ (50%)."))
    assert found(snapshot, query) == expected


def test_an_export_without_memories_opens_on_its_chats(visit, folder):
    import_paths([folder(sessions("I keep bees.", "The shed is red."))])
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
