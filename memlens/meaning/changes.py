"""Finds copies of a corrected claim that share too few words with it for the words to tell."""

from collections.abc import Sequence

from memlens.language.change import Change
from memlens.language.statement import Part, Statement, alone
from memlens.meaning.judge import Judge

# A stale copy fails a scenario, so the model must be surer than for a mere likeness.
SURE = 0.7


def reworded_copies(judge: Judge, change: Change, others: Sequence[Statement]) -> list[list[Part]]:
    """For each statement, its parts that assert the old claim in other words."""
    found: list[list[Part]] = [[] for _ in others]
    if not judge.models:
        return found
    asked = [
        (number, part, alone(old))
        for number, statement in enumerate(others)
        if not change.holds_new(statement)
        for part in statement.parts
        for old in change.retracted
        if change.may_repeat(part, old)
    ]
    there = judge.restatements([(alone(part), old) for _, part, old in asked])
    back = judge.restatements([(old, alone(part)) for _, part, old in asked])
    # A copy may say less than the old claim, or put it loosely, if the correction still denies it.
    loose = [n for n, sure in enumerate(there) if sure < SURE and (sure or back[n])]
    denied: set[int] = set()
    if change.new:
        clashes = judge.conflicts([(alone(asked[n][1]), change.new) for n in loose])
        denied = {n for n, clash in zip(loose, clashes, strict=True) if clash}
    for n, (number, part, _) in enumerate(asked):
        if (there[n] >= SURE or n in denied) and part not in found[number]:
            found[number].append(part)
    return found
