"""What each phase of dreaming did on each day, from its reports, its events and the diary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlens.language.dates import find_date, to_utc
from memlens.reading.decode import as_list, as_text
from memlens.reading.export import name_of
from memlens.records import Passage
from memlens.records.dreams import Dream
from memlens.vendor.dreaming import Phase

from .counters import Place, stored
from .phases import DEEP, DREAMING, LIGHT, REM

_PHASES = {phase.name: phase for phase in DREAMING.phases}
_FOLDER = re.compile(rf"dreaming/({'|'.join(_PHASES)})/")
_PLACE = r"(?P<path>[^\s\[\]]+):(?P<line>\d{1,9})-(?P<end>\d{1,9})"
_STAGED = re.compile(
    rf"^- Candidate: (?P<text>.*)\n(?: +- confidence.*\n)? +- evidence: {_PLACE}"
    r"(?:\n +- recalls: (?P<recalls>\d{1,9}))?",
    re.MULTILINE,
)
_TRUTH = re.compile(rf"^- (?P<text>.*) \[confidence=[\d.]+ evidence={_PLACE}\] *$", re.MULTILINE)
_RANKED = re.compile(r"^- Ranked (\d{1,9}) candidate", re.MULTILINE)
_PROMOTED = re.compile(r"^- Promoted (\d{1,9}) candidate", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A note that a phase's report lists."""

    phase: Phase
    place: Place
    text: str
    recalls: int | None


def events_in(passages: list[Passage], kind: str) -> Iterator[tuple[Passage, dict[str, Any]]]:
    """The events of one kind, migrated ones too: unlike a counter, an event stays true."""
    seen = set()
    for store in ("memory event", "migrated memory event"):
        for passage, event in stored(passages, store):
            if event.get("type") == f"memory.{kind}" and passage.text not in seen:
                seen.add(passage.text)
                yield passage, event


def mentions_in(report: Passage) -> list[Mention]:
    phase = _phase_of(report)
    if not phase or phase is DEEP:
        return []
    return [
        Mention(
            phase,
            (match["path"], int(match["line"]), int(match["end"])),
            " ".join(match["text"].split()),
            int(recalls) if (recalls := match.groupdict().get("recalls")) else None,
        )
        for match in (_STAGED if phase is LIGHT else _TRUTH).finditer(report.text)
    ]


def runs_in(passages: list[Passage]) -> list[Dream]:
    """One run for each phase and day, since a later run that day overwrites the report."""
    runs: dict[tuple[Phase, datetime | None], Dream] = {}

    def run(source: Passage, phase: Phase, day: datetime | None) -> Dream:
        return runs.setdefault((phase, day), _dream(source, kind=phase.name, day=day))

    for report in (passage for passage in passages if passage.kind == "dream report"):
        if (phase := _phase_of(report)) and (day := find_date(name_of(report.path))):
            own = run(report, phase, day)
            if phase is DEEP:
                own.considered, own.promoted = (_count(p, report) for p in (_RANKED, _PROMOTED))
            else:
                own.considered = (own.considered or 0) + len(mentions_in(report))
    local_days: dict[datetime | None, datetime | None] = {}
    for source, event in events_in(passages, "dream.completed"):
        time = to_utc(event.get("timestamp"))
        written = as_text(event.get("reportPath")) or as_text(event.get("inlinePath"))
        local_days[time] = find_date(name_of(written.replace("\\", "/"))) or _day(time)
        if phase := _PHASES.get(as_text(event.get("phase"))):
            own = run(source, phase, local_days[time])
            own.time, own.verdict = time, "failed" if event.get("outcome") == "failed" else None
    promoted: dict[datetime | None, int] = {}
    for source, event in events_in(passages, "promotion.applied"):
        time = to_utc(event.get("timestamp"))
        day = local_days.get(time) or _day(time)
        promoted[day] = promoted.get(day, 0) + len(as_list(event.get("candidates")))
        run(source, DEEP, day).promoted = promoted[day]
    return list(runs.values())


def diary_in(passages: list[Passage]) -> Iterator[Dream]:
    for entry in (passage for passage in passages if passage.kind == "diary entry"):
        first, _, rest = entry.text.partition("\n")
        dated = find_date(first) if first.startswith("*") else None
        text = (rest if dated else entry.text).strip()
        yield _dream(entry, kind="diary", day=dated or find_date(name_of(entry.path)), text=text)


def _dream(source: Passage, **fields: Any) -> Dream:
    return Dream(
        layout=source.layout, owner=source.owner, path=source.path, line=source.line, **fields
    )


def _phase_of(report: Passage) -> Phase | None:
    if folder := _FOLDER.search(report.path):
        return _PHASES[folder[1]]
    if _STAGED.search(report.text):
        return LIGHT
    if "### Possible Lasting Truths" in report.text:
        return REM
    return DEEP if _RANKED.search(report.text) else None


def _count(pattern: re.Pattern[str], report: Passage) -> int | None:
    match = pattern.search(report.text)
    return int(match[1]) if match else None


def _day(time: datetime | None) -> datetime | None:
    return time and datetime(time.year, time.month, time.day)
