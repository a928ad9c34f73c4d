"""Who, in one exchange, first gave what a memory says: the person, a tool or the assistant."""

from collections.abc import Callable

from memlens.analysis import cues
from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.likelihood import SoughtClaim
from memlens.analysis.message_index import SEARCHED_CHARS
from memlens.analysis.passages import Passages
from memlens.records import Message

# The weighted share of a claim's words that a speaker must add, to be its source.
ADDS_ENOUGH = 0.2
# How much closer in meaning the assistant must be than what it was answering.
CLOSER = 0.15
# The assistant restates people in the claim's own words, so theirs count for more.
ASSISTANT_DISCOUNT = 0.8


class Witnesses:
    def __init__(self, archive: MessageArchive, passages: Passages | None) -> None:
        self._archive = archive
        self._passages = passages

    def matches(self, sought: SoughtClaim, messages: list[Message]) -> list[PassageMatch]:
        matches = [self._archive.match(sought.words, message) for message in messages]
        if self._passages and sought.spoken:
            return self._passages.closest(sought.spoken, sought.words, matches)
        return matches

    def first(
        self, sought: SoughtClaim, match: PassageMatch, allowed: Callable[[Message], bool]
    ) -> PassageMatch:
        """The message that first said it: one that the assistant restated, or an answer."""
        if sought.about_assistant:
            return match
        if match.message.speaker == "user":
            answers = filter(allowed, self._archive.answers_to(match.message))
            match = self._answer(sought, match, self.matches(sought, list(answers)))
        if match.message.speaker != "assistant":
            return match
        turn = self._archive.turn_before(match.message)
        earlier = self.matches(sought, [m for m in turn if m.speaker != "assistant" and allowed(m)])
        return max(self._restated(sought, match, earlier), key=support, default=match)

    def confirmation(
        self, match: PassageMatch, allowed: Callable[[Message], bool]
    ) -> Message | None:
        if match.message.speaker != "assistant":
            return None
        reply = self._archive.reply_to(match.message)
        asked = match.message.text.rstrip().endswith("?")
        return reply if reply and cues.agrees(reply.text, asked) and allowed(reply) else None

    def _answer(
        self, sought: SoughtClaim, asked: PassageMatch, answers: list[PassageMatch]
    ) -> PassageMatch:
        """The answer that adds most to a question, or else the question. "Why?" is no source."""
        adding = [
            answer
            for answer in answers
            if self._adds(sought, answer, [asked]) >= ADDS_ENOUGH
            if answer.message.speaker == "tool" or cues.HEDGE.search(answer.passage)
        ]
        return max(adding, key=support, default=asked)

    def _restated(
        self, sought: SoughtClaim, said: PassageMatch, earlier: list[PassageMatch]
    ) -> list[PassageMatch]:
        adds = self._adds(sought, said, earlier)
        if cues.HEDGE.search(said.passage) and adds:
            return []
        noted = cues.ACKNOWLEDGEMENT.search(said.message.text[:SEARCHED_CHARS])

        def is_restated(source: PassageMatch) -> bool:
            if source.message.speaker == "tool":
                return support(source) >= support(said) * 0.45
            if noted:
                return support(source) >= support(said) * 0.15
            if cues.is_question(source.passage):
                return not adds and bool(source.words)
            close = (source.likeness or 0) >= (said.likeness or 1) - CLOSER
            return (source.coverage > 0 and source.coverage >= adds * 1.5) or (close and not adds)

        return list(filter(is_restated, earlier))

    def _adds(self, sought: SoughtClaim, match: PassageMatch, earlier: list[PassageMatch]) -> float:
        known = {word for other in earlier for word in self._archive.words_of(other.message)}
        return self._archive.index.coverage(sought.words, match.words - known)


def support(match: PassageMatch) -> float:
    return match.coverage if match.likeness is None else match.coverage / 2 + match.likeness


def guess_among(matches: list[PassageMatch]) -> PassageMatch | None:
    """The assistant's hedged words, if they add what nobody else in the turn said."""
    stated = frozenset().union(*(m.words for m in matches if m.message.speaker != "assistant"))
    guesses = (m for m in matches if m.message.speaker == "assistant" and m.words - stated)
    return next((match for match in guesses if cues.HEDGE.search(match.passage)), None)


def strength(match: PassageMatch, own_doing: bool = False) -> float:
    if match.likelihood is not None:
        return match.likelihood
    if own_doing:
        return support(match) * (
            1.0 if match.message.speaker == "assistant" else ASSISTANT_DISCOUNT
        )
    if match.message.speaker == "user":
        return support(match) * (0.6 if cues.is_question(match.passage) else 1.0)
    return support(match) * (ASSISTANT_DISCOUNT if match.message.speaker == "assistant" else 0.9)
