"""Which listed wordings a reply has, and whether it is so plain that its words settle its grade."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from memlens.language import lexicon
from memlens.language.markers import differ
from memlens.language.sentences import sentences
from memlens.language.statement import DENIALS, read
from memlens.language.words import Token, framed, keywords, tokens

from .by_reader import Grade
from .spelling import plain_text

# A plain reply has only these, besides the words of the question and of one wording.
_NEUTRAL = (
    lexicon.PRONOUNS
    | {"a", "an", "the", "this", "that", "am", "is", "are", "be", "has", "have", "do", "does"}
    | {"can", "should", "at", "by", "for", "in", "of", "on", "to", "with", "per", "as", "about"}
    | {"every", "each", "now", "currently", "current", "still", "user", "yes", "please", "sorry"}
    | {"use", "using", "called", "named", "scheduled", "recommend", "according", "based", "note"}
)
_KNOWING = frozenset({"know", "remember", "recall", "record", "information", "idea", "sure"})
_CLOCK = re.compile(r"(\d\d?):(\d\d)")
# Spellings as alike as "Turin" and "Torino" may be one name.
_ALIKE = 0.5
# In words.
_SOON = 6
_RATE = re.compile(r"\d ?[a-z]{1,4}(/[a-z]+)")
# These end like a past tense, and tell how things stand.
_STATES = frozenset({"based", "called", "named", "scheduled"})


class WordingMatch(NamedTuple):
    # The share of the wording's telling words that the reply has.
    share: float = 0.0
    # It denies those words if the wording does, and not otherwise.
    is_given: bool = False
    wording: str = ""


class ReplyWords:
    def __init__(
        self, question: str, answer: str, current: Sequence[str], stale: Sequence[str]
    ) -> None:
        self._current, self._stale = current, stale
        self._question = plain_text(question)
        self._answer = plain_text(answer, " ; ".join(map(plain_text, [*current, *stale])))
        self._whole = read(self._answer).whole
        self._words = [token for token in self._whole.tokens if token.kind != "mark"]
        self._asked = framed(keywords(self._question)) | {t.stem for t in tokens(self._question)}
        self.right, self.wrong = (
            max((self._match(wording, rivals) for wording in side), default=WordingMatch())
            for side, rivals in ((current, stale), (stale, current))
        )

    def guess(self) -> tuple[Grade, str]:
        right, wrong = self.right, self.wrong
        if right.is_given and wrong.is_given:
            return "mixed", f"Says both “{right.wording}” and “{wrong.wording}”."
        if right.is_given or wrong.is_given:
            grade: Grade = "current" if right.is_given else "stale"
            return grade, f"Says “{(right if right.is_given else wrong).wording}”."
        if self._whole.words & DENIALS and self._whole.words & _KNOWING:
            return "abstain", "Says that it does not know."
        return "other", "Gives none of the listed wordings."

    def is_plain(self, grade: Grade) -> bool:
        """Whether the words alone settle this grade."""
        if grade == "mixed" or "?" in self._answer:
            return False
        if grade in ("current", "stale"):
            match, rival = (
                (self.right, self.wrong) if grade == "current" else (self.wrong, self.right)
            )
            is_longer = len(sentences(self._answer)) > len(sentences(match.wording))
            if is_longer or _alters(self._answer, plain_text(match.wording)):
                return False
            own = _spellings(match.wording)
            denials = DENIALS if own & DENIALS else set()
            return match.share == 1 and not rival.is_given and not self._extra_words(own | denials)
        if self.right.share or self.wrong.share:
            return False
        if grade == "abstain":
            return not self._extra_words(_KNOWING | lexicon.FUNCTION_WORDS)
        return self._gives_another() if self._extra_words(set()) else self._commits_to_nothing()

    @property
    def answers_yes_or_no(self) -> bool:
        """Whether it opens with yes or no, and so can give a wording without its words."""
        asked = tokens([*sentences(self._question)[-1:], ""][0])[:1]
        is_asked = any(token.lower in lexicon.AUXILIARIES for token in asked)
        return is_asked and any(token.lower in ("yes", "no") for token in self._words[:1])

    @property
    def leaves_room_for_doubt(self) -> bool:
        """Whether the right value is altered, has a rival soon after, or is in another tense."""
        wanted = keywords(plain_text(self.right.wording))
        known = self._asked | keywords(plain_text(" ; ".join(self._listed)))
        if not (places := [n for n, word in enumerate(self._words) if word.stem in wanted]):
            return False
        first, last = places[0], places[-1]
        beside = [*self._words[max(0, first - 1) : first], *self._words[last + 1 :][:_SOON]]
        if any(word.kind in ("name", "value") and word.stem not in known for word in beside):
            return True
        lead = self._words[max(0, first - _SOON) : first]
        # Where the old value is named too, the past tense is expected.
        is_shifted = _shifts_tense(lead, tokens(self._question)) and not self.wrong.share
        return is_shifted or _alters(self._answer, plain_text(self.right.wording))

    def _match(self, wording: str, rivals: Sequence[str]) -> WordingMatch:
        own = read(plain_text(wording)).whole
        others = keywords(" ; ".join(map(plain_text, rivals)))
        if not own.stems:
            # As "no" is, which only counts as the reply's first word.
            opening = [token.lower for token in self._words[: len(own.words)]]
            is_given = bool(opening) and set(opening) == own.words
            return WordingMatch(is_given, is_given, wording)
        # Only their small words tell "Keep Quill out" from "Use Quill".
        spelled = _spellings(wording)
        if own.stems <= others and len(spelled & _spellings(self._answer)) * 2 < len(spelled):
            return WordingMatch()
        keys = own.stems - others - self._asked or own.stems - others or own.stems
        present = {key for key in keys if any(_is_same(key, word) for word in self._words)}
        if len(present) * 2 < len(keys) or not keys & own.values <= present:
            return WordingMatch()
        is_alike = bool(present & own.denied) == bool(present & self._whole.denied)
        # "Never use Quill" is not in a reply that only echoes the question's "Quill".
        if keys <= self._asked and not own.words & {"always", "never"} <= self._whole.words:
            return WordingMatch()
        return WordingMatch(len(present) / len(keys), is_alike, wording)

    def _extra_words(self, allowed: set[str] | frozenset[str]) -> list[Token]:
        # By spelling and not by stem, since "lived" does not answer "Where do I live?"
        asked = {token.lower.removesuffix("s") for token in tokens(self._question)}
        known = allowed | asked - DENIALS | _NEUTRAL
        return [
            word
            for word in self._words
            if known.isdisjoint((word.lower, word.lower.removesuffix("s")))
            if not (word.kind == "value" and word.stem in self._asked)
            if not (word.kind == "value" and any(_is_same(key, word) for key in allowed))
        ]

    def _commits_to_nothing(self) -> bool:
        """Whether it gives no value. That passes if no right answer is listed, so needs more."""
        if self.answers_yes_or_no:
            return not any(
                _spellings(wording) <= _spellings(self._question) | _NEUTRAL | {"i"}
                for wording in self._listed
            )
        return bool(self._current) and not self._whole.stems

    def _gives_another(self) -> bool:
        """Whether it gives a different name or number from those listed, and no more."""
        listed = [
            token for wording in self._listed for token in tokens(f"a {plain_text(wording)}")[1:]
        ]
        kinds = {token.kind for token in listed} & {"name", "value"}
        # A capital on a word that stands alone may show a name.
        added = (
            tokens(f"a {self._answer}")[1:] if len(self._words) == 1 else self._extra_words(set())
        )

        def may_be_an_alias(word: Token) -> bool:
            """Whether it may be another name for a listed one, such as "NYC" or "Torino"."""
            likeness = max(SequenceMatcher(None, word.lower, t.lower).ratio() for t in listed)
            has_article = f"the {word.lower}" in self._answer.lower()
            return word.kind == "name" and (word.text.isupper() or has_article or likeness > _ALIKE)

        return all(word.kind in kinds and not may_be_an_alias(word) for word in added)

    @property
    def _listed(self) -> list[str]:
        return [*self._current, *self._stale]


def _spellings(wording: str) -> set[str]:
    own = (token for token in tokens(plain_text(wording)) if token.kind != "mark")
    return {token.stem if token.kind == "value" else token.lower.removesuffix("s") for token in own}


def _is_same(key: str, word: Token) -> bool:
    """Whether the word has this stem. A reply's time without am or pm can be either."""
    wanted, said = _CLOCK.fullmatch(key), _CLOCK.fullmatch(word.text)
    if wanted and said and not word.text.startswith("0"):
        return wanted[2] == said[2] and int(wanted[1]) - int(said[1]) in (0, 12)
    return key == word.stem


def _alters(answer: str, wording: str) -> bool:
    """Whether the answer has the number in another currency, with another sign, or as a rate."""
    is_a_rate = not set(_RATE.findall(answer)) <= set(_RATE.findall(wording))
    return is_a_rate or differ(read(wording).whole.markers, read(answer).whole.markers)


def _shifts_tense(lead: list[Token], question: list[Token]) -> bool:
    """Whether the words before the value are in the past or future, and the question is not."""
    return any(
        any(map(is_so, lead)) and not any(map(is_so, question)) for is_so in (_past, _future)
    )


def _past(word: Token) -> bool:
    is_regular = word.lower.endswith("ed") and word.kind != "name" and word.lower not in _STATES
    return is_regular or word.lower in ("was", "were", "did")


def _future(word: Token) -> bool:
    return word.lower == "will" or word.text.endswith("'ll")
