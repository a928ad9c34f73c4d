"""The prompt before and after a tidy-up, and whether each entry still reaches a session."""

import io
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from memlens.context import (
    Context,
    ContextBuilder,
    Part,
    Session,
    agents_of,
    context_builder,
    stored_inputs,
)
from memlens.errors import MemlensError
from memlens.fixing.downloads import paths_at_hand
from memlens.fixing.patch import FileEdit
from memlens.fixing.replay import read_edited
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import TidyPlan
from memlens.fixing.tidying.shelves import ARCHIVE
from memlens.importing.dispatch import meaningful_folders
from memlens.language.sentences import count
from memlens.loaders import fixing_of
from memlens.reading.export import Export, open_paths
from memlens.reading.members import Member
from memlens.records import Claim, Records
from memlens.records.conclusions import Analysis, Assessment
from memlens.runtime.progress import Progress, silent
from memlens.store import catalog
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

_REBUILT = (
    "The export's own files are not at hand, so this is worked out from the text that the snapshot "
    "keeps. Settings that it lacks, such as another budget, are not applied."
)
_NO_INDEX_LINE = "Not retrievable, since the index line for its file does not load."
_BY_STEPS = "What only the steps can change is not counted here. Follow them, and import again."


class FileSize(NamedTuple):
    owner: str | None
    path: str
    before: int
    after: int
    budget: int | None
    # Agents that share a file may each load it in their own way.
    agent: str | None = None


class PromptPair(NamedTuple):
    owner: str | None
    before: str
    after: str
    budget: int | None
    # The kind of session, where several agents share the owner.
    agent: str | None = None
    # Its agent and owner in words, as far as the export has several.
    whose: str = ""


class SizeRow(NamedTuple):
    name: str
    before: int
    after: int
    budget: int | None


class Miss(NamedTuple):
    entry: Entry
    why: str
    # False if it was cut before too, or went to an archive as the person was told.
    is_fault: bool = True


@dataclass(slots=True)
class Outcome:
    files: list[FileSize] = field(default_factory=list)
    prompts: list[PromptPair] = field(default_factory=list)
    # By whose prompt it is: its files, and then the whole of it.
    sizes: dict[str, list[SizeRow]] = field(default_factory=dict)
    # Standing entries that were kept and reach a session, and those of them that were cut before.
    reaching: int = 0
    uncut: int = 0
    retrievable: int = 0
    misses: list[Miss] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def faults(self) -> list[Miss]:
        return [miss for miss in self.misses if miss.is_fault]

    @property
    def summary(self) -> str:
        reach = count(self.reaching, "kept entry reaches", "kept entries reach")
        said = [f"{reach} a session."]
        said += [f"A budget cut {self.uncut:,} of them before."] * bool(self.uncut)
        moved = count(self.retrievable, "moved entry", "moved entries")
        said += [f"{moved} can be retrieved."] * bool(self.retrievable)
        if faults := len(self.faults):
            said.append(f"{count(faults, 'entry is', 'entries are')} out of reach.")
        return " ".join(said)

    def by_reason(self) -> dict[str, list[Miss]]:
        groups = defaultdict(list)
        for miss in sorted(self.misses, key=lambda miss: not miss.is_fault):
            groups[miss.why].append(miss)
        return groups

    def to_json(self) -> dict[str, Any]:
        return {
            "files": [size._asdict() for size in self.files],
            "prompts": [pair._asdict() for pair in self.prompts],
            "reaching": self.reaching,
            "uncut": self.uncut,
            "retrievable": self.retrievable,
            "not_reaching": [
                {"entry": entry.id, "text": entry.text, "why": why, "fault": is_fault}
                for entry, why, is_fault in self.misses
            ],
            "notes": self.notes,
        }


def preview(plan: TidyPlan, progress: Progress = silent) -> Outcome:
    """Reads the changed files as an import would, without touching them."""
    try:
        return _preview(plan, progress)
    except MemlensError as error:
        return Outcome(notes=[f"There is no preview. {error}"])


