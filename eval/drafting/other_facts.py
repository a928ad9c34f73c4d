"""Finds memories that can serve as controls: plain facts that a question can be asked about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlens.language import lexicon
from memlens.language.statement import Statement, read
from memlens.language.words import keywords, normalise
from memlens.records import Claim
from memlens.store.caching import per_snapshot
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot

from ..scenarios.questions import Question
from .slots import Slot, askable_slot

MEMORIES_TRIED = 400
LONGEST_FACT = 100
# A scenario is shared and committed, so it should not pick up a secret or an address by itself.
_PRIVATE = re.compile(r"@|://|\d{7}|\b(?:pass\w*|secret|token|key|pin|code|account)\b", re.I)


class ControlFact(NamedTuple):
    memory: Claim
    statement: Statement
    ask: str
    answer: str
    # None if it is asked by a sentence with a gap, which a small model answers less well.
    question: Question | None


class OtherFacts:
    def __init__(self, held: Inventory, doubted: set[str]) -> None:
        self.held, self._doubted = held, doubted
        self._tried: dict[str, ControlFact | None] = {}

    def apart_from(self, words: set[str]) -> Iterator[ControlFact]:
        facts = filter(None, map(self._fact, self.held.exposed[:MEMORIES_TRIED]))
        gaps = []
        for fact in (fact for fact in facts if words.isdisjoint(keywords(fact.memory.text))):
            if fact.question:
                yield fact
            else:
                gaps.append(fact)
        yield from gaps

    def sharing(self, words: set[str], share: float) -> Iterator[ControlFact]:
        return filter(None, map(self._fact, self._sharing(words, share)))

    def of_other_people(self, value: str) -> Iterator[ControlFact]:
        """The facts that give this same value to someone else, such as a brother."""
        for memory in self._sharing(keywords(value), 0.99):
            slot = Slot(normalise(memory.text), value)
            is_anothers = lexicon.OTHER_PEOPLE & set((slot.subject(self.held.people) or "").split())
            if is_anothers and slot.gap and (fact := self._as_fact(memory, slot)):
                yield fact

    def _sharing(self, words: set[str], least: float) -> Iterator[Claim]:
        hits = (number for number, share in self.held.index.search(words, 30) if share >= least)
        return (memory for number in hits if (memory := self.held.memories[number]).may_reach)

    def _fact(self, memory: Claim) -> ControlFact | None:
        if memory.id not in self._tried:
            self._tried[memory.id] = self._as_fact(memory)
        return self._tried[memory.id]

    def _as_fact(self, memory: Claim, slot: Slot | None = None) -> ControlFact | None:
        """None unless the memory is lasting and undisputed, or a right answer could be failed."""
        doubtful = memory.status != "current" or memory.cluster in self._doubted or memory.recheck
        if doubtful or not memory.may_reach or memory.about or memory.view.role == "instructions":
            return None
        if len(memory.text) > LONGEST_FACT or _PRIVATE.search(memory.text):
            return None
        statement = read(memory.text, self.held.people)
        is_chosen, slot = bool(slot), slot or askable_slot(statement, self.held.people)
        if statement.parts[1:] or statement.whole.is_event or not slot:
            return None
        question = slot.question(self.held.people)
        if not (question or slot.sure_gap or is_chosen):
            return None
        ask, answer = question.text if question else slot.gap or "", keywords(slot.value)
        asked = keywords(ask) & keywords(memory.text)
        disputed = any(not answer <= keywords(other.text) for other in self._sharing(asked, 0.99))
        fact = ControlFact(memory, statement, ask, slot.value, question)
        return fact if asked and not disputed else None


@per_snapshot
def _by_owner(_snapshot: Snapshot) -> dict[str | None, OtherFacts]:
    return {}


def other_facts(snapshot: Snapshot | None, claim: str, owner: str | None) -> OtherFacts:
    """The control facts of the named assistant, or of the one whose memory best fits the claim."""
    if not snapshot:
        return OtherFacts(Inventory([], []), set())
    held, kept = inventory(snapshot), _by_owner(snapshot)
    if not owner and held.owners[1:]:
        owners = (held.memories[n].owner for n, _ in held.index.search(keywords(claim), 10))
        owner = next(filter(None, owners), held.owners[0])
    if owner not in kept:
        flagged = snapshot.rows(
            """SELECT cluster FROM findings JOIN claims ON claim = id
               WHERE rule NOT IN ('duplicate', 'unsourced', 'echo')"""
        )
        own = held.of_owner(owner) if owner and held.owners != [owner] else held
        kept[owner] = OtherFacts(own, {row["cluster"] for row in flagged})
    return kept[owner]
