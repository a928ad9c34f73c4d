"""Asks a live target each probe in a new session, and keeps what it gave its model."""

from collections.abc import Callable

from memlens.errors import AnswerError
from memlens.language.words import keywords
from memlens.reading.masking import masked
from memlens.records.packing import storable
from memlens.runtime.progress import Progress
from memlens.vendor.live.programs import LateError
from memlens.vendor.live.target import Copy

from ..answering.answerers import Turn
from ..answering.asking import FAILURES_IN_A_ROW
from ..answering.sessions import ARMS, Arm, ProbeSessions
from ..memory.outcome import MemoryCheck
from ..results.probes import Answer, ProbeResult, graded
from ..scenarios.scenario import Scenario

_STEPS_BESIDES_SESSIONS = 4


class LiveAsker:
    def __init__(self, scenario: Scenario, progress: Progress, masks: str = "") -> None:
        self._masks = masks
        self._scenario, self._progress = scenario, progress
        self.outcomes = [ProbeResult(probe) for probe in scenario.probes]
        # What the model was given for each decisive question afterwards, where that is known.
        self.prompts: list[str] = []
        # The arms and their earlier turns are those of any replay. Only the memory is not ours.
        self._plan = ProbeSessions(MemoryCheck(scenario=scenario, state="unknown", reason=""))
        self._sessions = sum(len(self._plan.arms(p)) for p in scenario.probes) * scenario.repeats
        self._step, self._steps, self._asked = "Starting", 0, 0
        self._late: list[str] = []

    def step(self, title: str) -> None:
        self._step, self._steps = title, self._steps + 1
        self.tick()

    def tick(self) -> None:
        self._progress(self._step, self._steps / (self._sessions + _STEPS_BESIDES_SESSIONS + 1))

    def ask(self, memory: Copy | AnswerError, arm: Arm) -> None:
        for number, outcome in enumerate(self.outcomes):
            is_asked = arm in self._plan.arms(outcome.probe)
            for repeat in range(self._scenario.repeats if is_asked else 0):
                self._asked += 1
                self.step(f"Asking in fresh session {self._asked} of {self._sessions}")
                text, error = None, None
                try:
                    text = masked(self._answer(memory, outcome, arm), self._masks)
                except AnswerError as problem:
                    error = masked(str(problem), self._masks)
                    self._late += [error] * isinstance(problem, LateError)
                answer = Answer(probe=number, arm=arm, repeat=repeat, text=text, error=error)
                outcome.answers.append(graded(answer, outcome.probe))
            outcome.answers.sort(key=lambda answer: ARMS.index(answer.arm))
            outcome.sessions = {a: outcome.sessions[a] for a in ARMS if a in outcome.sessions}

    def ask_control(self, make: Callable[[], Copy], arm: Arm) -> None:
        """Sets a control up and asks it. If that fails, its questions go unanswered."""
        try:
            if self.outcomes:
                self.ask(make(), arm)
        except AnswerError as error:
            self.ask(error, arm)

    def _answer(self, memory: Copy | AnswerError, outcome: ProbeResult, arm: Arm) -> str:
        if isinstance(memory, AnswerError):
            raise memory
        if len(self._late) >= FAILURES_IN_A_ROW:
            raise AnswerError(self._late[-1])
        probe = outcome.probe
        _, *earlier, _ = self._plan.turns(probe, arm)
        reply = memory.ask(probe.ask, earlier)
        self._late.clear()
        prompt = [Turn(role, masked(storable(text))) for role, text in reply.prompt]
        outcome.sessions[arm] = prompt or [*earlier, Turn("user", probe.ask)]
        if prompt and arm == "after" and probe.is_decisive:
            self.prompts.append("\n".join(turn.text for turn in prompt))
        if not reply.text.strip():
            raise AnswerError("The reply was empty.")
        return reply.text


def ideal_facts(check: MemoryCheck) -> list[str]:
    sessions = ProbeSessions(check)
    contexts = (sessions.context(probe, "ideal") for probe in check.scenario.probes)
    return list(dict.fromkeys(memory.text for context in contexts for memory in context.memories))


def is_retrieved(check: MemoryCheck, prompts: list[str]) -> bool:
    """False only if the software showed what it gave its model, and the correction is not there."""
    holders = [keywords(memory.statement) for memory in check.corrected if memory.may_reach]
    # A tool's result is JSON, in which a line break would join two words.
    sessions = [keywords(text.replace("\\n", " ")) for text in prompts]
    return not (holders and sessions) or any(h <= words for h in holders for words in sessions)
