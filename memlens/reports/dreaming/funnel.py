"""The notes that were weighed for promotion: how far each got, and what stopped it."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from memlens.dream_records import Candidate, Dream, Gate, ScorePart, Standing
from memlens.memories import Memory, inventory
from memlens.store.snapshot import Snapshot

# A score in a memory file is rounded to three places.
SAME_SCORE = 0.001
_ORDER: tuple[Standing, ...] = ("promoted", "ready", "held", "unscored")


@dataclass(frozen=True, slots=True)
class Weighed:
    candidate: Candidate
    parts: list[ScorePart]
    gates: list[Gate]
    memory: Memory | None

    @property
    def text(self) -> str:
        own = self.memory.text if self.memory else self.candidate.text
        return own or "(The export does not keep its words.)"

    @property
    def failed(self) -> list[Gate]:
        """In the order in which they are checked."""
        return [gate for gate in self.gates if gate.passed is False]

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
    light: int | None = None
    rem: int | None = None
    ranked: int | None = None
    promoted: int | None = None
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Funnel:
    weighed: list[Weighed]
    nights: list[Night]
    diary: list[Dream]

    def __bool__(self) -> bool:
        return bool(self.weighed or self.nights or self.diary)

    @property
    def stages(self) -> dict[str, int]:
        """The first two phases only add to a score, so a note can skip them."""
        notes = [one.candidate for one in self.weighed]
        stages = {
            "Notes weighed": len(notes),
            "Picked in light sleep": sum(note.light_hits > 0 for note in notes),
            "Picked in REM sleep": sum(note.rem_hits > 0 for note in notes),
        }
        if any(note.score is not None for note in notes):
            passed = sum(note.standing in ("ready", "promoted") for note in notes)
            stages["Through the deep gates"] = passed
        return stages | {"Promoted": sum(note.standing == "promoted" for note in notes)}

    @property
    def stopped_by(self) -> dict[str, int]:
        held = (one for one in self.weighed if one.candidate.standing == "held")
        return dict(Counter(one.failed[0].name for one in held).most_common())

    @property
    def never_recalled(self) -> list[Weighed]:
        promoted = (one for one in self.weighed if one.candidate.standing == "promoted")
        return [one for one in promoted if one.candidate.recalls == 0]

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (one.candidate.rules for one in self.weighed))))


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
    weighed.sort(key=lambda one: (_ORDER.index(one.candidate.standing), -_best_score(one)))
    runs = dreams(snapshot, owner, "light", "rem", "deep")
    return Funnel(weighed, _nights(runs), dreams(snapshot, owner, "diary"))


def dreams(snapshot: Snapshot, owner: str | None, *kinds: str) -> list[Dream]:
    """The newest first."""
    query = """FROM dreams WHERE list_contains($1, kind) AND ($2 IS NULL OR owner = $2)
               ORDER BY coalesce("day", "time") DESC NULLS LAST, path, line"""
    return [Dream(**row) for row in snapshot.rows(query, [list(kinds), owner])]


def _best_score(one: Weighed) -> float:
    return one.candidate.logged_score or one.candidate.score or 0.0


def _nights(runs: list[Dream]) -> list[Night]:
    nights: dict[tuple[str | None, datetime | None], Night] = {}
    for run in runs:
        night = nights.setdefault((run.owner, run.day), Night(run.owner, run.day))
        night.failed |= run.verdict == "failed"
        if run.kind == "light":
            night.light = run.considered
        elif run.kind == "rem":
            night.rem = run.considered
        else:
            night.ranked, night.promoted = run.considered, run.promoted
    return list(nights.values())
