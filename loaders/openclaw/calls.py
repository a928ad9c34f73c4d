"""Matches the logged tool calls to the claims that they wrote, replaced and recalled."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, json_in
from memlens.reading.export import name_of
from memlens.reading.limits import DEEPEST_FOLDER
from memlens.records import Claim, Message, Recall, View, Write

from .layout import view_of
from .statements import statements_in
from .tools import Edit, path_of
from .transcripts import Call
from .wording import Wordings, letters
from .workspaces import Roster, Workspace

# The share of an old statement's words that a new one must keep to count as its replacement.
SAME_SUBJECT = 0.3


@dataclass(frozen=True, slots=True)
class Target:
    """The file that an edit changed."""

    workspace: Workspace
    view: View
    path: str


class Calls:
    def __init__(self, out: Collector, roster: Roster) -> None:
        self._out = out
        self._roster = roster
        # By path: the claims in a file now, and those that edits took out.
        self._claims: dict[str, Wordings] = {}
        self._first_written: dict[tuple[str, str], Write] = {}
        # Claims that a file was seen to hold, so that writing it whole does not make them new.
        self._present: set[str] = set()

    def record(self, calls: list[Call]) -> None:
        for call in sorted(calls, key=_time):
            if call.message:
                for edit in call.edits:
                    self._record_edit(call, call.message, edit)
            elif call.result and call.agent.workspace and not call.failed:
                self._record_reading(call, call.result, call.agent.workspace)

    def _held(self, workspace: Workspace, path: str) -> Wordings:
        if path not in self._claims:
            self._claims[path] = Wordings(workspace.claims.get(path, []))
        return self._claims[path]

    def _record_reading(self, call: Call, result: Message, workspace: Workspace) -> None:
        found: dict[str, None] = {}
        for cited, text in _returned(call, result):
            endings = _endings(cited.lower())
            inner = next((ending for ending in endings if ending in workspace.paths), cited)
            held = self._held(workspace, workspace.locate(inner) or "")
            found |= {claim.id: None for claim in held.quoted_in(text)}
        self._present.update(found)
        self._out.records.recalls += [
            Recall(message=result.id, claim=claim, how="read") for claim in found
        ]

    def _record_edit(self, call: Call, message: Message, edit: Edit) -> None:
        if not (target := self._target(call, edit)):
            return

        def write(text: str | None) -> Write:
            one = Write(
                message=message.id,
                time=message.time,
                layout=target.view.layout,
                view=target.view.name,
                action="add",
                text=text,
            )
            self._out.records.writes.append(one)
            return one

        if call.failed or not call.result:
            attempt = write(edit.new)
            attempt.action = "replace" if edit.old else "add"
            attempt.outcome = "rejected" if call.failed else "unconfirmed"
            return
        removed, added = self._difference(target, edit)
        for text in added:
            claim = self._held(target.workspace, target.path).claims.get(letters(text))
            seen = (target.path, letters(text)) in self._first_written
            if not edit.old and (seen or (claim and claim.id in self._present)):
                continue
            entry = self._first_written[target.path, letters(text)] = write(text)
            if claim:
                _credit(entry, claim)
            if old := _replaced_by(text, removed, alone=len(added) == 1):
                removed.remove(old)
                entry.action, entry.old_claim = "replace", self._earlier(target, old, True).id
        for old in removed:
            entry = write(None)
            entry.action, entry.old_claim = "remove", self._earlier(target, old, False).id

    def _target(self, call: Call, edit: Edit) -> Target | None:
        own = call.agent.workspace
        workspace = self._roster.at(edit.folder, call.agent.home) if edit.folder else own
        # A workspace at the top of the export has lost the name that it had on its machine.
        if not workspace and own and not own.root and edit.folder.startswith(("/", "~")):
            workspace = own
        if not workspace or not (kind := view_of(edit.path)) or kind.role == "dreams":
            return None
        path = workspace.locate(edit.path) or workspace.root + edit.path
        return Target(workspace, self._out.use(kind, workspace.owner), path)

    def _difference(self, target: Target, edit: Edit) -> tuple[list[str], list[str]]:
        """The statements that an edit removed and added."""
        name = name_of(edit.path)
        old, new = (statements_in(target.view, name, text) for text in (edit.old, edit.new))
        held = self._held(target.workspace, target.path).claims
        if len(old) == len(new) == 1 and letters(new[0]) not in held:
            # An edit may name only the words that change.
            around = [claim.text for claim in held.values() if new[0] in claim.text]
            if len(around) == 1 and old[0] not in around[0]:
                old, new = [around[0].replace(new[0], old[0])], around
        kept = set(map(letters, old)) & set(map(letters, new))
        in_file = {own for own in map(letters, old) if own in held and held[own].line}
        removed = [
            text for text in old if (own := letters(text)) not in kept and own not in in_file
        ]
        return removed, [text for text in new if letters(text) not in kept]

    def _earlier(self, target: Target, text: str, replaced: bool) -> Claim:
        held = self._held(target.workspace, target.path)
        if letters(text) not in held.claims:
            status = "superseded" if replaced else "historical"
            claim = self._out.claim(target.view, target.path, text, status=status, reach="stored")
            held.add(claim)
            if written := self._first_written.get((target.path, letters(text))):
                _credit(written, claim)
        return held.claims[letters(text)]


def _credit(write: Write, claim: Claim) -> None:
    write.claim = claim.id
    # Dreaming wrote a promotion, whoever saved the file afterwards.
    if write.time and claim.kind != "promotion":
        claim.written_at, claim.time_basis = write.time, "logged"


def _replaced_by(new: str, removed: list[str], alone: bool) -> str | None:
    def share(old: str) -> float:
        return len(keywords(old) & keywords(new)) / max(1, len(keywords(old)))

    best = max(removed, key=share, default=None)
    one_for_one = alone and len(removed) == 1
    return best if best and (one_for_one or share(best) >= SAME_SUBJECT) else None


def _endings(path: str) -> Iterator[str]:
    """What follows each slash, the longest first."""
    parts = path.split("/")[-DEEPEST_FOLDER:]
    return ("/".join(parts[first:]) for first in range(len(parts)))


def _returned(call: Call, result: Message) -> Iterator[tuple[str, str]]:
    """Each memory file that a tool's result quotes, with the quoted text."""
    reply = as_mapping(json_in(result.text))
    for hit in map(as_mapping, as_list(reply.get("results"))):
        yield as_text(hit.get("path")), as_text(hit.get("snippet"))
    if path := path_of(call.arguments):
        yield path.replace("\\", "/"), as_text(reply.get("text")) or result.text


def _time(call: Call) -> datetime:
    message = call.message or call.result
    return (message.time if message else None) or datetime.min
