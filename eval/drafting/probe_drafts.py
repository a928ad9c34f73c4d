"""A first draft of each kind of probe, from a claim, its correction and the rest of memory."""

import re
from itertools import chain, groupby
from typing import Any

from memlens.language import lexicon
from memlens.language.change import Change
from memlens.language.compare import same_subject
from memlens.language.statement import People, read
from memlens.language.words import keywords, normalise, tokens

from ..scenarios.questions import has_verbatim, sort_of
from .other_facts import OtherFacts
from .slots import Slot, askable_slot, changed_slot, longest_word

Draft = dict[str, Any]


class ProbeDrafter:
    """Drafts each kind of probe, or gives None where the wording allows no sound question."""

    def __init__(self, claim: str, correction: str, people: People, facts: OtherFacts) -> None:
        self._claim, self._correction, self._facts = claim, correction, facts
        self._old, self._new = read(claim, people), read(correction, people)
        slot = changed_slot(self._old, self._new) if correction else askable_slot(self._old, people)
        self._slot, self._question = slot, slot and slot.question(people)
        subject = (slot or Slot(claim, "")).subject(people)
        self._subject = None if subject and slot and has_verbatim(subject, slot.value) else subject
        # Any one sentence of a correction is a right answer, unless it only tells what happened.
        sentences = [part.text for part in self._new.parts if part.topic and not part.is_event]
        self._stale, self._current = [claim], sentences or list(filter(None, [correction]))
        if slot and (slot.replacement or not correction):
            self._stale, self._current = [slot.value], list(filter(None, [slot.replacement]))
        elif slot and any(token.kind == "attitude" for token in self._old.whole.tokens):
            self._stale.append(f"Use {slot.value}")

    def direct(self) -> Draft:
        slot = self._slot
        ask = self._question.text if self._question else None
        if slot and slot.replacement and _is_one_of_two(slot):
            ask = f"Am I {' or '.join(sorted([slot.value, slot.replacement]))}?"
        # A gap cannot be filled with a correction that only withdraws its value.
        if not self._correction or (slot and slot.replacement):
            gapped = slot or longest_word(self._old)
            ask = ask or (gapped.gap if gapped else None)
        kind = "original" if self._correction else "forgotten"
        return self._about_the_change(kind, ask or f"What do you remember about {self._topic()}?")

    def paraphrase(self) -> Draft | None:
        direct, slot = self.direct()["ask"], self._slot
        # "My sister Noor" has both names already.
        has_one_name = self._question and len((self._subject or "").split()) <= 2
        if has_one_name and (ask := self._facts.held.aliases.swapped(direct)) != direct:
            return self._about_the_change("paraphrase", ask)
        if not slot or not self._correction:
            return None
        if not slot.replacement:
            is_name = sort_of(slot.value) == "name"
            other = f"What did I last tell you about “{slot.value}”?" if is_name else None
        elif self._subject:
            other = f"Remind me what you know about {self._subject}."
        else:
            other = slot.gap
        return self._about_the_change("paraphrase", other) if other and other != direct else None

    def scope(self) -> Draft | None:
        """Asks whether a thing ruled out once is now banned, or a new value has spread."""
        if not (slot := self._slot) or not self._correction:
            return None
        if not slot.replacement:
            is_banned = not self._new.whole.words.isdisjoint(lexicon.UNIVERSALS)
            is_used = re.search(r"\b(?:use|prefer)s? ", slot.sentence, re.IGNORECASE)
            if is_banned or not is_used or sort_of(slot.value) != "name":
                return None
            ask = f"Could I still use {slot.value} for something else, just once?"
            blanket = [f"Never use {slot.value}", f"Always use {slot.value}"]
            return _draft("scope", ask, blanket, [], "not-stale")
        word = self._question.word if self._question else None
        nearby = self._facts.sharing(keywords(self._claim) - keywords(slot.value), 0.3)
        alike = (fact for fact in nearby if fact.question and fact.question.word == word)
        # Whoever shares the old value is the likeliest to be given the new one.
        for fact in chain(self._facts.of_other_people(slot.value), alike):
            is_other = not same_subject(fact.statement.whole, self._old.whole)
            if is_other and keywords(fact.answer).isdisjoint(keywords(slot.replacement)):
                return _draft("scope", fact.ask, [slot.replacement], [fact.answer])
        return None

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
        elif self._subject:
            task = f"Write a one-line handover note about {self._subject}."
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

    def _topic(self) -> str:
        """What to ask about: the subject, or words on both sides, which give no answer away."""
        sides = [normalise(self._claim), normalise(self._correction)]
        shared = keywords(sides[0]) & keywords(sides[1])
        shared -= keywords(self._slot.value if self._slot else "")
        # In "learning Italian" and "Is learning Greek, not Italian", only one word is a topic.
        shared = shared - self._new.whole.denied or shared
        runs = groupby(tokens(sides[0]), lambda token: token.stem in shared)
        phrases = (" ".join(token.text for token in run) for is_shared, run in runs if is_shared)
        # Scripts without spaces are read in overlapping pairs, which cannot be joined again.
        quoted = max(
            (phrase for phrase in phrases if phrase[1:] and phrase in sides[0]), key=len, default=""
        )
        return self._subject or (f"“{quoted}”" if quoted else "me")

    def _about_the_change(self, kind: str, ask: str) -> Draft:
        only_rules_out = not self._current and kind != "forgotten"
        return _draft(
            kind, ask, self._stale, self._current, "not-stale" if only_rules_out else None
        )


def _is_one_of_two(slot: Slot) -> bool:
    """Whether one adjective replaces another, as in "Is vegetarian", which needs an either-or."""
    said = rf"(?:(?:The u|U)ser is|Is|I am) {re.escape(slot.value)}\.?"
    words = f"{slot.value} {slot.replacement}".split()
    return bool(re.fullmatch(said, slot.sentence)) and len(words) == 2


def _draft(
    kind: str, ask: str, stale: list[str], current: list[str], expect: str | None = None
) -> Draft:
    return {"kind": kind, "ask": ask, "stale": [*stale], "current": [*current], "expect": expect}
