"""A rebuilt session, and the parts that it is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from memlens.language.spans import Span, gaps
from memlens.prompting import Block
from memlens.records import Claim, View

# `assumed`: the export does not say whether it loads. `withheld`: none of it is sent.
Delivery = Literal["standing", "retrieved", "assumed", "withheld"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    delivery: Delivery
    block: Block
    # The memories that the model gets, and those of this source that it does not.
    memories: list[Claim]
    left_out: list[Claim] = field(default_factory=list)
    # Where each of them lies in the source's text, by id.
    spans: Mapping[str, Span] = field(default_factory=dict)
    # The source is a file's own text, not a list that was made from its memories.
    is_file: bool = False
    # For a retrieved part: how it was found, and whether that is the vendor's own method.
    method: str | None = None
    approximate: bool = False
    # What comes between the part before and this one.
    separator: str = "\n\n"

    @property
    def view(self) -> View:
        return self.block.source.view

    @property
    def path(self) -> str:
        return self.block.source.path

    @property
    def text(self) -> str:
        return self.block.text

    @property
    def unsent(self) -> int:
        return sum(len(text) for _, text in self.cuts)

    @property
    def cuts(self) -> list[tuple[int, str]]:
        """Each stretch of the source that is not sent, with its first line."""
        text, cuts = self.block.source.text, []
        line, counted = 1, 0
        for start, end in gaps(self.block.kept, len(text)):
            if piece := text[start:end].strip():
                first = text.index(piece, start)
                line, counted = line + text.count("\n", counted, first), first
                cuts.append((line, piece))
        return cuts


@dataclass(frozen=True, slots=True)
class Context:
    parts: list[Part]
    notes: list[str] = field(default_factory=list)
    total_budget: int | None = None

    @property
    def standing(self) -> str:
        return _joined([part for part in self.parts if part.delivery != "retrieved"])

    @property
    def standing_size(self) -> int:
        """The characters that are sure to be sent, without the headings that a vendor adds."""
        return sum(part.block.used for part in self.parts if part.delivery == "standing")

    @property
    def retrieved(self) -> str:
        return _joined([part for part in self.parts if part.delivery == "retrieved"])

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.standing, self.retrieved)))

    @property
    def memories(self) -> list[Claim]:
        return [memory for part in self.parts for memory in part.memories]


def _joined(parts: list[Part]) -> str:
    sent = [part for part in parts if part.text]
    return "".join(part.separator * bool(number) + part.text for number, part in enumerate(sent))
