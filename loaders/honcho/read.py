"""Turns each workspace's records into messages and linked claims."""

import re
from collections import defaultdict
from typing import Any

from memlens.language.dates import to_utc
from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Claim, Recall, Speaker, View

from ..replies import Row, quotations
from . import layout
from .peers import is_misfiled, roles_in
from .representation import Conclusion, conclusions_in
from .workspace import Pair, Workspace, by_workspace, gather, pair_of

# The pair of a reply that was saved without its peers.
_UNNAMED = ("", "")
_CARD_PREFIX = re.compile(r"(IDENTITY|ATTRIBUTE|RELATIONSHIP|INSTRUCTION): *")


def read_workspaces(out: Collector, paths: list[str]) -> None:
    groups = by_workspace(out.export, paths)
    for name, files in groups.items():
        owner = name if len(groups) > 1 else out.owner_of(files[0])
        _Reader(out, gather(out, name, files), owner).read()


class _Reader:
    def __init__(self, out: Collector, workspace: Workspace, owner: str | None) -> None:
        self._out = out
        self._workspace = workspace
        self._owner = owner
        self._roles = roles_in(out, workspace)
        self._person = self._roles.person
        self._by_id: dict[str, Claim] = {}
        self._by_text: dict[tuple[Pair, str], Claim] = {}
        self._on_cards: set[tuple[Pair, str]] = set()
        # By the assistant that they are filed under.
        self._misfiled: dict[str, list[Claim]] = defaultdict(list)
        self._with_premises: set[str] = set()

    def read(self) -> None:
        of, in_time = self._workspace.of, self._workspace.in_time
        for path, row in in_time("messages"):
            self._message(path, row)
        conclusions = [
            (path, row) for path, row in in_time("conclusions") if as_text(row.get("content"))
        ]
        for path, row in conclusions:
            self._conclusion(path, row)
        for _, row in conclusions:
            self._cite_parents(self._by_id[str(row.get("id"))], row)
        for path, row in of("representation"):
            for conclusion in conclusions_in(row["representation"]):
                self._represented(path, conclusion, pair_of(row))
        for path, row in of("card"):
            self._card(path, row)
        for path, row in of("answer"):
            self._answer(path, row)
        for assistant, claims in self._misfiled.items():
            self._report_misfiled(assistant, claims)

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
        """Another person counts as outside evidence."""
        if peer == self._person:
            return "user"
        return "assistant" if peer in self._roles.assistants else "tool"

    def _claim(self, view: View, path: str, text: str, pair: Pair, **fields: Any) -> Claim:
        observer, observed = pair
        misfiled = is_misfiled(text.strip(), observed, self._roles)
        # A misfiled conclusion is the person's, so that a correction finds it. A card's entry
        # stays with its card, which is replaced whole.
        subject = self._person if misfiled and not layout.is_card(view) else observed
        claim = self._out.claim(
            self._out.use(view, self._owner, person=self._person),
            path,
            text.strip(),
            about=subject if subject and subject != self._person else None,
            writer=observer if observer and observer != subject else None,
            **fields,
        )
        if misfiled:
            claim.note = f"Honcho files it under the assistant, {observed}."
            self._misfiled[observed].append(claim)
        return claim

    def _report_misfiled(self, assistant: str, claims: list[Claim]) -> None:
        facts = list(dict.fromkeys(claim.text for claim in claims))
        what = f"{len(facts):,} facts about you are" if facts[1:] else f"“{shorten(facts[0])}” is"
        detail = (
            f"Honcho took this for knowledge of {assistant}, so a correction that you make in chat "
            "is filed elsewhere. Turn off observe_me for that peer to stop more from being added."
        )
        headline = f"{what} filed under the assistant, {assistant}"
        self._out.report(claims, "misfiled", "medium", headline, detail)

    def _conclusion(self, path: str, row: Row) -> None:
        time, name = to_utc(row.get("created_at")), str(row.get("id"))
        claim = self._by_id[name] = self._claim(
            layout.LEVELS.get(as_text(row.get("level")), layout.EXPLICIT),
            path,
            row["content"],
            pair_of(row),
            native_id=name,
            written_at=time,
            time_basis="logged" if time else None,
        )
        for pair in (pair_of(row), _UNNAMED):
            self._by_text.setdefault((pair, claim.text), claim)
        sessions = self._workspace.listings["sessions"]
        if session := as_text(row.get("session_id")):
            deleted = sessions.is_complete and session not in sessions.ids
            problem = f"Its conversation, {session}, was deleted." if deleted else None
            listing = self._workspace.listings.get(f"messages of {session}")
            whole = bool(listing and listing.is_complete) and row.get("level") == "explicit"
            self._out.cite(claim, "session", session, problem=problem, whole=whole)
        elif row.get("level") == "explicit" and not claim.note:
            claim.note = "It names no session, so it may have been added through the API."

    def _cite_parents(self, claim: Claim, row: Row) -> None:
        for name in map(str, as_list(row.get("source_ids"))):
            self._with_premises.add(claim.id)
            parent = self._by_id.get(name)
            gone = not parent and self._workspace.listings["conclusions"].is_complete
            problem = "A conclusion that it was drawn from was deleted." if gone else None
            self._out.cite(claim, "claim", parent.id if parent else name, problem=problem)

    def _represented(self, path: str, conclusion: Conclusion, pair: Pair) -> None:
        if not (claim := self._by_text.get((pair, conclusion.text))):
            claim = self._claim(layout.LEVELS[conclusion.level], path, conclusion.text, pair)
            self._by_text[pair, conclusion.text] = claim
        claim.event_time = claim.event_time or conclusion.said_at
        if claim.id in self._with_premises:
            return
        self._with_premises.add(claim.id)
        parents = {
            premise: self._by_text.get((pair, premise)) or self._by_text.get((_UNNAMED, premise))
            for premise in conclusion.premises
        }
        absent = [premise for premise, parent in parents.items() if not parent]
        problem = None
        if absent and self._workspace.listings["conclusions"].is_complete:
            problem = f"What it was drawn from has been deleted: {quotations(absent)}"
        for premise, parent in parents.items():
            target = parent.id if parent else ""
            self._out.cite(claim, "claim", target, quote=premise, problem=problem)

    def _card(self, path: str, row: Row) -> None:
        observer, observed = pair = pair_of(row)
        view = layout.CARD if observer == observed else layout.OBSERVERS_CARD
        for line in filter(None, map(as_text, as_list(row.get("peer_card")))):
            prefix = _CARD_PREFIX.match(line)
            text, kind = (line[prefix.end() :], prefix[1].lower()) if prefix else (line, None)
            if (pair, text) not in self._on_cards:
                self._on_cards.add((pair, text))
                self._claim(view, path, text, pair, kind=kind)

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
