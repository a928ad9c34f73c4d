"""What the person chose for each entry, and the edits and steps that carry it out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from memlens.fixing.patch import FileEdit, Patch
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.proposals import Action, Proposal, Tidying
from memlens.records import Claim
from memlens.vendor.fixing import Shelf


class Choice(NamedTuple):
    action: Action
    # For `reword`: the whole entry, without its bullet.
    text: str = ""


@dataclass(slots=True, kw_only=True)
class TidyPlan(Patch):
    tidying: Tidying
    # Without those that would have lost another entry, or its meaning.
    choices: dict[Entry, Choice] = field(default_factory=dict)
    # Edits that only the vendor's own assistant may make. They are among the steps.
    delegated: list[FileEdit] = field(default_factory=list)
    # By the path that entries are moved from.
    shelves: dict[str, Shelf] = field(default_factory=dict)
    # What each added entry becomes.
    additions: dict[Entry, Claim] = field(default_factory=dict)


def accepted(proposals: Iterable[Proposal]) -> dict[Entry, Choice]:
    return {entry: Choice(p.action) for p in proposals for entry in p.entries}
