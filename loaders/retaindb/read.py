"""Reads lists of memories, then joins version histories to them."""

from dataclasses import dataclass, field
from itertools import pairwise

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.reading.streams import json_items
from memlens.records import Claim, Speaker

from ..replies import Row
from .files import kind_of
from .layout import MEMORIES, RETAINDB, TURNS

_SKIPPED = {
    "queue": "Hermes's queue of turns not yet sent to RetainDB. It holds none of its memories.",
    "journal": "A log of the store's changes, by id. The memories are read from the store.",
}
_TURN_PREFIXES = {"user": "User asked: ", "assistant": "Agent responded: "}


def read_files(out: Collector, places: list[str]) -> None:
    kinds = {path: kind_of(out.export, path) for path in places if not path.endswith("/")}
    rows = []
    for path, kind in kinds.items():
        if kind in _SKIPPED:
            out.skip(path, _SKIPPED[kind], RETAINDB.name)
        elif kind != "versions":
            rows += [(path, row) for row in _rows(out, path, kind == "list")]
    store = _Store(out)
    store.add_rows(rows)
    for path in (path for path, kind in kinds.items() if kind == "versions"):
        with out.reading(path, MEMORIES) as file:
            store.add_versions(path, parse_json(out.text(file).text))


def _rows(out: Collector, path: str, is_reply: bool) -> list[Row]:
    """A file's memories, streamed, since a store keeps an embedding with each."""
    rows: list[Row] = []
    with out.reading(path, MEMORIES) as file:
        reply = as_mapping(out.export.json(path)) if is_reply else {}
        unread = 0
        for row in map(as_mapping, json_items(out.export, path, "memories")):
            if as_text(row.get("content")).strip():
                user = row.get("user_id") or reply.get("user_id")
                rows.append(row | {"embedding": None, "user_id": user})
            else:
                unread += 1
        file.chars = sum(len(row["content"]) for row in rows)
        if unread:
            out.warn(path, None, f"Left out {unread:,} of its entries for having no text.")
    return rows


def _is_active(row: Row) -> bool:
    return row.get("active", row.get("is_active")) is not False


@dataclass(slots=True)
class _Store:
    out: Collector
    by_id: dict[str, Claim] = field(default_factory=dict)
    # The versions that have been joined to an earlier one, since histories can overlap.
    _linked: set[str] = field(default_factory=set)

    def add_rows(self, rows: list[tuple[str, Row]]) -> None:
        # A memory without a user, or a reply without a project, does not make another owner.
        dividing = [
            key
            for key in ("project", "user_id")
            if len({as_text(row.get(key)) for _, row in rows} - {""}) > 1
        ]
        active = {row["content"] for _, row in rows if _is_active(row)}
        for path, row in rows:
            name = as_text(row.get("id"))
            if name in self.by_id:
                continue
            group = "/".join(filter(None, (as_text(row.get(key)) for key in dividing)))
            claim = self._add(path, row, self.out.owner_of(path) or group or None)
            if not _is_active(row):
                # Merging duplicates switches one off too, which retracts nothing.
                claim.status = "superseded" if row["content"] in active else "historical"
                claim.reach, claim.note = "stored", "Inactive, so search does not return it."
            if name:
                self.by_id[name] = claim

    def _add(self, path: str, row: Row, owner: str | None) -> Claim:
        out, metadata = self.out, as_mapping(row.get("metadata"))
        role = as_text(metadata.get("role"))
        is_turn = metadata.get("source") == "session_message" and role in _TURN_PREFIXES
        text = row["content"].strip().removeprefix(_TURN_PREFIXES[role] if is_turn else "")
        created, dated = to_utc(row.get("created_at")), to_utc(row.get("document_date"))
        claim = out.claim(
            out.use(TURNS if is_turn else MEMORIES, owner),
            path,
            text,
            native_id=as_text(row.get("id")) or None,
            kind=(kind := as_text(row.get("memory_type") or row.get("type")) or None),
            mark="event" if is_turn or kind == "event" else None,
            event_time=to_utc(row.get("event_date")),
            written_at=created or dated,
            # A document's date is the conversation's, and the memory was made soon after.
            time_basis="logged" if created else "day" if dated else None,
            note="Still waiting for RetainDB to process it." if row.get("pending") else None,
        )
        session = as_text(row.get("session_id"))
        if is_turn:
            time = to_utc(metadata.get("timestamp")) or created
            fields = {"native_id": claim.native_id, "time": time, "owner": owner}
            speaker: Speaker = "user" if role == "user" else "assistant"
            said = out.message(path, session or "no session", speaker, text, **fields)
            out.cite(claim, "message", said.id)
        elif session:
            out.cite(claim, "session", session)
        return claim

    def add_versions(self, path: str, reply: Row) -> None:
        versions = [as_mapping(version) for version in as_list(reply["versions"])]
        versions = [version for version in versions if as_text(version.get("content")).strip()]
        versions.sort(key=lambda version: int(version.get("version") or 0))
        asked = as_text(reply.get("memory_id"))
        # A version has no id of its own, but the one before it names its successor.
        successors = [as_text(version.get("superseded_by")) for version in versions]
        names = [
            asked if version.get("version") == reply.get("current_version") else successor
            for version, successor in zip(versions, ["", *successors], strict=False)
        ]
        known = [self.by_id[name] for name in names if name in self.by_id]
        owner = known[0].owner if known else self.out.owner_of(path)
        chain = [
            self._version(path, name, version, owner)
            for name, version in zip(names, versions, strict=True)
        ]
        for old, new in pairwise(chain):
            old.status, old.reach, old.note = "superseded", "stored", "A later version replaced it."
            if new.id not in self._linked:
                self._linked.add(new.id)
                self.out.cite(new, "supersedes", old.id)
        if chain and successors[-1]:
            chain[-1].status, chain[-1].reach = "superseded", "stored"

    def _version(self, path: str, name: str, version: Row, owner: str | None) -> Claim:
        text = version["content"].strip()
        key = name or f"{owner}: {text}"
        # An active memory with the same words is a copy that survived, not this version.
        ended = (claim for claim in self.by_id.values() if claim.status != "current")
        same = (claim for claim in ended if (claim.text, claim.owner) == (text, owner))
        if known := self.by_id.get(key) or next(same, None):
            return known
        # Replacing a version updates it, so only the last one's time says when it was written.
        time = None if version.get("superseded_by") else to_utc(version.get("updated_at"))
        self.by_id[key] = self.out.claim(
            self.out.use(MEMORIES, owner),
            path,
            text,
            native_id=name or None,
            written_at=time,
            time_basis="logged" if time else None,
        )
        return self.by_id[key]
