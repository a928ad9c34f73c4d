"""Bytes become text, or a message that says why they cannot."""

import json

import pytest

from memlens.errors import DamagedFileError
from memlens.reading.decode import decode
from memlens.reading.export import open_paths
from memlens.reading.streams import text_lines
from tests.support.reading import problems, read_files, said

ENGLISH = "- Keeps bees on the roof.\n- Prefers short answers, with no preamble.\n"
RUSSIAN = "- Разводит пчёл.\n- Любит короткие ответы.\n- Работает медсестрой по ночам."
CHINESE = "- 用户养蜜蜂。\n- 喜欢简短的回答。\n- 是一名上夜班的护士。"


@pytest.mark.parametrize("text", ["", "Ã©", "é", "charset=cp1251 é", "+ADw-", "\x1b$B", CHINESE])
def test_valid_utf8_is_never_guessed_at(text):
    decoded = decode(text.encode())
    assert (decoded.text, decoded.encoding, decoded.doubtful_line) == (text, "utf-8", None)


@pytest.mark.parametrize("lines_around", [0, 40, 300])
@pytest.mark.parametrize(
    "note",
    [
        "Drinks café crème.",
        "Größe 42",
        "User’s dog – “Rex”",
        "Rent is €900.",
        "£900 a month",
        "21°C",
        "Bodø",
        "Né",
    ],
)
def test_western_windows_text_is_read_right(note, lines_around):
    text = f"{ENGLISH * lines_around}- {note}\n{ENGLISH * lines_around}"
    decoded = decode(text.encode("cp1252"))
    assert (decoded.text, decoded.encoding) == (text, "windows-1252")


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("- Drinks café.", "cp1252", "windows-1252"),
        (RUSSIAN, "cp1251", "cp1251"),
        (CHINESE, "gbk", "gb18030"),
        ("- 東京に住んでいる。", "shift_jis", "cp932"),
        (RUSSIAN, "utf-16-le", "utf-16-le"),
        (ENGLISH, "utf-16-be", "utf-16-be"),
    ],
)
def test_a_guessed_encoding_is_named_in_a_warning(text, encoding, name):
    records = read_files({"notes.md": text.encode(encoding)})
    assert said(records) == [line[2:] for line in text.splitlines()]
    assert problems(records).startswith(f"notes.md:1: Not UTF-8. Read as {name};")


def test_a_streamed_file_names_its_encoding_too():
    turn = {"user_turn": {"prompt": "Un café."}}
    chat = json.dumps({"conversation_turns": [turn]}, ensure_ascii=False)
    records = read_files({"conversation_1.txt": chat.encode("cp1252")})
    assert [message.text for message in records.messages] == ["Un café."]
    assert "Read as windows-1252" in problems(records)


@pytest.mark.parametrize(
    ("data", "last"),
    [
        (CHINESE.encode()[:-1], "是一名上夜班的护士�"),
        (b"- Keeps bees.\n- Sails.\n- Cr\xc3\xa8me br\xc3\xbbl\xc3\xa9e \xff", "Crème brûlée �"),
    ],
)
def test_cut_off_or_damaged_utf8_keeps_the_rest_of_its_text(data, last):
    records = read_files({"notes.md": data})
    assert said(records)[-1] == last
    assert problems(records).startswith("notes.md:3: Has bytes that are not valid UTF-8")


def test_a_stream_that_is_cut_inside_a_character_is_noted(folder):
    with open_paths([folder({"a.txt": CHINESE.encode()[:-1]})], frozenset()) as export:
        assert list(text_lines(export, "a.txt"))[-1].endswith("护士�")
        assert export.not_utf8 == {"a.txt": "utf-8"}


def test_the_start_of_a_file_may_end_inside_a_character():
    assert decode(CHINESE.encode()[:-1], is_whole=False).text == CHINESE[:-1]
    assert decode((CHINESE * 20).encode("gbk")[:-1], is_whole=False).encoding == "gb18030"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)), b"a\0" + ENGLISH.encode()]
)
def test_binary_data_is_refused(data):
    with pytest.raises(DamagedFileError, match="binary data"):
        decode(data)
