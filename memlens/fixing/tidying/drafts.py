"""The new text of each file that a tidy-up changes or makes."""

from dataclasses import dataclass, field, replace

from memlens.analysis.copies.outline import ITEM
from memlens.analysis.copies.texts import line_numbers
from memlens.fixing.editing import edit, repeats_of
from memlens.fixing.patch import UNKNOWN_SECRET, FileEdit
from memlens.fixing.plan import (
    is_data,
    store_edit,
    why_distrusted,
)
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice, TidyPlan
from memlens.fixing.tidying.shelves import home_of, missing_index_line, shelf_for, shelved
from memlens.fixing.tidying.structure import Structure
from memlens.loaders import fixing_of
from memlens.records import Claim, View, said_of, stable_id
from memlens.vendor.fixing import Copy, IndexLine, Syntax

_ADDED = "## Added"


@dataclass(slots=True)
class _Draft:
    view: View
    text: str | None
    # The file that the change comes from, which is another for a shelf or an index.
    origin: str
    copies: list[Copy] = field(default_factory=list)


class Drafts:
    def __init__(self, plan: TidyPlan) -> None:
        self._plan = plan
        self._source = plan.tidying.source
        self._drafts: dict[str, _Draft] = {}
        self._added: list[Copy] = []
        # What leaves each file, with one of its memories.
        self._moved: list[tuple[Claim, str]] = []
        # Each with the file that it is for, and whether it must load even if the index is cut.
        self._index_lines: dict[IndexLine, tuple[str, bool]] = {}

    def change(self, chosen: dict[Entry, Choice]) -> list[Copy]:
        """Drafts one file's changes, and returns those that are left to the person."""
        memory = next(iter(chosen)).written
        fixing, path = fixing_of(memory.layout), memory.path
        if any(choice.action == "index" for choice in chosen.values()):
            self._want_index_line(memory, None, path)
        in_lines = {e: c for e, c in chosen.items() if e.lines and c.action not in ("index", "add")}
        if in_lines:
            self._change_lines(in_lines)
        left = []
        for entry, choice in chosen.items():
            if choice.action == "add":
                left += self._add(entry)
            elif not entry.lines and choice.action != "index":
                left += [Copy(own, choice.text) for own in entry.memories]
        is_store = path in self._source.files and not (self._source.files[path] or is_data(path))
        if left and fixing.store and is_store:
            self._plan.edits.append(store_edit(path, left, fixing.store))
            return []
        return left

    def add_the_rest(self) -> None:
        """Adds to shelves and indexes, last, since that shifts the lines of other changes."""
        for copy in self._added:
            memory = copy.memory
            draft = self._draft(memory.path, memory.view, memory.path)
            draft.text = _with_entry(draft.text or "", copy)
            draft.copies.append(copy)
        for memory, excerpt in self._moved:
            self._shelve(memory, excerpt)
        for line, (origin, is_first) in self._index_lines.items():
            draft = self._draft(line.path, line.view, origin)
            draft.text = _with_line(draft.text or "", line.text, is_first)
            draft.copies.append(_new(_blank(line.view, line.path), line.text))

    def finish(self) -> None:
        plan, files = self._plan, self._source.files
        # A shelf is written first, so that not even a power cut leaves a moved entry in no file.
        shelves = {shelf.path for shelf in plan.shelves.values()}
        changed = {p: d for p, d in self._drafts.items() if d.text != files.get(p)}
        distrusted = {
            path: reason
            for path, draft in changed.items()
            if path in files
            if (reason := why_distrusted(plan.snapshot, fixing_of(draft.view.layout), path))
        }
        plan.warnings += distrusted.values()
        for path, draft in sorted(changed.items(), key=lambda item: item[0] not in shelves):
            fixing, before = fixing_of(draft.view.layout), files.get(path) or ""
            [origin] = plan.snapshot.rows("SELECT crlf FROM files WHERE path = ?", [draft.origin])
            change = FileEdit(
                path=path,
                copies=draft.copies,
                before=before,
                after=draft.text or "",
                locks=fixing.locks(path),
                made_like=None if path in files else draft.origin,
                line_end="\r\n" if origin["crlf"] else "\n",
            )
            is_delegated = path in distrusted or (path in shelves and draft.origin in distrusted)
            (plan.delegated if is_delegated else plan.edits).append(change)
            objections = (
                [] if path in shelves else fixing.objections(draft.view, before, change.after)
            )
            objections += [UNKNOWN_SECRET] if change.brings_a_mask else []
            if path in shelves and change.after.count("\ufffd") > before.count("\ufffd"):
                objections.append(f"What it gets from {draft.origin} is not all valid text.")
            plan.obstacles += [f"{path}: {objection}" for objection in objections]

    def _draft(self, path: str, view: View, origin: str) -> _Draft:
        return self._drafts.setdefault(path, _Draft(view, self._source.files.get(path), origin))

    def _add(self, entry: Entry) -> list[Copy]:
        """Returns the addition, if it is not one to a file."""
        home = home_of(self._source, entry.written)
        assert home
        # An entry from a file that never loads brings its headings along.
        titles = self._source.texts.outlines.headed(entry.written).titles if entry.lines else ()
        copy = _new(home, " ".join(said_of(", ".join(titles), entry.text).split()))
        self._plan.additions[entry] = copy.memory
        if not self._source.is_editable(home):
            return [copy]
        self._added.append(copy)
        return []

    def _change_lines(self, chosen: dict[Entry, Choice]) -> None:
        memory = next(iter(chosen)).written
        path, syntax = memory.path, _syntax(memory.view)
        structure, draft = self._source.structures[path], self._draft(path, memory.view, path)
        copies = [Copy(entry.written, choice.text) for entry, choice in chosen.items()]
        draft.copies += copies
        gone = {n for entry, choice in chosen.items() if not choice.text for n in entry.lines}
        repeated = self._dropped_repeats(chosen, syntax.separator) if syntax.separator else []
        gone |= {n for copy in repeated if not copy.text for n in line_numbers(copy.memory)}
        text, places = structure.without(structure.emptied(gone))
        reworded = [
            Copy(replace(copy.memory, line=places[copy.memory.line or 0]), copy.text)
            for copy in (*copies, *repeated)
            if copy.text
        ]
        draft.text = edit(text, reworded, [], Syntax())
        if moved := [entry for entry, choice in chosen.items() if choice.action == "move"]:
            lines = {number for entry in moved for number in entry.lines}
            self._moved.append((moved[0].written, structure.excerpt(lines)))

    def _dropped_repeats(self, chosen: dict[Entry, Choice], separator: str) -> list[Copy]:
        """The same changes for identical entries, which would load once the first had gone."""
        path = next(iter(chosen)).written.path
        read = [
            m for m in self._source.texts.held.memories if m.path == path and m.reach != "stored"
        ]
        taken = {n for memory in read for n in line_numbers(memory)}
        taken.update(*(entry.lines for entry in chosen))
        copies = [
            Copy(e.written, c.text)
            for e, c in chosen.items()
            if e.is_standing and c.action != "merge"
        ]
        repeats = repeats_of(self._source.files[path] or "", copies, taken, separator)
        return list({copy.memory.line: copy for copy in repeats}.values())

    def _shelve(self, memory: Claim, excerpt: str) -> None:
        shelf = self._plan.shelves[memory.path] = shelf_for(self._source, memory)
        view = replace(shelf.view, owner=memory.owner)
        draft, blank = self._draft(shelf.path, view, memory.path), _blank(view, shelf.path)
        draft.text = shelved(shelf, draft.text, excerpt, memory.path)
        draft.copies.append(_new(blank, excerpt))
        self._want_index_line(blank, draft.text, memory.path)

    def _want_index_line(self, memory: Claim, text: str | None, origin: str) -> None:
        if line := missing_index_line(self._source, memory, text):
            self._index_lines[line] = origin, text is not None


