"""The score that OpenClaw's deep phase gives a note, and the settings that it depends on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from memlens.language.sentences import count
from memlens.records.dreams import ScorePart

from .counters import RecallCounters, number
from .settings import Release

# The first release seen to have each change.
FIRST_READ: Release = (2026, 4, 15)
NAMED_NOTES_PROMOTED: Release = (2026, 6, 5)
ORIGINS_CHECKED: Release = (2026, 8, 1)
REAL_QUERIES: Release = (2026, 9, 6)

HALF_LIFE = 14


@dataclass(frozen=True, slots=True)
class Thresholds:
    release: Release
    min_score: float
    min_signals: float
    min_queries: float
    max_age: float
    half_life: float
    limit: int
    description: str


def thresholds_for(
    named: Release | None, options: Mapping[str, object], entries: list[RecallCounters]
) -> Thresholds:
    """The deep phase's thresholds: `options`, from `phases.deep`, over the release's own."""
    if named:
        release, how = named, "which the settings name"
    else:
        release, how = _likely_release(entries), "assumed from the form of its counters"

    def option(name: str, default: float) -> float:
        value = number(options.get(name))
        return default if value is None else value

    gates = "your own thresholds" if options else "the default thresholds"
    usual_score = 0.75 if release >= ORIGINS_CHECKED else 0.8
    min_score = option("minScore", usual_score)
    return Thresholds(
        release=release,
        min_score=min_score if min_score <= 1 else usual_score,
        min_signals=option("minRecallCount", 3),
        min_queries=option("minUniqueQueries", 3),
        max_age=option("maxAgeDays", 30) or 30,
        half_life=option("recencyHalfLifeDays", HALF_LIFE) or HALF_LIFE,
        limit=int(option("limit", 10)),
        description=(
            f"OpenClaw's rules, as read in its source, for release "
            f"{'.'.join(map(str, release))} ({how}), with {gates}."
        ),
    )


def score_parts(
    entry: RecallCounters, thresholds: Thresholds, now: datetime | None
) -> list[ScorePart]:
    signals, age = entry.signals, days_between(entry.last_seen, now)
    match = entry.total_score / max(1, signals)
    passes = count(signals - entry.recalls, "pass", "passes")
    parts = [
        ("Relevance", match, 0.30, f"Average match of {match:.2f}"),
        (
            "Frequency",
            math.log1p(signals) / math.log(11),
            0.24,
            f"{count(entry.recalls, 'recall')}, and {passes} by dreaming itself",
        ),
        ("Diversity", variety(entry, thresholds) / 5, 0.15, variety_in_words(entry, thresholds)),
        ("Recency", 0.5 ** (age / thresholds.half_life), 0.15, f"Last seen {age:.1f} days before"),
        ("Consolidation", _spread(entry), 0.10, f"Seen on {count(len(entry.days), 'day')}"),
        ("Richness", entry.tags / 6, 0.06, count(entry.tags, "concept tag")),
    ]
    return [
        *(ScorePart(name, min(1.0, value), weight, basis) for name, value, weight, basis in parts),
        _bonus("Light sleep", 0.06, entry.light_hits, entry.last_light, now),
        _bonus("REM sleep", 0.09, entry.rem_hits, entry.last_rem, now),
    ]


def total(parts: list[ScorePart]) -> float:
    return min(1.0, sum(part.points for part in parts))


def variety(entry: RecallCounters, thresholds: Thresholds) -> int:
    if thresholds.release < REAL_QUERIES:
        return max(entry.queries, len(entry.days))
    if entry.user_queries is not None:
        return entry.user_queries
    # An older entry's queries count as real if dreaming never took it in.
    return entry.queries if entry.signals == entry.recalls else 0


def variety_in_words(entry: RecallCounters, thresholds: Thresholds) -> str:
    if thresholds.release < REAL_QUERIES:
        return count(variety(entry, thresholds), "query or day", "different queries or days")
    return count(variety(entry, thresholds), "real search", "different real searches")


def days_between(start: datetime | None, end: datetime | None) -> float:
    return max(0.0, (end - start) / timedelta(days=1)) if start and end else 0.0


def _spread(entry: RecallCounters) -> float:
    days = entry.days
    spread = 0.2 * len(days)
    if len(days) > 1:
        span = days_between(days[0], days[-1]) / 7
        spread = 0.55 * min(1.0, math.log(len(days), 5)) + 0.45 * min(1.0, span)
    return max(spread, entry.grounded / 3)


def _bonus(
    name: str, weight: float, hits: int, last: datetime | None, now: datetime | None
) -> ScorePart:
    fresh = 0.5 ** (days_between(last, now) / HALF_LIFE) if last else 0.0
    value = min(1.0, math.log1p(hits) / math.log(7)) * fresh
    return ScorePart(name, value, weight, f"Picked {count(hits, 'time')}", bonus=True)


def _likely_release(entries: list[RecallCounters]) -> Release:
    if any(entry.user_queries is not None for entry in entries):
        return REAL_QUERIES
    return ORIGINS_CHECKED if any(entry.origin for entry in entries) else FIRST_READ
