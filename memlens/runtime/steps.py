"""Says how far an analysis has got, often enough for the person to cancel it at once."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from memlens.runtime.progress import Progress, silent

Item = TypeVar("Item")

_SECONDS_BETWEEN = 0.1


class StepProgress:
    def __init__(
        self, progress: Progress = silent, costs: Mapping[str, float] | None = None
    ) -> None:
        """`costs` maps each step's title to about how long it takes beside the others."""
        self._progress, self._costs = progress, costs or {}
        self._total = sum(self._costs.values()) or 1.0
        self._step, self._start, self._span, self._done, self._due = "", 0.0, 0.0, 0.0, 0.0

    def begin(self, step: str) -> None:
        self._step, self._start, self._done = step, self._start + self._span, 0.0
        self._span = self._costs[step] / self._total
        self._say(step)

    def each(self, items: Collection[Item], until: float = 0.0) -> Iterator[Item]:
        """Yields the items, reporting progress until this share of the step is done."""
        start, now = self._done, time.monotonic
        for number, item in enumerate(items):
            if now() >= self._due:
                self._done = max(self._done, start + (until - start) * number / len(items))
                self._say(self._step)
            yield item
        self._done = max(self._done, until)

    def batches(self, items: Sequence[Item], size: int, until: float) -> Iterator[Sequence[Item]]:
        return self.each([items[at : at + size] for at in range(0, len(items), size)], until)

    def pulse(self) -> None:
        if time.monotonic() >= self._due:
            self._say(self._step)

    def report_aside(self, step: str, done: float) -> None:
        """Reports work that was not foreseen, such as a download, without moving the share."""
        # In its own type, so that a notable step stays one.
        self._say(type(step)(f"{step}: {done:.0%}"))

    def _say(self, step: str) -> None:
        self._progress(str(step), min(1.0, self._start + self._span * self._done))
        self._due = time.monotonic() + _SECONDS_BETWEEN
