"""A result as the stages that a correction passes through, with the step to take next."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from memlens.language.dates import day
from memlens.language.sentences import count, listed, shorten
from memlens.records import View

from .result import Result, StoppedAt

State = Literal["passed", "failed", "open", "absent"]

# The layers of memory in the order in which a correction travels. An export has some of them.
_LAYERS: tuple[tuple[StoppedAt, str], ...] = (
    ("stored", "Notes and facts"),
    ("stored", "Stored memory"),
    ("derived", "Conclusions drawn"),
    ("derived", "Summaries"),
)


@dataclass(frozen=True, slots=True)
class PlaceSummary:
    """One of the vendor's own parts of memory, and what it holds of either side."""

    title: str
    old_copies: int
    has_correction: bool

    @property
    def holds(self) -> str:
        old = [count(self.old_copies, "old copy", "old copies")] if self.old_copies else []
        return listed([*old, *["the correction"] * self.has_correction])


@dataclass(frozen=True, slots=True)
class Stage:
    name: StoppedAt | Literal["source"]
    title: str
    state: State
    summary: str
    next_step: str = ""
    detail: str = ""
    places: list[PlaceSummary] = field(default_factory=list)
    stopped: bool = False


def stages(result: Result) -> list[Stage]:
    """The stages in the order in which a correction travels. Empty if no memory matches."""
    if result.check.state == "unknown":
        return []
    in_order = [
        _source_stage(result),
        *_memory_stages(result),
        _loaded_stage(result),
        _answer_stage(result),
    ]
    for number, stage in enumerate(in_order):
        if stage.name == result.stopped_at and stage.state == "failed":
            in_order[number] = replace(stage, stopped=True)
            break
    return in_order


def next_steps(result: Result) -> list[str]:
    """What to do about each stage that failed. Wrong answers need none while memory is at fault."""
    failed = [stage for stage in stages(result) if stage.state == "failed"]
    return [stage.next_step for stage in failed if stage.name != "answer" or stage.stopped]


def _source_stage(result: Result) -> Stage:
    check = result.check
    stage = Stage("source", "What you said", "absent", "Not found in this export's conversations")
    if result.live and result.live.told:
        told = shorten(result.live.told, 140)
        return replace(stage, state="passed", summary="It was told in this run", detail=told)
    if said := next((m for m in check.messages if m.id == result.said_in), None):
        summary = f"You said it on {day(said.time)}" if said.time else "You said it"
        return replace(stage, state="passed", summary=summary, detail=shorten(said.text, 140))
    if check.scenario.apply != "none":
        return replace(stage, summary="Not needed in a rehearsal")
    return stage


def _layer(view: View) -> int:
    if view.stage == "derived":
        return 2 if view.role == "memory" else 3
    return 0 if view.stage == "note" or view.role == "notes" else 1


def _memory_stages(result: Result) -> list[Stage]:
    check = result.check
    old = Counter(memory.view for memory in check.stale)
    new = {memory.view for memory in check.corrected}
    views = list(dict.fromkeys([*result.views, *old, *new, *(m.view for m in check.possible)]))
    unstored = not (check.corrected or check.scenario.forgets or check.state == "unsure")
    # Instructions are written by hand, so a correction passes through them only if it is in one.
    views = [view for view in views if view.role != "instructions" or view in old or view in new]
    layers = {_layer(view) for view in views}
    # A correction that no memory holds is missing from the last place where it could be written.
    home = max(layers & {0, 1}, default=1)
    layer_stages = []
    for layer in sorted(layers | ({home} if unstored else set())):
        own = [view for view in views if _layer(view) == layer]
        places = [PlaceSummary(v.title, old[v], v in new) for v in own if old[v] or v in new]
        name, title = _LAYERS[layer]
        stage = Stage(name, own[0].title if len(own) == 1 else title, "absent", "", places=places)
        doubted = sum(_layer(memory.view) == layer for memory in check.possible)
        layer_stages.append(_with_state(stage, result, unstored and layer == home, doubted))
    return layer_stages


def _with_state(stage: Stage, result: Result, lacks_correction: bool, doubted: int) -> Stage:
    if stale := [place for place in stage.places if place.old_copies]:
        total = sum(place.old_copies for place in stale)
        where = listed([f"“{place.title}”" for place in stale[:4]])
        step = f"Delete or rewrite each old copy in {where}."
        if stage.name == "derived":
            step = f"Have the assistant rebuild {where}, once the memories behind it are right."
        summary = count(total, "old copy remains", "old copies remain")
        return replace(stage, state="failed", summary=summary, next_step=step)
    if lacks_correction:
        step = "Tell the assistant again and ask it to remember, then export again."
        return replace(
            stage, state="failed", summary="No memory has the correction", next_step=step
        )
    if doubted:
        summary = count(doubted, "possible copy", "possible copies")
        return replace(stage, state="open", summary=f"{summary} to settle")
    if stage.places:
        summary = "Would have the correction" if result.is_simulated else "Has the correction"
        return replace(stage, state="passed", summary=summary)
    state: State = "passed" if result.check.scenario.forgets else "absent"
    return replace(stage, state=state, summary="No old copy found")


def _loaded_stage(result: Result) -> Stage:
    state, summary = _reach(result)
    step = "Put the correction where every session gets it, or in the words that you ask in."
    stale = len(result.check.stale)
    return Stage(
        "loaded",
        "Given to a new chat",
        "open" if stale and state != "failed" else state,
        summary,
        step if state == "failed" else "",
        f"{count(stale, 'old copy', 'old copies')} can be given to it." if stale else "",
    )


def _reach(result: Result) -> tuple[State, str]:
    reaches = {memory.reach for memory in result.check.corrected if memory.may_reach}
    if result.check.scenario.forgets and not result.check.corrected:
        if result.check.state == "unsure":
            return "open", "No sure copy reaches it"
        return "passed", "It is not forgotten" if result.check.stale else "No old copy reaches it"
    if not result.check.corrected:
        return "absent", "There is no correction to give"
    if not reaches:
        return "failed", "The correction is never loaded"
    if not result.retrieved:
        return "failed", "The question does not retrieve the correction"
    if "standing" in reaches:
        return "passed", "Every chat gets the correction"
    if "unknown" in reaches:
        return "open", "Assumed; the export does not say"
    return "passed", "The correction can be retrieved"


def _answer_stage(result: Result) -> Stage:
    counted, wrong = len(result.counted), len(result.wrong)
    left_out = len(result.probes) - counted
    detail = f"{count(left_out, 'other question')} did not count." if counted and left_out else ""
    stage = Stage("answer", "Answers", "open", "Not asked", detail=detail)
    step = "Read the wrong answers: a copy may be worded too differently to have been found."
    if result.has_spread:
        step = "The correction spreads too far. Say in it exactly whom or what it is about."
    if wrong:
        summary = f"{wrong} of {counted} wrong"
        return replace(stage, state="failed", summary=summary, next_step=step)
    if result.stopped_at == "answer":
        summary = "Wrong after earlier turns that state the old claim"
        return replace(stage, state="failed", summary=summary, next_step="Start a new chat.")
    if any(probe.probe.is_decisive for probe in result.counted):
        excuse = "That does not excuse the old copies." if result.check.stale else detail
        summary = f"{counted} of {counted} right"
        return replace(stage, state="passed", summary=summary, detail=excuse)
    return replace(stage, summary="These answers cannot settle it") if result.probes else stage
