import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest
from pydantic import BaseModel

from memlens.errors import MemlensError
from memlens.store import json_store
from memlens.store.json_store import JsonStore, NewerFormatError


@dataclass
class Notes:
    texts: list[str] = field(default_factory=list)


class NotesModel(BaseModel):
    texts: list[str] = []


@pytest.fixture(params=[Notes, NotesModel])
def store(request, tmp_path):
    return JsonStore(tmp_path / "notes.json", request.param, "Move it away.", format=2)


def add(store, text):
    with store.changing() as notes:
        notes.texts.append(text)


def test_an_older_format_is_read_and_saved_as_the_present_one(store):
    store.path.write_text('{"format": 1, "texts": ["a"]}')
    add(store, "b")
    assert json.loads(store.path.read_bytes()) == {"format": 2, "texts": ["a", "b"]}


def test_a_newer_format_is_refused_and_left_alone(store):
    store.path.write_text(newer := '{"format": 3, "texts": {"of": "another shape"}}')
    with pytest.raises(NewerFormatError, match="Upgrade"):
        add(store, "a")
    assert store.path.read_text() == newer


@pytest.mark.parametrize(
    "data",
    [
        *(b"", b"\xff\0", b"[]", b"{}", b'{"format": "2"}', b'{"format": 2, "texts": ["a'),
        *(b'{"format": 2, "texts": 1}', b"[" * 100_000),
    ],
    ids=range(8),
)
def test_a_damaged_file_is_named_and_never_written_over(store, data):
    store.path.write_bytes(data)
    with pytest.raises(MemlensError, match=r"notes\.json is damaged\. Move it away\."):
        add(store, "a")
    assert store.path.read_bytes() == data


def test_half_a_character_in_a_text_or_a_path_survives(store):
    texts = ["Cut \ud83d", "/home/caf\udce9/notes.md"]
    for text in texts:
        add(store, text)
    assert store.read().texts == texts


def test_changes_made_at_once_are_all_kept(store):
    texts = [str(number) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: add(store, text), texts))
    assert sorted(store.read().texts) == sorted(texts)


def test_a_change_that_waits_too_long_says_so(store, monkeypatch):
    monkeypatch.setattr(json_store, "LOCK_SECONDS", 0.05)
    with store.changing(), ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(add, store, "a")
        with pytest.raises(MemlensError, match="still saving"):
            waiting.result()


def test_a_change_that_fails_or_changes_nothing_is_not_saved(store):
    with pytest.raises(ZeroDivisionError), store.changing() as notes:
        notes.texts.append("a")
        raise ZeroDivisionError
    with store.changing():
        pass
    assert not store.path.exists()
