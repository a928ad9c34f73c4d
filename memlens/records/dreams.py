"""What an assistant's background consolidation left behind. See docs/tables.md."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

# `ready` passes every gate that can be checked. `unscored` has no counters in the export.
Standing = Literal["promoted", "ready", "held", "unscored"]


@dataclass(slots=True, kw_only=True)
class Dream:
    """One thing that consolidation wrote or logged. Its figures are the vendor's own."""

    layout: str
    owner: str | None = None
    path: str
    line: int | None = None
    # `diary`, `reflection`, `guidance`, `outcome`, `repair`, or the name of a layout's phase.
    kind: str = "reflection"
    # The day that the vendor files it under, which is local, and the time if one was logged.
    day: datetime | None = None
    time: datetime | None = None
    text: str | None = None
    # How many notes a phase listed, and how many of them it promoted.
    considered: int | None = None
    promoted: int | None = None
    # The stretch of conversation that it drew on, and the turns in it.
    window_start: datetime | None = None
    window_end: datetime | None = None
    turns: int | None = None
    corrections: int | None = None
    correction_free_rate: float | None = None
    open_repairs: int | None = None
    verdict: str | None = None
    # The vendor says that it was put in the prompt.
    in_prompt: bool | None = None
    # The handles of the messages that it names, separated by spaces.
    messages: str | None = None


@dataclass(slots=True, kw_only=True, eq=False)
class Candidate:
    """A note that consolidation weighed for promotion. `path` and `line` are the note's."""

    layout: str
    owner: str | None = None
    path: str
    line: int | None = None
    end_line: int | None = None
    native_id: str | None = None
    text: str = ""
    standing: Standing = "unscored"
    # How often each earlier phase picked it.
    light_hits: int = 0
    rem_hits: int = 0
    # Searches that returned it. Consolidation's own passes over the text are left out.
    recalls: int | None = None
    # Ours, by the vendor's rules as they stood at `scored_at`, and the vendor's own.
    score: float | None = None
    scored_at: datetime | None = None
    logged_score: float | None = None
    # JSON arrays of `ScorePart` and `Gate`.
    parts: str = "[]"
    gates: str = "[]"
    # Which of the vendor's rules were applied, and how they were chosen.
    rules: str | None = None
    promoted_at: datetime | None = None
    # The memory that it became, if that is still held.
    claim: str | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class ScorePart:
    name: str
    # From 0 to 1.
    value: float
    weight: float
    basis: str
    # Added on top of the weighted parts, whose weights sum to 1.
    bonus: bool = False

    @property
    def points(self) -> float:
        return self.value * self.weight


@dataclass(frozen=True, slots=True)
class Gate:
    name: str
    # None if the export cannot tell.
    passed: bool | None
    detail: str


def packed(items: Sequence[ScorePart] | Sequence[Gate]) -> str:
    return json.dumps([asdict(item) for item in items], ensure_ascii=False)
