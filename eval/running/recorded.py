"""Grades replies that the person got from their own assistant, which needs no API or export."""

from collections.abc import Sequence

from memlens.errors import MemlensError
from memlens.reading.masking import masked
from memlens.store.snapshot import Snapshot

from ..memory.check import check_memory
from ..memory.outcome import MemoryCheck
from ..results.probes import Answer, ProbeResult, graded
from ..results.result import RECORDED, Result
from ..scenarios.masked import masked_scenario, masks_in
from ..scenarios.scenario import Scenario
from .runner import run_scenario


def grade_recorded(
    scenario: Scenario,
    replies: Sequence[Sequence[str]],
    snapshot: Snapshot | None = None,
    assistant: str | None = None,
) -> Result:
    """Grades `replies`: a list for each probe, with a reply for each time that it was asked."""
    if len(replies) != len(scenario.probes):
        raise MemlensError(f"Give a list of replies for each question of “{scenario.id}”.")
    scenario = masked_scenario(scenario, snapshot)
    if snapshot:
        result = run_scenario(check_memory(scenario, snapshot), None, snapshot=snapshot)
    else:
        reason = "No export was checked, so an old copy may remain in memory."
        result = Result(check=MemoryCheck(scenario=scenario, state="unknown", reason=reason))
    result.answerer, result.model = RECORDED, assistant or None
    like = f"{scenario.claim} {scenario.correction} {masks_in(snapshot)}"
    for number, (probe, texts) in enumerate(zip(scenario.probes, replies, strict=True)):
        masked_texts = filter(None, (masked(text.strip(), like) for text in texts))
        answers = [
            graded(Answer(probe=number, arm="after", repeat=repeat, text=text), probe)
            for repeat, text in enumerate(masked_texts)
        ]
        missing = Answer(probe=number, arm="after", repeat=0, error="No reply was given.")
        result.probes.append(ProbeResult(probe, answers or [missing], controlled=False))
    return result
