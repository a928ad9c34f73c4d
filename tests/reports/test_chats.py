import pytest

from memlens.reports import chats
from tests.support.flows import chat_files


def texts_matching(snapshot, query):
    ids = chats.search(snapshot, query)
    return [chats.message_by_id(snapshot, name).text for name in ids]


def test_chats_are_listed_latest_first_a_page_at_a_time(load):
    snapshot = load(chat_files("One.", "Two.", "Three."))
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
    snapshot = load(chat_files("I keep bees.", "Bees in Århus.", "Likes C++ (50%)."))
    assert texts_matching(snapshot, query) == expected
