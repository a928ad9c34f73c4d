"""How firmly one clause gives one word of a wording."""

import re
from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from memlens.language import lexicon
from memlens.language.compare import framed
from memlens.language.words import keywords

from .clauses import Clause, Word
from .wordings import Wording

_PRESENT = lexicon.AUXILIARIES - {"did", "was", "were", "had", "been", "be"}
_ADDS = frozenset({"also", "too", "both", "either"})
_LIMITS = frozenset({"only", "just", "another"})
_NOW = frozenset({"now", "currently", "current", "nowadays", "today", "actually", "still"})
_HEDGES = keywords("think believe remember recall know far probably presumably likely")
_ADVISES = keywords("suggest try pick go grab take book order")
# Verbs whose past tense says what holds now.
_ARRIVALS = lexicon.CHANGES | {"joined", "adopted", "chose", "chosen", "became", "corrected"}
_NARRATES = re.compile(
    r"\b(?:was|were|did|last (?:year|month)|(?:you|we|they|s?he|who) (?:\w+ly )?"
    r"(?:\w{3,}[^e]ed|found|bought|had|went|saw|spent|grew))\b",
    re.IGNORECASE,
)
_OWN_SUBJECT = re.compile(r"(?:and )?(?:the|any|that|those)\b", re.IGNORECASE)


class Level(IntEnum):
    NONE = 0
    # As history, as a possibility, of someone else, or with the opposite stance.
    MENTIONED = 1
    # These two stand only if the other side is not given more firmly.
    RECALLED = 2
    IN_PASSING = 3
    ASSERTED = 4


class Topic(NamedTuple):
    # The stems of the question, and those with the stems of every wording.
    asked: Set[str]
    listed: Set[str]
    is_about_the_past: bool


def topic_of(question: str, wordings: list[str]) -> Topic:
    said, asked = set(re.findall(r"\w+", question.lower())), keywords(question)
    impersonal = question.lower().startswith(("wh", "how")) and said.isdisjoint(("i", "my", "we"))
    in_the_past = impersonal or not said.isdisjoint(("did", "was", "were"))
    listed = asked | keywords(" ; ".join(wordings))
    return Topic(asked, listed, in_the_past and said.isdisjoint(_PRESENT))


def level_of(key: Word, word: Word, clause: Clause, wording: Wording, topic: Topic) -> Level:
    denies = key.standing == "denied"
    if word.standing not in (key.standing, "denied" if denies else "affirmed"):
        if topic.is_about_the_past and not denies and word.standing in ("past", "former"):
            return Level.ASSERTED if word.standing == "past" else Level.RECALLED
        recalled = word.standing == ("former" if denies else "past")
        return Level.RECALLED if recalled else Level.MENTIONED
    said = clause.plain_words
    others = {w.stem for w in clause.words if w.kind != "attitude"} - topic.listed - _HEDGES
    if wording.is_universal and key.stem in topic.asked:
        # A flat "do not" is as wide as "never"; a flat "do" is not as wide as "always".
        as_wide = not said.isdisjoint(lexicon.UNIVERSALS | lexicon.HABITUAL)
        return Level.ASSERTED if as_wide or (denies and not others) else Level.MENTIONED
    if denies or topic.is_about_the_past or said & _ADDS:
        return Level.ASSERTED
    if (
        _NARRATES.search(clause.text)
        and said.isdisjoint(_ARRIVALS | _NOW | _PRESENT)
        and not {"from", "to"} <= said
    ):
        return Level.RECALLED
    if said & _LIMITS and others:
        return Level.RECALLED
    if not others or _is_to_the_point(clause, wording, topic):
        return Level.ASSERTED
    return Level.RECALLED if key.stem in wording.disputed else Level.IN_PASSING


def _is_to_the_point(clause: Clause, wording: Wording, topic: Topic) -> bool:
    """It takes up the question's words, takes a side, or says what holds now."""
    stems, said = clause.stems, clause.plain_words
    if clause.prominence == 1 and said & {"is", "are"} and "your" in said:
        return True
    # "The canteen is on floor 2" shares a word with a question about the desk, but not its subject.
    has_own_subject = _OWN_SUBJECT.match(clause.text) and clause.words[0].stem not in topic.asked
    if has_own_subject and not clause.prominence and not said & _NOW:
        return False
    if stems & framed(topic.asked - wording.stems) or said & _NOW:
        return True
    return bool(stems & _ADVISES) or any(word.kind == "attitude" for word in clause.words)
