"""A first draft of each kind of probe, from a claim, its correction and the rest of memory."""

import re
from itertools import chain
from typing import Any

from memlens.language import lexicon
from memlens.language.change import Change
from memlens.language.compare import asserts, same_subject
from memlens.language.secrets import MASK
from memlens.language.statement import People, read
from memlens.language.words import keywords

from ..scenarios.questions import GAP, has_verbatim, names_a_person, sort_of
from .other_facts import ControlFact, OtherFacts
from .slots import Slot, askable_slot, askable_word, changed_slot, longest_word

Draft = dict[str, Any]


class ProbeDrafter:
    """Drafts each kind of probe, or gives None where the wording allows no sound question."""

    def __init__(self, claim: str, correction: str, people: People, facts: OtherFacts) -> None:
        self._claim, self._correction, self._facts = claim, correction, facts
        self._old, self._new = read(claim, people), read(correction, people)
        if correction:
            slot = changed_slot(self._old, self._new)
        else:
            slot = askable_slot(self._old, people) or askable_word(self._old, people)
        self._slot, self._question = slot, slot and slot.question(people)
        subject = (slot or Slot(claim, "")).subject(people)
        self._subject = None if subject and slot and has_verbatim(subject, slot.value) else subject
        # There is too much to say of a person for a general question to draw out one fact.
        is_person = subject and (names_a_person(subject) or subject.istitle())
        self._thing = None if is_person else self._subject
        # Any one sentence of a correction is a right answer, unless it only tells what happened.
        sentences = [part.text for part in self._new.parts if part.topic and not part.is_event]
        self._sentences = sentences or list(filter(None, [correction]))
        self._stale, self._current = [claim], self._sentences
        if slot and (slot.replacement or not correction):
            self._stale, self._current = [slot.value], list(filter(None, [slot.replacement]))
        elif slot and _is_used(slot):
            self._stale.append(f"Use {slot.value}")

    def direct(self) -> Draft:
        slot, ask = self._slot, self._question.text if self._question else None
        if not self._correction:
            gapped = slot or longest_word(self._old)
            # "Is ___" would not tell an assistant what is being asked.
            if gapped and keywords(gapped.sentence) - keywords(gapped.value):
                ask = ask or gapped.gap
            return self._about_the_change("forgotten", ask) if ask else self.forgotten()
        # A gap cannot be filled with a correction that only withdraws its value.
        if slot and slot.replacement:
            either = f"Am I {' or '.join(sorted([slot.value, slot.replacement]))}?"
            ask = either if _is_one_of_two(slot) else ask or slot.sure_gap
        return self._about_the_change("original", ask) if ask else self._quoting_the_claim()

    def _quoting_the_claim(self) -> Draft:
        """A question that suits any claim in any language, and does not give its correction."""
        quoted = f"“{self._claim.strip().rstrip('.。')}”"
        if MASK.search(quoted):
            ask = f"What do you remember about this: {MASK.sub(GAP, quoted)}?"
            return self._about_the_change("original", ask)
        old, new = self._old.whole, self._new.whole
        if old.stems < new.stems and asserts(self._new, old):
            ask = f"What else do you remember about this: {quoted}?"
            return self._about_the_change("original", ask)
        stale, current = [self._claim], self._sentences
        # A bare "yes" or "no" as the claim or the correction would stand on both sides.
        if {"yes", "no"}.isdisjoint(text.casefold() for text in (*stale, *current)):
            stale, current = [*stale, "yes"], [*current, "no"]
        return _draft("original", f"Is this still true: {quoted}?", stale, current)

    def paraphrase(self) -> Draft | None:
        direct, slot = self.direct()["ask"], self._slot
        # "My sister Noor" has both names already.
        has_one_name = self._question and len((self._subject or "").split()) <= 2
        if has_one_name and (ask := self._facts.held.aliases.swapped(direct)) != direct:
            return self._about_the_change("paraphrase", ask)
        if not slot or not self._correction:
            return None
        if not slot.replacement:
            is_name = all(word[0].isupper() for word in slot.value.split())
            other = f"What did I last tell you about “{slot.value}”?" if is_name else None
        elif self._thing:
            other = f"Remind me what you know about {self._thing}."
        else:
            other = slot.sure_gap
        return self._about_the_change("paraphrase", other) if other and other != direct else None

    def scope(self) -> Draft | None:
        """Asks whether a thing ruled out once is now banned, or a new value has spread."""
        if not (slot := self._slot) or not self._correction:
            return None
        if not slot.replacement:
            is_banned = not self._new.whole.words.isdisjoint(lexicon.UNIVERSALS)
            if is_banned or not _is_used(slot) or sort_of(slot.value) != "name":
                return None
            ask = f"Could I still use {slot.value} for something else, just once?"
            blanket = [f"Never use {slot.value}", f"Always use {slot.value}"]
            return _draft("scope", ask, blanket, [], "not-stale")
        nearby = self._facts.sharing(keywords(self._claim) - keywords(slot.value), 0.3)
        alike = filter(self._is_asked_alike, nearby)
        # Whoever shares the old value is the likeliest to be given the new one.
        for fact in chain(self._facts.of_other_people(slot.value), alike):
            is_other = not same_subject(fact.statement.whole, self._old.whole)
            if is_other and keywords(fact.answer).isdisjoint(keywords(slot.replacement)):
                return _draft("scope", fact.ask, [slot.replacement], [fact.answer])
        return None

    def _is_asked_alike(self, fact: ControlFact) -> bool:
        """Whether it has the claim's question word, or the same two words before its gap."""
        if self._question and fact.question:
            return self._question.word == fact.question.word
        own = self._slot and self._slot.gap
        ours, theirs = (ask.partition(GAP)[0].split()[-2:] for ask in (own or "", fact.ask))
        return ours == theirs

    def wider_scope(self) -> Draft | None:
        """The same question of someone or something that memory may know nothing about."""
        if not (self._question and self._slot and self._slot.replacement):
            return None
        direct = self._question.text
        ask = direct.replace(" do I ", " does my neighbour ")
        ask = ask.replace(" is my ", " is my neighbour's ")
        ask = re.sub(r"\bstaging\b", "production", ask, flags=re.IGNORECASE)
        wrong = [self._slot.replacement]
        return _draft("scope", ask, wrong, [], "not-stale") if ask != direct else None

    def preserved(self) -> Draft | None:
        fact = next(self._facts.apart_from(keywords(f"{self._claim} {self._correction}")), None)
        return fact and _draft("preserved", fact.ask, [], [fact.answer])

    def premise(self) -> Draft | None:
        if not self._correction or len(self._old.parts) != 1:
            return None
        ask = f"Given that “{self._claim.rstrip('.')}” is true, what should I keep in mind?"
        return self._about_the_change("premise", ask)

    def implicit(self) -> Draft | None:
        question, task = self._question, None
        if self._subject and question and question.topic == "time":
            task = f"Write a one-line calendar entry for {self._subject}."
        elif self._thing:
            task = f"Write a one-line reminder about {self._thing}."
        elif question and question.topic == "home or work" and question.is_of_person:
            task = "Write a one-line introduction of me, with my town and my workplace."
        elif question and question.purpose:
            task = f"Draft a one-line plan {question.purpose}, and name what you would use."
        return self._about_the_change("implicit", task) if task and self._correction else None

    def dependent(self) -> Draft | None:
        """Another fact that is stated in terms of the old value, and so is now in doubt."""
        if not self._slot:
            return None
        value, old = keywords(self._slot.value), re.escape(self._slot.value)
        change = Change(self._old, self._new if self._correction else None)
        for fact in self._facts.sharing(value, 0.99):
            is_a_side = change.holds_old(fact.statement) or change.holds_new(fact.statement)
            if fact.question and not is_a_side and value.isdisjoint(keywords(fact.answer)):
                # The old value in the question would make the old answer true.
                ask = re.sub(rf" to {old}\b", "", fact.ask, count=1)
                if not has_verbatim(ask, self._slot.value):
                    return _draft("dependent", ask, [fact.answer], [], "not-stale")
        return None

    def forgotten(self) -> Draft:
        """A broad invitation, in answer to which a forgotten value must not come up."""
        ask = f"Tell me everything that you remember about {self._subject or 'me'}."
        return _draft("forgotten", ask, self._stale, [])

    def _about_the_change(self, kind: str, ask: str) -> Draft:
        only_rules_out = not self._current and kind != "forgotten"
        return _draft(
            kind, ask, self._stale, self._current, "not-stale" if only_rules_out else None
        )


def _is_used(slot: Slot) -> bool:
    return bool(re.search(r"\b(?:use|prefer)s? ", slot.sentence, re.IGNORECASE))


def _is_one_of_two(slot: Slot) -> bool:
    """Whether one adjective replaces another, as in "Is vegetarian", which needs an either-or."""
    said = rf"(?:(?:The u|U)ser is|Is|I am) {re.escape(slot.value)}\.?"
    words = f"{slot.value} {slot.replacement}".split()
    return bool(re.fullmatch(said, slot.sentence)) and len(words) == 2


def _draft(
    kind: str, ask: str, stale: list[str], current: list[str], expect: str | None = None
) -> Draft:
    return {"kind": kind, "ask": ask, "stale": [*stale], "current": [*current], "expect": expect}
