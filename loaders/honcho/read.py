"""Turns each workspace's records into messages and linked claims."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Claim, Recall, Speaker, View

from ..replies import Row, group_by_name, quotations
from . import layout
from .representation import Conclusion, conclusions_in
from .workspace import Workspace, gather, workspace_named_in

_ASSISTANT_NAME = re.compile(
    r"(?:^|[\W_])(assistant|agent|bot|ai|hermes|claude|gpt)(?:$|[\W_])", re.I
)
_CARD_PREFIX = re.compile(r"(IDENTITY|ATTRIBUTE|RELATIONSHIP|INSTRUCTION): *")


def read_workspaces(out: Collector, paths: list[str]) -> None:
    named = {path: name for path in paths if (name := workspace_named_in(out.export.json(path)))}
    groups = group_by_name(paths, named)
    for name, files in groups.items():
        owner = name if len(groups) > 1 else out.owner_of(files[0])
        _Reader(out, gather(out, files), owner).read()


class _Reader:
    def __init__(self, out: Collector, workspace: Workspace, owner: str | None) -> None:
        self._out = out
        self._workspace = workspace
        self._owner = owner
        self._observed = Counter(
            as_text(r.get("observed_id")) for _, r in workspace.of("conclusions")
        )
        speakers = Counter(as_text(row.get("peer_id")) for _, row in workspace.of("messages"))
        peers = (peer for counts in (self._observed, speakers) for peer, _ in counts.most_common())
        self._person = next((peer for peer in peers if not self._is_named_assistant(peer)), None)
        self._by_id: dict[str, Claim] = {}
        self._by_text: dict[str, Claim] = {}
        self._on_cards: set[tuple[str, str]] = set()
        self._with_premises: set[str] = set()

    def read(self) -> None:
        of = self._workspace.of
        for path, row in sorted(of("messages"), key=_in_time):
            self._message(path, row)
        conclusions = [
            (path, row) for path, row in of("conclusions") if as_text(row.get("content"))
        ]
        for path, row in sorted(conclusions, key=_in_time):
            self._conclusion(path, row)
        for _, row in conclusions:
            self._cite_parents(self._by_id[str(row.get("id"))], row)
        for path, row in of("representation"):
            for conclusion in conclusions_in(row["representation"]):
                self._represented(path, conclusion, as_text(row.get("peer_id")))
        for path, row in of("card"):
            self._card(path, row)
        for path, row in of("answer"):
            self._answer(path, row)

    def _message(self, path: str, row: Row) -> None:
        peer = as_text(row.get("peer_id"))
        speaker = self._speaker(peer)
        self._out.message(
            path,
            str(row.get("session_id")),
            speaker,
            as_text(row.get("content")),
            native_id=str(row.get("id")),
            time=to_utc(row.get("created_at")),
            owner=self._owner,
            tool=peer if speaker == "tool" else None,
            sender=peer if speaker == "tool" else None,
        )

    def _speaker(self, peer: str) -> Speaker:
        """A peer's role, which Honcho does not keep. Another person counts as outside evidence."""
        if peer == self._person:
            return "user"
        another_person = peer in self._observed and not self._is_named_assistant(peer)
        return "tool" if another_person else "assistant"

    def _is_named_assistant(self, peer: str) -> bool:
        _, row = self._workspace.rows["peers"].get(peer, ("", {}))
        unobserved = as_mapping(row.get("configuration")).get("observe_me") is False
        return unobserved or bool(_ASSISTANT_NAME.search(peer))

    def _claim(self, view: View, path: str, text: str, about: str, **fields: Any) -> Claim:
        used = self._out.use(view, self._owner, person=self._person)
        other = about if about and about != self._person else None
        return self._out.claim(used, path, text.strip(), about=other, **fields)

    def _conclusion(self, path: str, row: Row) -> None:
        time, name = to_utc(row.get("created_at")), str(row.get("id"))
        observer, observed = as_text(row.get("observer_id")), as_text(row.get("observed_id"))
        claim = self._by_id[name] = self._claim(
            layout.LEVELS.get(as_text(row.get("level")), layout.EXPLICIT),
            path,
            row["content"],
            observed,
            native_id=name,
            writer=observer if observer != observed else None,
            written_at=time,
            time_basis="logged" if time else None,
        )
        self._by_text.setdefault(claim.text, claim)
        sessions = self._workspace.listings["sessions"]
        if session := as_text(row.get("session_id")):
            deleted = sessions.is_complete and session not in sessions.ids
            problem = f"Its conversation, {session}, was deleted." if deleted else None
            listing = self._workspace.listings.get(f"messages of {session}")
            whole = bool(listing and listing.is_complete) and row.get("level") == "explicit"
            self._out.cite(claim, "session", session, problem=problem, whole=whole)
        elif row.get("level") == "explicit":
            claim.note = "It names no session, so it may have been added through the API."

    def _cite_parents(self, claim: Claim, row: Row) -> None:
        for name in map(str, as_list(row.get("source_ids"))):
            self._with_premises.add(claim.id)
            parent = self._by_id.get(name)
            gone = not parent and self._workspace.listings["conclusions"].is_complete
            problem = "A conclusion that it was drawn from was deleted." if gone else None
            self._out.cite(claim, "claim", parent.id if parent else name, problem=problem)

    def _represented(self, path: str, conclusion: Conclusion, peer: str) -> None:
        if conclusion.text not in self._by_text:
            view = layout.LEVELS[conclusion.level]
            self._by_text[conclusion.text] = self._claim(view, path, conclusion.text, peer)
        claim = self._by_text[conclusion.text]
        claim.event_time = claim.event_time or conclusion.said_at
        if claim.id in self._with_premises:
            return
        self._with_premises.add(claim.id)
        absent = [premise for premise in conclusion.premises if premise not in self._by_text]
        problem = None
        if absent and self._workspace.listings["conclusions"].is_complete:
            problem = f"What it was drawn from has been deleted: {quotations(absent)}"
        for premise in conclusion.premises:
            target = self._by_text[premise].id if premise in self._by_text else ""
            self._out.cite(claim, "claim", target, quote=premise, problem=problem)

    def _card(self, path: str, row: Row) -> None:
        for line in filter(None, map(as_text, as_list(row.get("peer_card")))):
            prefix = _CARD_PREFIX.match(line)
            text, kind = (line[prefix.end() :], prefix[1].lower()) if prefix else (line, None)
            if (entry := (as_text(row.get("peer_id")), text)) not in self._on_cards:
                self._on_cards.add(entry)
                self._claim(layout.CARD, path, text, entry[0], kind=kind)

    def _answer(self, path: str, row: Row) -> None:
        text, fields = as_text(row.get("content")), {"owner": self._owner, "from_memory": True}
        answer = self._out.message(path, f"chat: {path}", "assistant", text, **fields)
        for read in map(as_mapping, as_list(as_mapping(row.get("evidence")).get("conclusions"))):
            if str(read.get("id")) not in self._by_id and as_text(read.get("content")):
                self._conclusion(path, read)
            if claim := self._by_id.get(str(read.get("id"))):
                self._out.records.recalls.append(
                    Recall(message=answer.id, claim=claim.id, how="read")
                )


def _in_time(record: tuple[str, Row]) -> datetime:
    return to_utc(record[1].get("created_at")) or datetime.min
