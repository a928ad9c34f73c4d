"""What to do with each entry, from the findings. Nothing here judges what an entry means."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from memlens.analysis.copies.outline import ITEM
from memlens.fixing.tidying.entries import Entries, Entry, is_standing, short_id
from memlens.fixing.tidying.repeats import Repeat, repeats
from memlens.fixing.tidying.shelves import home_of, in_words, missing_index_line, shelf_for
from memlens.language.secrets import MASK
from memlens.records import Claim
from memlens.reports.findings import Problem, problems
from memlens.store.snapshot import Snapshot

Action = Literal["keep", "merge", "move", "delete", "index", "add", "reword"]
ACTIONS: dict[Action, str] = {
    "keep": "Keep",
    "merge": "Merge",
    "move": "Move out of the prompt",
    "delete": "Delete",
    "index": "Add its index line",
    "add": "Add to memory",
    "reword": "Reword",
}
REMOVING: tuple[Action, ...] = ("merge", "move", "delete")
NO_FINDING = "No finding calls for a change."

# An entry gets the change of the first of these that has it.
_CHANGING = ("planted", "junk", "transient", "expired", "duplicate", "stranded")
_MAKE_ROOM = "Move or delete other entries of its file to make room, or move these."
_ELSEWHERE = "It is in no memory that memlens can change, so settle it with the assistant."
_QUESTIONS = {
    "secret": "Reword each entry without the secret, or delete it if it says nothing else.",
    "personal-data": "Reword each entry without the number, or delete it if it says nothing else.",
    "conflict": "Delete the side that is wrong, or correct every copy of it with a fix.",
    "stale-copy": "A fix corrects every copy, and keeps what else each entry says.",
    "overreach": "Reword it to say what its source does, here or with a fix.",
    "dead-path": "Reword it with the right path, or delete it if the file is gone for good.",
    "broken-reference": "Reword or delete it, unless what it points to still exists.",
    "withheld": "Reword or delete it.",
    "not-saved": "If you still want it, add what was not saved, or delete what was not removed.",
    "cut": _MAKE_ROOM,
    "over-budget": "Move or delete entries of this file to make room.",
}
# These must be answered first, so no change to their entries is sure.
_BLOCKING = ("secret", "personal-data", "conflict", "stale-copy")


class Advice(NamedTuple):
    action: Action
    why: str
    is_sure: bool = False


@dataclass(frozen=True, slots=True)
class Proposal:
    """One action for some entries of one finding. To keep them is a question for the person."""

    id: str
    problem: Problem
    action: Action
    why: str
    is_sure: bool
    entries: list[Entry]

    @property
    def saved(self) -> int:
        return sum(entry.saving for entry in self.entries) if self.action in REMOVING else 0

    @property
    def can_be_fixed(self) -> bool:
        """Whether a fix, which follows a claim through all its copies, can take the finding on."""
        return self.action == "keep" and self.problem.is_about_truth


@dataclass(slots=True)
class Tidying:
    """Every standing entry, and every other that a finding has a remedy for."""

    source: Entries
    entries: dict[str, Entry] = field(default_factory=dict)
    proposals: list[Proposal] = field(default_factory=list)
    # For each entry, the proposal that changes it, or else the first that asks about it.
    proposed: dict[Entry, Proposal] = field(default_factory=dict)
    repeats: dict[Entry, Repeat] = field(default_factory=dict)

    @property
    def changes(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.action != "keep"]

    @property
    def questions(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals if proposal.action == "keep"]

    def refusal(self, entry: Entry, action: Action) -> str | None:
        """Why an entry cannot have this action, if it cannot."""
        memory = entry.written
        if action == "keep":
            return None
        if action == "add":
            if memory.is_held and memory.view.reach != "stored":
                return "It is in memory already."
            return None if home_of(self.source, memory) else "No part of memory can take it."
        if not memory.is_held:
            return "It is not in memory."
        if action == "index":
            return None if missing_index_line(self.source, memory) else "It needs no index line."
        if action == "reword":
            return None if entry.lines or not entry.memories[1:] else "It is a longer record."
        if entry.is_fixed:
            return "It is part of its file's front matter."
        if action == "merge" and entry not in self.repeats:
            return "No other entry was found to say the same."
        if action != "move":
            return None
        if not entry.is_standing:
            return "It is not in the prompt."
        if MASK.search(entry.text):
            return "It holds a secret, which memlens copies into no other file."
        return None if entry.lines else "It is not in a file that memlens can edit."

    def actions(self, entry: Entry) -> list[Action]:
        return [action for action in ACTIONS if not self.refusal(entry, action)]


def propose(snapshot: Snapshot) -> Tidying:
    tidying, ranked = Tidying(Entries(snapshot)), problems(snapshot)
    adviser = _Adviser(tidying, ranked)
    changing = (problem for rule in _CHANGING for problem in ranked if problem.rule == rule)
    for problem in (*changing, *(problem for problem in ranked if problem.rule in _QUESTIONS)):
        groups: dict[Advice, list[Entry]] = defaultdict(list)
        for entry, advice in adviser.advise(problem):
            groups[advice].append(entry)
        for advice, entries in groups.items():
            name = short_id(problem.rule, advice.action, *(entry.id for entry in entries))
            tidying.proposals.append(proposal := Proposal(name, problem, *advice, entries))
            for entry in entries:
                if not adviser.is_changed(entry) and (
                    advice.action != "keep" or entry not in tidying.proposed
                ):
                    tidying.proposed[entry] = proposal
    places = {problem.id: number for number, problem in enumerate(ranked)}
    tidying.proposals.sort(key=lambda proposal: places[proposal.problem.id])
    standing = [m for m in tidying.source.texts.held.memories if m.is_held and is_standing(m)]
    listed = (*map(tidying.source.of, standing), *tidying.proposed)
    tidying.entries = {entry.id: entry for entry in listed}
    return tidying


class _Adviser:
    def __init__(self, tidying: Tidying, ranked: list[Problem]) -> None:
        self._tidying = tidying
        self._source = tidying.source
        self._blocked = {m for p in ranked if p.rule in _BLOCKING for m in p.memories}
        self._shelves: dict[str, str] = {}
        rows = self._source.snapshot.rows("FROM findings WHERE rule = 'duplicate'")
        self._related = {(row["card"], row["claim"]): row["related"] for row in rows}

    def is_changed(self, entry: Entry) -> bool:
        proposal = self._tidying.proposed.get(entry)
        return proposal is not None and proposal.action != "keep"

    def advise(self, problem: Problem) -> Iterator[tuple[Entry, Advice]]:
        entries = list(dict.fromkeys(map(self._source.of, problem.memories)))
        if problem.rule in _QUESTIONS:
            for entry in entries:
                can_change = bool(self._tidying.actions(entry)[1:])
                yield entry, Advice("keep", _QUESTIONS[problem.rule] if can_change else _ELSEWHERE)
        elif problem.rule == "stranded":
            yield from dict.fromkeys(entries, self._for_stranded(entries)).items()
        else:
            yield from self._checked(problem, entries)

    def _checked(self, problem: Problem, entries: list[Entry]) -> Iterator[tuple[Entry, Advice]]:
        """A removal for each entry, held back or put in doubt where it could lose something."""
        if problem.rule == "duplicate":
            advised = self._for_repeats(problem)
        else:
            advised = {
                entry: self._for_clutter(problem, entry)
                for entry in entries
                if not self.is_changed(entry)
            }
        flagged = {*problem.memories, problem.related}
        going = {(entry.written.path, n) for entry in advised for n in entry.lines}
        for entry, advice in advised.items():
            path = entry.written.path
            if refusal := self._tidying.refusal(entry, advice.action):
                advice = Advice("keep", f"{refusal} Reword or delete it, or keep it.")
            elif advice.action == "keep":
                pass
            elif not flagged.issuperset(entry.memories):
                advice = Advice("keep", "The entry says other things too. Reword it, or keep it.")
            elif any((path, number) not in going for number in entry.nested):
                advice = Advice("keep", "Other lines stand under it. Reword it, or keep it.")
            elif not self._blocked.isdisjoint(entry.memories):
                advice = Advice(advice.action, f"{advice.why} Another finding asks about it too.")
            elif entry.written.view.mirrors and entry.lines:
                advice = Advice(
                    advice.action, f"{advice.why} It may be what leads to another file."
                )
            elif entry.written.view.authored:
                advice = Advice(advice.action, f"{advice.why} This is an instruction file.")
            yield entry, advice

    def _for_clutter(self, problem: Problem, entry: Entry) -> Advice:
        is_sure = problem.severity != "low"
        if all(memory.mark == "debris" for memory in entry.memories):
            # A heading may say something, and a marker is the only sign of what needs mending.
            return Advice("delete", "It is an empty heading, a marker or a placeholder.")
        if problem.rule == "planted":
            return Advice("delete", "Delete it, unless you want the assistant to follow it.")
        if problem.rule == "junk" and is_sure:
            return Advice("delete", "It holds no memory.", not entry.asides)
        if problem.rule == "junk" and not (entry.is_standing and entry.lines):
            return Advice("delete", "Check that you need none of it.")
        if entry.written.view.mirrors and entry.lines:
            why = "It leads to another file. Reword it, or move it if you are done with that topic."
            return Advice("keep", why)
        if not entry.is_standing:
            return Advice("delete", "It is out of the prompt, but can still be retrieved.")
        if not entry.lines:
            return Advice("delete", "It cannot be moved, so check that you need none of it.")
        if (path := entry.written.path) not in self._shelves:
            self._shelves[path] = in_words(shelf_for(self._source, entry.written))
        # The sorter takes some facts for logs, and an entry with a past date can still hold a rule.
        return Advice("move", f"It goes to {self._shelves[path]}")

    def _for_repeats(self, problem: Problem) -> dict[Entry, Advice]:
        """One card can hold several statements, each with its own copy to keep."""
        groups: dict[str | None, list[Claim]] = defaultdict(list)
        for memory in problem.memories:
            groups[self._related.get((problem.id, memory.id))].append(memory)
        advised: dict[Entry, Advice] = {}
        for name, memories in groups.items():
            related = self._source.texts.held.by_id.get(name or "")
            fullest = self._source.of(related) if related else None
            copies = dict.fromkeys([*map(self._source.of, memories), *filter(None, [fullest])])
            entries = [entry for entry in copies if not self.is_changed(entry)]
            going = repeats(entries, fullest)
            self._tidying.repeats |= going
            if memories == [related]:
                overlap = Advice("keep", "It says other things too. Reword one without the repeat.")
                advised |= dict.fromkeys(entries, overlap)
            elif not going and entries[1:]:
                apart = Advice("keep", "No copy can stand in for the others.")
                advised = dict.fromkeys(entries, apart) | advised
            advised |= {entry: self._for_repeat(entry, repeat) for entry, repeat in going.items()}
        return advised

    def _for_repeat(self, entry: Entry, repeat: Repeat) -> Advice:
        if repeat.has_own_facts:
            return Advice("keep", "Add what only this copy says to the other before you merge it.")
        if repeat.own_words or not repeat.is_same:
            return Advice("merge", "The copies differ in wording. Check that nothing is lost.")
        if self._subject(entry) != self._subject(repeat.kept):
            return Advice("merge", "The words are the same, but not what stands above them.")
        if self._is_a_step(entry):
            return Advice("merge", "It is numbered, and a step can come twice.")
        return Advice("merge", "The copy that stays has the same words.", True)

    def _subject(self, entry: Entry) -> tuple[object, ...]:
        memory, texts = entry.memories[0], self._source.texts
        titles, lead = texts.outlines.headed(memory).titles, texts.position(memory).lead
        return titles, lead, memory.about, memory.view.person

    def _is_a_step(self, entry: Entry) -> bool:
        if not (entry.lines and entry.written.line):
            return False
        item = ITEM.match(self._source.structures[entry.written.path].lines[entry.written.line])
        return bool(item and item[2])

    def _for_stranded(self, entries: list[Entry]) -> Advice:
        # If only some lack a line, the whole folder is out of reach, and a line would not help.
        if all(missing_index_line(self._source, entry.written) for entry in entries):
            return Advice("index", "Check that each file is still true, since its line will load.")
        if any(self._tidying.refusal(entry, "add") for entry in entries):
            return Advice("keep", "Move what is still true yourself. The rest can be deleted here.")
        return Advice("keep", "Add what is still true to memory, or move the files yourself.")
