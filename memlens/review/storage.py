"""What the person wrote, in versioned files that outlive every snapshot."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from memlens.errors import MemlensError
from memlens.records.packing import storable
from memlens.runtime import home
from memlens.store.json_store import JsonStore


class HasId(Protocol):
    id: str


Item = TypeVar("Item", bound=HasId)


@dataclass(frozen=True, slots=True)
class Event:
    time: datetime
    what: str


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


@dataclass
class _Items(Generic[Item]):
    items: list[Item] = field(default_factory=list)


class StoredList(Generic[Item]):
    """One file of items that each have an id."""

    def __init__(self, name: str, noun: str, item_type: type[Item]) -> None:
        self._name, self._noun = name, noun
        self._shape: type[_Items[Item]] = _Items[item_type]  # type: ignore[valid-type]

    @property
    def path(self) -> Path:
        return home.folder("review") / f"{self._name}.json"

    def read(self) -> list[Item]:
        return self._store().read_or_new().items

    @contextmanager
    def changing(self) -> Iterator[list[Item]]:
        """The items, saved together on leaving the block. An error saves nothing."""
        with self._store().changing() as document:
            yield document.items

    def remove(self, names: Collection[str]) -> None:
        if names:
            with self.changing() as items:
                items[:] = [item for item in items if item.id not in names]

    def pick(self, items: list[Item], name: str) -> Item:
        """The item whose id is `name`, or is the only one to contain it."""
        matches = [item for item in items if name and name in item.id]
        if len(matches) != 1:
            problem = f"Several {self._noun}s match" if matches else f"There is no {self._noun}"
            raise MemlensError(f"{problem} “{name}”.")
        return matches[0]

    def _store(self) -> JsonStore[_Items[Item]]:
        advice = "It was left as it is. Repair it, or move it away to start again."
        return JsonStore(self.path, self._shape, advice)
