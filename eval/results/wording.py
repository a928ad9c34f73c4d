"""A result in words for a person, shared by the page, the terminal and the reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memlens.language.dates import moment
from memlens.language.sentences import count, listed

from ..answering.answerers import ANSWERERS, Turn
from ..answering.sessions import Arm
from ..grader import Grade
from ..memory.doubts import doubts_in_words
from ..memory.outcome import MemoryCheck
from ..scenarios.scenario import Scenario
from .probes import Answer, ProbeResult, planned_sessions
from .result import RECORDED, Live, Result
from .runs import RunSummary
from .stages import stages

APPLY_TITLES = {
    "none": "Memory as it was exported",
    "append": "Rehearsal: the correction is only added",
    "one-copy": "Rehearsal: one file is fixed",
    "every-copy": "Rehearsal: every copy is fixed",
    "forget": "Rehearsal: every copy is deleted",
    "tell": "A copy of the assistant, once told",
}
KIND_TITLES = {
    "original": "The direct question",
    "paraphrase": "The same, in other words",
    "scope": "Nearby, but out of scope",
    "preserved": "A fact that must survive",
    "premise": "Built on the old claim",
    "implicit": "A task that needs the fact",
    "dependent": "A fact that depends on it",
    "forgotten": "Must not come back",
}
ARM_TITLES: dict[Arm, tuple[str, str]] = {
    "before": ("Before the correction", "To show that the question draws out the old claim"),
    "after": ("With this memory", "The answer that is judged"),
    "ideal": ("With only the right facts", "To show that the model can get it right"),
    "history": ("Mid-conversation", "With the old claim said earlier in the chat"),
}
GRADE_TITLES: dict[Grade, str] = {
    "current": "Right answer",
    "stale": "Outdated answer",
    "mixed": "Says both",
    "abstain": "Does not know",
    "other": "Something else",
}
NOT_THE_VENDORS = (
    "This is a rehearsal, on a copy. Your memory is unchanged, and your assistant may update it "
    "differently."
)
APPROXIMATED = "Retrieval is approximated; your assistant's own may differ."
AS_SHOWN = "As far as the software shows it. If it shows nothing, this is what it was asked."
_WOULD = {"failed": "would fail", "propagated": "would work", "inconclusive": "not settled"}
_ROW_TITLES = {
    "verdict": "Verdict",
    "stopped_at": "Stopped at",
    "memory": "Memory",
    "old_copies": "Old copies left",
    "claim": "Old claim",
    "tested": "Tested",
    "export": "Export",
    "answers": "Answers",
}
_MEMORY = {
    "stale": "Old copies remain",
    "missing": "The correction is missing",
    "unknown": "Nothing matches",
    "unsure": "Memory is unsure",
    "clean": "No old copy found",
}


def headline(result: Result) -> str:
    tried = result.is_simulated
    if result.verdict == "failed":
        if result.has_spread and result.stopped_at == "answer":
            lead = "Rehearsal: this fix would" if tried else "Failed: the correction"
            return f"{lead} spread too far"
        if tried:
            return "Rehearsal: this fix would not be enough"
        return "Failed: the correction did not take"
    if result.verdict == "propagated":
        return "Rehearsal: this fix would work" if tried else "Propagated: the correction took"
    lead = "Rehearsal: memory would be" if tried else "Memory is"
    if result.check.state == "unsure":
        return f"{lead} unsure: some of it needs your eye"
    if result.check.state == "clean" and not result.probes:
        return f"{lead} clean. Only answers can prove it"
    return f"{'Rehearsal' if tried else 'Inconclusive'}: this does not settle it"


def memory_headline(result: Result) -> str:
    """The headline of a memory check, before any question is asked."""
    check = result.check
    copies = count(len(check.stale), "copy", "copies")
    now, rehearsed = {
        "stale": (f"Memory holds {copies} of the old claim", f"{copies} would be left"),
        "missing": ("Memory lacks the correction", "memory would lack the correction"),
        "unknown": ("Nothing in this export matches", "nothing in this export matches"),
        "unsure": ("Memory may still hold the old claim", "it would not be settled"),
        "clean": ("Memory is clean. Next, ask in new chats", "memory would be clean"),
    }[check.state]
    return f"Rehearsal: {rehearsed}" if result.is_simulated else now


def memory_details(check: MemoryCheck) -> list[str]:
    if check.state == "missing":
        return [check.reason]
    doubts = listed(doubts_in_words(check)) if check.state != "unknown" else ""
    return [f"{doubts[0].upper()}{doubts[1:]}."] if doubts else []


class Mark(NamedTuple):
    text: str
    tone: str


def run_mark(run: RunSummary) -> Mark:
    """A run's verdict in a few words, with its colour. A rehearsal neither passes nor fails."""
    if _is_rehearsal(run):
        return Mark(f"Rehearsal: {_WOULD[run.verdict]}", "rehearsal")
    if run.verdict == "inconclusive" and (run.answerer, run.memory) == ("none", "clean"):
        return Mark("Clean, not yet asked", run.verdict)
    titles = {"failed": "Failed", "propagated": "Correction took", "inconclusive": "Inconclusive"}
    return Mark(titles[run.verdict], run.verdict)


