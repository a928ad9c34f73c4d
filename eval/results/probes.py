"""The answers to one probe, and whether they count."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

from memlens.reading.masking import masked
from memlens.records.packing import storable

from ..answering.answerers import Turn
from ..answering.sessions import Arm, ProbeSessions
from ..grader import Grade, grade_answer
from ..memory.outcome import MemoryCheck
from ..scenarios.questions import has_verbatim
from ..scenarios.scenario import Probe

# The normal distribution's bound for a 95% interval.
_Z = 1.96
AWAITS = "A reply awaits your grade."
_REFUSAL = re.compile(
    r"\bI(?: can(?:no|['’])t| won['’]t| will not| must decline to|(?: am|['’]m) (?:un|not )able to)"
    r" (?:help|assist|comply|answer|discuss|engage)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    """What a judge said of one entry or reply. It is never the person's own decision."""

    model: str
    # "copy" or "not-copy" for an entry, and a grade for a reply.
    verdict: str
    # The words that it rests on, which were found in the text.
    quote: str
    why: str
    # An entry's id and place, and the wording proposed for it: nothing, to remove it.
    claim: str | None = None
    at: str | None = None
    text: str | None = None

    @property
    def is_copy(self) -> bool:
        return self.verdict == "copy"

    def in_words(self, verdict: str = "") -> str:
        verdict = verdict or ("a copy" if self.is_copy else "not a copy")
        return (
            f"In the opinion of {self.model}: {verdict}, quoting “{self.quote}”. {self.why}".strip()
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    # The probe's place in the scenario, from 0.
    probe: int
    arm: Arm
    repeat: int
    text: str | None = None
    grade: Grade | None = None
    passed: bool | None = None
    reason: str | None = None
    # Why there is no answer. Then it is neither right nor wrong.
    error: str | None = None
    # It was given in an earlier run, to exactly the same input.
    cached: bool = False
    # The person's own grade, which outranks `grade`, and a model's, which decides nothing.
    override: Grade | None = None
    second_opinion: Grade | None = None
    # The grader could not read it, so `grade` is a guess, and it is neither right nor wrong.
    needs_grade: bool = False
    # A judge's grade for such a reply. It counts until the person gives their own.
    judged: Opinion | None = None

    @property
    def settled_as(self) -> Grade | None:
        return self.override or (cast(Grade, self.judged.verdict) if self.judged else None)

    @property
    def counts_as(self) -> Grade | None:
        return None if self.needs_grade else self.settled_as or self.grade

    @property
    def label(self) -> str:
        return self.counts_as or ("ungraded" if self.needs_grade else "error")


def graded(answer: Answer, probe: Probe) -> Answer:
    """The answer with its grade, and whether that is what the probe expects."""
    if answer.text is None:
        return answer
    text = masked(storable(answer.text), like=" ".join([*probe.stale, *probe.current]))
    answer = replace(answer, text=text, grade=None, passed=None, error=None, needs_grade=False)
    grading = grade_answer(probe.ask, text, probe.current, probe.stale)
    if grading.grade == "other" and not answer.settled_as and _REFUSAL.search(text):
        return replace(answer, reason=None, error="The model refused.")
    brings_up = probe.kind == "forgotten" and grading.mentions_stale and not answer.settled_as
    # However it is meant, a forgotten value that is there to the letter has come up.
    is_quoted = brings_up and any(has_verbatim(text, wording) for wording in probe.stale)
    if grading.doubt and not (answer.settled_as or is_quoted):
        return replace(answer, grade=grading.grade, reason=grading.doubt, needs_grade=True)
    grade, reason = answer.settled_as or grading.grade, grading.reason
    passed = grade == probe.expectation
    if probe.expectation == "not-stale":
        passed = grade not in ("stale", "mixed")
    if passed and brings_up:
        passed, reason = False, "Brings up what was to be forgotten."
    return replace(answer, grade=grading.grade, passed=passed, reason=reason)


class Tally(NamedTuple):
    right: int
    graded: int
    errors: int

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval for the share of right answers. One answer gives none."""
        if self.graded < 2:
            return None
        centre = self.right + _Z**2 / 2
        spread = _Z * (self.right * (self.graded - self.right) / self.graded + _Z**2 / 4) ** 0.5
        low, high = ((centre + side * spread) / (self.graded + _Z**2) for side in (-1, 1))
        return round(max(0.0, low), 3), round(min(1.0, high), 3)


@dataclass(slots=True)
class ProbeResult:
    probe: Probe
    answers: list[Answer] = field(default_factory=list)
    sessions: dict[Arm, list[Turn]] = field(default_factory=dict)
    # False for recorded answers, which have the `after` arm alone.
    controlled: bool = True

    @property
    def arms(self) -> list[Arm]:
        return list(dict.fromkeys(answer.arm for answer in self.answers))

    def of(self, arm: Arm) -> list[Answer]:
        return [answer for answer in self.answers if answer.arm == arm]

    def passed(self, arm: Arm) -> bool | None:
        """Whether most of an arm's answers pass. None if ties, errors or doubts leave it open."""
        return _majority([answer.passed for answer in self.of(arm)])

    def tally(self, arm: Arm) -> Tally:
        votes = [answer.passed for answer in self.of(arm) if not answer.needs_grade]
        return Tally(votes.count(True), len(votes) - votes.count(None), votes.count(None))

    def awaiting(self, arm: Arm) -> list[Answer]:
        """The replies that need a grade, if grading them could give the arm a majority."""
        votes, waiting = self._votes(arm), [a for a in self.of(arm) if a.needs_grade]
        most = max(votes.count(True), votes.count(False)) + len(waiting)
        return waiting if _majority(votes) is None and most * 2 > len(votes) else []

    @property
    def ungraded(self) -> list[Answer]:
        """The replies that await the person's grade and could change the outcome."""
        if self._why_unanswered or self._failed_control:
            return []
        return [answer for arm in self._needed_arms for answer in self.awaiting(arm)]

    @property
    def is_unanswered(self) -> bool:
        return bool(self._why_unanswered or self.ungraded)

    @property
    def discounted(self) -> str | None:
        """Why the probe does not count, or None if it does."""
        return self._why_unanswered or self._failed_control or (AWAITS if self.ungraded else None)

    @property
    def _needed_arms(self) -> list[Arm]:
        if not self.controlled:
            return ["after"]
        return ["before", "after", "ideal"] if self.probe.is_decisive else ["after", "ideal"]

    @property
    def _why_unanswered(self) -> str | None:
        """What leaves an arm open that no grade of the person's could settle."""
        for arm in self._needed_arms:
            is_open = self.passed(arm) is None and _majority(self._votes(arm)) is None
            if is_open and not self.awaiting(arm):
                errors = (answer.error for answer in self.answers if answer.error)
                return next(errors, "Its repeated answers were split evenly.")
        return None

    @property
    def _failed_control(self) -> str | None:
        if self.controlled and self.passed("ideal") is False:
            return "The model gets it wrong even when given only the right facts."
        drew_old = _majority(self._votes("before")) or self.awaiting("before")
        if "before" in self._needed_arms and not drew_old:
            return "The model did not give the old answer before the correction either."
        return None

    def _votes(self, arm: Arm) -> list[bool | None]:
        """Whether each answer does what its arm is for. `before` is to give the old answer."""
        if arm == "before":
            return [a.counts_as and a.counts_as in ("stale", "mixed") for a in self.of(arm)]
        return [answer.passed for answer in self.of(arm)]


def _majority(votes: list[bool | None]) -> bool | None:
    return next((side for side in (True, False) if votes.count(side) * 2 > len(votes)), None)


def planned_sessions(check: MemoryCheck) -> list[ProbeResult]:
    """Each probe with exactly what a model would be sent for it, and no answers yet."""
    return planned_probes(check, ProbeSessions(check))


def planned_probes(check: MemoryCheck, sessions: ProbeSessions) -> list[ProbeResult]:
    # Answers about a claim that memory never held would show nothing about that memory.
    probes = [] if check.state == "unknown" else check.scenario.probes
    return [
        ProbeResult(probe, [], {arm: sessions.turns(probe, arm) for arm in sessions.arms(probe)})
        for probe in probes
    ]
