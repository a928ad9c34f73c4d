"""What an export's files hold, as bytes, text or JSON, within limits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from memlens.errors import DamagedFileError
from memlens.reading import archives, limits
from memlens.reading.decode import Decoded, decode, parse_json
from memlens.reading.members import Member

# Every loader looks at the start of many files, so each is read once, while there is room.
_USUAL_PEEK, _ROOM_FOR_STARTS = 65_536, 32 * limits.MB
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


class Contents:
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self._starts: dict[tuple[str, int], Decoded] = {}
        self._room = _ROOM_FOR_STARTS
        self._documents: dict[str, Any] = {}
        self._is_json: dict[str, bool] = {}
        self._json_problems: dict[str, str] = {}

    @contextmanager
    def stream(self, path: str) -> Iterator[IO[bytes]]:
        opener = self.members[path].open
        if opener is None:
            raise DamagedFileError(self.members[path].reason or "Cannot be opened.")
        try:
            with opener() as stream:
                yield stream
        except archives.READ_ERRORS as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise DamagedFileError(f"Cannot be read: {cause}.") from error

    def decoded(self, path: str) -> Decoded:
        size = self.members[path].size
        if size > limits.LARGEST_TEXT:
            limit = limits.LARGEST_TEXT // limits.MB
            raise DamagedFileError(f"Over the {limit} MB limit for one note or saved reply.")
        if size < _USUAL_PEEK:
            return self._start(path, _USUAL_PEEK)
        with self.stream(path) as stream:
            decoded = decode(stream.read(limits.LARGEST_TEXT))
        if size > limits.LONGEST_LINE and not self.is_json(path):
            limits.check_lines(decoded.text)
        return decoded

    def peek(self, path: str, size: int = _USUAL_PEEK) -> str:
        """The start of a file, for recognising it. Empty if it is not text."""
        is_small = self.members[path].size < _USUAL_PEEK
        try:
            return self._start(path, _USUAL_PEEK if is_small else size).text[:size]
        except DamagedFileError:
            return ""

    def _start(self, path: str, size: int) -> Decoded:
        if not (decoded := self._starts.get((path, size))):
            with self.stream(path) as stream:
                data = stream.read(size)
            decoded = decode(data, is_whole=len(data) < size)
            if len(data) <= self._room:
                self._starts[path, size], self._room = decoded, self._room - len(data)
        return decoded

    def is_json(self, path: str) -> bool:
        """Whether a file is JSON: by its ending, or by its start if the ending is neutral."""
        if path not in self._is_json:
            stem, _, ending = path.rpartition("/")[2].lower().rpartition(".")
            neutral = not stem or ending in ("txt", "text")
            starts_so = neutral and _JSON_START.match(self.peek(path, 512))
            self._is_json[path] = bool(starts_so) if neutral else ending == "json"
        return self._is_json[path]

    def json(self, path: str) -> Any:
        """A JSON file's value, for recognising it and then reading it.

        None if it is another kind of file, damaged, or too large to hold: stream those.
        """
        if path not in self._documents and self.is_json(path):
            try:
                self._documents[path] = parse_json(self.decoded(path).text)
            except DamagedFileError as error:
                self._documents[path] = None
                line = f" See line {error.line}." if error.line else ""
                self._json_problems[path] = f"{error}{line}"
        return self._documents.get(path)

    def json_problem(self, path: str) -> str | None:
        """Why `json` could not read a file, if it was asked to."""
        return self._json_problems.get(path)

    def copy(self, path: str, target: Path) -> None:
        archives.save(self._chunks(path), target)

    def _chunks(self, path: str) -> Iterator[bytes]:
        with self.stream(path) as stream:
            yield from iter(lambda: stream.read(limits.MB), b"")