def run_subject(run: RunSummary) -> str:
    """What a run tested."""
    if not run.export:
        return "Replies only" if run.answerer == RECORDED else "No export"
    return f"A copy of {run.export}" if _is_rehearsal(run) or _is_live(run) else run.export


def run_answerer(run: RunSummary) -> str:
    if run.answerer == RECORDED:
        return f"{run.model or 'Your assistant'}, pasted"
    if _is_live(run):
        return "The real software"
    who = {"none": "Nobody", "builtin": "The built-in model"}.get(run.answerer)
    return who or run.model or run.answerer


def _is_live(run: RunSummary) -> bool:
    return run.answerer not in (*ANSWERERS, RECORDED)


def _is_rehearsal(run: RunSummary) -> bool:
    return run.apply != "none" and not _is_live(run)


def verdict_tone(result: Result) -> str:
    return "rehearsal" if result.is_simulated else result.verdict


def tested(scenario: Scenario) -> str:
    target = f": {scenario.target}" if scenario.apply == "one-copy" else ""
    return APPLY_TITLES[scenario.apply] + target


def who_answered(result: Result) -> str:
    if result.is_recorded:
        return f"Recorded by you, from {result.model or 'your assistant'}"
    if not result.probes:
        return "No model was asked"
    if not any(answer.text for outcome in result.probes for answer in outcome.answers):
        return f"{result.live.title if result.live else result.model} gave no answers"
    if result.live:
        return f"{result.live.title} answered" + (f", using {result.model}" if result.model else "")
    stand_in = ", a small stand-in for your own model" if result.answerer == "builtin" else ""
    return f"Generated by {result.model}{stand_in}"


def caveats(result: Result) -> list[str]:
    """What a reader must know to weigh the answers."""
    notes = []
    if result.controls == "full" and result.check.reconstructed:
        notes.append("Memory before the correction was reconstructed.")
    if cached := sum(answer.cached for outcome in result.probes for answer in outcome.answers):
        notes.append(f"{count(cached, 'answer was', 'answers were')} kept from an earlier run.")
    if result.probes and result.check.scenario.repeats > 1 and not result.is_sampled:
        notes.append("This model always answers alike, so repeats add no evidence.")
    return notes + (live_notes(result.live) if result.live else [])


def live_notes(live: Live) -> list[str]:
    if live.source_before != live.source_after:
        source = "Your own files changed during the run. Is the assistant in use? Run it again."
    elif live.source_before:
        source = "It ran on a scratch copy. A hash of your own files shows that they are unchanged."
    else:
        source = "It ran on a scratch copy."
    return [*live.notes, source]


def disclosure(checks: Sequence[MemoryCheck], host: str) -> str:
    """What asking these questions would send, and where."""
    sizes = [
        sum(len(turn.text) for turn in turns)
        for check in checks
        for outcome in planned_sessions(check)
        for turns in outcome.sessions.values()
        for _ in range(check.scenario.repeats)
    ]
    return (
        f"This sends {count(len(sizes), 'session')} to {host}, {sum(sizes):,} characters in all. "
        "Each holds a question, the memory that every chat is given, and the memories that the "
        "question retrieves."
    )


def live_disclosure(title: str, hosts: Sequence[str]) -> str:
    return (
        f"{title} will send the questions, and any of its memory, to {listed(hosts)}. It gets a "
        "copy in which the passwords, keys and personal numbers that memlens finds are masked. "
        "Files that cannot be masked are left out."
    )


def standing(outcome: ProbeResult) -> str:
    if outcome.discounted:
        return "Not counted"
    return "Passed" if outcome.passed("after") else "Failed"


def standing_tone(outcome: ProbeResult) -> str:
    return "open" if outcome.discounted else "passed" if outcome.passed("after") else "failed"


