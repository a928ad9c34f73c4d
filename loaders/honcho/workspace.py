"""Recognises Honcho's replies by their fields, and gathers a workspace's records from them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import Export

from ..replies import Listing, Row, beside, group_by_name, has, replies, rows_of
from . import layout

Kind = Literal["conclusions", "messages", "sessions", "peers", "card", "representation", "answer"]
# An observer, and the peer that it observes.
Pair = tuple[str, str]
_MARKS = ("observer_id", "peer_id", "workspace_id", "peer_card", "representation", "evidence")
_KINDS: tuple[tuple[Kind, tuple[str, ...]], ...] = (
    ("conclusions", ("content", "observer_id", "observed_id")),
    ("messages", ("content", "peer_id", "session_id")),
    ("sessions", ("id", "workspace_id", "is_active")),
    ("peers", ("id", "workspace_id", "configuration")),
    ("representation", ("representation",)),
    ("card", ("peer_card",)),
)


@dataclass(slots=True)
class Workspace:
    # Empty if no reply names it.
    name: str
    # One of its files.
    path: str
    # Each kind's rows by id, with the file that held each.
    rows: dict[Kind, dict[str, tuple[str, Row]]] = field(default_factory=lambda: defaultdict(dict))
    listings: dict[str, Listing] = field(default_factory=lambda: defaultdict(Listing))

    def of(self, kind: Kind) -> list[tuple[str, Row]]:
        return list(self.rows[kind].values())

    def in_time(self, kind: Kind) -> list[tuple[str, Row]]:
        return sorted(self.of(kind), key=lambda r: to_utc(r[1].get("created_at")) or datetime.min)

    def pairs(self) -> list[Pair]:
        """The observer and the observed of each conclusion and card."""
        cards = [record for record in self.of("card") if record[1].get("peer_card")]
        return [pair_of(row) for _, row in (*self.of("conclusions"), *cards)]


def pair_of(row: Row) -> Pair:
    """Both are empty for a card or a representation that was saved without its peers."""
    observer = as_text(row.get("observer_id") or row.get("peer_id"))
    return observer, as_text(row.get("observed_id") or row.get("target_id")) or observer


def find_files(export: Export) -> list[str]:
    recognised = [path for path, reply in replies(export, *_MARKS) if _kind_of(reply)]
    # An answer without evidence is too plain to recognise anywhere but beside the rest.
    answers = (path for path in beside(export, recognised) if export.members[path].size < 100_000)
    return sorted(
        {*recognised, *(p for p in answers if list(as_mapping(export.json(p))) == ["content"])}
    )


def by_workspace(export: Export, paths: list[str]) -> dict[str, list[str]]:
    named = {path: name for path in paths if (name := _workspace_named_in(export.json(path)))}
    return group_by_name(paths, named)


def _workspace_named_in(reply: object) -> str | None:
    return next((as_text(row.get("workspace_id")) for row in rows_of(reply, "items")), None)


def gather(out: Collector, name: str, paths: list[str]) -> Workspace:
    workspace = Workspace(name, paths[0])
    # The command line fills in fields that the server did not send, so a page outranks its list.
    for path in sorted(paths, key=lambda path: isinstance(out.export.json(path), list)):
        reply = out.export.json(path)
        kind, rows = _kind_of(reply) or "answer", rows_of(reply, "items")
        views = {
            "conclusions": layout.EXPLICIT,
            "representation": layout.EXPLICIT,
            "card": layout.CARD,
        }
        with out.reading(path, views.get(kind, layout.MESSAGES)) as file:
            file.chars = out.export.members[path].size
            for row in rows:
                workspace.rows[kind].setdefault(str(row.get("id") or path), (path, row))
                if kind == "representation" and row.get("peer_card"):
                    workspace.rows["card"][path] = path, row
            listed = f"messages of {rows[0]['session_id']}" if kind == "messages" else kind
            workspace.listings[listed].add(path, reply, rows)
            if kind == "conclusions" and isinstance(reply, list) and len(rows) in (10, 100):
                _warn_of_one_page(out, path, len(rows), workspace)
    for listed, listing in workspace.listings.items():
        listing.warn_if_cut_short(out, listed, "honcho")
    return workspace


def _warn_of_one_page(out: Collector, path: str, rows: int, workspace: Workspace) -> None:
    if workspace.listings["conclusions"].total is None:
        problem = f"It has exactly {rows} rows, and Honcho's command line prints one page only"
        out.warn(path, None, f"This export is probably cut short. {problem}.")


def _kind_of(reply: Any) -> Kind | None:
    rows = rows_of(reply, "items")
    if "conclusions" in as_mapping(as_mapping(reply).get("evidence")):
        return "answer"
    kind = next((kind for kind, fields in _KINDS if has(rows, *fields)), None)
    return None if kind == "representation" and not isinstance(rows[0].get(kind), str) else kind
