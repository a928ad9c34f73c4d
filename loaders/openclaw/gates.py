"""The conditions that a note must meet before OpenClaw promotes it."""

import re
from datetime import datetime

from memlens.language.sentences import count
from memlens.records.dreams import Gate

from .counters import RecallCounters
from .scoring import (
    NAMED_NOTES_PROMOTED,
    ORIGINS_CHECKED,
    Thresholds,
    days_between,
    variety,
    variety_in_words,
)

_DATED_FILE = re.compile(
    r"(?:(?:.*/)?memory/(?!dreaming/)(?:.*/)?)?\d{4}-\d\d-\d\d(?P<name>-[^/]+)?\.md"
    r"|(?:.*/)?memory/\.dreams/session-corpus/\d{4}-\d\d-\d\d\.txt"
)
_OWN_MARK = re.compile(
    r"<!-- ?openclaw-memory-promotion:|dreaming-narrative[^\]]{0,200}\] ?\w+: ?Write a dream diary",
    re.I,
)
_REPORT_LEAD = re.compile(r"(?:@@ ?-[\d,]+ |[-*+>] |[\[(] ?)*(?:Candidate|Reflections?):", re.I)
_REPORT_FIELDS = (r"confidence: ?\d", "evidence: ?memory/", "status: ?staged", r"recalls: ?\d")
_RAW_LOG = re.compile(
    r"""^(?:[-*+]\ ?)?(?:(?:user|assistant):\ |Conversation\ Summary:)
      | Session\ Key\b.{0,260}Session\ ID | Session\ ID\b.{0,260}Session\ Key
      | \[\ ?score=[\d.]+\ (?:signals=\d+\ )?recalls= | Save\ important\ context\ from\ this""",
    re.IGNORECASE | re.VERBOSE,
)
_LIST_MARKER = re.compile(r"^(?:[-*+]|\d+\.) ")


class SourceText:
    """A note as OpenClaw searches it for a snippet, with its spacing evened out."""

    def __init__(self, text: str, thresholds: Thresholds) -> None:
        lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
        self._whole = " ".join(lines)
        self._lines = set(lines)
        self._unlisted = ""
        if thresholds.release >= NAMED_NOTES_PROMOTED:
            items = [_LIST_MARKER.sub("", line) for line in lines]
            self._lines.update(filter(None, items))
            self._unlisted = "; ".join(items)

    def holds(self, snippet: str) -> bool:
        if snippet in self._whole or any(line in snippet for line in self._lines):
            return True
        # A snippet may open with its heading, which later releases look past.
        return (snippet.partition(": ")[2] or snippet) in self._unlisted


def ranking_gates(
    entry: RecallCounters, score: float, thresholds: Thresholds, now: datetime | None
) -> list[Gate]:
    """The gates that decide whether a note is ranked at all."""
    path, age = entry.place[0], days_between(entry.last_seen, now)
    dated = _DATED_FILE.fullmatch(path)
    eligible = bool(dated and (not dated["name"] or thresholds.release >= NAMED_NOTES_PROMOTED))
    clean = not _is_machine_output(entry.snippet, thresholds)
    gates = [
        Gate("Dated source", eligible, "Must come from a daily note or a transcript"),
        Gate(
            "Not machine output",
            clean,
            f"OpenClaw's filter for its own reports and logs {'passes' if clean else 'stops'} it",
        ),
        Gate(
            "Seen often enough",
            entry.signals >= max(1, thresholds.min_signals),
            f"Seen {count(entry.signals, 'time')}; needs {max(1, thresholds.min_signals):g}",
        ),
        Gate(
            "Varied use",
            variety(entry, thresholds) >= thresholds.min_queries,
            f"{variety_in_words(entry, thresholds)}; needs {thresholds.min_queries:g}",
        ),
        Gate(
            "Recent",
            age <= thresholds.max_age,
            f"Last seen {age:.1f} days before; at most {thresholds.max_age:g} allowed",
        ),
        Gate(
            "Score",
            score >= thresholds.min_score,
            f"Scores {score:.3f}; needs {thresholds.min_score:g}",
        ),
    ]
    if thresholds.release >= ORIGINS_CHECKED:
        trusted = entry.origin not in ("untrusted", "system")
        gates.insert(0, Gate("Trusted origin", trusted, f"Origin: {entry.origin or 'not given'}"))
    return gates


def rank_gate(rank: int, thresholds: Thresholds) -> Gate:
    return Gate(
        "Among the best",
        rank <= thresholds.limit,
        f"Ranks {rank:,}; a run takes {thresholds.limit}",
    )


def source_gate(entry: RecallCounters, source: SourceText | None) -> Gate:
    name = "Still in its source"
    if source is None:
        return Gate(name, None, f"This export lacks {entry.place[0]}")
    holds = source.holds(entry.snippet)
    return Gate(name, holds, f"OpenClaw's search of the file {'finds' if holds else 'misses'} it")


def _is_machine_output(snippet: str, thresholds: Thresholds) -> bool:
    if _OWN_MARK.search(snippet) or (
        thresholds.release >= ORIGINS_CHECKED and _RAW_LOG.search(snippet)
    ):
        return True
    has_fields = all(re.search(field, snippet, re.IGNORECASE) for field in _REPORT_FIELDS)
    return has_fields and bool(_REPORT_LEAD.match(snippet))
