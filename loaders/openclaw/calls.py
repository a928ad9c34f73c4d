"""Parses the logged tool calls into the history of each file that they wrote or read."""

from collections.abc import Iterator
from datetime import datetime

from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, json_in
from memlens.reading.export import name_of
from memlens.reading.limits import DEEPEST_FOLDER
from memlens.records import Action, Claim, Message, Outcome, View

from ..history import ExportedFile, HistoryEntry, LoggedChange, MemoryHistory, Wording, store
from .layout import view_of
from .statements import statements_in
from .tools import FileEdit, path_of
from .transcripts import Call
from .wording import TextIndex, letters
from .workspaces import Roster, Workspace

# The share of an old statement's words that a new one must keep to count as its replacement.
SAME_SUBJECT = 0.3
OVERWRITTEN = "The assistant wrote the whole file anew, and left this out."


def record_calls(out: Collector, roster: Roster, calls: list[Call]) -> None:
    files: dict[str, _File] = {}

    def file_at(workspace: Workspace, path: str) -> _File:
        if path not in files:
            files[path] = _File(path, workspace.claims.get(path, []))
        return files[path]

    calls = sorted(calls, key=_time)
    for call in calls:
        for edit in call.edits:
            workspace, view = _workspace_of(roster, call, edit), view_of(edit.path)
            if call.message and workspace and view and view.role != "dreams":
                file = file_at(workspace, workspace.locate(edit.path) or workspace.root + edit.path)
                file.view = out.use(view, workspace.owner)
                file.apply(call, call.message, edit, file.view)
        workspace = call.agent.workspace
        if workspace and call.result and not (call.edits or call.failed):
            for cited, text in _returned(call, call.result):
                inner = next(filter(workspace.paths.get, _endings(cited.lower())), cited)
                file_at(workspace, workspace.locate(inner) or "").read(call.result, text)
    first = len(out.records.writes)
    for file in files.values():
        file.store(out)
    order = {call.message.id: number for number, call in enumerate(calls) if call.message}
    out.records.writes[first:] = sorted(out.records.writes[first:], key=lambda w: order[w.message])


class _File:
    def __init__(self, path: str, claims: list[Claim]) -> None:
        self.view = claims[0].view if claims else None
        self._path = path
        self._history = MemoryHistory(letters)
        self._overwrites: set[LoggedChange] = set()
        self._claims = {letters(claim.text): [claim] for claim in reversed(claims)}
        # What the file says now, and what edits have taken out of it.
        self._known = TextIndex(claim.text for claim in claims)

    def read(self, result: Message, text: str) -> None:
        for quoted in self._known.quoted_in(text):
            self._history.entry(Wording(quoted)).uses.append((result.id, "read"))

    def apply(self, call: Call, message: Message, edit: FileEdit, view: View) -> None:
        def change(action: Action, text: str | None) -> LoggedChange:
            outcome: Outcome = "applied" if call.result else "unconfirmed"
            outcome = "rejected" if call.failed else outcome
            return LoggedChange(message, message.time, action, outcome, text)

        if call.failed or not call.result:
            attempt = change("replace" if edit.old else "add", edit.new)
            attempt.old_text = edit.old or None
            self._history.apply(attempt)
            return
        removed, added = self._difference(view, edit)
        # Nothing shows which new statement, if any, was meant to replace one of these.
        for entry in map(self._earlier, self._left_out(added) if edit.whole else ()):
            self._overwrites.add(self._history.apply(change("remove", None), old=entry))
            if call.unprompted:
                # As a logged removal, it would be put down to the person's last message.
                self._history.changes.pop()
        for text in added:
            # Writing a file whole does not make new what it was already seen to hold.
            seen = None if edit.old else self._history.find(text)
            if seen and (seen in self._history.present or (seen.uses and not seen.removal)):
                continue
            if old := _replaced_by(text, removed, alone=len(added) == 1):
                removed.remove(old)
                self._history.apply(change("replace", text), Wording(text), self._earlier(old))
            else:
                self._history.apply(change("add", text), Wording(text))
        for old in removed:
            self._history.apply(change("remove", None), old=self._earlier(old))

    def store(self, out: Collector) -> None:
        for key, (claim,) in self._claims.items():
            # Dreaming wrote a promotion, whoever saved the file afterwards.
            if claim.kind == "promotion" and (entry := self._history.entries.get(key)):
                entry.time_basis = None
        # Of several removals of one statement, the first says whether it was replaced.
        for change in reversed(self._history.changes):
            if change.old:
                change.old.removal = change
        if self.view:
            file = ExportedFile(self._path, self._claims, vanished=None, dates_removals=False)
            for entry, claim in store(out, self.view, self._history, file):
                if entry.removal in self._overwrites:
                    claim.note = OVERWRITTEN

    def _difference(self, view: View, edit: FileEdit) -> tuple[list[str], list[str]]:
        """The statements that an edit removed and added."""
        old, new = (statements_in(view, name_of(edit.path), text) for text in (edit.old, edit.new))
        known = self._known.texts
        if len(old) == len(new) == 1 and letters(new[0]) not in known:
            # An edit may name only the words that change.
            around = [text for text in known.values() if new[0] in text]
            if len(around) == 1 and old[0] not in around[0]:
                old, new = [around[0].replace(new[0], old[0])], around
        kept = set(map(letters, old)) & set(map(letters, new))
        gone = set(map(letters, old)).difference(kept).difference(self._claims)
        removed = [text for text in old if letters(text) in gone]
        return removed, [text for text in new if letters(text) not in kept]

    def _left_out(self, written: list[str]) -> list[str]:
        """What earlier calls wrote, and neither this whole-file write nor today's file has."""
        kept = {*map(letters, written), *self._claims}
        held = self._history.present_in_order()
        return [entry.wording.text for entry in held if entry.key not in kept]

    def _earlier(self, text: str) -> HistoryEntry:
        """The entry for a removed statement, spelt as it was when it was first removed."""
        self._known.add(text)
        entry = self._history.entry(Wording(text))
        entry.wording = Wording(self._known.texts[letters(text)])
        return entry


def _workspace_of(roster: Roster, call: Call, edit: FileEdit) -> Workspace | None:
    own = call.agent.workspace
    workspace = roster.at(edit.folder, call.agent.home) if edit.folder else own
    # A workspace at the top of the export has lost the name that it had on its machine.
    if not workspace and own and not own.root and edit.folder.startswith(("/", "~")):
        return own
    return workspace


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
