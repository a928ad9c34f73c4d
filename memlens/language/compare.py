"""Whether two statements say the same thing, opposite things, or neither."""

import re
from collections.abc import Set
from itertools import pairwise
from typing import Literal

from memlens.language import lexicon
from memlens.language.markers import differ
from memlens.language.statement import Part, Statement
from memlens.language.subjects import of_different_things, one_names_a_country, same_subject
from memlens.language.tongues import NEGATED, fill_one_slot, give_rival_values
from memlens.language.words import stem, tokens

Relation = Literal["same", "conflict", "unrelated"]

# Parts are compared pairwise, so a very long entry is judged on its opening ones.
MAX_PARTS = 24
_NUMBERED = re.compile(
    r"(?:#|\b(?!UTC|GMT)[A-Z]{2,}-|(?i:\b(?:ticket|issue|pr|bug|step|phase|chapter|task) ))(\d+)"
)
_FRAMES = [frozenset(map(stem, frame)) for frame in lexicon.FRAMES]
_SINGLE_VALUED = frozenset(map(stem, lexicon.SINGLE_VALUED))
_SLOTS = _SINGLE_VALUED | {"work"}


def relation(first: Statement, second: Statement) -> Relation:
    if first.key == second.key:
        return "same"
    if conflicts(first, second):
        return "conflict"
    return "same" if asserts(first, second.whole) or asserts(second, first.whole) else "unrelated"


def asserts(statement: Statement, part: Part) -> bool:
    """True if the statement says all that the part says, and perhaps more."""
    return covers(statement.whole, part) or (
        len(statement.parts) > 1 and any(covers(own, part) for own in statement.parts)
    )


def conflicts(first: Statement, second: Statement) -> bool:
    for one in first.parts[:MAX_PARTS]:
        for other in second.parts[:MAX_PARTS]:
            if _opposed(one, other) and not (asserts(first, other) and asserts(second, one)):
                return True
    return False


def may_oppose(statement: Statement) -> bool:
    """False if it has nothing to conflict over. Two such statements never conflict."""
    whole = statement.whole
    return bool(
        whole.values
        or whole.markers
        or any(
            focus or mode == "former" or word in _SLOTS for _, word, _, mode, focus in whole.terms
        )
        or whole.takes_one_value
    )


def covers(larger: Part, smaller: Part) -> bool:
    if len(smaller.stems - larger.stems - smaller.subject) * 5 > len(smaller.stems):
        return False
    wanted = [word for word in smaller.topic if word not in smaller.subject & larger.subject]
    shared = [word for word in wanted if word in larger.topic]
    missing = set(wanted).difference(shared)
    # One word in five may be reworded, but never a name or a value.
    if not shared or len(missing) * 5 > len(wanted) or missing & (smaller.values | smaller.names):
        return False
    if any(larger.topic[word] != smaller.topic[word] for word in shared):
        return False
    if not same_subject(larger, smaller) or substituted(larger, smaller):
        return False
    if differ(larger.markers, smaller.markers):
        return False
    if missing and not smaller.text.isascii() and fill_one_slot(larger.text, smaller.text):
        return False
    extra = len(set(larger.topic) - larger.subject - set(shared))
    if len(wanted) == 1:
        return not extra and larger.has_attitude == smaller.has_attitude
    if len(wanted) == 2 and extra:
        return extra <= 3 and (wanted[0], wanted[1]) in pairwise(larger.topic)
    return extra <= 2 * len(wanted) and not swapped(list(larger.topic), list(smaller.topic))


def differ_literally(first: Part, second: Part) -> bool:
    """Each has a number, a date or an address that the other lacks, or their signs differ."""
    signs = differ(first.markers - {NEGATED}, second.markers - {NEGATED})
    return signs or bool(first.values - second.values and second.values - first.values)


def swapped(first: list[str], second: list[str]) -> bool:
    """ "Ana manages Bo" has the same words as "Bo manages Ana"."""
    return len(first) == len(second) >= 3 and first == [second[-1], *second[1:-1], second[0]]


def substituted(first: Part, second: Part) -> bool:
    """A sentence repeated but for one word differs in that word on purpose."""
    return _slot(first, second) is not None


def _slot(first: Part, second: Part) -> int | None:
    """The one position at which two otherwise equal topics differ."""
    if len(first.topic) != len(second.topic):
        return None
    pairs = enumerate(zip(first.topic, second.topic, strict=True))
    differing = [index for index, (one, other) in pairs if one != other]
    return differing[0] if len(differing) == 1 else None


def _opposed(first: Part, second: Part) -> bool:
    if (first.subject or second.subject) and not same_subject(first, second):
        return False
    if _outdates(first, second) or _outdates(second, first):
        return same_subject(first, second)
    if first.stems.isdisjoint(second.stems) or not _clash(first, second):
        return False
    return same_subject(first, second) and not of_different_things(first, second)


def _clash(first: Part, second: Part) -> bool:
    return (
        _rival_markers(first, second)
        or (first.takes_one_value and give_rival_values(first.text, second.text))
        or _denies(first, second)
        or _denies(second, first)
        or (
            (_rival_values(first, second) or _rival_words(first, second))
            and _both_assert(first, second)
        )
    )


