"""Asks each probe in each arm, and grades the answers."""

from memlens.language.change import Change
from memlens.language.sentences import sentences
from memlens.language.statement import read
from memlens.runtime.progress import Progress, silent
from memlens.store.snapshot import Snapshot

from ..answering.answerers import Answerer, settings_of
from ..answering.asking import ask_all
from ..answering.cache import AnswerCache
from ..answering.sessions import ProbeSessions
from ..memory.outcome import MemoryCheck
from ..results.probes import Answer, graded, planned_probes
from ..results.result import Earlier, Pin, Result


def run_scenario(
    check: MemoryCheck,
    answerer: Answerer | None,
    progress: Progress = silent,
    *,
    snapshot: Snapshot | None = None,
    earlier: Earlier | None = None,
    cache: AnswerCache | None = None,
) -> Result:
    """Add fresh-session answers to a memory check. Without an answerer, judge the check alone.

    The result records `snapshot` and `earlier`. With a `cache`, a stopped run resumes.
    """
    sessions = ProbeSessions(check)
    result = Result(
        check=check,
        retrieved=_is_retrieved(check, sessions),
        views=list(dict.fromkeys(memory.view for memory in check.after)),
        said_in=_said_in(check),
        snapshot=Pin.of(snapshot) if snapshot else None,
        earlier=earlier,
    )
    if not answerer:
        return result
    result.answerer, result.model = answerer.name, answerer.model
    result.settings = settings_of(answerer)
    result.probes = planned_probes(check, sessions)
    planned = [
        (number, arm, repeat)
        for number, outcome in enumerate(result.probes)
        for arm in outcome.sessions
        for repeat in range(check.scenario.repeats)
    ]
    inputs = [(result.probes[number].sessions[arm], repeat) for number, arm, repeat in planned]
    replies = ask_all(answerer, inputs, progress, cache)
    for (number, arm, repeat), reply in zip(planned, replies, strict=True):
        outcome = result.probes[number]
        answer = Answer(probe=number, arm=arm, repeat=repeat, **reply._asdict())
        outcome.answers.append(graded(answer, outcome.probe))
    return result


def _is_retrieved(check: MemoryCheck, sessions: ProbeSessions) -> bool:
    holders = {memory.id for memory in check.corrected if memory.may_reach}
    decisive = [probe for probe in check.scenario.probes if probe.is_decisive]
    is_standing = any(m.reach == "standing" and m.may_reach for m in check.corrected)
    if is_standing or not (holders and decisive):
        return True
    return any(m.id in holders for p in decisive for m in sessions.context(p, "after").memories)


def _said_in(check: MemoryCheck) -> str | None:
    """The first message in which the person states the correction."""
    if not check.scenario.correction:
        return None
    change = Change(read(check.scenario.claim), read(check.scenario.correction))
    # A copy that the eval rewrote still has the source of the old claim.
    sources = {memory.evidence for memory in check.corrected if check.scenario.apply == "none"}
    said = [message for message in check.messages if message.speaker == "user"]
    stating = (m for m in said if any(change.holds_new(read(s)) for s in sentences(m.text[:2000])))
    source = next((message for message in said if message.id in sources), next(stating, None))
    return source.id if source else None
