"""Answers kept by their exact input, so that a stopped run resumes and none is paid for twice."""

import hashlib
import json
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from memlens import home
from memlens.errors import MemlensError
from memlens.versioned import document_at

from .answerers import Answerer, Turn, is_repeatable, settings_of

FORMAT = 1
# No snapshot's name has a slash.
SUITE = "/suite"


def input_key(answerer: Answerer, turns: Sequence[Turn], repeat: int) -> str:
    """Each repeat is a sample of its own, unless the model always answers alike."""
    settings = settings_of(answerer)
    sample = 0 if is_repeatable(settings) else repeat
    exact = json.dumps([answerer.name, answerer.model, settings, turns, sample], sort_keys=True)
    return hashlib.sha256(exact.encode()).hexdigest()


class AnswerCache:
    """One file for each answer. It holds the reply; the session is only a digest in its name.

    `export` names the snapshot that new answers may quote, so that they go when it is removed.
    """

    def __init__(self, fresh: bool = False, export: str = "") -> None:
        self._folder = home.folder("answers")
        self._fresh, self._export = fresh, export
        self._renewed: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not any(self._folder.iterdir())

    def get(self, key: str) -> str | None:
        if self._fresh and key not in self._renewed:
            # Deleted now, so that resuming this run cannot bring the old answer back.
            self.drop(key)
        return _field(self._path(key), "text") or None

    def put(self, key: str, text: str) -> None:
        self._renewed.add(key)
        stored = {"format": FORMAT, "export": self._export, "text": text}
        # A full disk must not cost the answer itself.
        with suppress(OSError):
            home.write_atomically(self._path(key), json.dumps(stored))

    def drop(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def clear(self, but_for: Container[str] = ()) -> int:
        """Delete the kept answers, but for those of these exports, and say how many went."""
        paths = [path for path in self._folder.iterdir() if _field(path, "export") not in but_for]
        for path in paths:
            path.unlink(missing_ok=True)
        return len(paths)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"


def _field(path: Path, name: str) -> str:
    """A file that is missing, damaged or of a newer format has none, so it is asked again."""
    with suppress(MemlensError), document_at(path, FORMAT, "") as stored:
        return stored[name] if isinstance(stored[name], str) else ""
    return ""
