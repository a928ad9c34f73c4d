"""Where a loader puts what it reads. It gives ids and accounts for every file."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.secrets import has_secret
from memlens.language.sentences import shorten
from memlens.reading.blocks import Block, Document, parse
from memlens.reading.decode import Decoded, encoding_warning
from memlens.reading.export import Export
from memlens.reading.pieces import kind_in_view, passage_kind, pieces
from memlens.records import (
    MAY_REACH,
    Cause,
    Choice,
    Citation,
    CitationKind,
    Claim,
    File,
    Finding,
    Message,
    Passage,
    ReadWarning,
    Records,
    Severity,
    Speaker,
    View,
    stable_id,
)
from memlens.runtime.progress import Progress

# What code raises on meeting data of another shape than it expects.
UNEXPECTED_SHAPE = (
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    RecursionError,
)


# Is told of each such error before it becomes a warning, which hides its traceback.
OnFailure = Callable[[Exception], None]


def ignore(_error: Exception) -> None:
    pass


class Collector:
    def __init__(self, export: Export, progress: Progress, on_failure: OnFailure = ignore) -> None:
        self.export = export
        self.on_failure = on_failure
        self.records = Records()
        self.files: dict[str, File] = {}
        # The owner of each root that holds one assistant's home, for the providers inside it.
        self.homes: dict[str, str] = {}
        # What the person answered to earlier choices, by their ids.
        self.answers: Mapping[str, str] = {}
        self._progress = progress
        self._views: dict[tuple[str, str, str | None], View] = {}
        self._ids: set[str] = set()
        self._unknown: set[tuple[str, str]] = set()
        self._repeats: Counter[str] = Counter()
        self._bytes = sum(member.size for member in export.members.values())
        self._bytes_read = 0
        self._position = ("Reading", 0.0)

    def use(self, view: View, owner: str | None = None, **settings: Any) -> View:
        """A view as this export has it, with its owner and its own settings."""
        key = (view.layout, view.name, owner)
        if key not in self._views:
            self._views[key] = replace(view, owner=owner, **settings)
            self.records.views.append(self._views[key])
        return self._views[key]

    @contextmanager
    def reading(self, path: str, view: View) -> Iterator[File]:
        """Account for a file. If it turns out damaged, say so and go on to the next."""
        self.advance(path, 0)
        file = File(path=path, layout=view.layout, role=view.title, reach=view.reach)
        self.files[path] = file
        try:
            yield file
        except DamagedFileError as error:
            file.outcome, file.reason = "damaged", str(error)
            self.warn(path, error.line, str(error))
        except UNEXPECTED_SHAPE as error:
            self.on_failure(error)
            problem = f"Its data has a shape that memlens does not know ({type(error).__name__})."
            file.outcome, file.reason = "damaged", problem
            self.warn(path, None, problem)
        self._bytes_read += member.size if (member := self.export.members.get(path)) else 0

    def advance(self, path: str, offset: int) -> None:
        """Report that a file has been read as far as this byte."""
        done = min(1.0, (self._bytes_read + offset) / max(1, self._bytes))
        self._position = (f"Reading {shorten(path, 70)}", done)
        self._progress(*self._position)

    def owner_of(self, path: str) -> str | None:
        """The owner of the innermost home that holds a path."""
        roots = [root for root in self.homes if path.startswith(root)]
        return self.homes[max(roots, key=len)] if roots else None

    def text(self, file: File) -> Decoded:
        """Decode a file and keep its text, so that a memory can be shown on its line."""
        decoded = self.export.decoded(file.path)
        if decoded.doubtful_line:
            self.warn(file.path, decoded.doubtful_line, encoding_warning(decoded.encoding))
        file.text, file.chars = decoded.text, len(decoded.text)
        return decoded

    def markdown(self, file: File) -> Document:
        document = parse(self.text(file).text)
        for line, problem in document.problems:
            self.warn(file.path, line, problem)
        return document

    def skip(
        self, path: str, reason: str, layout: str | None = None, *, cause: Cause | None = None
    ) -> None:
        self.files.setdefault(
            path, File(path=path, layout=layout, outcome="skipped", reason=reason, cause=cause)
        )

    def warn(self, path: str, line: int | None, message: str) -> None:
        self.records.warnings.append(ReadWarning(path=path, line=line, message=message))

    def unknown(self, path: str, line: int | None, kind: object) -> None:
        """Warn, once for each file and kind, of words in a record that a loader cannot place."""
        name = shorten(str(kind), 40)
        if (path, name) not in self._unknown:
            self._unknown.add((path, name))
            problem = f"Text marked “{name}” was left out, since memlens does not know that kind."
            self.warn(path, line, problem)

    def choose(self, path: str, about: str, question: str, options: Sequence[str]) -> str:
        """What the person chose for `about`. Until they have, it is the first option."""
        name = stable_id("choice", about)
        answer = self.answers.get(name, "")
        chosen = answer if answer in options else options[0]
        if all(choice.id != name for choice in self.records.choices):
            self.records.choices.append(
                Choice(
                    id=name,
                    path=path,
                    question=question,
                    options=json.dumps(list(options), ensure_ascii=False),
                    chosen=chosen,
                    is_answered=chosen == answer,
                )
            )
        return chosen

    def claim(self, view: View, path: str, text: str, **fields: Any) -> Claim:
        fields.setdefault("reach", view.reach)
        claim = Claim(view=view, path=path, text=text, **fields)
        # A record can move between pages or shards, and a download can be renamed.
        is_record = not claim.line and path in self.export.members and self.export.is_json(path)
        place = (view.layout, view.owner, claim.native_id) if is_record else path
        claim.id = self._next_id("claim", view.name, place, text)
        self.records.claims.append(claim)
        return claim

    def message(
        self, path: str, session: str, speaker: Speaker, text: str, **fields: Any
    ) -> Message:
        """Add a session's messages in the order in which they were said."""
        native_id = fields.setdefault("native_id", None)
        fields.setdefault("time", None)
        identity = stable_id("", fields.get("owner"), session, speaker, native_id or text)
        message = Message(
            id=self._next_id("message", identity),
            session=session,
            speaker=speaker,
            text=text,
            path=path,
            position=len(self.records.messages),
            **fields,
        )
        self.records.messages.append(message)
        return message

    def cite(self, claim: Claim, kind: CitationKind, target: str, **fields: Any) -> None:
        self.records.citations.append(Citation(claim=claim.id, kind=kind, target=target, **fields))

    def report(
        self,
        claims: list[Claim],
        rule: str,
        severity: Severity,
        headline: str,
        detail: str,
        related: Claim | None = None,
    ) -> None:
        """Add a finding that only the vendor's own rules reveal."""
        self.records.vendor_findings += [
            Finding(
                rule=rule,
                severity=severity,
                claim=claim.id,
                detail=detail,
                card=stable_id("card", rule, claims[0].id),
                headline=headline,
                related=related.id if related else None,
            )
            for claim in claims
        ]

    def passage(
        self, view: View, path: str, text: str, kind: str, line: int | None, end_line: int | None
    ) -> None:
        self.records.passages.append(
            Passage(
                id=self._next_id("passage", view.name, path, text),
                layout=view.layout,
                view=view.name,
                path=path,
                line=line,
                end_line=end_line,
                kind=kind,
                text=text,
                owner=view.owner,
            )
        )
        self.keep_secrets(view, path, text, line and line + (kind == "code"), end_line)

    def keep_secrets(
        self, view: View, path: str, text: str, line: int | None, end_line: int | None
    ) -> None:
        """A key is a fact that memory holds, even in a log, in code or in a copy of a chat."""
        if view.reach in MAY_REACH and has_secret(text):
            for offset, row in enumerate(text.split("\n")):
                if has_secret(row):
                    at = line and min(line + offset, end_line or line)
                    self.claim(view, path, row.strip(), line=at, end_line=at, mark="secret")

    def set_aside(self, view: View, path: str, block: Block, kind: str) -> None:
        """Store a whole block as a passage."""
        self.passage(view, path, block.text, kind, block.line, block.end_line)

    def block(
        self, view: View, path: str, block: Block, by_sentence: bool = False, **fields: Any
    ) -> list[Claim]:
        """Store a block: what it asserts as claims, the rest as passages."""
        if not block.is_prose:
            self.passage(view, path, block.text.strip(), block.kind, block.line, block.end_line)
            return []
        fields.setdefault("context", shorten(block.parent.text) if block.parent else block.heading)
        if block.struck_out:
            fields |= {"status": "historical", "note": "Struck out in its file.", "mark": "retired"}
        claims = []
        for piece in pieces(block, by_sentence):
            lines: dict[str, Any] = {"line": piece.line, "end_line": piece.end_line}
            if kind := kind_in_view(piece.text, block, view, fields.get("time_basis") == "day"):
                self.passage(view, path, piece.text, kind, **lines)
            else:
                claims.append(self.claim(view, path, piece.text, **lines, **fields))
        return claims

    def prose(
        self, view: View, path: str, text: str, known: Container[str] = (), **fields: Any
    ) -> list[Claim]:
        """Store Markdown that is a field of a record, and so has no lines in its file."""
        claims = []
        for block in parse(text).blocks:
            for piece in pieces(block, by_sentence=block.kind == "paragraph"):
                if piece.text in known:
                    continue
                if kind := passage_kind(piece.text) if block.is_prose else block.kind:
                    self.passage(view, path, piece.text, kind, None, None)
                else:
                    claims.append(self.claim(view, path, piece.text, **fields))
        return claims

    def _next_id(self, prefix: str, *parts: object) -> str:
        # The line is left out, so that an edit elsewhere in the file keeps the id.
        first = name = stable_id(prefix, *parts, 1)
        if first in self._ids:
            self._repeats[first] += 1
            name = stable_id(prefix, *parts, 1 + self._repeats[first])
        self._ids.add(name)
        # Reporting progress is also the chance to cancel, which one long file must give too.
        if not len(self._ids) % 4096:
            self._progress(*self._position)
        return name