def _syntax(view: View) -> Syntax:
    syntax = fixing_of(view.layout).syntax
    assert syntax
    return syntax(view)


def _blank(view: View, path: str) -> Claim:
    return Claim(view=view, path=path, text="", reach=view.reach)


def _new(beside: Claim, text: str) -> Copy:
    added = replace(beside, id=stable_id("added", text), text=text, line=None, end_line=None)
    return Copy(added, text, is_new=True)


def _with_entry(text: str, copy: Copy) -> str:
    """A text with a new last entry, which must not come under someone else's heading."""
    syntax = _syntax(copy.memory.view)
    structure = Structure(text, syntax, set(), set())
    last = max(structure.above, default=0)
    above = {structure.lines[n] for n in structure.above.get(last, ()) if n != structure.title}
    if above - {_ADDED} and not syntax.separator:
        entry = syntax.entry(copy.text) if syntax.entry else f"- {copy.text}"
        return f"{text.rstrip()}\n\n{_ADDED}\n\n{entry}\n"
    return edit(text, [copy], [], syntax)


def _with_line(index: str, line: str, is_first: bool) -> str:
    """An index with one more line: under its title, or at its end, where it pushes nothing out."""
    structure = Structure(index, Syntax(), set(), set())
    start = structure.title + 1 if structure.title else structure.first
    content = sorted(number for number in structure.above if number >= start)
    lines = structure.lines[1:]
    if is_first and content:
        gap = [] if ITEM.match(lines[content[0] - 1]) else [""]
        return "\n".join([*lines[: content[0] - 1], line, *gap, *lines[content[0] - 1 :]])
    body = index.rstrip("\n")
    gap = [] if ITEM.match(body.rpartition("\n")[2]) else [""]
    return "\n".join([*([body, *gap] if body else []), line, ""])
