"""A memory file: one dated fact a line."""

import re
from typing import Any

from memlens.language.dates import find_date
from memlens.language.sentences import count
from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.records import Claim, File, View

FACT_LINE = re.compile(r"-\s+\((\d{4}-\d\d-\d\d)\)\s+(?:\[(note|episode)\]\s+)?(\S.*)")
_KINDS = {"note": "note", "episode": "event"}
_NOT_A_FACT = "It is not written as “- (YYYY-MM-DD) fact”, so a Bot sees it only by searching."


def read_facts(out: Collector, view: View, file: File, **fields: Any) -> list[Claim]:
    """Store everything in the file, and return the facts that a Bot would load."""
    lines = out.text(file).text.split("\n")
    facts = []
    for number, line in enumerate(lines, start=1):
        if match := FACT_LINE.fullmatch(line.rstrip()):
            lines[number - 1] = ""
            facts.append(_fact(out, view, file.path, match, number, fields))
    others = [
        claim
        for block in parse("\n".join(lines)).blocks
        for claim in out.block(
            view, file.path, block, reach="retrievable", note=_NOT_A_FACT, **fields
        )
    ]
    if others:
        out.warn(
            file.path,
            others[0].line,
            f"Found {count(len(others), 'statement')} not written as “- (YYYY-MM-DD) fact”. "
            "Grok Bot is reported to leave such lines out of its prompt.",
        )
    return facts


def _fact(
    out: Collector, view: View, path: str, match: re.Match[str], line: int, fields: dict[str, Any]
) -> Claim:
    if not (day := find_date(match[1])):
        out.warn(path, line, f"“{match[1]}” is not a date, so this fact is undated.")
    return out.claim(
        view,
        path,
        match[3],
        line=line,
        end_line=line,
        kind=_KINDS.get(match[2]),
        mark="event" if match[2] == "episode" else None,
        written_at=day,
        time_basis="day" if day else None,
        **fields,
    )
