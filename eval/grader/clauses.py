"""An answer as clauses, in which each word is asserted, denied, recalled or only supposed."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from memlens.language import lexicon
from memlens.language.sentences import spans
from memlens.language.stance import terms
from memlens.language.words import Kind, stem

from .cues import Standing, cued
from .doubt import Doubt

_JOINT = re.compile(
    r"[;—()]|\b(?:but|however|whereas|while|(?:al)?though|because|now that)\b|, (?=so\b)"
    r"|,? and (?=(?:your?|ha(?:ve|s) an?)\b)|, and (?=the\b)|, (?=who\b)",
    re.IGNORECASE,
)
_TURNS = re.compile(r"(?:but|however|so (?:I|your?|it))\b", re.IGNORECASE)
_SOMEONE = re.compile(
    r"^\W*(?:and |it is )?(?:your|his|her) (\w+)|\bis your (\w+)'s\W*$", re.IGNORECASE
)
# "Old Street" is a name, and no sign that the street is a former one.
_OLD_IN_NAME = re.compile(r"\bOld(?= [A-Z])")


@dataclass(slots=True)
class Word:
    text: str
    stem: str
    kind: Kind
    standing: Standing
    focus: bool
    start: int


@dataclass(frozen=True)
class Clause:
    text: str
    words: list[Word]
    # 2 after "but" or "so", 1 if it opens the answer, and 0 otherwise.
    prominence: int = 0

    @cached_property
    def plain_words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text.lower()))

    @cached_property
    def stems(self) -> set[str]:
        return {word.stem for word in self.words}


def read_words(text: str, doubts: Iterable[Doubt] = ()) -> list[Word]:
    words = [word for start, end in spans(text) for word in _sentence(text, start, end)]
    stretches: list[tuple[Standing, int, int]] = [*cued(text)]
    stretches += [("possible", doubt.start, doubt.end) for doubt in doubts]
    for standing, start, end in stretches:
        for word in _between(words, start, end):
            if _overrules(standing, word.standing):
                word.standing = standing
                word.focus |= standing == "denied"
    return words


def read_clauses(answer: str, doubts: Iterable[Doubt], topic: Set[str]) -> list[Clause]:
    """`topic` holds the stems of the question and the wordings."""
    words, found = read_words(answer, doubts), []
    for start, end in spans(answer):
        joints = (joint.start() for joint in _JOINT.finditer(answer, start, end))
        for left, right in pairwise([start, *joints, end]):
            own = _between(words, left, right)
            text = answer[left:right].strip(" ,;—()")
            opens = bool(own) and own[0] is words[0] and not _JOINT.match(text)
            clause = Clause(text, own, 2 if _TURNS.match(text) else int(opens))
            if _is_about_another(clause, topic):
                for word in own:
                    word.standing = "elsewhere"
            found.append(clause)
    return found


def _between(words: list[Word], start: int, end: int) -> list[Word]:
    first, last = (bisect_left(words, at, key=lambda word: word.start) for at in (start, end))
    return words[first:last]


def _sentence(text: str, start: int, end: int) -> Iterator[Word]:
    sentence, place = _OLD_IN_NAME.sub("the", text[start:end]), 0
    for term in terms(sentence):
        whole = re.compile(rf"(?<![A-Za-z]){re.escape(term.text)}(?![a-z])").search(sentence, place)
        place = whole.start() if whole else max(place, sentence.find(term.text, place))
        yield Word(term.text, term.stem, term.kind, term.mode, term.focus, start + place)
        # An ISO date is three terms in one place.
        place += "-" not in term.text


def _overrules(cue: Standing, read: Standing) -> bool:
    # "You said not to use it" still denies.
    return read == "affirmed" if cue == "past" else not (cue == "former" and read == "denied")


def _is_about_another(clause: Clause, topic: Set[str]) -> bool:
    """Where a sister lives, or the port in production, is no answer about the person or staging."""
    stems = clause.stems
    for group in lexicon.CONTRASTS:
        members = set(map(stem, group)) - {"work", "home"}
        if members & topic and members & stems and members.isdisjoint(topic & stems):
            return True
    named = _SOMEONE.search(clause.text)
    who = (named[1] or named[2]).lower() if named else ""
    reports = not lexicon.TELLING.isdisjoint(clause.plain_words) or "you" in clause.plain_words
    return who in lexicon.OTHER_PEOPLE - {"assistant"} and stem(who) not in topic and not reports
