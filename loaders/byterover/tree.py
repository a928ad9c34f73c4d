"""Reads one file of a context tree: a topic, something derived from one, or an archived one."""

import re
from dataclasses import replace
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.blocks import Block
from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.reading.export import name_of
from memlens.records import Claim, View

from . import layout

_SUBJECT = re.compile(r"\*\*(.+?)\*\*: ")
_CATEGORY = re.compile(r"(?<!\s)\s+\[([a-z_]+)\]$")
_DIGEST = re.compile(r"\.(?:abstract|overview)\.md$")
_CONCEPT_LABEL = re.compile(r"\*\*(Task|Changes|Files|Flow|Timestamp|Author|Patterns):\*\*")
# The other parts of Raw Concept describe the curation, not its subject.
_ASSERTING_LABELS = ("Changes", "Flow")


def read_file(out: Collector, path: str, owner: str | None) -> list[Claim]:
    kind = _view_of(path)
    view = out.use(kind, owner)
    claims: list[Claim] = []
    with out.reading(path, view) as file:
        document = out.markdown(file)
        matter = document.front_matter
        time = to_utc(matter.get("updatedAt")) or to_utc(matter.get("createdAt"))
        # The stamp is the file's last change, so a statement can be older.
        fields: dict[str, Any] = {"written_at": time, "time_basis": "first-seen" if time else None}
        if kind is layout.ARCHIVE:
            fields |= {"status": "historical", "note": "ByteRover archived this topic."}
        if kind is layout.TOPICS and (summary := as_text(matter.get("summary")).strip()):
            line = document.line_of("summary") or 1
            block = Block("item", summary, line, line, as_text(matter.get("title")) or None)
            claims += out.block(out.use(layout.SUMMARIES, owner), path, block, **fields)
            for claim in claims:
                out.cite(claim, "file", path)
        claims += _read_body(out, view, path, document.blocks, fields)
        if source := _source_of(path):
            for claim in claims:
                out.cite(claim, "file", source)
    return claims


def _view_of(path: str) -> View:
    if "/_archived/" in f"/{path}":
        return layout.STUBS if path.endswith(".stub.md") else layout.ARCHIVE
    if _DIGEST.search(path):
        return layout.DIGESTS
    return layout.SUMMARIES if name_of(path) in ("_index.md", "context.md") else layout.TOPICS


def _source_of(path: str) -> str | None:
    if path.endswith(".stub.md"):
        return path.removesuffix(".stub.md") + ".full.md"
    return _DIGEST.sub(".md", path) if _DIGEST.search(path) else None


def _read_body(
    out: Collector, view: View, path: str, blocks: list[Block], fields: dict[str, Any]
) -> list[Claim]:
    claims = []
    label = None
    for block in blocks:
        own = dict(fields)
        if block.heading == "Raw Concept" and (match := _CONCEPT_LABEL.match(block.raw)):
            label = match[1]
            if label in _ASSERTING_LABELS:
                block = replace(block, text=block.text.removeprefix(f"{label}:"))
        about_curation = block.heading == "Raw Concept" and label not in _ASSERTING_LABELS
        if block.heading in ("Reason", "Relations") or about_curation:
            out.set_aside(view, path, block, "log")
            continue
        if block.heading == "Facts" and block.kind == "item":
            if subject := _SUBJECT.match(block.raw):
                block.text, own["context"] = block.text.removeprefix(f"{subject[1]}: "), subject[1]
            if category := _CATEGORY.search(block.text):
                block.text, own["kind"] = block.text[: category.start()], category[1]
        claims += out.block(view, path, block, **own)
    return claims
