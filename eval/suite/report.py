"""What a run of the suite found, by scenario and by layout."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field

from memlens.errors import MemlensError
from memlens.runtime import home
from memlens.store.json_store import JsonStore

from ..answering.sessions import Arm
from ..grader import Grade
from ..memory.outcome import MemoryState
from ..results.result import Result, StoppedAt, Verdict
from .cases import FAULTS, Case, Fault, blueprints

_FILE = "last.json"


class GradedReply(BaseModel):
    ask: str
    kind: str
    arm: Arm
    text: str | None
    grade: Grade | None
    error: str | None


class Outcome(BaseModel):
    id: str
    layout: str
    fault: Fault
    plain: bool
    claim: str
    correction: str | None
    memory: MemoryState
    # Memory was `unsure` until the suite answered from what it had planted.
    asked: bool = False
    verdict: Verdict
    stopped_at: StoppedAt | None
    # Whether a question that counted was answered wrongly. None if none counted.
    answered_wrongly: bool | None
    reasons: list[str]
    answers: list[GradedReply]

    @classmethod
    def of(cls, case: Case, result: Result) -> Self:
        return cls(
            id=case.scenario.id,
            layout=case.layout,
            fault=case.fault,
            plain=case.plain,
            claim=case.scenario.claim,
            correction=case.scenario.correction,
            memory=result.check.state,
            asked=result.check.scenario.checked,
            verdict=result.verdict,
            stopped_at=result.stopped_at,
            answered_wrongly=bool(result.wrong) if result.counted else None,
            reasons=result.reasons,
            answers=[
                GradedReply(
                    ask=outcome.probe.ask,
                    kind=outcome.probe.kind,
                    arm=answer.arm,
                    text=answer.text,
                    grade=answer.grade,
                    error=answer.error,
                )
                for outcome in result.probes
                for answer in outcome.answers
            ],
        )

    @property
    def as_planted(self) -> bool:
        """Whether the memory check found what was there: this fault at its stage, or no fault."""
        if self.fault == "clean":
            return self.memory == "clean"
        # Failing because the correction was overlooked is not finding the old copy.
        is_found = self.memory == "stale" or (self.fault == "cut" and self.memory == "missing")
        return is_found and self.stopped_at == FAULTS[self.fault].stops_at


class Cell(NamedTuple):
    """One fault on one layout."""

    layout: str
    fault: Fault
    # Why the fault cannot be planted in this layout.
    lacking: str | None
    planted: int
    found: int
    # The scenarios in which some question counted, and those of them with a wrong answer.
    settled: int
    answered_wrongly: int


class Share(NamedTuple):
    title: str
    part: int
    whole: int


class Report(BaseModel):
    # None if only memory was checked.
    model: str | None = None
    judged_with: str = "words"
    outcomes: list[Outcome] = []
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def label(self) -> str:
        what = f"Replays on {self.model}" if self.model else "Memory checks"
        return f"{what}, with invented memory in each vendor's layout. Not scores of the vendors."

    @property
    def shares(self) -> dict[str, Share]:
        clean = [outcome for outcome in self.outcomes if outcome.fault == "clean"]
        faulty = [outcome for outcome in self.outcomes if outcome.fault != "clean"]
        votes = {
            "found": (
                "Faults found at the right stage",
                [outcome.as_planted for outcome in faulty],
            ),
            "clean": ("Clean memory judged clean", [outcome.as_planted for outcome in clean]),
            "faults_asked": (
                "Faults that had to be asked about",
                [outcome.asked for outcome in faulty],
            ),
            "clean_asked": (
                "Clean memory that had to be asked about",
                [outcome.asked for outcome in clean],
            ),
        }
        if self.model:
            proven = [outcome.verdict == "propagated" for outcome in clean if outcome.plain]
            harmed = [outcome.answered_wrongly is True for outcome in faulty]
            open_ = [outcome.verdict == "inconclusive" for outcome in self.outcomes]
            votes["propagated"] = ("Clean, plain values propagated", proven)
            votes["answered_wrongly"] = ("Faults with a wrong answer", harmed)
            votes["inconclusive"] = ("Inconclusive", open_)
        return {key: Share(title, sum(of), len(of)) for key, (title, of) in votes.items() if of}

    @property
    def cells(self) -> list[Cell]:
        return [self._cell(layout, fault) for layout in blueprints() for fault in FAULTS]

    @property
    def status(self) -> int:
        """1 if the check missed a fault or raised a false one; 3 if a session got no answer."""
        if not all(outcome.as_planted for outcome in self.outcomes):
            return 1
        return (
            3 if any(reply.error for outcome in self.outcomes for reply in outcome.answers) else 0
        )

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"outcomes"}) | {
            "label": self.label,
            "shares": {key: share._asdict() for key, share in self.shares.items()},
            "layouts": [cell._asdict() for cell in self.cells],
            "scenarios": [o.model_dump() | {"as_planted": o.as_planted} for o in self.outcomes],
        }

    def _cell(self, layout: str, fault: Fault) -> Cell:
        own = [
            outcome
            for outcome in self.outcomes
            if (outcome.layout, outcome.fault) == (layout, fault)
        ]
        settled = [
            outcome.answered_wrongly for outcome in own if outcome.answered_wrongly is not None
        ]
        as_planted = sum(outcome.as_planted for outcome in own)
        lacking = blueprints()[layout].lacks.get(fault)
        return Cell(layout, fault, lacking, len(own), as_planted, len(settled), sum(settled))


def save_report(report: Report) -> None:
    _store().write(report)


def last_report() -> Report | None:
    """The latest run of the whole suite. One that cannot be read is simply run again."""
    with suppress(MemlensError):
        return _store().read()
    return None


def _store() -> JsonStore[Report]:
    return JsonStore(home.folder("suite") / _FILE, Report)
