import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memlens.errors import DamagedFileError
from memlens.reading import streams
from memlens.reading.export import open_paths

VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=40),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@pytest.fixture
def items(folder):
    def read(data):
        with open_paths([folder({"a.json": data})], frozenset()) as export:
            return list(streams.json_items(export, "a.json")), export.not_utf8

    return read


@settings(
    max_examples=100,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(VALUES, max_size=5), st.integers(4, 60))
def test_any_array_reads_the_same_in_chunks_of_any_size(items, monkeypatch, values, size):
    monkeypatch.setattr(streams, "CHUNK_BYTES", size)
    assert items(json.dumps(values, ensure_ascii=False))[0] == values


@pytest.mark.parametrize(
    ("encoding", "guessed"),
    [("utf-8-sig", False), ("utf-16", False), ("utf-16-le", False), ("cp1252", True)],
)
def test_other_encodings_give_the_same_items(items, encoding, guessed):
    values, doubted = items('["café au lait"]'.encode(encoding))
    assert (values, bool(doubted)) == (["café au lait"], guessed)


@pytest.mark.parametrize(
    ("text", "cause"), [("[1][2]", "more data follows"), ('[1, {"a": "b', "breaks off part way")]
)
def test_damage_is_named(items, text, cause):
    with pytest.raises(DamagedFileError, match=cause):
        items(text)
