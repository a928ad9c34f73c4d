"""Whether a reply is so plain that its grade does not rest on the grammar being right.

It says what a plain reply may hold, so an unforeseen turn of phrase is asked about.
"""

import re
from collections.abc import Sequence, Set
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from memlens.language import lexicon
from memlens.language.compare import framed
from memlens.language.sentences import sentences
from memlens.language.words import Token, keywords, tokens

from .doubt import Doubt
from .replies import reply_of, yes_or_no_question

# Words that leave a statement as it is, or only say where it comes from.
_NEUTRAL = (
    lexicon.PRONOUNS
    | lexicon.TELLING
    | {"a", "an", "the", "this", "that", "am", "is", "are", "be", "has", "have", "do", "does"}
    | {"can", "should", "and", "at", "by", "for", "in", "of", "on", "to", "with", "per", "as"}
    | {"every", "each", "now", "currently", "current", "still", "user", "yes", "please", "sorry"}
    | {"use", "using", "called", "named", "scheduled", "recommend"}
    | {"according", "based", "information", "provided", "remember", "say"}
)
# The few words by which one value is plainly set aside for another.
_CONTRASTING = (
    lexicon.CHANGES
    | lexicon.PAST_STATES
    | {"not", "no", "longer", "but", "from", "used", "was", "were", "previously", "instead"}
)
_TURNING = lexicon.FORMER | lexicon.FORMER_AHEAD | lexicon.REJECTIONS | lexicon.POSSIBLE
_TURNING |= lexicon.ENDINGS | lexicon.CHANGES
_GRUNT = re.compile("[A-Za-z][a-z]")
# Spellings as alike as "Turin" and "Torino" may be one name.
_ALIKE = 0.5


class Plainness:
    """All its texts are in plain spelling."""

    def __init__(self, question: str, answer: str, wordings: Sequence[str]) -> None:
        self._question, self._answer = question, answer
        self._listed = [token for wording in wordings for token in tokens(f"a {wording}")[1:]]
        self._asked = framed(keywords(question))
        self._topic = self._asked | {t.stem for t in tokens(question) if t.kind == "attitude"}
        self._known = self._asked | {t.stem for t in self._listed if t.kind != "function"}
        self._neutral = _NEUTRAL | {token.lower for token in tokens(question)}
        self._words = self._read(answer)
        # An ISO date is one word, though a wording may leave out its year.
        self._neutral |= {w.lower for w in self._words if w.text.startswith(f"{w.lower}-")}

    def gives_one(self, wording: str) -> bool:
        """It says a wording, and adds nothing that could take it back."""
        own = {token.lower for token in tokens(wording)}
        # A wording that is itself a denial can be given with any word of denial.
        if not own.isdisjoint(lexicon.NEGATORS | lexicon.REJECTIONS | {"out"}):
            own |= lexicon.NEGATORS
        added = self._added(self._words, own)
        return not added or self._is_detail(added, keywords(wording) - self._asked)

    def gives_one_for_the_other(self) -> bool:
        """As in "Turin, not Oslo", with nothing else."""
        return not self._added(self._words, _CONTRASTING | {t.lower for t in self._listed})

    def declines(self, doubts: Sequence[Doubt]) -> bool:
        """It says that it does not know, and nothing that could be a value."""
        rest = self._answer
        for doubt in doubts:
            rest = rest.replace(doubt.text, " ")
        names = [word for word in self._extra if word.kind in ("name", "value")]
        return not names and all(w.kind == "function" for w in self._added(tokens(rest)))

    def says_nothing(self) -> bool:
        """It has no word that could stand for a value."""
        return not yes_or_no_question(self._question) and all(
            word.kind == "function" or _GRUNT.fullmatch(word.text)
            for word in self._added(tokens(self._answer))
        )

    def is_a_bare_yes(self) -> bool:
        is_yes = yes_or_no_question(self._question) and reply_of(self._answer)
        return bool(is_yes) and not self._extra

    def gives_another(self) -> bool:
        """Where a name or a number is wanted, it gives a different one and no more."""
        kinds = {token.kind for token in self._listed} & {"name", "value"}
        # A capital on a word that stands alone may show a name.
        added = tokens(f"a {self._answer}")[1:] if len(self._words) == 1 else self._extra
        return bool(added) and all(w.kind in kinds and not self._may_be_an_alias(w) for w in added)

    def _is_detail(self, added: list[Token], value: Set[str]) -> bool:
        """They follow a value that came in the question's words: "It is at 10:00 every weekday"."""
        lead = list(takewhile(lambda word: word.stem not in value, self._words))
        is_answered = any(word.stem in self._asked for word in lead) and set(lead).isdisjoint(added)
        # "Norvane's rival" is not Norvane.
        owns = any(word.stem in value and word.text.endswith("'s") for word in self._words)
        turns = any(word.kind == "function" or word.lower in _TURNING for word in added)
        return is_answered and not (owns or turns or sentences(self._answer)[1:])

    @property
    def _extra(self) -> list[Token]:
        return self._added(self._words)

    def _added(self, words: list[Token], allowed: Set[str] = frozenset()) -> list[Token]:
        """Those that come from neither the question nor a wording."""
        return [
            word
            for word in words
            if word.kind != "mark" and word.stem not in self._known
            if self._neutral.isdisjoint((word.lower, word.lower.removesuffix("s")))
            if word.lower not in allowed
        ]

    def _read(self, text: str) -> list[Token]:
        """Its words, less the person's name in "Priya lives in Turin" and "Priya's desk"."""
        found = []
        for words in map(tokens, sentences(text)):
            for word, following in pairwise(words):
                is_subject = word is words[0] and following.text.endswith("s")
                is_name = word.kind in ("word", "name") and word.text[0].isupper()
                is_name &= word.stem not in self._known and following.stem in self._topic
                if not (is_name and (is_subject or word.text.endswith("'s"))):
                    found.append(word)
            found += words[-1:]
        return found

    def _may_be_an_alias(self, word: Token) -> bool:
        """As "the Steel City", "NYC" and "Torino" are."""
        if word.kind != "name":
            return False
        likeness = (SequenceMatcher(None, word.lower, t.lower).ratio() for t in self._listed)
        has_article = f"the {word.lower}" in self._answer.lower()
        return word.text.isupper() or has_article or max(likeness) > _ALIKE
