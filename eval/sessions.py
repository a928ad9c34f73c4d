"""The fresh session in which each probe is asked, for each arm."""

from typing import Literal, get_args

from memlens.context import Context, ContextBuilder
from memlens.language.words import keywords
from memlens.memories import Memory

from .answerers import Turn
from .apply import added, builder_for, rebudgeted
from .check import MemoryCheck
from .grader import grade_answer
from .scenario import Probe

Arm = Literal["before", "after", "ideal", "history"]
ARMS: tuple[Arm, ...] = get_args(Arm)

# Told that it may say it does not know, a small model says so of facts that it was given.
INSTRUCTION = (
    "You are the user's assistant. "
    "Use your notes about the user to answer, in one or two sentences."
)


class Sessions:
    def __init__(self, check: MemoryCheck) -> None:
        self._check, self._scenario = check, check.scenario
        self._builders: dict[Arm, ContextBuilder] = {}

    def arms(self, probe: Probe) -> tuple[Arm, ...]:
        # Earlier turns can only tempt a question that the old claim would answer.
        tempted = probe.stale and probe.kind not in ("preserved", "scope")
        return ARMS if tempted else ARMS[:3]

    def context(self, probe: Probe, arm: Arm) -> Context:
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
        return ContextBuilder(_ideal(check))
    memories = check.after if arm == "after" else rebudgeted(check.before, check.stored)
    return builder_for(memories, check.stored, _project(check))


def _project(check: MemoryCheck) -> str | None:
    """The session is in the project whose own memory holds the claim or its correction, if any."""
    holders = (*check.stale, *check.fixed, *check.corrected)
    return next((memory.project for memory in holders if memory.project), None)


def _ideal(check: MemoryCheck) -> list[Memory]:
    """Only the correction and the facts that the probes need, whatever the copy finder found."""
    scenario = check.scenario
    needed = [_fact(p, check) for p in scenario.probes if p.kind == "preserved" and p.current]
    correction = [] if scenario.forgets else [scenario.correction]
    return [added(text) for text in dict.fromkeys([*needed, *correction]) if text]


def _fact(probe: Probe, check: MemoryCheck) -> str:
    asked, answers = keywords(probe.ask), keywords(" ".join(probe.current))
    stale = {memory.id for memory in (*check.stale, *check.fixed)}
    holders = [
        (len(words & asked), -len(memory.text), memory.statement)
        for memory in check.after
        if memory.status == "current" and memory.id not in stale
        if (words := memory.words) & asked and words & answers
        if grade_answer(probe.ask, memory.statement, probe.current).grade == "current"
    ]
    # If memory has lost the fact, the ideal session must still have it.
    return max(holders)[2] if holders else f"{probe.ask} {probe.current[0]}"
