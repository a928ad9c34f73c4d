"""Finds a claim's passage by meaning, for the memories that share few words with their source."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.judging.local_models import Models
from memlens.language.sentences import spans
from memlens.language.words import keywords
from memlens.records import Message

if TYPE_CHECKING:
    from memlens.judging.models.encoder import Vectors

# A larger archive would take minutes to embed, so it is shortlisted by words alone.
MOST_SENTENCES = 6_000
READ_CHARS = 1_500
# A message this short is one passage.
SHORT = 160


class Passages:
    def __init__(self, archive: MessageArchive, models: Models) -> None:
        self._archive = archive
        self._models = models

    def search(
        self, claim: str, words: frozenset[str], allowed: Callable[[Message], bool], limit: int
    ) -> list[PassageMatch]:
        if not self._embedded:
            return []
        messages, vectors = self._embedded
        nearest: dict[str, Message] = {}
        for row in np.argsort(-(vectors @ self._models.vectors([claim])[0])):
            if len(nearest) < limit and allowed(messages[row]):
                nearest[messages[row].id] = messages[row]
            elif len(nearest) == limit:
                break
        return [self._archive.match(words, message) for message in nearest.values()]

    def closest(
        self, claim: str, words: frozenset[str], matches: list[PassageMatch]
    ) -> list[PassageMatch]:
        """Each match with its likeness, and with a passage if words gave it none or a poor one."""
        pairs = self.pairs(claim, matches)
        likeness = dict(zip(pairs, self._models.likeness(pairs), strict=True))
        compared = []
        for match in matches:
            own = self.pairs(claim, [match])
            alike, text = max(((likeness[pair], pair[1]) for pair in own), default=(0.0, ""))
            if len(match.words) < 2:
                match = replace(match, passage=text, words=words & keywords(text))
            compared.append(replace(match, likeness=alike))
        return compared

    def pairs(self, claim: str, matches: list[PassageMatch]) -> list[tuple[str, str]]:
        """The claim with each text that could be the passage of one of these."""
        is_large = self._archive.is_large
        return [(claim, text) for match in matches for text in _options(match, is_large) if text]

    @cached_property
    def _embedded(self) -> tuple[list[Message], "Vectors"] | None:
        """Each passage's message and vector: everyone's if there is room, or else the person's."""
        everyone = self._archive.testimony
        for messages in (everyone, [message for message in everyone if message.speaker == "user"]):
            if 0 < len(messages) <= MOST_SENTENCES:
                pieces = [(message, text) for message in messages for text in _pieces(message)]
                if 0 < len(pieces) <= MOST_SENTENCES:
                    texts = [text for _, text in pieces]
                    return [message for message, _ in pieces], self._models.vectors(texts)
        return None


def _options(match: PassageMatch, is_large: bool) -> list[str]:
    """The texts that could be a match's passage: just one, if its words single it out."""
    singled_out = len(match.words) >= 2 and len(match.message.text) > 4 * SHORT
    # Among so many messages, another sentence would be alike only by chance.
    singled_out |= is_large and (bool(match.words) or match.message.speaker == "assistant")
    return [match.passage[:READ_CHARS], *([] if singled_out else _pieces(match.message))]


def _pieces(message: Message) -> list[str]:
    text = message.text[:READ_CHARS]
    sentences = [text[start:end].strip() for start, end in spans(text)]
    return [text.strip(), *sentences] if len(text) <= SHORT and sentences[1:] else sentences
