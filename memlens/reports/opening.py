"""What opens one session, in the Overview's figures: its memories, files and budgets."""

from collections import Counter
from dataclasses import dataclass

from memlens.context import ContextBuilder, Part
from memlens.context.report import SessionReport, report
from memlens.context.usage import Spent
from memlens.prompting import total_fill
from memlens.records import Reach
from memlens.reports.loading import Loaded, loaded
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Opened:
    """One file or list. Its shares add up to its own size, without what the vendor adds to it."""

    part: Part
    loaded: Loaded
    spent: Counter[Spent]

    @property
    def size(self) -> int:
        block = self.part.block
        return next((fill.size for fill in block.fills if fill.unit == "characters"), block.size)

    @property
    def unsent(self) -> int:
        return min(self.size, self.part.unsent) if self.part.text else self.size

    @property
    def in_memories(self) -> int:
        return min(self.size - self.unsent, self.spent["memories"] + self.spent["copies"])

    @property
    def is_cut(self) -> bool:
        block = self.part.block
        return bool(block.reason and block.otherwise == "cut" and self.unsent)

    @property
    def is_over(self) -> bool:
        return any(fill.is_over for fill in self.loaded.fills)


@dataclass(frozen=True, slots=True)
class Opening:
    report: SessionReport
    files: list[Opened]
    # How many of the memories that the Overview counts have each reach in this session.
    memories: Counter[Reach]
    # How many of those of unknown reach are taken to load.
    assumed: int

    @property
    def characters(self) -> int:
        return self.report.context.standing_size

    @property
    def together(self) -> Loaded | None:
        if not (budget := self.report.context.total_budget):
            return None
        blocks = [file.part.block for file in self.files]
        return Loaded("All files together", self.characters, [total_fill(blocks, budget)])

    def warnings(self) -> list[str]:
        """Each budget that cuts or is exceeded, and then each that is nearly full."""
        over: list[str] = []
        tight: list[str] = []
        measured = []
        for file in self.files:
            if file.is_cut and not (file.is_over and file.part.block.fills):
                over.append(f"{file.loaded.name} is cut. {file.part.block.reason}")
            elif file.part.text or file.is_cut:
                measured.append(file.loaded)
        for whole in filter(None, [*measured, self.together]):
            if (fill := whole.fullest) and fill.is_tight:
                sentence = f"{whole.name}: {fill.figures}, {fill.state}. {fill.consequence}"
                (over if fill.is_over else tight).append(sentence)
        return over + tight


def opening(snapshot: Snapshot, builder: ContextBuilder) -> Opening:
    whole = report(snapshot, builder)
    parts = whole.context.parts
    counted = {m for m in builder.memories if m.status == "current" and m.counts_as == "memory"}
    return Opening(
        whole,
        [Opened(part, loaded(part), spent) for part, spent in zip(parts, whole.spent, strict=True)],
        Counter(map(builder.reach, counted)),
        sum(m in counted for part in parts if part.delivery == "assumed" for m in part.memories),
    )
