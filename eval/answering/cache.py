"""Answers kept by their exact input, so that a stopped run resumes and none is paid for twice."""

import hashlib
import json
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memlens.errors import MemlensError
from memlens.runtime import home
from memlens.store.json_store import JsonStore

from .answerers import Answerer, Turn, is_repeatable, settings_of

# No snapshot's name has a slash.
SUITE = "/suite"


def input_key(answerer: Answerer, turns: Sequence[Turn], repeat: int) -> str:
    """A digest of the exact input. Repeats differ, unless the model always answers alike."""
    settings = settings_of(answerer)
    sample = 0 if is_repeatable(settings) else repeat
    exact = json.dumps([answerer.name, answerer.model, settings, turns, sample], sort_keys=True)
    return hashlib.sha256(exact.encode()).hexdigest()


@dataclass(frozen=True)
class _CachedAnswer:
    text: str = ""
    export: str = ""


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
        return _read(self._path(key)).text or None

    def put(self, key: str, text: str) -> None:
        self._renewed.add(key)
        # A full disk must not cost the answer itself.
        with suppress(MemlensError):
            JsonStore(self._path(key), _CachedAnswer).write(_CachedAnswer(text, self._export))

    def drop(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def clear(self, but_for: Container[str] = ()) -> int:
        """Delete the kept answers, but for those of these exports, and say how many went."""
        paths = [path for path in self._folder.iterdir() if _read(path).export not in but_for]
        for path in paths:
            path.unlink(missing_ok=True)
        return len(paths)

    def rename(self, names: Mapping[str, str]) -> None:
        """Keep the answers of these exports under their new names."""
        for path in self._folder.glob("*.json"):
            if (kept := _read(path)).export in names:
                JsonStore(path, _CachedAnswer).write(_CachedAnswer(kept.text, names[kept.export]))

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"


def _read(path: Path) -> _CachedAnswer:
    """Empty for a file that is missing, damaged or of a newer format, so that it is asked again."""
    with suppress(MemlensError):
        return JsonStore(path, _CachedAnswer).read()
    return _CachedAnswer()
