"""Work that runs in the background, says where it is, and can be cancelled."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from memlens.runtime.progress import Progress

Outcome = TypeVar("Outcome")


class Cancelled(BaseException):
    """Raised from a cancelled job's `progress`. Like Ctrl-C, it passes `except Exception`."""


class Job(Generic[Outcome]):
    def __init__(
        self,
        work: Callable[[Progress], Outcome],
        after: "Job[Outcome] | None" = None,
        step: str = "Starting",
    ) -> None:
        """Start the work at once, or when the job `after` has ended."""
        self._position = (step, 0.0)
        self._after = after
        self._cancelled = threading.Event()
        self._ended = threading.Event()
        self._future: Future[Outcome] = Future()
        # A daemon, so that closing the program does not wait for it.
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def position(self) -> tuple[str, float]:
        """What is happening now, and the share done."""
        earlier = self._after
        return earlier.position if earlier else self._position

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """Have the work stop when it next reports progress."""
        self._cancelled.set()
        if earlier := self._after:
            earlier.cancel()

    def has_ended(self, wait: float | None = 0) -> bool:
        return self._ended.wait(wait)

    def outcome(self) -> Outcome:
        """Wait for what the work returns, or raise what it raised."""
        return self._future.result()

    def _run(self, work: Callable[[Progress], Outcome]) -> None:
        try:
            if self._after:
                self._after.has_ended(wait=None)
                self._after = None
            self._future.set_result(work(self._report))
        except BaseException as error:
            self._future.set_exception(error)
        finally:
            self._ended.set()

    def _report(self, step: str, done: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self._position = (step, min(1.0, max(0.0, done)))


_SECONDS_BETWEEN = 0.2


def wait_for(
    work: Callable[[Progress], Outcome], step: str, progress: Progress, seconds: float = math.inf
) -> Outcome:
    """Run work as a job and wait for it, calling `progress` on this thread. Cancels if late."""
    job, deadline = Job(work, step=step), time.monotonic() + seconds
    try:
        while not job.has_ended(wait=_SECONDS_BETWEEN):
            if time.monotonic() > deadline:
                raise TimeoutError
            progress(*job.position)
    finally:
        job.cancel()
    return job.outcome()