def _outdates(newer: Part, older: Part) -> bool:
    """ "Moved from Oslo to Turin" and "used to live in Oslo" both end "Lives in Oslo"."""
    if not (former := newer.former):
        return False
    ended = former & older.topic.keys() & (older.names | older.values)
    if not ended or set(older.topic.values()) != {"affirmed"}:
        return False
    rest = older.topic.keys() - former - older.subject
    return not older.is_event and rest <= framed(newer.topic.keys())


def framed(words: Set[str]) -> set[str]:
    """The words, and the other wordings of the same relations."""
    return set(words).union(*(frame for frame in _FRAMES if not frame.isdisjoint(words)))


def _rival_markers(first: Part, second: Part) -> bool:
    """A journey out and the journey back can both be true."""
    if first.markers == second.markers:
        return False
    routes = any(kind == "route" for kind, _ in first.markers)
    alike = all(len(word) == 1 and word.isascii() for word in first.topic.keys() ^ second.topic)
    return (
        alike
        and not routes
        and differ(first.markers, second.markers)
        and _both_assert(first, second)
    )


def _denies(denial: Part, other: Part) -> bool:
    if "affirmed" not in map(other.topic.get, denial.aimed_at):
        return False
    if denial.values and other.values and denial.values.isdisjoint(other.values):
        return False
    shared = denial.topic.keys() & other.topic.keys()
    denied = {word for word, mode in denial.topic.items() if mode == "denied"}
    if len(shared) == 1:
        # "Use pnpm, not npm" denies "Use npm" and nothing else.
        replaces = denied == shared and "not" in denial.words
        return len(other.topic) == 1 and (len(denial.topic) == 1 or replaces)
    if (denied & denial.names) - shared:
        return False
    smaller, larger = sorted((len(denial.topic), len(other.topic)))
    # Two shared words are too few to tie a short denial to a long statement.
    return (
        len(shared) * 3 >= smaller * 2
        and len(shared) * (3 if len(shared) > 2 or shared & denial.names else 2) >= larger
        and len(denied & shared) * 3 >= len(denied) * 2
    )


def _both_assert(first: Part, second: Part) -> bool:
    """Two events can both have happened, so only present assertions are rivals."""
    if first.is_event and second.is_event:
        return False
    for part in (first, second):
        opening = part.terms[0].text.lower() if part.terms else ""
        event = opening.endswith("ed") or opening in lexicon.IRREGULAR
        if set(part.topic.values()) != {"affirmed"} or (event and opening != "based"):
            return False
    return True


def _rival_values(first: Part, second: Part) -> bool:
    ours, theirs = first.values - second.values, second.values - first.values
    if not (ours and theirs):
        return False
    frame, other_frame = first.stems - first.values, second.stems - second.values
    if not frame & other_frame or len(frame ^ other_frame) > 1:
        return False
    if frame != other_frame and (len(frame & other_frame) < 2 or first.names != second.names):
        return False
    # Five on Mondays and ten on Saturdays are two occasions.
    if not (ours.isdisjoint(lexicon.WEEKDAYS) or ours <= lexicon.WEEKDAYS):
        return False
    return not (identifies(first, ours) or identifies(second, theirs))


def identifies(part: Part, values: frozenset[str]) -> bool:
    """In "Ticket 12 is closed" the number says which thing is meant, not what is true of it."""
    sentence = tokens(part.text)
    numbered = _NUMBERED.findall(part.text)
    return (
        sentence[0].stem in values
        or not values.isdisjoint(numbered)
        or any(
            token.stem in values
            and (following.lower in lexicon.AUXILIARIES or following.text == ":")
            for token, following in pairwise(sentence)
        )
    )


def _rival_words(first: Part, second: Part) -> bool:
    """True if the two fill one slot differently, and that slot takes a single value."""
    differing = first.stems ^ second.stems
    if len(differing) > 2 and not differing <= first.names | second.names:
        return False
    if _SLOTS.isdisjoint([term.stem for term in first.terms]):
        return False
    ours = [word for word in first.topic if word not in second.topic]
    theirs = [word for word in second.topic if word not in first.topic]
    # A name of several words still fills one slot.
    named = (
        bool(ours and theirs) and first.names.issuperset(ours) and second.names.issuperset(theirs)
    )
    if (not named and _slot(first, second) is None) or one_names_a_country(first, second):
        return False
    # "Born in May" and "born at home" fill different slots.
    if first.words & {"at", "on", "in", "as"} != second.words & {"at", "on", "in", "as"}:
        return False
    before, other_before = _stems_before(first, ours[0]), _stems_before(second, theirs[0])
    if before[-1:] != other_before[-1:] and _slot(first, second) is None:
        return False
    employer = named and "work" in before and _word_before(first, ours[0]) == "at"
    return employer or not _SINGLE_VALUED.isdisjoint(before[-2:])


def _stems_before(part: Part, word: str) -> list[str]:
    stems = [term.stem for term in part.terms]
    return stems[: stems.index(word)]


def _word_before(part: Part, word: str) -> str | None:
    return next(
        (one.lower for one, other in pairwise(tokens(part.text)) if other.stem == word), None
    )
