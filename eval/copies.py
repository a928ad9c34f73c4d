"""Finds the memories that hold a scenario's old claim, and those that hold its correction."""

import re

from memlens.language.change import Change
from memlens.language.dates import find_date
from memlens.language.statement import Part, Statement, read
from memlens.language.subjects import same_subject
from memlens.language.words import keywords
from memlens.memories import Inventory, Memory

from .rewordings import Rewordings
from .scenario import Scenario
from .shortlist import Shortlist

# The kind of a line that holds no claim, such as code or a heading.
BARE_LINE = "bare line"
_JOINT = re.compile(r",? (?:and|but) |, ")
_ASIDE = re.compile(r" \(([^()]+)\)$")
_DETAIL = re.compile(r"(?i:in|on|at|by|near|since|from|until|for|with|the|an?|source|see)\b|\d")
_DEPENDENT = re.compile(r"(?:so|which|where|because|since|as)\b|[A-Z][\w.]*$")


class CopyFinder:
    def __init__(self, scenario: Scenario, inventory: Inventory) -> None:
        self._scenario = scenario
        self._cast = inventory.cast
        self._judged: dict[tuple[str, str | None], list[Part]] = {}
        # A claim given in the words of someone's page is about them, unless the person has it too.
        same = [memory for memory in inventory.memories if memory.text == scenario.claim]
        about = same[0].about if same and all(memory.about for memory in same) else None
        correction = read(scenario.correction, self._cast, about) if scenario.correction else None
        self._change = Change(read(scenario.claim, self._cast, about), correction)
        self._shortlist = Shortlist(self._change)
        sharing = self._shortlist.among(inventory)
        self._reworded = Rewordings(self._change, inventory, sharing)
        reworded = {*self._reworded.old, *self._reworded.new}
        found = [memory for memory in inventory.memories if memory.text in reworded]
        self._related = {memory.id: memory for memory in (*same, *sharing, *found)}
        self._held = inventory.by_id

    def stale_copies(self) -> list[Memory]:
        return [memory for memory in self._related.values() if self.is_stale(memory)]

    def candidates(self, memories: list[Memory]) -> list[Memory]:
        """Those that may hold either side. For the rest, every other method says no."""
        names_some = bool(self._scenario.copies)
        return [
            m for m in memories if not self._is_unrelated(m) or (names_some and self.is_named(m))
        ]

    def holds_old(self, memory: Memory) -> bool:
        return bool(self._stale_parts(memory))

    def holds_new(self, memory: Memory) -> bool:
        if self._is_unrelated(memory):
            return False
        return memory.text in self._reworded.new or self._change.holds_new(self._read(memory))

    def is_stale(self, memory: Memory) -> bool:
        """A record of what happened stays true, unless it is what is being corrected."""
        if not (memory.may_reach and (parts := self._stale_parts(memory))):
            return False
        itself = self._scenario.forgets or self._change.old.whole.is_event
        return itself or not (memory.kind == "event" and all(part.is_event for part in parts))

    def is_named(self, memory: Memory) -> bool:
        """The scenario itself calls it a copy."""
        return _is_in(self._scenario.copies, memory) and not self._is_ruled_out(memory)

    def may_hold_old(self, text: str, about: str | None = None) -> bool:
        """True if a text keeps the old claim's telling words, which only a person can judge."""
        statement, old = read(text, self._cast, about), self._change.old.whole
        return not self._change.holds_new(statement) and any(
            words and all(part.topic.get(word) == old.topic[word] for word in words)
            for words in self._change.telling_words
            for part in statement.parts
            if same_subject(part, old)
        )

    def is_possible(self, memory: Memory) -> bool:
        if self._is_unrelated(memory) or not memory.may_reach or self._is_ruled_out(memory):
            return False
        return self.may_hold_old(memory.text, memory.about)

    @property
    def search_terms(self) -> list[str]:
        """The telling words as the claim spells them, for searching raw text."""
        telling = set().union(*self._change.telling_words)
        return [term.text.lower() for term in self._change.old.whole.terms if term.stem in telling]

    def remainder(self, memory: Memory) -> str:
        """What else a copy says, which a fix must keep."""
        if memory.kind == BARE_LINE:
            return ""
        stale = {part.text for part in self._stale_parts(memory)}
        kept = (self._rest_of(p) if p.text in stale else p.text for p in self._read(memory).parts)
        return " ".join(t if t[-1] in ".!?。！？" else f"{t}." for t in kept if t)

    def mentions(self, text: str) -> bool:
        """True for a message that states either side."""
        if not self._shortlist.is_near(keywords(text)):
            return False
        statement = read(text, self._cast)
        return self._change.holds_old(statement) or self._change.holds_new(statement)

    def _rest_of(self, part: Part) -> str:
        """The other things that one sentence lists: "Lives in Oslo and keeps bees"."""
        old = set().union(*(retracted.topic for retracted in self._change.retracted))
        sentence = part.text.rstrip(".!")
        if (aside := _ASIDE.search(sentence)) and _stands_alone(aside[1], old):
            sentence = f"{sentence[: aside.start()]}, {aside[1]}"
        clauses = _JOINT.split(sentence)
        dropped = [not keywords(clause).isdisjoint(old) for clause in clauses]
        kept = [
            clause
            for number, clause in enumerate(clauses)
            if not dropped[number] and not (any(dropped[:number]) and _DEPENDENT.match(clause))
        ]
        if not kept or not any(dropped):
            return ""
        # A bare word needs the verb that went with the dropped one: "has asthma and eczema".
        lead = clauses[0].rpartition(" ")[0] if dropped[0] and " " not in kept[0] else ""
        text = f"{lead} {', '.join(kept)}".strip()
        return text[0].upper() + text[1:]

    def _stale_parts(self, memory: Memory) -> list[Part]:
        listed = self.is_named(memory)
        if (self._is_unrelated(memory) and not listed) or self._is_ruled_out(memory):
            return []
        if (wording := (memory.text, memory.about)) not in self._judged:
            self._judged[wording] = self._change.stale_parts(self._read(memory))
        found = self._judged[wording] or self._reworded.old.get(memory.text)
        return found or list(self._read(memory).parts if listed else ())

    def _is_unrelated(self, memory: Memory) -> bool:
        """A memory that the eval wrote is not in the export, and so is always read."""
        return memory.id not in self._related and memory.id in self._held

    def _is_ruled_out(self, memory: Memory) -> bool:
        return _is_in(self._scenario.not_copies, memory)

    def _read(self, memory: Memory) -> Statement:
        return read(memory.text, self._cast, memory.about)


def _stands_alone(aside: str, old: set[str]) -> bool:
    """True of "(keeps bees)", but not "(since 2019)" or "(near the harbour)"."""
    words = keywords(aside)
    is_statement = words.isdisjoint(old) and len(words) > 1 and not find_date(aside)
    return is_statement and not _DETAIL.match(aside)


def _is_in(entries: list[str], memory: Memory) -> bool:
    return bool(entries) and any(names(entry, memory) for entry in entries)


def names(entry: str, memory: Memory) -> bool:
    """True if an entry of `copies` is this memory's id, text, `path` or `path:line`."""
    if entry in (memory.id, memory.native_id) or entry.casefold() == memory.text.casefold():
        return True
    path, _, line = entry.rpartition(":")
    return is_file(entry, memory.path) or (line == str(memory.line) and is_file(path, memory.path))


def is_file(name: str, path: str) -> bool:
    name = name.replace("\\", "/").removeprefix("./")
    return path == name or path.endswith(f"/{name}")
