"""All that a search looks through: memories, and every other line of a file that can load."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from memlens.analysis.copies.outline import ITEM, outline
from memlens.analysis.copies.search import texts_of
from memlens.analysis.copies.texts import BARE_LINE, Texts
from memlens.context import Part
from memlens.language.dates import DATE, day, find_date
from memlens.language.words import keywords, normalise
from memlens.records import MAY_REACH, Claim, File, Reach
from memlens.reports.loading import session_builders
from memlens.store.caching import per_snapshot
from memlens.store.snapshot import Snapshot

_FENCED_NOTES = re.compile(r"^```(?:markdown|md)[ \t]*\n(.*?)(?:^```|\Z)", re.S | re.M)
_OPENING_DATE = re.compile(rf"\W{{0,8}}{DATE}", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    # A line that holds no memory is given as one, with the mark "bare line".
    memory: Claim
    # The headings, labels and list items that it stands under, the outermost first.
    titles: tuple[str, ...]
    # Its words, its titles and its file's path, in lower case.
    spelling: str

    @property
    def is_line(self) -> bool:
        return self.memory.mark == BARE_LINE

    @property
    def title_words(self) -> set[str]:
        return _keywords_of(self.titles)


@dataclass(frozen=True, slots=True)
class Dated:
    time: datetime
    # In words, with where it was read if the export does not record it.
    label: str


@per_snapshot
def entries(snapshot: Snapshot) -> list[Entry]:
    texts = texts_of(snapshot)
    files = [file for file in snapshot.files() if texts.file_text(file.path)]
    titles = {file.path: _titles(texts.file_text(file.path)) for file in files}
    parts = {p.path: p for b in session_builders(snapshot) for p in b.build().parts if p.is_file}
    bare = {line.path: line for line in texts.bare if line.line}
    lines = [line for line in texts.bare if not line.line]
    for file in files:
        own = texts.on_lines(file.path, 1, len(titles[file.path]))
        like = bare.get(file.path) or next((memory for memory in own if memory.may_reach), None)
        lines += _lines(texts, file, like, parts.get(file.path)) if like else ()

    def entry(memory: Claim) -> Entry:
        above = titles.get(memory.path, [])[(memory.line or 1) - 1 : memory.line or 0]
        own = tuple(above[0] if above and above[0] else filter(None, [memory.context]))
        parts = (memory.statement, memory.context or "", memory.project or "", *own, memory.path)
        return Entry(memory, own, folded(" ".join(parts)))

    return list(map(entry, [*texts.held.exposed, *lines]))


def folded(text: str) -> str:
    return normalise(text).casefold()


def dated(entry: Entry) -> Dated | None:
    """When it was written, or else the date that it is filed under."""
    memory = entry.memory
    if memory.written_at and memory.time_basis != "first-seen":
        return Dated(memory.written_at, day(memory.written_at))
    if memory.event_time:
        return Dated(memory.event_time, f"{day(memory.event_time)}, when it happened")
    # A date further on in a sentence can as well be a birthday or a deadline.
    opening = _OPENING_DATE.match(memory.text)
    is_heading = entry.is_line and memory.text.startswith("#")
    named = [
        (memory.text if is_heading else "", "its heading"),
        (opening[0] if opening else "", "its first words"),
        *((title, "its heading") for title in reversed(entry.titles) if len(title) < 100),
        (memory.path if memory.line else "", "its file's name"),
    ]
    for text, basis in named:
        if time := find_date(text):
            return Dated(time, f"{day(time)}, by {basis}")
    seen = memory.written_at
    return Dated(seen, f"{day(seen)} or earlier") if seen else None


def _titles(text: str) -> list[tuple[str, ...]]:
    """What each line stands under. Notes in a Markdown fence have headings of their own."""
    titles = [position.titles for position in outline(text)]
    for fence in _FENCED_NOTES.finditer(text):
        first = text.count("\n", 0, fence.start(1))
        for number, position in enumerate(outline(fence[1].rstrip()), start=first):
            titles[number] = tuple(dict.fromkeys(titles[number] + position.titles))
    return titles


def _lines(texts: Texts, file: File, like: Claim, part: Part | None) -> Iterator[Claim]:
    """A file's lines that have a word which no memory on them has, such as a link's address."""
    views = (v for v in texts.held.views if (v.layout, v.title) == (file.layout, file.role))
    view = next((view for view in views if view.owner == like.owner), like.view)
    blank = Claim(view=view, path=file.path, text="", reach="unknown", mark=BARE_LINE)
    for number, line in enumerate(texts.file_text(file.path).split("\n"), start=1):
        words = line.strip()
        if not _WORD.search(words) or words.startswith(("```", "~~~")):
            continue
        if held := texts.on_lines(file.path, number, number):
            said = " ".join(f"{memory.text} {memory.context or ''}" for memory in held)
            if all(word in said for word in _WORD.findall(ITEM.sub("", words, count=1))):
                continue
        name = f"{file.path}:{number}"
        yield replace(
            blank,
            id=name,
            cluster=name,
            line=number,
            text=words,
            reach=held[0].reach if held else _reach(words, file, part),
            status=held[0].status if held else "current",
            written_at=held[0].written_at if held else None,
            time_basis=held[0].time_basis if held else None,
        )


def _reach(line: str, file: File, part: Part | None) -> Reach:
    if part and line not in part.text:
        return part.block.otherwise if part.block.reason else "stored"
    return file.reach if file.reach and file.reach in MAY_REACH else "unknown"


@lru_cache(maxsize=20_000)
def _keywords_of(titles: tuple[str, ...]) -> set[str]:
    return keywords(" ".join(titles))
