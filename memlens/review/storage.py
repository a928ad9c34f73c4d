"""What the person wrote, in versioned files that outlive every snapshot."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from memlens import home
from memlens.errors import MemlensError
from memlens.reading.decode import storable
from memlens.versioned import document_at

FORMAT = 1
LOCK_SECONDS = 60


class Named(Protocol):
    id: str


Item = TypeVar("Item", bound=Named)


@dataclass(frozen=True, slots=True)
class Event:
    time: datetime
    what: str


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


class Shelf(Generic[Item]):
    """One file of items. A file that cannot be read is reported, and never written over."""

    def __init__(self, name: str, noun: str, items: TypeAdapter[list[Item]]) -> None:
        self._name, self._noun, self._items = name, noun, items

    @property
    def path(self) -> Path:
        return home.folder("review") / f"{self._name}.json"

    def read(self) -> list[Item]:
        if not self.path.exists():
            return []
        advice = "It was left as it is. Repair it, or move it away to start again."
        with document_at(self.path, FORMAT, advice) as stored:
            return self._items.validate_python(stored["items"])

    @contextmanager
    def changing(self) -> Iterator[list[Item]]:
        """The items, saved together on leaving the block. An error saves nothing."""
        path = self.path
        try:
            # One lock for the folder: no save is under way, so any partial file is a dead one's.
            with FileLock(path.with_name("review.lock"), timeout=LOCK_SECONDS, mode=0o600):
                for abandoned in path.parent.glob("*.partial"):
                    abandoned.unlink()
                items = self.read()
                before = self._text(items)
                yield items
                if (after := self._text(items)) != before:
                    home.write_atomically(path, after)
        except Timeout as error:
            raise MemlensError(f"Another memlens is still saving {path}. Try again.") from error
        except OSError as error:
            raise MemlensError(f"Could not save {path}: {error.strerror}.") from error

    def remove(self, names: Collection[str]) -> None:
        if names:
            with self.changing() as items:
                items[:] = [item for item in items if item.id not in names]

    def pick(self, items: list[Item], name: str) -> Item:
        """`name` is an id, or any part that only one id has."""
        found = [item for item in items if name and name in item.id]
        if len(found) != 1:
            problem = f"Several {self._noun}s match" if found else f"There is no {self._noun}"
            raise MemlensError(f"{problem} “{name}”.")
        return found[0]

    def _text(self, items: list[Item]) -> str:
        stored = {"format": FORMAT, "items": self._items.dump_python(items, mode="json")}
        return json.dumps(stored, indent=1)