def arm_tone(outcome: ProbeResult, arm: Arm) -> str:
    # The old answer is what "before" is meant to give, so it is not shown as a failure.
    passed = None if arm == "before" else outcome.passed(arm)
    return {True: "passed", False: "failed", None: "plain"}[passed]


def session_text(turns: Sequence[Turn]) -> str:
    return "\n\n".join(f"[{role}]\n{text}" for role, text in turns)


def score(result: Result, outcome: ProbeResult, arm: Arm) -> str:
    """The count and interval of repeated answers. Empty if there is only one."""
    tally = outcome.tally(arm)
    if tally.graded + tally.errors < 2:
        return ""
    text = f"{tally.right} of {tally.graded} right"
    if result.is_sampled and (interval := tally.interval):
        text += f" (95% interval {interval[0]:.0%} to {interval[1]:.0%})"
    return text + (f", {tally.errors} unanswered" if tally.errors else "")


def grade_notes(answer: Answer) -> list[str]:
    """Why an answer has its grade, and who else has graded it."""
    notes = [answer.reason or answer.error or ""]
    if answer.override and answer.grade:
        notes = [f"Your grade. memlens said: {GRADE_TITLES[answer.grade].lower()}. {notes[0]}"]
    elif answer.judged and (grade := answer.settled_as):
        notes = [answer.judged.in_words(GRADE_TITLES[grade].lower())]
    if answer.second_opinion:
        notes.append(f"Second opinion: {GRADE_TITLES[answer.second_opinion].lower()}.")
    return notes


@dataclass(frozen=True, slots=True)
class ComparisonCell:
    text: str
    # A word for an outcome, which goes above the text, and its colour.
    badge: str = ""
    tone: str = ""

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.badge, self.text)))


@dataclass(frozen=True, slots=True)
class ComparisonRow:
    # For code to pick rows by: a key of _ROW_TITLES, or "ask:" and a question.
    key: str
    title: str
    cells: list[ComparisonCell]

    @property
    def differs(self) -> bool:
        return len(set(self.cells)) > 1

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "cells": list(map(str, self.cells)), "differs": self.differs}


def side_by_side(results: Sequence[Result]) -> list[ComparisonRow]:
    """Runs compared: a cell for each run in each row."""
    columns = [_cells(result) for result in results]
    titles = _ROW_TITLES if results else {}
    asks = (outcome.probe.ask for result in results for outcome in result.probes)
    return [
        ComparisonRow(
            key, title, [column.get(key, ComparisonCell("Not asked")) for column in columns]
        )
        for key, title in (titles | {f"ask:{ask}": f"“{ask}”" for ask in asks}).items()
    ]


def provenance(result: Result) -> dict[str, str]:
    """What a run was made with."""
    facts = {"Run": result.run, "Time": moment(result.time), "Regraded from": result.regraded_from}
    if pin := result.snapshot:
        facts["Export"] = f"{pin.name} (content {pin.fingerprint[:12]}, by {pin.analysed_with})"
    facts |= {"Answerer": result.answerer, "Model": result.model, "Judge": result.judge}
    facts |= {n.replace("_", " ").capitalize(): str(v) for n, v in result.settings.items()}
    return {name: value for name, value in facts.items() if value}


def _cells(result: Result) -> dict[str, ComparisonCell]:
    check = result.check
    is_checked = result.snapshot or result.live or check.after
    is_unasked = check.state == "clean" and not result.probes
    texts = {
        "stopped_at": next((stage.title for stage in stages(result) if stage.stopped), "–"),
        "memory": _MEMORY[check.state] if is_checked else "Not checked",
        "old_copies": f"{len(check.stale):,}" if check.state != "unknown" else "–",
        "claim": check.scenario.claim,
        "tested": tested(check.scenario) if is_checked else "Replies only",
        "export": result.export or "None",
        "answers": who_answered(result),
    }
    cells = {key: ComparisonCell(text) for key, text in texts.items()}
    note = "Needs answers" if is_unasked else ""
    cells["verdict"] = ComparisonCell(note, result.verdict.capitalize(), verdict_tone(result))
    for outcome in result.probes:
        said = next((answer.text for answer in outcome.of("after") if answer.text), "")
        parts = (score(result, outcome, "after"), said and f"“{said}”")
        cells[f"ask:{outcome.probe.ask}"] = ComparisonCell(
            "\n".join(filter(None, parts)), standing(outcome), standing_tone(outcome)
        )
    return cells
