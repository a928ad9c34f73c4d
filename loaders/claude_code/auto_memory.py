"""An auto memory folder: MEMORY.md, and the topic files that it points to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from memlens.language.dates import to_utc
from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.records import Claim, File, Message, View

from ..sending import report_full, send_as_written
from .layout import INDEX, POINTERS, PROJECT, TOPICS
from .notes import Note, counted_lines, index_fills, index_limit, parse_note
from .replay import replay
from .signs import AGENT_MEMORY
from .transcripts import Call

_ELSEWHERE = re.compile(r"\.\./|/|~|\w+:")
_SWITCHED_OFF = "The setting autoMemoryEnabled switches auto memory off."


@dataclass(slots=True)
class MemoryFolder:
    out: Collector
    root: str
    owner: str
    enabled: bool
    calls: Mapping[str, list[Call]]
    # Files that an instruction file imports, which are sent whole.
    imported: set[str]
    # The session that created each topic file.
    _origins: dict[str, str] = field(default_factory=dict)

    def read(self) -> None:
        index = self.out.export.find(f"{self.root}MEMORY.md")
        for path in self.out.export.under(self.root):
            if path.endswith(".md") and path != index and path not in self.out.files:
                self._read_topic(path)
        if index and index not in self.out.files:
            self._read_index(index)
        for path, calls in self.calls.items():
            if path.startswith(self.root) and path not in self.out.export.members:
                replay(self.out, self._view(TOPICS), path, [], calls)

    def _view(self, view: View) -> View:
        if not self.enabled:
            return self.out.use(view, self.owner, reach="stored", rule=_SWITCHED_OFF)
        if AGENT_MEMORY.search(self.root):
            rule = f"{view.rule} Only this subagent has it."
            return self.out.use(view, self.owner, rule=rule, kept_in="agent-memory/")
        return self.out.use(view, self.owner)

    def _note(self, file: File) -> Note:
        note = parse_note(self.out.text(file).text)
        for line, problem in note.problems:
            self.out.warn(file.path, line, problem)
        if file.path in self.imported:
            file.reach, file.reason = "standing", "An instruction file imports it."
            send_as_written(self.out, file, self.out.use(PROJECT, self.owner))
        return note

    def _read_topic(self, path: str) -> None:
        out, view = self.out, self._view(TOPICS)
        with out.reading(path, view) as file:
            note = self._note(file)
            modified = to_utc(note.fields.get("modified"))
            fields: dict[str, Any] = {
                "kind": as_text(note.fields.get("type")) or None,
                "reach": file.reach,
                "written_at": modified,
                # The stamp is the file's last change, so a statement can be older.
                "time_basis": "first-seen" if modified else None,
            }
            summary = out.block(view, path, note.description, **fields) if note.description else []
            body = [
                claim for block in note.blocks for claim in out.block(view, path, block, **fields)
            ]
            if origin := as_text(note.fields.get("originSessionId")):
                self._origins[path] = origin
            writers = replay(out, view, path, [*summary, *body], self.calls.get(path, []))
            for claim in summary:
                # A description restates the body, so it is no second source.
                out.cite(claim, "file", path)
            for claim in (*summary, *body):
                self._cite_origin(claim, path, writers)

    def _read_index(self, path: str) -> None:
        out, view = self.out, self._view(INDEX)
        with out.reading(path, view) as file:
            note = self._note(file)
            loads = self.enabled and path not in self.imported
            counted = counted_lines(file.text or "") if loads else []
            limit = index_limit(counted)
            if loads:
                send_as_written(out, file, view)
            claims: list[Claim] = []
            pointing: list[tuple[Claim, str]] = []
            for block in note.blocks:
                target = note.pointers.get(block.line)
                own_view = self._view(POINTERS) if target else view
                in_block = out.block(own_view, path, block, reach=file.reach)
                claims += in_block
                pointing += [(claim, target) for claim in in_block if target]
            for claim in claims:
                if limit and (claim.line or 0) >= limit[0]:
                    claim.reach, claim.note = "cut", limit[1]
            report_full(out, path, index_fills(counted), claims)
            writers = replay(out, view, path, claims, self.calls.get(path, []))
            self._follow_pointers(path, pointing, writers)

    def _follow_pointers(
        self, path: str, pointing: list[tuple[Claim, str]], writers: dict[str, Message]
    ) -> None:
        lost: dict[str, list[Claim]] = defaultdict(list)
        for claim, target in pointing:
            wanted = posixpath.normpath(self.root + target)
            topic = self.out.export.find(wanted) or wanted
            if topic in self.out.files:
                self.out.cite(claim, "file", topic)
                self._cite_origin(claim, topic, writers)
            # A link to a web page, or to a file elsewhere, is not a broken pointer.
            elif topic not in self.out.export.members and not _ELSEWHERE.match(target):
                lost[target].append(claim)
        if lost:
            claims = [claim for held in lost.values() for claim in held]
            headline = f"{path} points to {count(len(lost), 'topic file')} that this export lacks"
            detail = f"Its lines still speak for files such as {next(iter(lost))}."
            self.out.report(claims, "broken-reference", "low", headline, detail)

    def _cite_origin(self, claim: Claim, topic: str, writers: dict[str, Message]) -> None:
        """Cite the session that created a topic file, unless a later one wrote the claim."""
        origin, writer = self._origins.get(topic), writers.get(claim.id)
        if origin and (not writer or writer.session.partition("/")[0] == origin):
            self.out.cite(claim, "session", origin)
