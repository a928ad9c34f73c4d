"""Gets a reply for each of many sessions: from the cache, or several at a time from a model."""

import random
import threading
import time
from collections.abc import Sequence
from itertools import count
from queue import Empty, SimpleQueue
from typing import NamedTuple

from memlens.errors import AnswerError, AnswererUnavailableError
from memlens.reading.masking import masked
from memlens.records.packing import storable
from memlens.runtime.progress import Progress

from .answerers import Answerer, Turn
from .cache import AnswerCache, input_key
from .endpoints import BusyError, SilenceError

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 90
RATE_LIMIT_RETRIES = 5
# After this many sessions in a row that time out or meet a server error, the rest would too.
FAILURES_IN_A_ROW = 3


class Response(NamedTuple):
    text: str | None = None
    error: str | None = None
    cached: bool = False


def ask_all(
    answerer: Answerer,
    sessions: Sequence[tuple[list[Turn], int]],
    progress: Progress,
    cache: AnswerCache | None = None,
) -> list[Response]:
    """A reply for each session and repeat. To cancel, raise an exception from `progress`."""
    keys = [
        input_key(answerer, *session) if cache else str(number)
        for number, session in enumerate(sessions)
    ]
    asker = _Asker(answerer, cache, dict(zip(keys, (turns for turns, _ in sessions), strict=True)))
    asker.run(progress)
    return [asker.replies[key] for key in keys]


class _Asker:
    def __init__(
        self, answerer: Answerer, cache: AnswerCache | None, sessions: dict[str, list[Turn]]
    ) -> None:
        self._answerer, self._cache, self._sessions = answerer, cache, sessions
        self.replies: dict[str, Response] = {}
        self._waiting: SimpleQueue[str] = SimpleQueue()
        for key in sessions:
            if cache and (text := cache.get(key)):
                self.replies[key] = Response(text, cached=True)
            else:
                self._waiting.put(key)
        # Once the model is known to be out of reach, nothing more is asked.
        self._unavailable: str | None = None
        self._failures = 0
        self._has_answered = False
        self._paused_until = 0.0
        self._cancelled = threading.Event()
        self._crash: Exception | None = None

    def run(self, progress: Progress) -> None:
        if self._waiting.empty():
            return
        try:
            self._answerer.prepare(progress)
        except AnswererUnavailableError as error:
            self._unavailable = str(error)
        if not (concurrency := getattr(self._answerer, "concurrency", 0)):
            while not self._waiting.empty():
                self._report(progress)
                self._ask(self._waiting.get())
            return
        try:
            # One session goes first, so that a wrong key or address is tried only once.
            self._in_threads(1, 1, progress)
            self._in_threads(concurrency, len(self._sessions), progress)
        finally:
            self._cancelled.set()

    def _in_threads(self, threads: int, most_each: int, progress: Progress) -> None:
        # Daemons, unlike an executor's threads, let Ctrl-C end the program during a slow request.
        workers = [
            threading.Thread(target=self._work, args=[most_each], daemon=True)
            for _ in range(threads)
        ]
        self._report(progress)
        for worker in workers:
            worker.start()
        for worker in workers:
            while worker.is_alive():
                worker.join(0.1)
                self._report(progress)
        if self._crash:
            raise self._crash

    def _work(self, most: int) -> None:
        try:
            for _ in range(most):
                if not self._cancelled.is_set():
                    self._ask(self._waiting.get_nowait())
        except Empty:
            pass
        except Exception as error:
            self._crash = error
            self._cancelled.set()

    def _report(self, progress: Progress) -> None:
        done, total = len(self.replies), len(self._sessions)
        step = f"Asking in fresh session {min(done + 1, total)} of {total}"
        if self._paused_until > time.monotonic():
            step = f"Waiting, because the server is busy ({done} of {total} done)"
        progress(step, done / total)

    def _ask(self, key: str) -> None:
        try:
            text = self._answer(self._sessions[key])
        except AnswerError as error:
            self.replies[key] = Response(error=storable(str(error)))
            self._failures += isinstance(error, BusyError)
            gave_up = isinstance(error, BusyError) and error.is_rate_limit
            # To wait out more timeouts from a server that has never answered would take minutes.
            hangs = isinstance(error, SilenceError) and not self._has_answered
            hopeless = gave_up or hangs or self._failures >= FAILURES_IN_A_ROW
            if hopeless or isinstance(error, AnswererUnavailableError):
                self._unavailable = str(error)
            return
        self._failures, self._has_answered = 0, True
        if self._cache:
            self._cache.put(key, text)
        self.replies[key] = Response(text)

    def _answer(self, turns: list[Turn]) -> str:
        for attempt in count():
            if self._cancelled.wait(max(0.0, self._paused_until - time.monotonic())):
                raise AnswerError("The run was stopped.")
            if self._unavailable:
                raise AnswererUnavailableError(self._unavailable)
            try:
                text = masked(storable(self._answerer.answer(turns)))
                break
            except BusyError as busy:
                self._back_off(busy, attempt)
        if not text.strip():
            raise AnswerError("The model's reply was empty.")
        return text

    def _back_off(self, busy: BusyError, attempt: int) -> None:
        """Pause every session, since a limit is shared; or give up by raising the error."""
        doubled = FIRST_WAIT_SECONDS * 2**attempt * random.uniform(1, 1.25)
        wait = doubled if busy.wait is None else busy.wait
        retries = RATE_LIMIT_RETRIES if busy.is_rate_limit else 1
        if attempt >= retries or wait > LONGEST_WAIT_SECONDS:
            raise busy
        self._paused_until = max(self._paused_until, time.monotonic() + wait)
