"""How long work tells a page or a terminal where it is."""

from collections.abc import Callable

# Called with what is happening now, and the share of that work done, from 0 to 1.
Progress = Callable[[str, float], None]


class NotableStep(str):
    """A step that belongs in a log too, where progress is not shown: a download."""


def silent(_step: str, _done: float) -> None:
    """Report nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Map one stage's 0 to 1 onto its slice of the whole."""
    return lambda step, done: progress(step, start + (end - start) * done)
