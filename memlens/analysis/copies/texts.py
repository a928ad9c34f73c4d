"""All the text of an export in which a copy can hide, with where each piece stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from memlens.analysis.copies.outline import Outlines, Position
from memlens.language.spans import Lines
from memlens.records import MAY_REACH, Claim, File, Mark, Passage, View
from memlens.store.inventory import Inventory, by_exposure

# The kind of a line that holds no claim, such as code or a heading.
BARE_LINE: Mark = "bare line"
_OTHER_FILES = View(
    layout="",
    name="other files",
    title="Other files",
    stage="memory",
    reach="unknown",
    known="unknown",
    rule="A skill, or a file that memory points to. A session may open it.",
    authored=True,
)


class Texts:
    def __init__(
        self,
        held: Inventory,
        files: Iterable[File] = (),
        passages: Iterable[Passage] = (),
        outlines: Outlines | None = None,
    ) -> None:
        """Of the passages, only those with no line are needed: the rest are in their files."""
        self.held = held
        files = list(files)
        self.paths = [file.path for file in files]
        self._files = {file.path: file for file in files if file.text}
        self._passages = [passage for passage in passages if not passage.line]
        self.outlines = outlines or Outlines(files)
        self._lines: dict[str, Lines] = {}

    @cached_property
    def worded(self) -> dict[str, list[Claim]]:
        by_text = defaultdict(list)
        for memory in self.held.exposed:
            by_text[memory.text].append(memory)
        return dict(by_text)

    @cached_property
    def bare(self) -> list[Claim]:
        """Whatever can reach an answer and is no memory: headings, code, comments, logs."""
        views = {(view.layout, view.name, view.owner): view for view in self.held.views}
        lines = [line for path in self._files for line in self._bare_lines(path)]
        for passage in self._passages:
            view = views.get((passage.layout, passage.view, passage.owner))
            if view and view.reach in MAY_REACH:
                lines.append(_bare(passage.id, view, passage.path, None, passage.text))
        return by_exposure(lines)

    def file_text(self, path: str) -> str:
        return (file.text or "") if (file := self._files.get(path)) else ""

    def position(self, memory: Claim) -> Position:
        return self.outlines.position(memory.path, memory.line)

    def titles(self, memory: Claim) -> tuple[str, ...]:
        """The titles that a memory stands under, the outermost first."""
        own = (*self.position(memory).titles, memory.about, memory.context)
        return tuple(dict.fromkeys(filter(None, own)))

    def earlier_lines(self, memory: Claim, most: int) -> list[str]:
        """The lines before a memory in its section, without their bullets, the nearest first."""
        if not (memory.line and memory.path in self._files):
            return []
        lines = self._lines_of(memory.path)
        numbers = range(memory.line - 1, max(0, memory.line - 1 - most), -1)
        before = (lines.text[slice(*lines.content(*lines.region(n)))].strip() for n in numbers)
        return list(takewhile(lambda line: line[0] not in "#§", filter(None, before)))

    def file_titles(self, memory: Claim) -> tuple[str, ...]:
        """The names of a memory's folder and file: `people/tom.md` says whom it is about."""
        path = PurePosixPath(memory.path)
        # By a convention of many vendors, this name says who reads the file.
        stem = "" if path.name == "AGENTS.md" else path.stem
        return (path.parent.name, stem) if memory.line else ()

    def as_written(self, memory: Claim) -> Claim:
        """A memory as its whole lines, with markup but no bullet. An edit replaces this."""
        if not (memory.line and memory.path in self._files):
            return memory
        first, last = memory.line, max(memory.line, memory.end_line or 0)
        while True:
            ends = [n for m in self.on_lines(memory.path, first, last) for n in line_numbers(m)]
            if (wider := (min([first, *ends]), max([last, *ends]))) == (first, last):
                break
            first, last = wider
        lines = self._lines_of(memory.path)
        start, end = lines.content(*lines.region(first, last))
        return replace(memory, line=first, end_line=last, text=lines.text[start:end].rstrip())

    def markup_of(self, memory: Claim) -> str:
        """A memory's lines as they are written, less what other memories on them say.

        Of several memories on one line, all but the first get an empty text.
        """
        if memory.id not in self.held.by_id:
            return ""
        whole = self.as_written(memory)
        first, *others = self.on_lines(whole.path, whole.line or 0, whole.end_line or 0) or [memory]
        text = " ".join(whole.text.split()) if first.id == memory.id else ""
        for other in others:
            text = text.replace(other.text, "")
        return text

    def on_lines(self, path: str, first: int, last: int) -> list[Claim]:
        own = self._by_line.get(path, {})
        return list(dict.fromkeys(m for n in range(first, last + 1) for m in own.get(n, ())))

    @cached_property
    def _by_line(self) -> dict[str, dict[int, list[Claim]]]:
        by_line: dict[str, dict[int, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        for memory in self.held.memories:
            for number in line_numbers(memory):
                by_line[memory.path][number].append(memory)
        return by_line

    def _lines_of(self, path: str) -> Lines:
        if path not in self._lines:
            self._lines[path] = Lines(self.file_text(path))
        return self._lines[path]

    def _bare_lines(self, path: str) -> Iterator[Claim]:
        file, held = self._files[path], self._by_line.get(path, {})
        views = [m.view for line in held.values() for m in line if m.may_reach]
        if file.outcome == "skipped":
            views = [replace(_OTHER_FILES, layout=file.layout or "", owner=file.owner)]
        elif not views and file.reach in MAY_REACH:
            views = [v for v in self.held.views if (v.layout, v.title) == (file.layout, file.role)]
            views.sort(key=lambda view: view.owner != file.owner)
        if not views:
            return
        for number, line in enumerate(self.file_text(path).split("\n"), start=1):
            if number not in held and any(map(str.isalnum, line)):
                yield _bare(f"{path}:{number}", views[0], path, number, line.strip())


def line_numbers(memory: Claim) -> range:
    if not memory.line:
        return range(0)
    return range(memory.line, max(memory.line, memory.end_line or 0) + 1)


def _bare(name: str, view: View, path: str, line: int | None, text: str) -> Claim:
    reach = view.reach if view.reach in MAY_REACH else "unknown"
    return Claim(
        id=name,
        view=view,
        path=path,
        text=text,
        reach=reach,
        line=line,
        cluster=name,
        mark=BARE_LINE,
    )
