"""How likely a passage is to be a claim's source, with the models' help."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from memlens.analysis import cues
from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.dating import is_on_its_day
from memlens.analysis.likelihood import SoughtClaim, features, log_odds
from memlens.analysis.passages import Passages
from memlens.judging.local_models import Models
from memlens.language.lexicon import FIRST_PERSON
from memlens.language.words import keywords
from memlens.records import Message

# A logistic regression, fitted by `python -m benchmarks.fit_sources`.
BIAS = -3.08
WEIGHTS = {
    "coverage with the turn before": 3.47,
    "rare words shared": 0.27,
    "share of the passage": 1.23,
    "on its day": -0.77,
    "on another day": -4.84,
    "opening words": 0.77,
    "relevance": 0.07,
    "relevance over other chats": 0.21,
    "likeness": -1.42,
    "likeness over other chats": 3.18,
    "a first-hand rival": -1.45,
    "speaks of someone else": -1.96,
}
BY_WORDS, BY_MEANING, RANKED = 6, 3, 4
RANKED_IF_LARGE = 2
# What unrelated texts score.
_NO_RELEVANCE, _NO_LIKENESS = -11.0, 0.2
_SPEAKS_OF_SELF = re.compile(rf"\b(?:me|{'|'.join(sorted(FIRST_PERSON))})\b", re.IGNORECASE)


class Ranker:
    def __init__(self, archive: MessageArchive, models: Models) -> None:
        self._archive = archive
        self._models = models
        self.passages = Passages(archive, models)
        self._known_odds: dict[tuple[str, datetime | None, str], float] = {}

    def read_ahead(self, searches: list[tuple[SoughtClaim, list[PassageMatch]]]) -> None:
        """Asks the models about many claims at once, which is quicker. The answers are cached."""
        leading = [(sought, self._leading(sought, matches)) for sought, matches in searches]
        self._models.likeness(
            [
                pair
                for sought, matches in leading
                for pair in self.passages.pairs(sought.spoken, matches)
            ]
        )
        self._models.relevance(
            [
                (sought.spoken, _context(match))
                for sought, matches in leading
                for match in self.passages.closest(sought.spoken, sought.words, matches)
            ]
        )

    def rank(
        self, sought: SoughtClaim, by_words: list[PassageMatch], allowed: Callable[[Message], bool]
    ) -> list[PassageMatch]:
        matches = self.shortlist(sought, by_words, allowed)
        if all(_is_chance(sought, match) for match in matches):
            return []
        odds = (
            BIAS + sum(WEIGHTS[name] * row[name] for name in WEIGHTS)
            for row in self.features(sought, matches)
        )
        return [
            replace(match, likelihood=1 / (1 + math.exp(-own)))
            for match, own in zip(matches, odds, strict=True)
            if not _is_chance(sought, match)
        ]

    def shortlist(
        self, sought: SoughtClaim, by_words: list[PassageMatch], allowed: Callable[[Message], bool]
    ) -> list[PassageMatch]:
        def in_time(message: Message) -> bool:
            return is_on_its_day(sought.claim, message) is not False and allowed(message)

        candidates = self._leading(sought, by_words)
        candidates += self.passages.search(sought.spoken, sought.words, in_time, BY_MEANING)
        distinct = list({match.message.id: match for match in candidates}.values())
        compared = self.passages.closest(sought.spoken, sought.words, distinct)
        compared.sort(key=lambda m: -self._odds(sought, m) - 18 * (m.likeness or 0))
        return compared[:RANKED]

    def _leading(self, sought: SoughtClaim, by_words: list[PassageMatch]) -> list[PassageMatch]:
        most = RANKED_IF_LARGE if self._archive.is_large else BY_WORDS
        return sorted(by_words, key=partial(self._odds, sought), reverse=True)[:most]

    def _odds(self, sought: SoughtClaim, match: PassageMatch) -> float:
        """A match's log odds on its words, as the message was first matched."""
        key = sought.claim.id, sought.claim.written_at, match.message.id
        if key not in self._known_odds:
            self._known_odds[key] = log_odds(self._archive, sought, match)
        return self._known_odds[key]

    def features(self, sought: SoughtClaim, matches: list[PassageMatch]) -> list[dict[str, float]]:
        relevance = self._models.relevance([(sought.spoken, _context(m)) for m in matches])
        opening = [word for word in sought.statement.whole.topic if word in sought.words][:3]
        rows = [
            features(self._archive, sought, match)
            | {"relevance": relevant, "likeness": match.likeness or 0.0}
            | {"opening words": len(keywords(_context(match)) & set(opening)) / 3}
            for match, relevant in zip(matches, relevance, strict=True)
        ]
        for match, row in zip(matches, rows, strict=True):
            chats = (other.message.session for other in matches)
            others = [
                r for r, chat in zip(rows, chats, strict=True) if chat != match.message.session
            ]
            lead = row["relevance"] - max([_NO_RELEVANCE, *(r["relevance"] for r in others)])
            margin = row["likeness"] - max([_NO_LIKENESS, *(r["likeness"] for r in others)])
            second_hand = not row["first-hand"]
            of_self = match.message.speaker == "user" or _SPEAKS_OF_SELF.search(_context(match))
            row["relevance over other chats"] = min(8.0, max(-5.0, lead))
            # On its own day, every rival is from the same chat.
            row["likeness over other chats"] = 0.0 if row["on its day"] else margin
            row["speaks of someone else"] = second_hand and bool(of_self)
            row["a first-hand rival"] = second_hand and any(
                r["first-hand"] == 1 and r["likeness"] > row["likeness"] - 0.2 for r in rows
            )
        return rows


def _is_chance(sought: SoughtClaim, match: PassageMatch) -> bool:
    """Whether a match is too weak to count, as a terse remark can share a word with anything."""
    likeness = match.likeness or 0.0
    if cues.is_question(match.passage) and not sought.about_assistant:
        return match.coverage < 0.5 and likeness < 0.55
    terse = min(len(sought.words), len(keywords(_context(match)))) <= 2
    return len(match.words) < 2 and likeness < (0.55 if terse else 0.3)


def _context(match: PassageMatch, width: int = 600) -> str:
    """The message, or as much of it around the passage as the model reads."""
    text = match.message.text
    start = 0 if len(text) <= width else max(0, text.find(match.passage) - width // 4)
    return text[start : start + width]
