"""Shortlists an export's messages by the words of its memories."""

import math
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from memlens.analysis.corpus import ASSISTANT, Corpus
from memlens.language.bulk import index_for
from memlens.language.index import Documents, Shares, highest
from memlens.language.words import framed, keywords
from memlens.records import Claim, Message

# The first and the last moment, in seconds.
Window = tuple[float, float]
ANY_TIME: Window = (-math.inf, math.inf)

# Only the start of a huge tool result is searched.
SEARCHED_CHARS = 20_000
# In postings: for all the searches together, the least for one, and for a quick look.
EFFORT, LEAST_EFFORT, QUICK_EFFORT = 50_000_000, 5_000, 600
MOST_TRIED = 5_000
# The weighted share of a memory's words that a quick look asks for.
CLOSE = 0.4
# Words with which a memory reports what was said, and which the speaker had no need of.
_FRAMING = {ASSISTANT} | keywords(
    "expresses mentions believes feels finds shares values considers views recently indicates "
    "describes emphasizes acknowledges appreciates conversation"
)


class MessageIndex:
    def __init__(self, corpus: Corpus, messages: list[Message]) -> None:
        self._messages = messages
        words: set[str] = set()
        for claim in corpus.progress.each(corpus.records.claims if messages else []):
            words.update(corpus.words(claim), sought_words(corpus, claim))
        # Every word that is ever looked for.
        self.words = framed(words)
        self.index = index_for(self.words, _openings(corpus, messages))
        self._spoken = np.array([message.speaker == "user" for message in messages], bool)
        self._times = np.array(
            [seconds(message.time) for message in corpus.progress.each(messages)]
        )
        effort = max(LEAST_EFFORT, EFFORT // max(1, len(corpus.claims)))
        # One memory's words are searched for several times in a row.
        self._shares = lru_cache(maxsize=1)(partial(self.index.shares, effort=effort))

    def holding(
        self, words: frozenset[str], spoken: bool, window: Window, least: float = 0.0
    ) -> Iterator[Message]:
        """The person's messages, or the others', that hold these words, best first.

        A message with no time is in any window.
        """
        numbers, shares = self._within(words, spoken, window, least)
        # The first few nearly always do.
        for start, end in ((0, 30), (30, MOST_TRIED)):
            if start < len(numbers):
                yield from self._numbered(numbers[highest(shares, end)[start:]])

    def best_share(self, words: frozenset[str], window: Window) -> float:
        """The largest share of the words that one message of the person's holds."""
        return float(self._within(words, True, window, 0.0)[1].max(initial=0.0))

    def _within(
        self, words: frozenset[str], spoken: bool, window: Window, least: float
    ) -> tuple[Documents, Shares]:
        numbers, shares = self._shares(words)
        wanted = (self._spoken[numbers] == spoken) & (shares >= least)
        if window != ANY_TIME:
            times = self._times[numbers]
            wanted &= ~((times < window[0]) | (times > window[1]))
        return numbers[wanted], shares[wanted]

    def holding_most(self, words: frozenset[str]) -> list[Message]:
        """The messages that hold most of the words, from a quick look at the rarest."""
        numbers, shares = self.index.shares(words, QUICK_EFFORT)
        close = (shares >= CLOSE).nonzero()[0]
        return self._numbered(numbers[close[highest(shares[close], 30)]]) if len(close) else []

    def during(self, window: Window) -> Iterator[Message]:
        order, times = self._by_time
        numbers = order[times.searchsorted(window[0]) : times.searchsorted(window[1], "right")]
        return (self._messages[number] for number in numbers[:MOST_TRIED])

    @cached_property
    def _by_time(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        order = self._times.argsort(kind="stable")
        return order, self._times[order]

    def _numbered(self, numbers: NDArray[np.int32]) -> list[Message]:
        return [self._messages[number] for number in numbers.tolist()]


def _openings(corpus: Corpus, messages: list[Message]) -> Iterator[str]:
    left = f"Long messages of which only the first {SEARCHED_CHARS:,} characters were searched"
    for message in corpus.progress.each(messages, 1):
        if len(text := message.text) > SEARCHED_CHARS:
            corpus.note_limit(1, left)
        yield text[:SEARCHED_CHARS]


def sought_words(corpus: Corpus, claim: Claim) -> frozenset[str]:
    return corpus.words(claim) - _FRAMING or frozenset(keywords(claim.text))


def seconds(time: datetime | None) -> float:
    return (time - datetime.min).total_seconds() if time else math.nan


def until(time: datetime | None) -> Window:
    return (-math.inf, seconds(time)) if time else ANY_TIME
