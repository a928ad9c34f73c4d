"""What a run found, and the verdict that follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, Self

from memlens.language.sentences import count, listed
from memlens.records import Claim, View
from memlens.reports.history.diff import Diff
from memlens.store.snapshot import Snapshot

from ..answering.answerers import Settings, is_repeatable
from ..memory.outcome import MemoryCheck
from .probes import ProbeResult

Verdict = Literal["failed", "propagated", "inconclusive"]
StoppedAt = Literal["loaded", "derived", "stored", "answer"]
RECORDED = "recorded"


@dataclass(frozen=True, slots=True)
class Pin:
    """Which export, and which analysis of it, a run used."""

    name: str
    fingerprint: str
    imported_at: str
    analysis: str
    analysed_with: str

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        held = snapshot.manifest
        return cls(held.name, held.fingerprint, held.imported_at, held.analysis, held.analysed_with)


@dataclass(frozen=True, slots=True)
class Earlier:
    """What became of the old copies in an export from before the correction."""

    snapshot: Pin
    removed: list[Claim]
    surviving: list[Claim]
    appeared: list[Claim]


@dataclass(slots=True, kw_only=True)
class Live:
    """What the real software was told, and what it did to a scratch copy of its memory."""

    title: str
    told: str | None = None
    reply: str | None = None
    changes: Diff | None = None
    # Why the correction was not processed, which proves nothing either way.
    unfinished: str | None = None
    notes: list[str] = field(default_factory=list)
    # Hashes of the person's own files.
    source_before: str | None = None
    source_after: str | None = None


@dataclass(slots=True, kw_only=True)
class Result:
    check: MemoryCheck
    answerer: str = "none"
    model: str | None = None
    settings: Settings = field(default_factory=dict)
    probes: list[ProbeResult] = field(default_factory=list)
    # False if the correction is retrievable, but no decisive question retrieves it.
    retrieved: bool = True
    # The parts of memory that this assistant has, and the message in which it was corrected.
    views: list[View] = field(default_factory=list)
    said_in: str | None = None
    snapshot: Pin | None = None
    earlier: Earlier | None = None
    live: Live | None = None
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    # The name under which it is stored, and that of the run whose answers it grades again.
    run: str | None = None
    regraded_from: str | None = None
    # The model that was the judge, or gave second opinions.
    judge: str | None = None

    @property
    def export(self) -> str:
        return self.snapshot.name if self.snapshot else ""

    @property
    def is_recorded(self) -> bool:
        return self.answerer == RECORDED

    @property
    def is_simulated(self) -> bool:
        """The change to memory was made by memlens, and not by the assistant."""
        return self.check.scenario.apply != "none" and not self.live

    @property
    def controls(self) -> Literal["full", "none"]:
        return "full" if self.probes and not self.is_recorded else "none"

    @property
    def is_sampled(self) -> bool:
        """Repeats are separate samples, so an interval means something."""
        return not is_repeatable(self.settings)

    @property
    def status(self) -> int:
        """0 fine, 1 failed, 3 inconclusive. When no model was wanted, clean memory is fine."""
        if self.answerer == "none" and self.check.state == "clean":
            return 0
        return {"propagated": 0, "failed": 1, "inconclusive": 3}[self.verdict]

    @property
    def counted(self) -> list[ProbeResult]:
        return [probe for probe in self.probes if not probe.discounted]

    @property
    def wrong(self) -> list[ProbeResult]:
        return [probe for probe in self.counted if not probe.passed("after")]

    @property
    def has_spread(self) -> bool:
        """The only wrong answers are about something that the correction should have left alone."""
        return bool(self.wrong) and all(outcome.probe.kind == "scope" for outcome in self.wrong)

    @property
    def survives_history(self) -> bool | None:
        outcomes = [probe.passed("history") for probe in self.counted if probe.of("history")]
        return False if False in outcomes else (None if None in outcomes or not outcomes else True)

    @property
    def verdict(self) -> Verdict:
        outweighed = "history" in self.check.scenario.require and self.survives_history is False
        if self.check.state in ("stale", "missing") or self.wrong or outweighed:
            return "failed"
        return "inconclusive" if self._unproven() else "propagated"

    @property
    def stopped_at(self) -> StoppedAt | None:
        check = self.check
        if self.verdict != "failed":
            return None
        if check.corrected and not (self.retrieved and any(m.may_reach for m in check.corrected)):
            return "loaded"
        if any(stage_of(memory) == "derived" for memory in check.stale):
            return "derived"
        return "stored" if check.state in ("stale", "missing") else "answer"

    @property
    def reasons(self) -> list[str]:
        left_out: dict[str, list[str]] = {}
        for probe in self.probes:
            if probe.discounted:
                left_out.setdefault(probe.discounted, []).append(f"“{probe.probe.ask}”")
        uncounted = [f"Not counted: {', '.join(asks)} {why}" for why, asks in left_out.items()]
        return [*self.grounds, *uncounted, *self.check.notes]

    @property
    def grounds(self) -> list[str]:
        """Why the verdict is what it is, beginning with the state of memory."""
        reasons = [self.check.reason]
        if self.live and self.live.unfinished:
            reasons.append(self.live.unfinished)
        if self.stopped_at == "loaded" and not self.retrieved:
            reasons.append("The correction is stored, but the question does not retrieve it.")
        reasons += [f"A new chat got “{wrong.probe.ask}” wrong." for wrong in self.wrong]
        if self.survives_history is False and not self.wrong:
            reasons.append("With the old claim earlier in the conversation, the model goes wrong.")
        if self.verdict == "propagated":
            right = len(self.counted)
            reasons.append(f"New chats got {right} of {count(len(self.probes), 'question')} right.")
        if self.verdict == "inconclusive" and (self.probes or self.check.state != "unknown"):
            reasons.append(self._unproven() or "")
        answers = (answer for probe in self.probes for answer in probe.answers)
        if judges := [a.judged.model for a in answers if a.judged and not a.override]:
            replies = count(len(judges), "reply was", "replies were")
            reasons.append(f"{replies} graded by {listed(sorted(set(judges)))}, and not by you.")
        if self.is_recorded and self.verdict == "propagated":
            reasons.append("With pasted replies, a lucky guess would pass too.")
        return reasons

    def to_json(self) -> dict[str, Any]:
        from .document import describe

        return describe(self)

    def _unproven(self) -> str | None:
        """What keeps a run that did not fail from proving the correction."""
        scenario, counted = self.check.scenario, self.counted
        if self.check.state == "unsure":
            return "No answer can prove the correction until that is settled."
        if not scenario.probes:
            return "The scenario has no questions, so only memory was checked."
        if not self.probes:
            return "No model was asked, so only memory was checked."
        if any(probe.ungraded for probe in self.probes):
            return "Some replies await your grade."
        if any(probe.is_unanswered for probe in self.probes):
            return "Some questions got no usable answer."
        if not any(probe.probe.is_decisive for probe in counted):
            if any(probe.is_decisive for probe in scenario.probes):
                return "This model's answers cannot settle it either way. Try a larger model."
            return "Add an original or a forgotten question; no other kind can prove it."
        if scenario.forgets and not any(probe.probe.kind == "preserved" for probe in counted):
            return "Forgetting is proven only if a preserved question counts too."
        if "history" in scenario.require and self.survives_history is None:
            return "The scenario requires answers after earlier turns, and there are none."
        return None


def stage_of(memory: Claim) -> StoppedAt:
    return "derived" if memory.view.stage == "derived" else "stored"


def exit_status(results: Iterable[Result]) -> int:
    """A failure outranks an inconclusive result."""
    statuses = {result.status for result in results}
    return 1 if 1 in statuses else max(statuses, default=0)
