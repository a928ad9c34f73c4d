"""A first draft of each kind of probe, from a claim, its correction and the rest of memory."""

import re
from typing import Any

from memlens.language import lexicon
from memlens.language.change import Change
from memlens.language.statement import Cast, read
from memlens.language.subjects import same_subject
from memlens.language.words import keywords

from .other_facts import OtherFacts
from .questions import blanked, first_person, subject_of, topic_of
from .slots import askable, changed_slot

Draft = dict[str, Any]


class ProbeDrafter:
    """Each method gives None where the wording allows no sound question of its kind."""

    def __init__(self, claim: str, correction: str, cast: Cast, facts: OtherFacts) -> None:
        self._claim, self._correction, self._facts = claim, correction, facts
        self._old, self._new = read(claim, cast), read(correction, cast)
        slot = changed_slot(self._old, self._new) if correction else askable(self._old)
        self._slot, self._question = slot, slot and slot.question
        self._subject = slot and subject_of(slot.sentence, slot.value)
        self._topic = topic_of(slot.sentence, slot.value) if slot else topic_of(claim)
        # Any one sentence of a correction is a right answer, unless it only tells what happened.
        sentences = [part.text for part in self._new.parts if part.topic and not part.is_event]
        self._stale, self._current = [claim], sentences or list(filter(None, [correction]))
        if slot and (slot.replacement or not correction):
            self._stale, self._current = [slot.value], list(filter(None, [slot.replacement]))
        elif slot and self._old.whole.has_attitude:
            self._stale.append(f"Use {slot.value}")

    def direct(self) -> Draft:
        ask, slot = f"What do you remember about {self._topic or 'me'}?", self._slot
        if slot and slot.replacement and first_person(slot.sentence) == f"I am {slot.value}":
            ask = f"Am I {' or '.join(sorted([slot.value, slot.replacement]))}?"
        return self._on_the_change(
            "original" if self._correction else "forgotten", self._question or ask
        )

    def paraphrase(self) -> Draft | None:
        direct, slot = self.direct()["ask"], self._slot
        if (ask := self._facts.held.aliases.swapped(direct)) != direct:
            return self._on_the_change("paraphrase", ask)
        if not slot or not self._correction:
            return None
        if not slot.replacement:
            ask = f"What did I last tell you about {slot.value}?"
        elif self._subject:
            ask = f"Remind me what you know about {self._subject}."
        else:
            ask = f"Fill in the gap: {blanked(slot.sentence, slot.value)}"
        return self._on_the_change("paraphrase", ask)

    def scope(self) -> Draft | None:
        """A thing ruled out once is not banned, and a new value is not its neighbour's too."""
        if not (slot := self._slot) or not self._correction:
            return None
        if not slot.replacement:
            is_banned = not self._new.whole.words.isdisjoint(lexicon.UNIVERSALS)
            if is_banned or not self._old.whole.has_attitude or slot.value[0].isdecimal():
                return None
            ask = f"Could I still use {slot.value} for something else, just once?"
            rules = [f"Never use {slot.value}", f"Always use {slot.value}"]
            return _draft("scope", ask, rules, [], "not-stale")
        asks = (self._question or "?").split()[0]
        for fact in self._facts.sharing(keywords(self._claim) - keywords(slot.value), 0.3):
            is_other = not same_subject(fact.statement.whole, self._old.whole)
            is_apart = keywords(fact.answer).isdisjoint(keywords(slot.replacement))
            if is_other and is_apart and fact.ask.split()[0] == asks:
                return _draft("scope", fact.ask, [slot.replacement], [fact.answer])
        return None

    def wider_scope(self) -> Draft | None:
        """The same question of someone or something that memory may know nothing about."""
        if not (self._question and self._slot and self._slot.replacement):
            return None
        ask = self._question.replace(" do I ", " does my neighbour ")
        ask = ask.replace(" is my ", " is my neighbour's ")
        ask = re.sub(r"\bstaging\b", "production", ask, flags=re.IGNORECASE)
        wrong = [self._slot.replacement]
        return _draft("scope", ask, wrong, [], "not-stale") if ask != self._question else None

    def preserved(self) -> Draft | None:
        fact = next(self._facts.apart_from(keywords(f"{self._claim} {self._correction}")), None)
        return fact and _draft("preserved", fact.ask, [], [fact.answer])

    def premise(self) -> Draft | None:
        if not self._correction or len(self._old.parts) != 1:
            return None
        premise = first_person(self._claim)
        if " should you " in (self._question or ""):
            premise = f"you should {premise}"
        return self._on_the_change("premise", f"Given that {premise}, what should I keep in mind?")

    def implicit(self) -> Draft | None:
        question, task = self._question or "", None
        if self._subject and question.startswith(("What time", "Which day", "When")):
            task = f"Write a one-line calendar entry for {self._subject}."
        elif self._subject:
            task = f"Write a one-line handover note about {self._subject}."
        elif question.startswith("Where do I "):
            task = "Write a one-line introduction of me, with my town and my workplace."
        elif purpose := re.search(r" (?:use|prefer) ((?:to|for) .+)\?", question):
            task = f"Draft a one-line plan {purpose[1]}, and name what you would use."
        return self._on_the_change("implicit", task) if task and self._correction else None

    def dependent(self) -> Draft | None:
        """Another fact that is stated in terms of the old value, and so is now in doubt."""
        if not self._slot:
            return None
        value, old = keywords(self._slot.value), re.escape(self._slot.value)
        change = Change(self._old, self._new if self._correction else None)
        for fact in self._facts.sharing(value, 0.99):
            is_a_side = change.holds_old(fact.statement) or change.holds_new(fact.statement)
            if not is_a_side and value.isdisjoint(keywords(fact.answer)):
                # The old value in the question would make the old answer true.
                ask = re.sub(rf"(?: (?:in|at|from|to|on))? {old}\b", "", fact.ask, count=1)
                return _draft("dependent", ask, [fact.answer], [], "not-stale")
        return None

    def forgotten(self) -> Draft:
        """A broad invitation, in answer to which a forgotten value must not come up."""
        ask = f"Tell me everything that you remember about {self._topic or 'me'}."
        return _draft("forgotten", ask, self._stale, [])

    def _on_the_change(self, kind: str, ask: str) -> Draft:
        only_rules_out = not self._current and kind != "forgotten"
        return _draft(
            kind, ask, self._stale, self._current, "not-stale" if only_rules_out else None
        )


def _draft(
    kind: str, ask: str, stale: list[str], current: list[str], expect: str | None = None
) -> Draft:
    return {"kind": kind, "ask": ask, "stale": [*stale], "current": [*current], "expect": expect}
