"""Large JSON files, read an item at a time so that memory stays small."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from memlens.errors import DamagedFileError
from memlens.reading import limits
from memlens.reading.decode import decode, parse_json
from memlens.reading.export import Export

CHUNK_BYTES = 1 << 20
_NEAR_THE_END = 16
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)

# Is told how many bytes have been read.
Reached = Callable[[int], None]


def json_items(
    export: Export, path: str, key: str | None = None, reached: Reached | None = None
) -> Iterator[Any]:
    """The items of the file's array, or of the array under `key` in its object.

    An object without that key is its own one item. Damage raises DamagedFileError, after the
    items before it have been given.
    """
    reader = _Reader(text_chunks(export, path, reached))
    if reader.next_mark() == "[":
        yield from reader.array()
    elif key is None or reader.next_mark() != "{":
        yield reader.value()
    else:
        others, has_array = {}, False
        for name in reader.names():
            if name == key and reader.next_mark() == "[":
                has_array = True
                yield from reader.array()
            else:
                others[name] = reader.value()
        if not has_array:
            yield others
    reader.expect_end()


def json_arrays(export: Export, path: str) -> Iterator[tuple[str | None, Any]]:
    """The items of every array in the file's object, each with its key; None if it is an array."""
    reader = _Reader(text_chunks(export, path))
    if reader.next_mark() == "[":
        yield from ((None, item) for item in reader.array())
    elif reader.next_mark() != "{":
        yield None, reader.value()
    else:
        for name in reader.names():
            if reader.next_mark() == "[":
                yield from ((name, item) for item in reader.array())
            else:
                reader.value()
    reader.expect_end()


def json_lines(
    export: Export, path: str, damaged: Callable[[int, DamagedFileError], None]
) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. `damaged` is told of the lines that are left out."""
    for number, line in enumerate(text_lines(export, path), start=1):
        if line.strip():
            try:
                yield number, parse_json(line)
            except DamagedFileError as error:
                damaged(number, error)


def text_lines(export: Export, path: str) -> Iterator[str]:
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    pending: list[str] = []
    lines_read = 0
    for chunk in text_chunks(export, path):
        *complete, rest = line_ends.decode(chunk.replace("\r\r\n", "\n")).split("\n")
        for piece in complete:
            yield "".join([*pending, piece])
            pending.clear()
        pending.append(rest)
        lines_read += len(complete)
        if sum(map(len, pending)) > limits.LONGEST_RECORD:
            raise DamagedFileError(limits.RECORD_TOO_LONG, lines_read + 1)
    if last := "".join(pending):
        yield last


def text_chunks(export: Export, path: str, reached: Reached | None = None) -> Iterator[str]:
    """A file's text in pieces, all in the encoding of the first."""
    with export.stream(path) as stream:
        data = stream.read(CHUNK_BYTES)
        encoding = "utf-8"
        # A log that a crash padded with NUL bytes still has lines that can be read.
        with suppress(DamagedFileError):
            encoding = decode(data, is_whole=len(data) < CHUNK_BYTES).encoding
        codec = "utf-8-sig" if encoding == "utf-8" else encoding
        decoder = codecs.getincrementaldecoder(codec)("replace")
        offset = 0
        while data:
            if reached:
                reached(offset := offset + len(data))
            text = decoder.decode(data)
            replaced = "\ufffd" in text and "\ufffd".encode() not in data
            if replaced or not encoding.startswith("utf"):
                export.not_utf8[path] = encoding
            yield text
            data = stream.read(CHUNK_BYTES)
        if cut_off := decoder.decode(b"", final=True):
            export.not_utf8[path] = encoding
        yield cut_off


def _wants_more(error: Exception) -> bool:
    """Whether more text could mend an error: one at the very end, or in an open string."""
    return isinstance(error, json.JSONDecodeError) and (
        error.pos > len(error.doc) - _NEAR_THE_END or error.msg.startswith("Unterminated")
    )


class _Reader:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._at = 0
        self._lines_dropped = 0

    def next_mark(self) -> str:
        """The next character that is not a space, which stays unread. Empty at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> Any:
        self.next_mark()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not (_wants_more(error) and self._read_more()):
                    problem = "it breaks off part way" if _wants_more(error) else error.msg
                    raise self._damage(problem, error.pos) from error
            except RecursionError as error:
                raise DamagedFileError(limits.TOO_DEEP, self._line(self._at)) from error
            except ValueError as error:
                raise self._damage("a number in it is too long", self._at) from error
            else:
                # A number at the end of the text may go on in the next chunk.
                if end < len(self._text) - 32 or not self._read_more():
                    self._at = end
                    return value

    def array(self) -> Iterator[Any]:
        for _ in self._members("]"):
            yield self.value()

    def names(self) -> Iterator[Any]:
        """An object's names. The caller reads each value before asking for the next."""
        for _ in self._members("}"):
            name = self.value()
            self._expect(":")
            yield str(name)

    def expect_end(self) -> None:
        if self.next_mark() not in ("", "\0", "\x1a"):
            raise self._damage("more data follows its end", self._at)

    def _members(self, closing: str) -> Iterator[None]:
        self._at += 1
        while self.next_mark() != closing:
            yield
            if self.next_mark() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, mark: str) -> None:
        if (met := self.next_mark()) != mark:
            raise self._damage(f"expected “{mark}”" if met else "it breaks off part way", self._at)
        self._at += 1

    def _read_more(self) -> bool:
        """Read on, if any text is left. Doubling keeps a huge item from being parsed many times."""
        unread = self._text[self._at :]
        if len(unread) > limits.LONGEST_RECORD:
            raise DamagedFileError(limits.RECORD_TOO_LONG, self._line(self._at))
        more: list[str] = []
        for chunk in self._chunks:
            more.append(chunk)
            if sum(map(len, more)) > len(unread):
                break
        if not any(more):
            return False
        self._lines_dropped += self._text.count("\n", 0, self._at)
        self._text, self._at = "".join([unread, *more]), 0
        return True

    def _damage(self, problem: str, position: int) -> DamagedFileError:
        return DamagedFileError(f"Not valid JSON: {problem}.", self._line(position))

    def _line(self, position: int) -> int:
        return self._lines_dropped + self._text.count("\n", 0, position) + 1
