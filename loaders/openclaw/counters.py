"""Dreaming's counters and thresholds, read from JSON that may hold anything."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.reading.limits import LONGEST_PATH
from memlens.records import Passage

_LARGEST = 10**9
# A path within the workspace, with the first and last line.
Place = tuple[str, int, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class RecallCounters:
    key: str
    place: Place
    snippet: str
    recalls: int
    # Times that dreaming itself took the text in, from notes and transcripts or from a backfill.
    ingested: int
    grounded: int
    total_score: float
    queries: int
    user_queries: int | None
    days: list[datetime]
    tags: int
    origin: str
    last_seen: datetime | None
    promoted_at: datetime | None
    light_hits: int
    rem_hits: int
    last_light: datetime | None
    last_rem: datetime | None

    @property
    def signals(self) -> int:
        return self.recalls + self.ingested + self.grounded

    @property
    def last_change(self) -> datetime | None:
        return max(filter(None, (self.last_seen, self.last_light, self.last_rem)), default=None)


def stored(passages: Iterable[Passage], kind: str) -> Iterator[tuple[Passage, dict[str, Any]]]:
    for passage in passages:
        if passage.kind == kind:
            try:
                yield passage, as_mapping(parse_json(passage.text))
            except DamagedFileError:
                continue


def entries_in(passages: list[Passage]) -> list[RecallCounters]:
    signals = {as_text(row.get("key")): row for _, row in stored(passages, "phase signal")}
    counters = {as_text(row.get("key")): row for _, row in stored(passages, "recall entry")}
    return [
        _entry(key, place, own, signals.get(key, {}))
        for key, own in counters.items()
        if (place := place_of(own))
    ]


def deep_options(settings: dict[str, Any]) -> dict[str, Any]:
    """The thresholds that openclaw.json sets for the deep phase."""
    plugins = as_mapping(settings.get("plugins"))
    slot = as_text(as_mapping(plugins.get("slots")).get("memory"))
    plugin = slot if slot not in ("", "none") else "memory-core"
    for key in ("entries", plugin, "config", "dreaming", "phases", "deep"):
        plugins = as_mapping(plugins.get(key))
    return {name: value for name, value in plugins.items() if number(value) is not None}


def place_of(record: dict[str, Any]) -> Place | None:
    path = as_text(record.get("path"))[:LONGEST_PATH].replace("\\", "/").removeprefix("./")
    return (path, whole(record.get("startLine")), whole(record.get("endLine"))) if path else None


def number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 <= value < _LARGEST else None


def whole(value: object) -> int:
    return math.floor(number(value) or 0)


def _entry(key: str, place: Place, own: dict[str, Any], phases: dict[str, Any]) -> RecallCounters:
    asked = own.get("userQueryHashes")
    return RecallCounters(
        key=key,
        place=place,
        snippet=" ".join(as_text(own.get("snippet")).split()),
        recalls=whole(own.get("recallCount")),
        ingested=whole(own.get("dailyCount")),
        grounded=whole(own.get("groundedCount")),
        total_score=number(own.get("totalScore")) or 0.0,
        queries=_distinct(own.get("queryHashes")),
        user_queries=_distinct(asked) if isinstance(asked, list) else None,
        days=sorted(filter(None, map(to_utc, as_list(own.get("recallDays"))))),
        tags=_distinct(own.get("conceptTags")),
        origin=as_text(as_mapping(own.get("provenance")).get("originClass")),
        last_seen=to_utc(own.get("lastRecalledAt")),
        promoted_at=to_utc(own.get("promotedAt")),
        light_hits=whole(phases.get("lightHits")),
        rem_hits=whole(phases.get("remHits")),
        last_light=to_utc(phases.get("lastLightAt")),
        last_rem=to_utc(phases.get("lastRemAt")),
    )


def _distinct(values: object) -> int:
    return len(set(map(as_text, as_list(values))) - {""})
