"""What words alone show of two statements. Anything that is reworded needs the reader."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Literal

from memlens.language import lexicon
from memlens.language.markers import differ
from memlens.language.statement import DENIALS, Part, Statement
from memlens.language.words import stem

Relation = Literal["same", "conflict", "unrelated"]

_CONTRASTS = [frozenset(map(stem, group)) for group in lexicon.CONTRASTS]
_NEGATIONS = frozenset({"not", "no", "never", "longer"})
_JOINTS = frozenset({",", "(", "—", "and", "at", "because", "for", "in", "on", "since", "with"})
# In tokens.
_LONGEST_OPENING = 60


def relation(first: Statement, second: Statement) -> Relation:
    if first.key == second.key:
        return "same"
    if conflicts(first, second):
        return "conflict"
    return "same" if asserts(first, second.whole) or asserts(second, first.whole) else "unrelated"


def wording(part: Part) -> Hashable:
    return part.gist, part.markers, part.subject


def openings(part: Part) -> Iterator[Hashable]:
    """A part's wording, then each opening that the rest adds to: "Lives in Oslo" with a dog."""
    yield wording(part)
    if part.gist[-1:] == ("?",):
        return
    said = 0
    for number, token in enumerate(part.tokens[:_LONGEST_OPENING]):
        is_joint = token.lower in _JOINTS and DENIALS.isdisjoint(
            t.lower for t in part.tokens[number:]
        )
        if is_joint and said >= max(2, len(part.said) / 3):
            yield part.gist[:said], part.markers, part.subject
        said += part.said[said : said + 1] == (token,)


def wordings(statement: Statement) -> list[Hashable]:
    """A statement's wording, then those that open its sentences about the same person."""
    own = [part for part in statement.parts if part.subject == statement.whole.subject]
    own_openings = (opening for part in own if part.topic for opening in openings(part))
    return (
        list(dict.fromkeys([wording(statement.whole), *own_openings]))
        if statement.whole.topic
        else []
    )


def asserts(statement: Statement, part: Part) -> bool:
    return wording(part) in wordings(statement)


def frame(part: Part) -> Hashable:
    """A key that is equal for sentences that differ only in negation or in their values."""
    if part.gist[-1:] == ("?",):
        return wording(part)
    # In "Ticket 12 is closed" the number says which thing is meant, not what is true of it.
    naming = {
        token.stem
        for token, following in pairwise(part.tokens)
        if token is part.tokens[0] or following.lower in lexicon.AUXILIARIES | {":"}
    }
    ignored = _NEGATIONS | (part.values - naming)
    return tuple([word for word in part.gist if word not in ignored]), part.subject


def conflicts(first: Statement, second: Statement) -> bool:
    """Whether one has a sentence of the other's, but negated or with another value."""
    theirs = {frame(part): part for part in second.parts if part.stems - part.values}
    return any(
        _opposed(part, other) and not (asserts(first, other) and asserts(second, part))
        for part in first.parts
        if (other := theirs.get(frame(part)))
    )


def _opposed(first: Part, second: Part) -> bool:
    is_negated = [not _NEGATIONS.isdisjoint(part.words) for part in (first, second)]
    if any(is_negated):
        return not all(is_negated) and first.values == second.values
    # Two events can both have happened.
    return differ_literally(first, second) and not (first.is_event or second.is_event)


def differ_literally(first: Part, second: Part) -> bool:
    """Whether each has a number, date or address that the other lacks, or their signs differ."""
    return differ(first.markers, second.markers) or bool(
        first.values - second.values and second.values - first.values
    )


def denies(first: Part, second: Part) -> bool:
    """Whether just one of them denies a word that they share."""
    return bool((first.denied ^ second.denied) & first.stems & second.stems)


def may_disagree(first: Part, second: Part) -> bool:
    ours, theirs = first.names | first.values, second.names | second.values
    return denies(first, second) or bool(ours - second.stems and theirs - first.stems)


def has_the_words_of(larger: Part, smaller: Part) -> bool:
    """Whether `larger` has all the words of `smaller`, with no sign that they disagree.

    This only hints at a repeat, so use it where the export gives cause to expect one.
    """
    is_within = bool(smaller.stems) and smaller.stems <= larger.stems
    is_alike = same_subject(larger, smaller) and not differ(larger.markers, smaller.markers)
    return is_within and is_alike and not may_disagree(larger, smaller)


def either_has_the_words(first: Part, second: Part) -> bool:
    """`has_the_words_of`, in either order."""
    return has_the_words_of(first, second) or has_the_words_of(second, first)


def same_subject(first: Part, second: Part) -> bool:
    """Whether both are about one thing, unlike the sister's city and the person's."""
    for side, other in ((first, second), (second, first)):
        if side.subject and side.subject.isdisjoint(other.subject | other.stems):
            return False
    sides = ((group & first.stems, group & second.stems) for group in _CONTRASTS)
    return not any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in sides)
