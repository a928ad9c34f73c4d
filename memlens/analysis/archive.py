"""Searches an export's messages for the passage that supports a claim."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, takewhile
from typing import NamedTuple

from memlens.analysis.corpus import Corpus
from memlens.analysis.message_index import SEARCHED_CHARS, MessageIndex, Window
from memlens.language.lookup import LookupTable
from memlens.language.sentences import spans
from memlens.language.words import keywords
from memlens.records import Message

SHORTLIST = 12
NEARBY_CHARS = 400
PASSAGE_SENTENCES = 3
# An agent can make thousands of calls in one turn.
LONGEST_TURN = 200
MESSAGES_CACHED = 20_000
# With more messages of the person's than this, any words have many weak matches by chance.
LARGE = 6_000


@dataclass(frozen=True, slots=True)
class PassageMatch:
    message: Message
    passage: str
    words: frozenset[str]
    # The weighted share of the claim's words that the passage holds.
    coverage: float
    # Set when nothing but their words links the passage to the claim.
    likelihood: float | None = None
    # Set when a model has compared them.
    likeness: float | None = None


class _Sentences(NamedTuple):
    """The searched part of a message."""

    sentences: list[tuple[int, int]]
    # Where each sentence stands among them, and its words that some memory has, if there are any.
    words: dict[int, tuple[str, ...]]


class MessageArchive:
    def __init__(self, corpus: Corpus) -> None:
        messages = corpus.records.messages
        self._sessions: dict[tuple[str | None, str], list[Message]] = defaultdict(list)
        self._place: dict[str, int] = {}
        for message in corpus.progress.each(messages, 0.02):
            session = self._sessions[message.owner, message.session]
            self._place[message.id] = len(session)
            session.append(message)
        self.testimony = list(filter(_is_testimony, corpus.progress.each(messages)))
        self._testimony_by_session: dict[str, list[Message]] = defaultdict(list)
        for message in corpus.progress.each(self.testimony):
            self._testimony_by_session[message.session].append(message)
        self.is_large = sum(message.speaker == "user" for message in self.testimony) > LARGE
        self.messages = MessageIndex(corpus, self.testimony)
        self.index = self.messages.index
        read = partial(_read, corpus.messages, self.messages.words)
        self._read = LookupTable(read, MESSAGES_CACHED)

    def search(
        self,
        words: frozenset[str],
        allowed: Callable[[Message], bool],
        window: Window,
        least: float,
        speakers: tuple[bool, ...] = (True, False),
    ) -> list[PassageMatch]:
        """The best passages of the messages that hold at least this share of the words.

        The person's (True) are shortlisted apart from the others', as long replies crowd them out.
        """
        return [
            self.match(words, message)
            for spoken in speakers
            for message in islice(
                filter(allowed, self.messages.holding(words, spoken, window, least)), SHORTLIST
            )
        ]

    def match(self, words: frozenset[str], message: Message) -> PassageMatch:
        """The shortest run of sentences that holds the most of these words."""
        sentences, holding = self._read[message.id]
        held = {
            n: words.intersection(own) for n, own in holding.items() if not words.isdisjoint(own)
        }
        # Each set of words, with the first of the shortest runs that hold it.
        runs: dict[frozenset[str], tuple[int, int]] = {}
        for further in range(PASSAGE_SENTENCES if len(held) > 1 else 1):
            for first, shared in held.items():
                if first + further in held:
                    for later in range(first + 1, first + further + 1):
                        shared |= held.get(later, shared)
                    runs.setdefault(shared, (sentences[first][0], sentences[first + further][1]))
        if not runs:
            return PassageMatch(message, "", frozenset(), 0.0)
        values = [word for word in words if word[0].isdecimal()]

        def weight(shared: frozenset[str]) -> float:
            # "At 09:30" is no source for "at 10:00", however much else they share.
            return self.index.total(shared) / (2 if values and shared.isdisjoint(values) else 1)

        best = max(runs, key=weight)
        start, end = runs[best]
        return PassageMatch(
            message, message.text[start:end], best, weight(best) / self.index.total(words)
        )

    def said_in(self, session: str) -> list[Message]:
        return self._testimony_by_session.get(session, [])

    def words_around(self, match: PassageMatch, words: frozenset[str]) -> frozenset[str]:
        """Which of these words are near a passage, counting the end of the message before it."""
        message = match.message
        sentences, holding = self._read[message.id]
        start = message.text.find(match.passage)
        near = range(start - NEARBY_CHARS, start + len(match.passage) + NEARBY_CHARS)
        nearby = [word for n, own in holding.items() if sentences[n][0] in near for word in own]
        place = self._place[message.id]
        if place and 0 in near:
            earlier = self._sessions[message.owner, message.session][place - 1]
            if _is_testimony(earlier):
                nearby += _closing_words(earlier.text[-NEARBY_CHARS:])
        return words.intersection(nearby)

    def turn_before(self, message: Message) -> list[Message]:
        """What was said from the person's last turn up to this message."""
        session = self._sessions[message.owner, message.session]
        end = start = self._place[message.id]
        while start > 0 and not session[start].opens_turn:
            start -= 1
        turn = session[start:end]
        return list(filter(_is_testimony, turn[:1] + turn[1:][-LONGEST_TURN:]))

    def said_before(self, message: Message, most: int) -> list[Message]:
        session = self._sessions[message.owner, message.session]
        end = self._place[message.id]
        return list(filter(_is_testimony, session[max(0, end - 4 * most) : end]))[-most:]

    def answers_to(self, message: Message) -> list[Message]:
        """What was said from this message up to the person's next."""
        session = self._sessions[message.owner, message.session]
        start = self._place[message.id] + 1
        turn = takewhile(lambda later: not later.opens_turn, session[start : start + 8])
        return list(filter(_is_testimony, turn))

    def said_after(self, message: Message, most: int) -> list[Message]:
        session = self._sessions[message.owner, message.session]
        start = self._place[message.id] + 1
        return list(filter(_is_testimony, session[start : start + 4 * most]))[:most]

    def words_of(self, message: Message) -> set[str]:
        """The words of a message that some memory has too."""
        return {word for own in self._read[message.id].words.values() for word in own}

    def reply_to(self, message: Message) -> Message | None:
        """The person's next words, if they came straight after this message."""
        session = self._sessions[message.owner, message.session]
        start = self._place[message.id] + 1
        following = next((m for m in session[start : start + 4] if _is_testimony(m)), None)
        return following if following and following.speaker == "user" else None


def _is_testimony(message: Message) -> bool:
    return message.speaker != "system" and not message.from_memory and bool(message.text)


def _read(messages: dict[str, Message], wanted: set[str], name: str) -> _Sentences:
    text = messages[name].text[:SEARCHED_CHARS]
    sentences = spans(text)
    words = (wanted.intersection(keywords(text[start:end])) for start, end in sentences)
    return _Sentences(sentences, {n: tuple(own) for n, own in enumerate(words) if own})


@lru_cache(maxsize=4_096)
def _closing_words(text: str) -> tuple[str, ...]:
    return tuple(keywords(text))
