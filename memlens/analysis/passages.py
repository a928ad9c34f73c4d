"""Finds a claim's passage by meaning, for the memories that share few words with their source."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from memlens.analysis.archive import Archive, Match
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
    def __init__(self, archive: Archive, models: Models) -> None:
        self._archive = archive
        self._models = models

    def search(
        self, claim: str, words: frozenset[str], allowed: Callable[[Message], bool], limit: int
    ) -> list[Match]:
        if not self._embedded:
            return []
        messages, vectors = self._embedded
        found: dict[str, Message] = {}
        for row in np.argsort(-(vectors @ self._models.vectors([claim])[0])):
            if len(found) < limit and allowed(messages[row]):
                found[messages[row].id] = messages[row]
            elif len(found) == limit:
                break
        return [self._archive.match(words, message) for message in found.values()]

    def closest(self, claim: str, words: frozenset[str], matches: list[Match]) -> list[Match]:
        """Each match with its likeness, and with a passage if words gave it none or a poor one."""
        pairs = self.pairs(claim, matches)
        likeness = dict(zip(pairs, self._models.likeness(pairs), strict=True))
        found = []
        for match in matches:
            own = self.pairs(claim, [match])
            alike, text = max(((likeness[pair], pair[1]) for pair in own), default=(0.0, ""))
            if len(match.words) < 2:
                match = replace(match, passage=text, words=words & keywords(text))
            found.append(replace(match, likeness=alike))
        return found

    def pairs(self, claim: str, matches: list[Match]) -> list[tuple[str, str]]:
        """The claim with each text that could be the passage of one of these."""
        is_large = self._archive.is_large
        return [(claim, text) for match in matches for text in _options(match, is_large) if text]

    @cached_property
    def _embedded(self) -> tuple[list[Message], "Vectors"] | None:
        """Everyone's words if there is room, or else the person's."""
        everyone = self._archive.testimony
        for messages in (everyone, [one for one in everyone if one.speaker == "user"]):
            if 0 < len(messages) <= MOST_SENTENCES:
                pieces = [(one, text) for one in messages for text in _pieces(one)]
                if 0 < len(pieces) <= MOST_SENTENCES:
                    texts = [text for _, text in pieces]
                    return [one for one, _ in pieces], self._models.vectors(texts)
        return None


def _options(match: Match, is_large: bool) -> list[str]:
    """In a long message, words that single out a passage save reading the rest."""
    singled_out = len(match.words) >= 2 and len(match.message.text) > 4 * SHORT
    # Among so many messages, another sentence would be alike only by chance.
    singled_out |= is_large and (bool(match.words) or match.message.speaker == "assistant")
    return [match.passage[:READ_CHARS], *([] if singled_out else _pieces(match.message))]


def _pieces(message: Message) -> list[str]:
    text = message.text[:READ_CHARS]
    found = [text[start:end].strip() for start, end in spans(text)]
    return [text.strip(), *found] if len(text) <= SHORT and found[1:] else found
