"""What the loaders of memory services share: their exports are saved API replies."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping
from memlens.reading.export import Export, folder_of, name_of

Row = dict[str, Any]


def replies(export: Export, *marks: str, but: str = "") -> Iterable[tuple[str, Any]]:
    """The JSON files whose start holds one of these quoted words, each with its value."""
    for path in export.paths:
        if export.is_json(path) and name_of(path) != but:
            start = export.peek(path)
            if any(f'"{mark}"' in start for mark in marks):
                yield path, export.json(path)


def rows_of(reply: object, *keys: str) -> list[Row]:
    """The rows of a reply that is a list, has a list under one of these keys, or is one row."""
    listed = next((reply[key] for key in keys if isinstance(reply, dict) and key in reply), reply)
    if isinstance(listed, dict):
        return [listed]
    rows = [row for row in as_list(listed) if isinstance(row, dict)]
    # Someone who fetched every page may have saved them as one array.
    paged = rows and any(isinstance(rows[0].get(key), list) for key in keys)
    return [row for page in rows for row in rows_of(page, *keys)] if paged else rows


def has(rows: list[Row], *fields: str) -> bool:
    return any(all(name in row for name in fields) for row in rows[:5])


def beside(export: Export, paths: Iterable[str]) -> list[str]:
    """The JSON files in the same folders as these, or in the folders directly inside them."""
    folders = set(map(folder_of, paths))
    return [
        path
        for path in export.paths
        if export.is_json(path)
        if folder_of(path) in folders or folder_of(folder_of(path)[:-1]) in folders
    ]


def group_by_name(paths: list[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """The paths by bank or workspace. A reply that names none goes with the nearest that does."""
    folders = {folder_of(path): name for path, name in named.items()}
    groups: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        if not (name := named.get(path)):
            nearest = max(folders, key=lambda other: shared_depth(other, path), default=None)
            name = folders.get(nearest or "", "")
        groups[name].append(path)
    return groups


def shared_depth(first: str, second: str) -> int:
    pairs = zip(first.split("/"), second.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def quotations(texts: Iterable[str], most: int = 3) -> str:
    return " ".join(f"“{shorten(text)}”" for text in list(texts)[:most])


@dataclass(slots=True)
class Listing:
    """The pages of one list, and whether together they hold all that the service counted."""

    path: str = ""
    total: int | None = None
    ids: set[str] = field(default_factory=set)

    def add(self, path: str, reply: object, rows: list[Row], total: str = "total") -> None:
        pages = [reply] if isinstance(reply, dict) else as_list(reply)
        counts = [n for page in pages if isinstance(n := as_mapping(page).get(total), int)]
        self.ids.update(str(row.get("id")) for row in rows)
        if counts and max(counts) >= (self.total or 0):
            self.path, self.total = path, max(counts)

    @property
    def is_complete(self) -> bool:
        return self.total is not None and len(self.ids) >= self.total

    def warn_if_cut_short(self, out: Collector, what: str, layout: str) -> None:
        if self.total is not None and not self.is_complete:
            out.warn(
                self.path,
                None,
                f"This export is probably cut short: it has {len(self.ids):,} of {self.total:,} "
                f"{what}. `memlens pull {layout}` fetches every page.",
            )
