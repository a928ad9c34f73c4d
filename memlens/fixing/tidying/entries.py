"""The entries that a tidy-up can change: whole lines of a file, or whole records of a store."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from memlens.analysis.copies.search import texts_of
from memlens.analysis.copies.texts import line_numbers
from memlens.fixing.plan import is_data
from memlens.fixing.tidying.structure import Structure
from memlens.importing.pasted_list import PASTED_FILE
from memlens.loaders import fixing_of
from memlens.records import Claim, stable_id
from memlens.store.inventory import by_exposure
from memlens.store.snapshot import Snapshot

ID_LENGTH = 8


@dataclass(eq=False, slots=True, kw_only=True)
class Entry:
    # It changes whenever the entry's file does, so an approval cannot fall on other words.
    id: str
    # As it is written, without its bullet.
    written: Claim
    memories: list[Claim]
    # The characters that it takes up.
    size: int
    # Its lines, if it is in a file that memlens can edit.
    lines: set[int] = field(default_factory=set)
    # Other lines that would lose their meaning without it.
    nested: set[int] = field(default_factory=set)
    # What it says that is no memory, such as code or a comment.
    asides: list[str] = field(default_factory=list)
    # Its file needs it, as a field of the front matter.
    is_fixed: bool = False

    @property
    def text(self) -> str:
        return self.written.text

    @property
    def is_standing(self) -> bool:
        return is_standing(self.written)

    @property
    def saving(self) -> int:
        """What its removal takes out of standing memory."""
        return self.size if self.is_standing else 0


def is_standing(memory: Claim) -> bool:
    """Whether it is meant to load in every session, or may do for all that the export says."""
    is_assumed = memory.reach == "unknown" and memory.view.stage == "memory"
    return memory.reach in ("standing", "cut") or is_assumed


def short_id(*parts: object) -> str:
    return stable_id("", *parts)[1 : ID_LENGTH + 1]


class Entries:
    """A snapshot's entries, each file's worked out when it is first needed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.texts = texts_of(snapshot)
        self.structures: dict[str, Structure] = {}
        self._unread: dict[str, list[Claim]] = defaultdict(list)
        self._by_memory: dict[str, Entry] = {}
        for memory in self.texts.held.memories:
            self._unread[memory.path].append(memory)

    @cached_property
    def files(self) -> dict[str, str | None]:
        """The text of each file of the export, if the snapshot keeps it."""
        return {
            row["path"]: row["text"] for row in self.snapshot.rows("SELECT path, text FROM files")
        }

    def of(self, memory: Claim) -> Entry:
        if own := self._unread.pop(memory.path, None):
            in_lines = [m for m in own if m.line and self.is_editable(m)]
            entries = self._in_lines(in_lines) if in_lines else []
            placed = set(in_lines)
            entries += _records([m for m in own if m not in placed])
            self._by_memory |= {m.id: entry for entry in entries for m in entry.memories}
        # A finding can name words that never became a memory, and so are in no file.
        if memory.id not in self._by_memory:
            [self._by_memory[memory.id]] = _records([memory])
        return self._by_memory[memory.id]

    def is_editable(self, memory: Claim) -> bool:
        """Whether the memory's file is a text that memlens can change."""
        is_text = self.files.get(memory.path) is not None and not is_data(memory.path)
        return (
            is_text and memory.path != PASTED_FILE and fixing_of(memory.layout).edits(memory.view)
        )

    def _in_lines(self, memories: list[Claim]) -> list[Entry]:
        path, syntax = memories[0].path, fixing_of(memories[0].layout).syntax
        assert syntax
        text = self.files[path] or ""
        held = {n for memory in memories for n in line_numbers(memory)}
        debris = {n for memory in memories if memory.mark == "debris" for n in line_numbers(memory)}
        structure = self.structures[path] = Structure(text, syntax(memories[0].view), held, debris)
        asides = defaultdict(list)
        for row in self.snapshot.rows("FROM passages WHERE path = ? AND line NOT NULL", [path]):
            asides[row["line"]].append(row["text"])
        groups: dict[int | None, list[Claim]] = defaultdict(list)
        for memory in memories:
            groups[self.texts.as_written(memory).line].append(memory)
        entries, version = [], stable_id("", path, text)
        # An entry takes one separator with it.
        apart = len(separator) + 1 if (separator := syntax(memories[0].view).separator) else 0
        for line, own in groups.items():
            written = self.texts.as_written(by_exposure(own)[0])
            lines = structure.extent(line_numbers(written))
            entry = Entry(
                id=short_id(version, line),
                written=written,
                memories=own,
                size=sum(len(structure.lines[number]) + 1 for number in lines) + apart,
                lines=lines,
                nested=structure.nested(lines),
                asides=[aside for number in line_numbers(written) for aside in asides[number]],
                is_fixed=min(lines) < structure.first,
            )
            entries.append(entry)
        return entries


def _records(memories: list[Claim]) -> list[Entry]:
    """The memories by record, since a call that deletes one statement deletes its whole record."""
    groups: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    for memory in memories:
        groups[memory.view.key, memory.is_held, memory.native_id or memory.id].append(memory)
    entries = []
    for own in groups.values():
        written = replace(own[0], text="\n".join(memory.text for memory in own))
        name = short_id(*(memory.id for memory in own))
        entries.append(Entry(id=name, written=written, memories=own, size=len(written.text)))
    return entries
