"""Searches an export's messages for the passage that supports a claim."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from memlens.language.index import WordIndex
from memlens.language.sentences import spans
from memlens.language.words import keywords
from memlens.records import Message

# Only the start of a huge tool result is searched.
SEARCHED_CHARS = 20_000
NEARBY_CHARS = 400
PASSAGE_SENTENCES = 3
SHORTLIST = 12
_HAS_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Match:
    message: Message
    passage: str
    words: frozenset[str]
    # The weighted share of the claim's words that the passage holds.
    coverage: float
    # Set when nothing but their words links the passage to the claim.
    likelihood: float | None = None
    # Set when a model has compared them.
    likeness: float | None = None


class Archive:
    def __init__(self, messages: list[Message]) -> None:
        self._sessions: dict[tuple[str | None, str], list[Message]] = defaultdict(list)
        self._place: dict[str, int] = {}
        for message in messages:
            session = self._sessions[message.owner, message.session]
            self._place[message.id] = len(session)
            session.append(message)
        self.testimony = [message for message in messages if _is_testimony(message)]
        self._testimony_by_session: dict[str, list[Message]] = defaultdict(list)
        for message in self.testimony:
            self._testimony_by_session[message.session].append(message)

    @cached_property
    def index(self) -> WordIndex:
        """Built on first use, since an export of chats alone has nothing to look for."""
        return WordIndex(keywords(message.text[:SEARCHED_CHARS]) for message in self.testimony)

    def search(self, words: set[str], allowed: Callable[[Message], bool]) -> list[Match]:
        """The best passages. The person's are shortlisted apart, as long replies crowd them out."""
        matches = []
        for spoken in (True, False):

            def wanted(number: int, spoken: bool = spoken) -> bool:
                message = self.testimony[number]
                return (message.speaker == "user") == spoken and allowed(message)

            hits = self.index.search(words, SHORTLIST, wanted)
            matches += [self.match(words, self.testimony[number]) for number, _ in hits]
        return matches

    def match(self, words: set[str], message: Message) -> Match:
        """The shortest run of sentences that holds the most of these words."""
        found = _sentences(message.text[:SEARCHED_CHARS])
        best = Match(message, "", frozenset(), 0.0)
        for length in range(1, PASSAGE_SENTENCES + 1):
            for first in range(len(found) - length + 1):
                if found[first][2].isdisjoint(words):
                    continue
                run = found[first : first + length]
                shared = frozenset(word for _, _, held in run for word in held & words)
                if (coverage := self._coverage(words, shared)) > best.coverage:
                    best = Match(message, message.text[run[0][0] : run[-1][1]], shared, coverage)
        return best

    def said_in(self, session: str) -> list[Message]:
        return self._testimony_by_session.get(session, [])

    def words_around(self, match: Match) -> set[str]:
        """Those near a passage. A reply seldom repeats the question, so that counts as near."""
        message = match.message
        start = message.text.find(match.passage)
        near = range(start - NEARBY_CHARS, start + len(match.passage) + NEARBY_CHARS)
        found = [words for at, _, words in _sentences(message.text[:SEARCHED_CHARS]) if at in near]
        place = self._place[message.id]
        if place and 0 in near:
            earlier = self._sessions[message.owner, message.session][place - 1]
            if _is_testimony(earlier):
                found += [words for _, _, words in _sentences(earlier.text[-NEARBY_CHARS:])]
        return set().union(*found)

    def turn_before(self, message: Message) -> list[Message]:
        """What was said from the person's last turn up to this message."""
        session = self._sessions[message.owner, message.session]
        end = start = self._place[message.id]
        while start > 0 and session[start].speaker != "user":
            start -= 1
        return [earlier for earlier in session[start:end] if _is_testimony(earlier)]

    def said_before(self, message: Message, most: int) -> list[Message]:
        session = self._sessions[message.owner, message.session]
        end = self._place[message.id]
        return list(filter(_is_testimony, session[max(0, end - 4 * most) : end]))[-most:]

    def answers_to(self, message: Message) -> list[Message]:
        """What was said from this message up to the person's next."""
        session = self._sessions[message.owner, message.session]
        start = self._place[message.id] + 1
        turn = takewhile(lambda later: later.speaker != "user", session[start : start + 8])
        return list(filter(_is_testimony, turn))

    def words_of(self, message: Message) -> set[str]:
        return {word for *_, words in _sentences(message.text[:SEARCHED_CHARS]) for word in words}

    def reply_to(self, message: Message) -> Message | None:
        """The person's next words, if they came straight after this message."""
        session = self._sessions[message.owner, message.session]
        start = self._place[message.id] + 1
        following = next((m for m in session[start : start + 4] if _is_testimony(m)), None)
        return following if following and following.speaker == "user" else None

    def _coverage(self, words: set[str], shared: frozenset[str]) -> float:
        coverage = self.index.coverage(words, shared)
        values = {word for word in words if _HAS_DIGIT.match(word)}
        # "At 09:30" is no source for "at 10:00", however much else they share.
        return coverage / 2 if values and values.isdisjoint(shared) else coverage


def _is_testimony(message: Message) -> bool:
    return bool(message.text) and message.speaker != "system" and not message.from_memory


@lru_cache(maxsize=4096)
def _sentences(text: str) -> list[tuple[int, int, frozenset[str]]]:
    return [(start, end, frozenset(keywords(text[start:end]))) for start, end in spans(text)]
