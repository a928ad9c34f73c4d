"""Joins one member's exported memory with the history that their chats give it."""

from dataclasses import replace

from memlens.language.sentences import shorten
from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.records import Claim, View

from ..history import store
from .conversation import EDIT_TOOL
from .edits import EXCLUSION, EditList
from .file_history import FileHistory, files_in
from .layout import EDITS, PROJECT_MEMORY, SUMMARY, view_of
from .notes import Note, memory_path, read_memory_file, read_prose
from .stored import ExportedMemory, Project
from .traces import Call, InjectedMemory

_THE_PERSON = keywords("user user's")


def store_note(out: Collector, view: View, path: str, note: Note) -> list[Claim]:
    for text, kind in note.passages:
        out.passage(view, path, text, kind, None, None)
    return [
        out.claim(view, path, wording.text, context=wording.context) for wording in note.wordings
    ]


class MemberMemory:
    def __init__(
        self, out: Collector, stored: ExportedMemory, owner: str | None, person: str | None
    ) -> None:
        self._out = out
        self._stored = stored
        self._owner = owner
        self._person = person
        self._edits = EditList()
        self._files: dict[str, FileHistory] = {}

    def replay(self, traces: list[InjectedMemory | Call]) -> None:
        for trace in sorted(traces, key=lambda trace: trace.clock):
            if isinstance(trace, InjectedMemory):
                for path, text in files_in(trace):
                    self._file(path).observe(trace, text)
            elif trace.tool == EDIT_TOOL:
                self._edits.apply(trace)
            elif isinstance(trace.arguments.get("path"), str):
                self._file(memory_path(trace.arguments["path"])).apply(trace)

    def store(self, projects: dict[str, Project]) -> None:
        out = self._out
        summary = []
        for project, held in self._stored.summaries.items():
            if project is None:
                summary = store_note(out, self._use(SUMMARY), held.path, read_prose(held.text))
            else:
                name = projects[project].name if project in projects else f"Project {project}"
                note = read_prose(held.text, name)
                for claim in store_note(out, self._use(PROJECT_MEMORY), held.path, note):
                    claim.project = name
        for path in dict.fromkeys([*self._stored.files, *self._files]):
            self._store_file(path)
        if not self._edits.history.is_empty:
            for _, claim in store(out, self._use(EDITS), self._edits.history):
                if claim.status == "current":
                    self._check_exclusion(claim, summary)

    def _store_file(self, path: str) -> None:
        history, held = self._file(path).history, self._stored.files.get(path)
        note = read_memory_file(held.text, path) if held else Note()
        if held:
            # A file has one date, by which all its lines had been written.
            wordings = [
                replace(
                    wording, time=held.updated, time_basis="first-seen" if held.updated else None
                )
                for wording in note.wordings
            ]
            history.settle(wordings, held.path)
        elif self._stored.listed_in:
            history.settle([], self._stored.listed_in)
        if held or not history.is_empty:
            view = self._use(view_of(path))
            store(self._out, view, history)
            if held:
                store_note(self._out, view, held.path, Note(passages=note.passages))

    def _check_exclusion(self, edit: Claim, summary: list[Claim]) -> None:
        """Report what an edit excludes and the summary still says. EditList steer only the next."""
        opening = EXCLUSION.match(edit.text)
        subject = keywords(edit.text[opening.end() :]) - _THE_PERSON if opening else set()
        survivors = [
            claim
            for claim in summary
            if subject and subject <= keywords(claim.text) and not EXCLUSION.match(claim.text)
        ]
        if survivors:
            headline = f"“{shorten(survivors[0].text)}” is in the summary, though you excluded it"
            detail = f"A memory edit says “{shorten(edit.text, 160)}”."
            self._out.report(survivors, "stale-copy", "medium", headline, detail)

    def _file(self, path: str) -> FileHistory:
        if path not in self._files:
            held = self._stored.files.get(path)
            self._files[path] = FileHistory(path, held.text if held else "")
        return self._files[path]

    def _use(self, view: View) -> View:
        return self._out.use(view, self._owner, person=self._person)
