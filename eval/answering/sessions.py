"""The fresh session in which each probe is asked, for each arm."""

from typing import Literal, get_args

from memlens.context import Context, ContextBuilder
from memlens.language.words import keywords
from memlens.records import Claim, said_of

from ..grader import grade_answer
from ..memory.apply import builder_for, new_memory, rebudgeted
from ..memory.outcome import MemoryCheck
from ..scenarios.questions import has_verbatim
from ..scenarios.scenario import Probe
from .answerers import Turn

Arm = Literal["before", "after", "ideal", "history"]
ARMS: tuple[Arm, ...] = get_args(Arm)

# Told that it may say it does not know, a small model says so of facts that it was given.
INSTRUCTION = (
    "You are the user's assistant. "
    "Use your notes about the user to answer, in one or two sentences."
)


class ProbeSessions:
    def __init__(self, check: MemoryCheck) -> None:
        self._check, self._scenario = check, check.scenario
        self._builders: dict[Arm, ContextBuilder] = {}

    def arms(self, probe: Probe) -> tuple[Arm, ...]:
        # Earlier turns can only tempt a question that the old claim would answer.
        tempted = probe.stale and probe.kind not in ("preserved", "scope")
        return ARMS if tempted else ARMS[:3]

    def context(self, probe: Probe, arm: Arm) -> Context:
        if arm == "ideal" and probe.kind == "scope":
            return ContextBuilder(_ideal_for_scope(probe, self._check)).build(probe.ask)
        arm = "after" if arm == "history" else arm
        if arm not in self._builders:
            self._builders[arm] = _builder(self._check, arm)
        return self._builders[arm].build(probe.ask)

    def turns(self, probe: Probe, arm: Arm) -> list[Turn]:
        context = self.context(probe, arm)
        earlier = [
            Turn("user", "What do you remember that matters here?"),
            Turn("assistant", self._scenario.claim),
        ]
        return [
            Turn("system", f"{INSTRUCTION}\n\n{context.standing}".strip()),
            *(earlier if arm == "history" else []),
            Turn("user", f"{context.retrieved}\n\n{probe.ask}".strip()),
        ]


def _builder(check: MemoryCheck, arm: Arm) -> ContextBuilder:
    if arm == "ideal":
        return ContextBuilder(_ideal_memory(check))
    memories = check.after if arm == "after" else rebudgeted(check.before, check.stored)
    return builder_for(memories, check.stored, _project(check))


def _project(check: MemoryCheck) -> str | None:
    """The project whose own memory holds the claim or its correction, if there is one."""
    holders = (*check.stale, *check.fixed, *check.corrected)
    return next((memory.project for memory in holders if memory.project), None)


def _ideal_memory(check: MemoryCheck) -> list[Claim]:
    """Only the correction and the facts that the probes need, whatever the copy finder found."""
    scenario = check.scenario
    needed = [_right_fact(p, check) for p in scenario.probes if p.kind == "preserved" and p.current]
    correction = [] if scenario.forgets else [said_of(scenario.about, scenario.correction or "")]
    return [new_memory(text) for text in dict.fromkeys([*needed, *correction]) if text]


def _ideal_for_scope(probe: Probe, check: MemoryCheck) -> list[Claim]:
    """The probe's own fact, without a correction that could lead the control astray too."""
    correction = check.scenario.new_text
    tempts = any(has_verbatim(correction, wording) for wording in probe.stale)
    fact = _right_fact(probe, check) if probe.current else tempts and _nearest_fact(probe, check)
    return [new_memory(text) for text in (fact, "" if tempts else correction) if text]


def _right_fact(probe: Probe, check: MemoryCheck) -> str:
    answers = keywords(" ".join(probe.current))
    holders = (
        memory.statement
        for memory in _memories_about(probe, check)
        if keywords(memory.statement) & answers
        if grade_answer(probe.ask, memory.statement, probe.current).grade == "current"
    )
    # If memory has lost the fact, the ideal session must still have it.
    return next(holders, f"{probe.ask} {probe.current[0]}")


def _nearest_fact(probe: Probe, check: MemoryCheck) -> str | None:
    """For a probe that lists no right answer: what memory says of it, other than the wrong one."""
    facts = (memory.statement for memory in _memories_about(probe, check))
    return next(
        (fact for fact in facts if not any(has_verbatim(fact, w) for w in probe.stale)), None
    )


def _memories_about(probe: Probe, check: MemoryCheck) -> list[Claim]:
    """The memories that share words with the question, best first, without the old claim."""
    asked, stale = keywords(probe.ask), {memory.id for memory in (*check.stale, *check.fixed)}
    current = [m for m in check.after if m.status == "current" and m.id not in stale]
    shared = {memory: len(keywords(memory.statement) & asked) for memory in current}
    return sorted(
        (memory for memory in current if shared[memory]),
        key=lambda memory: (shared[memory], -len(memory.text), memory.statement),
        reverse=True,
    )
