"""The notes that were weighed for promotion: how far each got, and what stopped it."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from memlens.loaders import layouts
from memlens.records import Claim
from memlens.records.dreams import Candidate, Dream, Gate, ScorePart, Standing
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.vendor.dreaming import Dreaming, Phase

# A score in a memory file is rounded to three places.
SAME_SCORE = 0.001
_ORDER: tuple[Standing, ...] = ("promoted", "ready", "held", "unscored")


@dataclass(frozen=True, slots=True)
class Weighed:
    candidate: Candidate
    parts: list[ScorePart]
    gates: list[Gate]
    memory: Claim | None

    @property
    def text(self) -> str:
        own = self.memory.text if self.memory else self.candidate.text
        return own or "(The export does not keep its words.)"

    @property
    def failed(self) -> list[Gate]:
        """The gates that it failed, in the order in which they are checked."""
        return [gate for gate in self.gates if gate.passed is False]

    @property
    def is_never_recalled(self) -> bool:
        return self.candidate.standing == "promoted" and self.candidate.recalls == 0

    @property
    def scores_agree(self) -> bool | None:
        ours, logged = self.candidate.score, self.candidate.logged_score
        return None if ours is None or logged is None else abs(ours - logged) <= SAME_SCORE

    @property
    def outcome(self) -> str:
        if self.candidate.standing == "held":
            return f"Stopped at “{self.failed[0].name}”"
        if self.candidate.standing == "promoted":
            if not self.memory:
                return "Promoted, and gone since"
            return "Promoted" if self.memory.view.stage == "memory" else "Promoted, and moved since"
        return "Passes the gates" if self.candidate.standing == "ready" else "Not scored"


@dataclass(slots=True)
class Night:
    """What the vendor's reports and logs say of one day. None where they give no number."""

    owner: str | None
    day: datetime | None
    # How many notes each phase considered.
    considered: dict[Phase, int | None]
    promoted: int | None = None
    failed: bool = False

    def to_json(self) -> dict[str, object]:
        counts = {phase.count_key: count for phase, count in self.considered.items()}
        return {
            "owner": self.owner,
            "day": self.day,
            **counts,
            "promoted": self.promoted,
            "failed": self.failed,
        }


@dataclass(frozen=True, slots=True)
class Funnel:
    weighed: list[Weighed]
    nights: list[Night]
    diary: list[Dream]
    phases: list[Phase]
    explanation: str

    def __bool__(self) -> bool:
        return bool(self.weighed or self.nights or self.diary)

    @property
    def stages(self) -> dict[str, int]:
        """How many notes got through each stage. A note can skip one, so a count can rise."""
        notes = [note.candidate for note in self.weighed]
        stages = {"Notes weighed": len(notes)}
        for phase in self.phases:
            if any(phase.passed(note) is not None for note in notes):
                # A promoted note got through, even if the export lacks its counters.
                stages[phase.passed_title] = sum(
                    note.standing == "promoted"
                    if (passed := phase.passed(note)) is None
                    else passed
                    for note in notes
                )
        return stages | {"Promoted": sum(note.standing == "promoted" for note in notes)}

    @property
    def stopped_by(self) -> dict[str, int]:
        held = (note for note in self.weighed if note.candidate.standing == "held")
        return dict(Counter(note.failed[0].name for note in held).most_common())

    @property
    def never_recalled(self) -> list[Weighed]:
        return [note for note in self.weighed if note.is_never_recalled]

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (note.candidate.rules for note in self.weighed))))


def funnel(snapshot: Snapshot, owner: str | None = None) -> Funnel:
    held = inventory(snapshot)
    rows = snapshot.rows("FROM candidates WHERE $1 IS NULL OR owner = $1", [owner])
    weighed = [
        Weighed(
            Candidate(**row),
            [ScorePart(**part) for part in json.loads(row["parts"])],
            [Gate(**gate) for gate in json.loads(row["gates"])],
            held.by_id.get(row["claim"]),
        )
        for row in rows
    ]
    weighed.sort(key=lambda note: (_ORDER.index(note.candidate.standing), -_best_score(note)))
    known = (layouts().get(name) for name in snapshot.layouts)
    dreaming = [layout.dreaming for layout in known if layout and layout.dreaming]
    phases = [phase for own in dreaming for phase in own.phases]
    return Funnel(
        weighed,
        _nights(dreams(snapshot, owner, *(phase.name for phase in phases)), dreaming),
        dreams(snapshot, owner, "diary"),
        phases,
        " ".join(own.explanation for own in dreaming),
    )


def dreams(snapshot: Snapshot, owner: str | None, *kinds: str) -> list[Dream]:
    """The dreams of these kinds, the newest first."""
    query = """FROM dreams WHERE list_contains($1, kind) AND ($2 IS NULL OR owner = $2)
               ORDER BY coalesce("day", "time") DESC NULLS LAST, path, line"""
    return [Dream(**row) for row in snapshot.rows(query, [list(kinds), owner])]


def _best_score(note: Weighed) -> float:
    return note.candidate.logged_score or note.candidate.score or 0.0


def _nights(runs: list[Dream], dreaming: list[Dreaming]) -> list[Night]:
    phases = {phase.name: phase for own in dreaming for phase in own.phases}
    promoting = {own.phases[-1].name for own in dreaming}
    nights: dict[tuple[str | None, datetime | None], Night] = {}
    for run in runs:
        blank = Night(run.owner, run.day, dict.fromkeys(phases.values()))
        night = nights.setdefault((run.owner, run.day), blank)
        night.failed |= run.verdict == "failed"
        night.considered[phases[run.kind]] = run.considered
        if run.kind in promoting:
            night.promoted = run.promoted
    return list(nights.values())
