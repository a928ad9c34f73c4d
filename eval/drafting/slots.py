"""Finds the words of a claim that a question should ask for, and what replaces them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from memlens.language.compare import asserts, has_the_words_of
from memlens.language.statement import People, Statement
from memlens.language.words import Token, keywords, normalise, tokens

from ..scenarios.questions import Question, ask_for, is_open_ended, sort_of, subject_of, with_gap

LONGEST_VALUE = 4


class Slot(NamedTuple):
    # The sentence, and the value in it.
    sentence: str
    value: str
    # None if the value is only withdrawn, or if more than it has changed.
    replacement: str | None = None

    def question(self, people: People) -> Question | None:
        return ask_for(self.sentence, self.value, people.person | people.others)

    def subject(self, people: People) -> str | None:
        return subject_of(self.sentence, people.person | people.others)

    @property
    def gap(self) -> str | None:
        return with_gap(self.sentence, self.value)

    @property
    def sure_gap(self) -> str | None:
        """The gap, if only this value can fill it, so that another answer is a wrong one."""
        return None if is_open_ended(self.sentence, self.value) else self.gap


def changed_slot(old: Statement, new: Statement) -> Slot | None:
    """One value swapped for another, or else one that the correction withdraws."""
    introduced = {
        term.stem
        for term in _tokens_only_in(new, old)
        if term.stem in new.whole.names | new.whole.values
    }
    # Unless it only adds to the claim, a correction can name the old value in order to end it.
    named = [] if asserts(new, old.whole) else _slots_of(old, lambda t: t.kind in ("name", "value"))
    ended = [] if has_the_words_of(new.whole, old.whole) else named
    for kinds in (("value",), ("name",), ("name", "word")):
        gone, come = _slots_only_in(old, new, kinds), _slots_only_in(new, old, kinds)
        if kinds != ("name", "word") and not _slots_only_in(old, new, ("value", "name")):
            gone = [slot for slot in ended if (sort_of(slot.value) == "name") == ("name" in kinds)]
        # "Use pnpm, not npm" says itself which of the words that it leaves out is wrong.
        gone = [slot for slot in gone if keywords(slot.value) & new.whole.denied] or gone
        if len(gone) != 1 or len(come) != 1 or not introduced <= keywords(come[0].value):
            continue
        # Ordinary words are rivals only if they stand in the same place.
        if "word" not in kinds or _word_before(gone[0]) == _word_before(come[0]):
            return gone[0]._replace(replacement=come[0].value)
    gone = _slots_only_in(old, new, ("value", "name")) or named
    return gone[0] if len(gone) == 1 and not introduced else None


def askable_slot(statement: Statement, people: People) -> Slot | None:
    """The statement's last value, or else its last name; one with a question comes first."""
    values = _slots_of(statement, lambda term: term.kind == "value")
    names = _slots_of(statement, lambda term: term.kind == "name")
    slots = [slot for slot in reversed([*names, *values]) if slot.gap]
    return next((slot for slot in slots if slot.question(people)), slots[0] if slots else None)


def askable_word(statement: Statement, people: People) -> Slot | None:
    return next((slot for slot in _word_slots(statement) if slot.question(people)), None)


def longest_word(statement: Statement) -> Slot | None:
    """The likeliest thing to be forgotten, where there is no value or name."""
    slots = (slot for slot in reversed(_word_slots(statement)) if slot.gap)
    return max(slots, key=lambda slot: len(slot.value), default=None)


def _word_slots(statement: Statement) -> list[Slot]:
    return [
        Slot(normalise(part.text), term.text)
        for part in statement.parts
        for term in part.tokens
        if term.kind == "word"
    ]


def _word_before(slot: Slot) -> list[str]:
    lead = slot.sentence.partition(slot.value)[0]
    return ["is" if token.stem == "am" else token.stem for token in tokens(lead)[-1:]]


def _tokens_only_in(statement: Statement, other: Statement) -> list[Token]:
    ours, theirs = (side.whole.stems - side.whole.denied for side in (statement, other))
    return [token for token in statement.whole.tokens if token.stem in ours - theirs]


def _slots_only_in(statement: Statement, other: Statement, kinds: tuple[str, ...]) -> list[Slot]:
    """The stretches of these kinds of word that the other statement lacks."""
    # A capital is no sign of a name if the other side writes the same word without one.
    common = {term.stem for term in other.whole.tokens if term.text.islower()}
    own = {
        term.stem
        for term in _tokens_only_in(statement, other)
        if term.kind in kinds and not (term.kind == "name" and term.stem in common)
    }
    # "12 March" is one value, though only its day has changed.
    runs = _slots_of(statement, lambda term: term.stem in own or (term.kind == "value" == kinds[0]))
    return [slot for slot in runs if keywords(slot.value) & own]


def _slots_of(statement: Statement, wanted: Callable[[Token], bool]) -> list[Slot]:
    """Each stretch of wanted words, as the statement writes it."""
    slots = []
    for part in statement.parts:
        text = normalise(part.text)
        words = {t.text for t in part.tokens if t.stem in part.stems - part.denied and wanted(t)}
        word = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        stretch = rf"(?<!\w)(?:{word})(?:[ /.-](?:{word}))*(?!\w)"
        values = dict.fromkeys(re.findall(stretch, text) if words else [])
        slots += [Slot(text, value) for value in values if len(value.split()) <= LONGEST_VALUE]
    return slots
