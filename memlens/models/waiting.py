"""Waits for work that can block, while still reporting progress, and so can be cancelled."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import TypeVar

from memlens.progress import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN = 0.2


def wait_for(
    work: Callable[[Progress], Result], step: str, progress: Progress, seconds: float = math.inf
) -> Result:
    """`progress` is called on this thread. Work that is given up ends when it next reports."""
    outcome: Future[Result] = Future()
    latest, given_up = (step, 0.0), threading.Event()

    def report(step: str, done: float) -> None:
        nonlocal latest
        if given_up.is_set():
            raise CancelledError
        latest = step, done

    def run() -> None:
        try:
            outcome.set_result(work(report))
        except BaseException as error:
            outcome.set_exception(error)

    deadline = time.monotonic() + seconds
    # An executor's thread would keep the program from exiting.
    threading.Thread(target=run, daemon=True).start()
    try:
        while not wait([outcome], _SECONDS_BETWEEN).done:
            if time.monotonic() > deadline:
                raise TimeoutError
            progress(*latest)
    finally:
        given_up.set()
    return outcome.result()
