"""Waits for work that can block, while still reporting progress, and so can be cancelled."""

import math
import time
from collections.abc import Callable

from memlens.jobs import Job, Outcome
from memlens.progress import Progress

_SECONDS_BETWEEN = 0.2


def wait_for(
    work: Callable[[Progress], Outcome], step: str, progress: Progress, seconds: float = math.inf
) -> Outcome:
    """`progress` is called on this thread. Work that is given up ends when it next reports."""
    job, deadline = Job(work, step=step), time.monotonic() + seconds
    try:
        while not job.has_ended(wait=_SECONDS_BETWEEN):
            if time.monotonic() > deadline:
                raise TimeoutError
            progress(*job.position)
    finally:
        job.cancel()
    return job.outcome()
