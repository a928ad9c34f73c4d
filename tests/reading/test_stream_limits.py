import pytest

from memlens.errors import DamagedFileError
from memlens.reading import limits, streams
from memlens.reading.blocks import parse
from memlens.reading.export import open_paths


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 8)
    monkeypatch.setattr(limits, "LONGEST_RECORD", 100)

    def open_bytes(data):
        (tmp_path / "a.json").write_bytes(data)
        return open_paths([tmp_path / "a.json"], frozenset())

    return open_bytes


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_lines_end_in_any_way_even_between_two_chunks(opened, end):
    with opened(end.join([b"seven c", b"", b"last"])) as export:
        assert list(streams.text_lines(export, "a.json")) == ["seven c", "", "last"]


@pytest.mark.parametrize("read", [streams.text_lines, streams.json_items])
def test_a_record_over_the_limit_is_refused_with_its_line(opened, read):
    with opened(b'[\n"' + b"a" * 500 + b'"]') as export, pytest.raises(DamagedFileError) as refusal:
        list(read(export, "a.json"))
    assert (str(refusal.value), refusal.value.line) == (limits.RECORD_TOO_LONG, 2)


def test_a_comment_that_never_closes_hides_nothing():
    blocks = parse("<!-- note -->\n- Keeps bees. <!--\n- Reads Welsh.").blocks
    assert [block.text for block in blocks] == [" note ", "Keeps bees. <!--", "Reads Welsh."]
