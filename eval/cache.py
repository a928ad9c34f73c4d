"""Answers kept by their exact input, so that a stopped run resumes and none is paid for twice."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memlens import home

from .answerers import Answerer, Turn, is_repeatable, settings_of

FORMAT = 1


def input_key(answerer: Answerer, turns: Sequence[Turn], repeat: int) -> str:
    """Each repeat is a sample of its own, unless the model always answers alike."""
    settings = settings_of(answerer)
    sample = 0 if is_repeatable(settings) else repeat
    exact = json.dumps([answerer.name, answerer.model, settings, turns, sample], sort_keys=True)
    return hashlib.sha256(exact.encode()).hexdigest()


class AnswerCache:
    """One file for each answer. It holds the reply; the session is only a digest in its name."""

    def __init__(self, fresh: bool = False) -> None:
        self._folder = home.folder("answers")
        self._fresh = fresh
        self._renewed: set[str] = set()

    def get(self, key: str) -> str | None:
        """A damaged file, or one of a newer format, is a miss."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            if self._fresh and key not in self._renewed:
                # Deleted now, so that resuming this run cannot bring the old answer back.
                self._path(key).unlink()
            stored = json.loads(self._path(key).read_bytes())
            if stored["format"] <= FORMAT and isinstance(stored["text"], str):
                return stored["text"] or None
        return None

    def put(self, key: str, text: str) -> None:
        self._renewed.add(key)
        # A full disk must not cost the answer itself.
        with suppress(OSError):
            home.write_atomically(self._path(key), json.dumps({"format": FORMAT, "text": text}))

    def clear(self) -> int:
        """Delete every kept answer, and say how many there were."""
        paths = list(self._folder.glob("*.json"))
        for path in paths:
            path.unlink(missing_ok=True)
        return len(paths)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"
