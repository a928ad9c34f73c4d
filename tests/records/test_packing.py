import pytest

from memlens.records import Message
from memlens.records.packing import text_column

LONG = "It’s a long answer 🙂 " * 20


def message(text):
    return Message(
        id="m",
        native_id=None,
        session="s",
        speaker="user",
        time=None,
        text=text,
        path="p",
        position=0,
    )


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        (LONG, LONG),
        ("", ""),
        ("é", "é"),
        (f"{LONG}\0", f"{LONG}\ufffd"),
        (f"{LONG}\ud83d", f"{LONG}\ufffd"),
    ],
    ids=["long", "empty", "short", "nul", "half a character"],
)
def test_a_message_gives_back_its_text_and_a_column_holds_what_can_be_stored(text, stored):
    rows = [message("Plain."), message(text)]
    assert rows[1].text == text
    assert text_column(rows, "text").to_pylist() == ["Plain.", stored]
    assert text_column(rows, "native_id").to_pylist() == [None, None]