def _preview(plan: TidyPlan, progress: Progress) -> Outcome:
    edits, before, notes = [*plan.edits, *plan.delegated], plan.snapshot, []
    if not edits:
        return _compare(plan, before, before, [], progress)
    progress("Reading the tidied files", 0.1)
    with open_paths(paths_at_hand(plan), meaningful_folders()) as export:
        if not export.members:
            _add_stored_texts(plan, export)
            edits = [change for change in edits if not change.store]
            before, notes = _unanalysed(read_edited(plan, [], export)), [_REBUILT]
        after = _unanalysed(read_edited(plan, edits, export))
    outcome = _compare(plan, before, after, edits, progress)
    outcome.notes += notes
    return outcome


def verify(plan: TidyPlan, after: Snapshot, progress: Progress = silent) -> Outcome:
    """`after` is the import that followed the writing of the plan."""
    return _compare(plan, plan.snapshot, after, plan.edits, progress)


def _add_stored_texts(plan: TidyPlan, export: Export) -> None:
    texts = {path: text.encode() for path, text in plan.tidying.source.files.items() if text}
    export.add("", [Member(p, len(data), partial(io.BytesIO, data)) for p, data in texts.items()])


def _unanalysed(records: Records) -> Snapshot:
    """A snapshot without sources or findings, which take long and do not change a prompt."""
    assessments = [
        Assessment(id=c.id, origin="unknown", status=c.status, trail_end="none", cluster=c.id)
        for c in records.claims
    ]
    return catalog.temporary(records, Analysis(assessments), "tidied", [])


class _Sessions:
    """The sessions of one snapshot, and its memories by their file and words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._held = snapshot, inventory(snapshot)
        self._builders: dict[Session, ContextBuilder] = {}
        self._prompts: dict[ContextBuilder, tuple[str, set[Claim]]] = {}
        self.owners: list[str | None] = [*self._held.owners] or [None]
        self._by_words = defaultdict(list)
        for memory in (memory for memory in self._held.memories if memory.is_held):
            self._by_words[memory.path, memory.text].append(memory)

    def agents(self, owner: str | None) -> dict[str, str]:
        return agents_of(stored_inputs(self._snapshot), owner)

    def of(
        self, owner: str | None, project: str | None = None, agent: str | None = None
    ) -> ContextBuilder:
        if (asked := Session(owner=owner, project=project, kind=agent)) not in self._builders:
            has = any(
                m.project == project and m.owner in (owner, None) for m in self._held.memories
            )
            session = Session(
                owner=owner if owner in self.owners else None,
                project=project if has else None,
                kind=agent if agent in self.agents(owner) else None,
            )
            self._builders[asked] = context_builder(self._snapshot, session)
        return self._builders[asked]

    def sends(self, memory: Claim, text: str | None = None) -> bool:
        """Whether a session opens with this memory of another import, or with this text instead."""
        same = [] if text else self._by_words.get((memory.path, memory.text))
        if same:
            return any(own in self._opening(own)[1] for own in same)
        # Without its neighbours, a line can be read as no memory, and be sent all the same.
        return " ".join((text or memory.text).split()) in self._opening(memory)[0]

    def retrieves(self, memory: Claim, path: str) -> bool:
        """Whether a question in a memory's own words would bring it from this file."""
        for own in self._by_words.get((path, memory.text), ()):
            builder = self.of(own.owner, own.project, own.view.agent)
            views = (s for s in builder.searchable if s.view == own.view)
            parts = filter(None, (view.part(own.statement) for view in views))
            if any(hit.text == own.text for part in parts for hit in part.memories):
                return True
        return False

    def _opening(self, memory: Claim) -> tuple[str, set[Claim]]:
        builder = self.of(memory.owner, memory.project, memory.view.agent)
        if builder not in self._prompts:
            context = builder.build()
            self._prompts[builder] = " ".join(context.standing.split()), set(context.memories)
        return self._prompts[builder]


