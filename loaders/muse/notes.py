"""Reads Muse's Markdown: bullets with citations, and the extracted claims among them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlens.language.dates import DATE, find_date
from memlens.reading.blocks import Block, Document
from memlens.reading.collector import Collector
from memlens.records import Citation, Claim, Speaker, View

from .citations import take_references

_FIELD = re.compile(r"\**(claim|quote|supersedes|sources?)\**:\**\s*(.*)", re.DOTALL | re.I)
_KIND_TAG = re.compile(r"\[(\w+) ?\| ?(?:low|medium|high)\]\s*", re.IGNORECASE)
_FREE_TAG = re.compile(r"\[[^\[\]]{2,40}\]\s+(?=\S)")
_RUN_TIME = re.compile(r"\b([01]\d|2[0-3]):([0-5]\d) UTC")
_EVENT_DATE = re.compile(rf"({DATE}): +", re.IGNORECASE)
_REPLACES = re.compile(
    r"(?:(?<=[.;!] )|^|\()(?:This )?(?:supersedes|replaces) "
    r"(the (?:earlier|previous|old|prior) .{3,300}?)(?:[.:]\s+|\.?\)|\.?$| — )",
    re.IGNORECASE,
)


@dataclass(slots=True)
class NoteReader:
    """One Markdown file being read."""

    out: Collector
    view: View
    path: str
    locate: Callable[[str], str]
    # The day that the file is for, if it is a daily note.
    day: datetime | None = None
    by_sentence: bool = False

    def read(self, document: Document, **fields: Any) -> None:
        for block in document.blocks:
            if not _is_field(block):
                self.read_block(block, **fields)

    def read_block(self, block: Block, **fields: Any) -> list[Claim]:
        if not block.is_prose:
            return self.out.block(self.view, self.path, block)
        extracted = _fields_of(block)
        block.text, references = take_references(block.text)
        replaced = _take_replaced(block)
        fields = self._take_tags(block) | self._written(block) | fields
        if extracted:
            # The vendor's own claim is one memory, however long, and whatever it looks like.
            lines = {"line": block.line, "end_line": block.children[-1].end_line}
            fields |= {"native_id": extracted["claim"].strip("` "), **lines}
            claims = [self.out.claim(self.view, self.path, " ".join(block.text.split()), **fields)]
        else:
            prose = self.by_sentence and block.kind == "paragraph"
            claims = self.out.block(self.view, self.path, block, prose, **fields)
        for claim in claims:
            for cited in references:
                self.out.cite(
                    claim,
                    "file",
                    self.locate(cited.path),
                    line=cited.line,
                    end_line=cited.end_line,
                    verbatim=cited.verbatim,
                )
            self.out.records.citations += _evidence(claim, extracted)
        if claims and (target := extracted.get("supersedes") or replaced):
            self.out.cite(claims[0], "supersedes", target.strip("` "))
        return claims

    def _take_tags(self, block: Block) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if tag := _KIND_TAG.match(block.text):
            fields["kind"], block.text = tag[1].lower(), block.text[tag.end() :]
        elif self.day and (tag := _FREE_TAG.match(block.text)):
            fields["note"], block.text = f"Tagged {tag[0].strip()}.", block.text[tag.end() :]
        if fields.get("kind") == "event":
            fields["mark"] = "event"
        if (block.heading or "").lower() == "history":
            fields["mark"] = "event"
            if dated := _EVENT_DATE.match(block.text):
                fields["event_time"] = find_date(dated[1])
        if (block.heading or "").startswith("Demoted from"):
            fields |= {"mark": "demoted", "note": "Moved here out of MEMORY.md."}
        return fields

    def _written(self, block: Block) -> dict[str, Any]:
        if not self.day:
            return {}
        # Ordinary bullets can follow a run's heading hours later, so only its claims get its time.
        run = _RUN_TIME.search(block.heading or "")
        if run and _fields_of(block):
            time = self.day.replace(hour=int(run[1]), minute=int(run[2]))
            return {"written_at": time, "time_basis": "logged"}
        return {"written_at": self.day, "time_basis": "day"}


def _fields_of(block: Block) -> dict[str, str]:
    """The children of an extracted claim, which is recognised by its `claim:` child."""
    matches = (_FIELD.fullmatch(child.raw) for child in block.children)
    fields = {field[1].lower(): field[2].strip() for field in matches if field}
    return fields if "claim" in fields else {}


def _is_field(block: Block) -> bool:
    return bool(block.parent and _FIELD.fullmatch(block.raw) and _fields_of(block.parent))


def _take_replaced(block: Block) -> str | None:
    """Take "This supersedes the earlier …" out of the text, and return what it describes."""
    match = _REPLACES.search(block.text)
    if not match:
        return None
    rest = f"{block.text[: match.start()]}{block.text[match.end() :]}".strip(" ;")
    block.text = rest or block.text
    return match[1]


def _evidence(claim: Claim, fields: dict[str, str]) -> list[Citation]:
    quote = fields.get("quote", "")
    if len(quote) > 1 and quote[0] in '"“' and quote[-1] in '"”':
        quote = quote[1:-1]
    handles = re.findall(r"\b\w+:[\w.-]+", fields.get("sources") or fields.get("source") or "")
    return [
        Citation(
            claim=claim.id,
            kind="message",
            target=handle,
            speaker=_speaker(handle),
            quote=quote or None,
        )
        for handle in handles or ([""] if quote else [])
    ]


def _speaker(handle: str) -> Speaker | None:
    if handle.startswith("message:assistant-"):
        return "assistant"
    return "user" if handle.startswith("message:") else None
