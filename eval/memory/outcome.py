"""The result of a memory check."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.unread import Unread
from memlens.context import StoredInputs
from memlens.records import Claim, Message

from ..scenarios.scenario import Scenario

MemoryState = Literal["stale", "missing", "unknown", "unsure", "clean"]
Topic = Literal["unmatched", "owner", "effort", "ruled out", "earlier", "stored", "judge"]


class Remark(NamedTuple):
    topic: Topic
    text: str


@dataclass(slots=True, kw_only=True)
class MemoryCheck:
    scenario: Scenario
    state: MemoryState
    reason: str
    remarks: list[Remark] = field(default_factory=list)
    # Copies of the old claim that can still reach an answer, and those that `apply` fixed.
    stale: list[Claim] = field(default_factory=list)
    fixed: list[Claim] = field(default_factory=list)
    # Text that may be a copy and is undecided, the likeliest first; and why each may be, by id.
    possible: list[Claim] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    # What the person has said is a copy, and is not.
    confirmed: list[Claim] = field(default_factory=list)
    dismissed: list[Claim] = field(default_factory=list)
    # What keeps memory from being clean until the person has looked: files that could hold a copy,
    # and how many entries neither a model nor the person has compared with the claim.
    unread: list[Unread] = field(default_factory=list)
    unchecked: int = 0
    # Wherever the correction is held, whether or not it can reach a session.
    corrected: list[Claim] = field(default_factory=list)
    # Records of the old claim that do not assert it to a new session.
    history: list[Claim] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    before: list[Claim] = field(default_factory=list)
    after: list[Claim] = field(default_factory=list)
    reconstructed: bool = False
    # What else its sessions are built from.
    stored: StoredInputs | None = None
    finder: CopyFinder | None = field(default=None, repr=False, compare=False)

    @property
    def is_unsettled(self) -> bool:
        return bool(self.possible or self.unread or self.unchecked)

    @property
    def notes(self) -> list[str]:
        return [remark.text for remark in self.remarks]

    def note(self, topic: Topic, text: str) -> None:
        self.remarks.append(Remark(topic, text))

    def remarks_except(self, *topics: Topic) -> list[Remark]:
        return [remark for remark in self.remarks if remark.topic not in topics]