def _compare(
    plan: TidyPlan, before: Snapshot, after: Snapshot, edits: list[FileEdit], progress: Progress
) -> Outcome:
    old = _Sessions(before)
    new, outcome = old if after is before else _Sessions(after), Outcome()
    for owner in old.owners:
        progress("Building the sessions", 0.7)
        for agent in old.agents(owner) or [""]:
            _measure(outcome, owner, agent, old, new)
    texts = {change.path: change.after for change in edits}
    for entry in plan.tidying.entries.values():
        progress("Checking each entry", 0.9)
        action, text = plan.choices.get(entry, ("keep", ""))
        memory = plan.additions.get(entry, entry.written)
        if action != "index" and memory.path not in texts:
            outcome.notes += [_BY_STEPS] * (action != "keep" and _BY_STEPS not in outcome.notes)
            action, text = "keep", ""
        if action == "move":
            _check_moved(outcome, plan, entry, new, texts)
        elif action == "index":
            if not _is_indexed(plan, entry.written, new, texts):
                outcome.misses.append(Miss(entry, _NO_INDEX_LINE))
        elif action == "add" and memory.view.reach == "standing":
            if not new.sends(memory):
                outcome.misses.append(Miss(entry, "Added, but no session would open with it."))
        elif action in ("keep", "reword") and entry.is_standing:
            _check_kept(outcome, entry, text, old, new)
    return outcome


def _measure(
    outcome: Outcome, owner: str | None, agent: str, old: _Sessions, new: _Sessions
) -> None:
    before = old.of(owner, agent=agent).build()
    after = new.of(owner, agent=agent).build() if owner in new.owners else Context([])
    names = (old.agents(owner).get(agent), owner if old.owners[1:] else None)
    whose, budget = " in ".join(filter(None, names)), before.total_budget
    pair = PromptPair(owner, before.standing, after.standing, budget, agent or None, whose)
    outcome.prompts.append(pair)
    rows = outcome.sizes[whose] = []
    was, now = _by_path(before.parts), _by_path(after.parts)
    for path, part in (was | now).items():
        sizes = (own[path].block.size if path in own else 0 for own in (was, now))
        row = SizeRow(path, next(sizes), next(sizes), part.block.budget)
        if row.before or row.after:
            rows.append(row)
            if (size := FileSize(part.view.owner, *row, pair.agent)) not in outcome.files:
                outcome.files.append(size)
    rows.append(SizeRow("All, with headings", len(pair.before), len(pair.after), budget))


def _by_path(parts: list[Part]) -> dict[str, Part]:
    """By their paths, with the view's title for a second list that one file gives."""
    by_path: dict[str, Part] = {}
    for part in parts:
        by_path[f"{part.path} ({part.view.title})" if part.path in by_path else part.path] = part
    return by_path


def _check_kept(outcome: Outcome, entry: Entry, text: str, old: _Sessions, new: _Sessions) -> None:
    memories = [memory for memory in entry.memories if memory.is_in_force or memory.reach == "cut"]
    was = [old.sends(memory) for memory in memories]
    now = [new.sends(memory, text) for memory in memories]
    if not memories:
        return
    if all(now):
        outcome.reaching += 1
        outcome.uncut += not all(was)
    elif any(before and not after for before, after in zip(was, now, strict=True)):
        outcome.misses.append(Miss(entry, "Kept, but it no longer reaches a session."))
    else:
        outcome.misses.append(Miss(entry, "Kept, and left out of the prompt as before.", False))


def _check_moved(
    outcome: Outcome, plan: TidyPlan, entry: Entry, new: _Sessions, texts: dict[str, str]
) -> None:
    shelf = plan.shelves[entry.written.path]
    shelved = replace(
        entry.written, path=shelf.path, view=replace(shelf.view, owner=entry.written.owner)
    )
    if shelf.path.endswith(ARCHIVE):
        outcome.misses.append(Miss(entry, f"Moved to {shelf.path}, which no session gets.", False))
    elif not _is_indexed(plan, shelved, new, texts):
        outcome.misses.append(Miss(entry, _NO_INDEX_LINE))
    elif all(new.retrieves(memory, shelf.path) for memory in entry.memories):
        outcome.retrievable += 1
    else:
        why = (
            f"Moved to {shelf.path}, but memlens's keyword search does not bring it back. The "
            "assistant's own may."
        )
        outcome.misses.append(Miss(entry, why, False))


def _is_indexed(plan: TidyPlan, memory: Claim, new: _Sessions, texts: dict[str, str]) -> bool:
    """Whether a session is told of a memory's file, if its vendor needs that."""
    files = plan.tidying.source.files
    text = texts.get(memory.path) or files.get(memory.path) or ""
    line = fixing_of(memory.layout).index_line(memory.view, memory.path, text, files)
    return not line or new.sends(memory, f"({line.target})")
