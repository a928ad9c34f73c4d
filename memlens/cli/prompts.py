"""Asks a person at a terminal about possible copies and proposed changes, one at a time."""

import sys
from typing import TYPE_CHECKING

import click

from memlens.cli import output

if TYPE_CHECKING:
    from memlens.eval import MemoryCheck, Opinion, Scenario
    from memlens.fixing.choosing import Proposal
    from memlens.store.snapshot import Snapshot

# A judge's, by the id of a memory. They are shown, and are never the default answer.
Opinions = dict[str, "Opinion"]


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def settle_doubts(
    check: "MemoryCheck",
    scenario: "Scenario",
    snapshot: "Snapshot",
    opinions: Opinions | None = None,
) -> "Scenario":
    """Ask about each doubt in a check. Each answer is stored at once, so stopping loses none."""
    from memlens import eval as evaluation

    if check.is_unsettled:
        output.warn(f"\nThe old claim: “{check.scenario.claim}”")
    for number, memory in enumerate(check.possible):
        output.warn(f"\nPossible copy {number + 1} of {len(check.possible)}, in {memory.place}")
        output.warn(f"  {memory.text}\n  {check.doubts[memory.id]}")
        if opinions and memory.id in opinions:
            output.warn(f"  {opinions[memory.id].in_words()}")
        answers = {"y": "yes", "n": "no", "s": "skip", "x": "no to all the rest"}
        answer = choose("Does it still say the old claim?", answers, "s")
        if answer != "s":
            memories = check.possible[number:] if answer == "x" else [memory]
            scenario = evaluation.settle_copies(scenario, snapshot, memories, answer == "y")
        if answer == "x":
            break
    if check.unread:
        output.warn("\nThese were not read:")
        for file in check.unread:
            output.warn(f"  {file.path}: {file.why}")
        if click.confirm("Have you made sure that none holds the old claim?", err=True):
            evaluation.settle_files(scenario, snapshot, [file.path for file in check.unread])
    if check.unchecked:
        output.warn("\nWithout the models, a copy in other words is not found.")
        if click.confirm("Have you looked through memory for one yourself?", err=True):
            evaluation.settle_the_rest(scenario, snapshot)
    return scenario


def approve(
    proposals: list["Proposal"], scenario: "Scenario", snapshot: "Snapshot", opinions: Opinions
) -> "Scenario":
    """The scenario with the edits that the person accepts or types."""
    from memlens import eval as evaluation

    for number, proposal in enumerate(proposals, start=1):
        output.warn(f"\nChange {number} of {len(proposals)}, in {proposal.entry.place}")
        output.warn(f"  {proposal.why}\n  Now: {proposal.was}")
        answer, text = _decide(proposal, scenario.claim, opinions.get(proposal.entry.id))
        if answer == "n":
            scenario = evaluation.settle_copies(scenario, snapshot, proposal.memories, False)
        elif answer != "s":
            edit = evaluation.Edit(at=proposal.at, was=proposal.was, text=text or None)
            scenario = scenario.model_copy(update={"edits": [*scenario.edits, edit]})
    return scenario


def opinion_lines(opinion: "Opinion", claim: str, was: str) -> list[str]:
    from memlens.analysis.copies.wording import lost_words

    if opinion.text is None:
        return [opinion.in_words()]
    lost = (f"That would lose: {words}" for words in lost_words(claim, was, opinion.text))
    return [opinion.in_words(), f"{opinion.model} proposes: {opinion.text or '(removed)'}", *lost]


def _decide(proposal: "Proposal", claim: str, opinion: "Opinion | None") -> tuple[str, str | None]:
    from memlens.analysis.copies.wording import lost_words

    text, default = proposal.text, "s"
    for line in opinion_lines(opinion, claim, proposal.was) if opinion else ():
        output.warn(f"  {line}")
    judges = opinion.text if opinion else None
    while True:
        answers = {"e": "edit", "r": "remove it", "n": "not a copy", "s": "skip"}
        if judges not in (None, text):
            answers = {"j": "the judge's wording"} | answers
        if text is not None:
            answers = {"a": "accept"} | answers
            output.warn(f"  New: {text or '(removed)'}")
            for words in lost_words(claim, proposal.was, text):
                output.warn(f"  Would be lost: {words}")
        answer = choose("What should happen?", answers, default)
        # What the person has just chosen is shown with its losses, and Enter then accepts it.
        default = "a"
        if answer == "e":
            text = click.prompt("  Type the whole entry", err=True).strip() or proposal.was
        elif answer == "j":
            text = judges
        elif answer == "r":
            text = ""
        else:
            return answer, text


def choose(question: str, answers: dict[str, str], default: str) -> str:
    offered = ", ".join(f"[{key}] {meaning}" for key, meaning in answers.items())
    kind = click.Choice(list(answers), case_sensitive=False)
    return str(
        click.prompt(f"{question} {offered}", default, type=kind, show_choices=False, err=True)
    )
