"""Joins Mem0's list with its history, to give each memory its earlier wording and its source."""

from datetime import datetime
from typing import Any

from memlens.language.dates import day, to_utc
from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import name_of
from memlens.records import Claim

from ..guests import tell_guests
from ..replies import Row
from .layout import MEMORIES, PATTERNS
from .messages import Calls, speaker_of
from .store import StoreContents, changed_at, gather

_SESSION_KEYS = ("run_id", "session_id", "conversation_id")


def read_stores(out: Collector, paths: list[str]) -> None:
    for home in dict.fromkeys(map(out.owner_of, paths)):
        _Reader(out, gather(out, [p for p in paths if out.owner_of(p) == home]), home).read()
    for path in out.export.paths:
        if name_of(path) == "storage.sqlite":
            out.skip(path, "A vector store of pickled objects, which are never loaded.", "mem0")


class _Reader:
    def __init__(self, out: Collector, store: StoreContents, home: str | None) -> None:
        self._out = out
        self._store = store
        self._home = home
        rows = [row for _, row in store.memories.values()]
        users = {as_text(row.get("user_id")) for row in rows if "event" not in row}
        several = len(users - {""}) > 1
        self._owners = {user: (user or None) if several else home for user in users}
        self._only_user = "" if several else max(users, default="")
        self._calls = Calls(out, store.messages, self._owners)
        self._latest = max(filter(None, map(changed_at, rows)), default=None)

    def read(self) -> None:
        store, claims, unlisted = self._store, {}, []
        for name, (path, row) in sorted(store.memories.items(), key=lambda item: _order(item[1])):
            claims[name] = self._with_history(name, path, row)
        for name in (name for name in store.changes if name not in claims):
            path, last = max(store.changes[name].values(), key=_order)
            if last.get("event") != "DELETE" and store.has_list:
                unlisted.append(path)
            elif text := as_text(last.get("new_memory") or last.get("old_memory")):
                self._with_history(name, path, last | {"memory": text, "role": None})
        for name, (_, row) in store.memories.items():
            if newer := claims.get(str(row.get("replaced_by"))):
                self._out.cite(newer, "supersedes", claims[name].id)
        tell_guests(self._out, self._calls.sent)
        if unlisted:
            self._out.warn(
                unlisted[0],
                None,
                f"It has {count(len(unlisted), 'memory', 'memories')} that the saved list lacks, "
                "left out here. They are another user's, or the list was cut short.",
            )

    def _with_history(self, name: str, path: str, row: Row) -> Claim:
        changes = sorted(self._store.changes.get(name, {}).values(), key=_order)
        writes = [(at, change) for at, change in changes if as_text(change.get("new_memory"))]
        text = row["memory"].strip()
        own = next((c for _, c in writes[::-1] if c["new_memory"].strip() == text), None)
        claim = newer = self._claim(name, path, text, row, own or row)
        if row.get("event") == "DELETE":
            removed = changed_at(row)
            claim.status, claim.reach = "historical", "stored"
            claim.ended_at = removed
            claim.note = f"Deleted on {day(removed)}." if removed else "Deleted."
        for at, change in writes[::-1]:
            if (earlier := change["new_memory"].strip()) != newer.text:
                old = self._claim(name, at, earlier, row | {"role": None}, change)
                old.status, old.reach, old.note = "superseded", "stored", "Edited since."
                self._out.cite(newer, "supersedes", old.id)
                newer = old
        return claim

    def _claim(self, name: str, path: str, text: str, row: Row, write: Row) -> Claim:
        user = as_text(row.get("user_id")) or self._only_user
        view = PATTERNS if row.get("synthesized") else MEMORIES
        owner, time = self._owners.get(user, self._home), changed_at(write)
        claim = self._out.claim(
            self._out.use(view, owner, person=user or None),
            path,
            text,
            native_id=name,
            writer=as_text(row.get("agent_id")) or None,
            written_at=time,
            time_basis="logged" if time else None,
        )
        if speaker := as_text(row.get("attributed_to")):
            claim.note = (
                f"Mem0's extracting model attributes it to the {speaker}. That is unverified."
            )
        expires = to_utc(row.get("expiration_date"))
        if expires and self._latest and expires.date() < self._latest.date():
            claim.reach, claim.note = "stored", f"Expired on {day(expires)}, so searches hide it."
        self._cite_source(claim, user, row, write)
        return claim

    def _cite_source(self, claim: Claim, user: str, row: Row, write: Row) -> None:
        out = self._out
        fields = as_mapping(row.get("metadata")) | {k: v for k, v in row.items() if v}
        named = next((str(fields[key]) for key in _SESSION_KEYS if fields.get(key)), None)
        said: dict[str, Any] = {"time": claim.written_at, "owner": claim.owner}
        if row.get("role"):
            # Stored with infer=False, so the memory is the message itself.
            message = out.message(claim.path, named or user, speaker_of(row), claim.text, **said)
            out.cite(claim, "message", message.id)
        elif turns := [as_mapping(turn) for turn in as_list(write.get("input"))]:
            session = f"{named or 'change'} {write.get('id')}"
            for turn in turns:
                out.message(
                    claim.path, session, speaker_of(turn), as_text(turn.get("content")), **said
                )
            out.cite(claim, "session", session, whole=True)
        else:
            call = self._calls.session_of(user, to_utc(write.get("created_at")))
            for session in filter(None, (named, call)):
                # An edit by hand can fall just before a call that has nothing to do with it.
                whole = session == call and call not in self._calls.trimmed
                out.cite(claim, "session", session, whole=whole and write.get("event") != "UPDATE")


def _order(record: tuple[str, Row]) -> datetime:
    return changed_at(record[1]) or datetime.min
