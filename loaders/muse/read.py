"""Reads each file of a Muse workspace in the way that its view calls for."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import date
from functools import partial

from memlens.language.dates import find_date, to_utc
from memlens.reading.blocks import Block, Document, parse
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import name_of
from memlens.records import View

from . import layout
from .alignment import read_alignment
from .citations import locate
from .dreams import record_dream, record_guidance
from .links import safe_text
from .notes import NoteReader

_SCALARS = (str, int, float, date)
_INDEX_ROW = re.compile(r"(.+?) [—–-] (\S+\.md) [—–-] (.+)", re.DOTALL)
_ONLY_A_PATH = re.compile(r"[~\w./-]+\.(md|ya?ml)\b.{0,80}|[~\w.-]+/[\w./-]*", re.DOTALL)


def read_workspaces(out: Collector, roots: list[str]) -> None:
    # The innermost workspace takes a file first.
    for root in sorted(roots, key=len, reverse=True):
        owner = (root.rstrip("/") or "top level") if len(roots) > 1 else None
        views = {
            path: view
            for path in out.export.under(root)
            if path not in out.files
            and path.lower().endswith((".md", ".yaml", ".yml"))
            and (view := layout.view_of(path[len(root) :], out.export.peek(path, 4096)))
        }
        by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(views, key=len):
            if views[path] is not layout.DREAMS:
                by_name[name_of(path).lower()].append(path)
        for path, view in views.items():
            nearest = by_name[name_of(path).lower()][:1]
            if view.reach == "standing" and view.stage == "memory" and nearest != [path]:
                out.skip(path, f"Another copy of {nearest[0]}. Import it on its own.", "muse")
            else:
                finder = partial(locate, out.export, root, candidates=by_name)
                _read_file(out, path, view, owner, finder)


def _read_file(
    out: Collector, path: str, kind: View, owner: str | None, finder: Callable[[str], str]
) -> None:
    view = out.use(kind, owner)
    with out.reading(path, view) as file:
        if kind in (layout.STATE, layout.PROGRESSION, layout.REPAIRS):
            read_alignment(out, view, file)
            return
        note, document = NoteReader(out, view, path, finder), parse(safe_text(out, file))
        for line, problem in document.problems:
            out.warn(path, line, problem)
        if kind in (layout.PEOPLE, layout.GROUPS):
            _read_page(note, document)
        elif kind in (layout.PEOPLE_INDEX, layout.GROUPS_INDEX):
            _read_index(note, _without_preamble(note, document))
        elif kind in (layout.DREAMS, layout.SYNTHESIS):
            _read_prose(note, document, kind is layout.DREAMS)
        else:
            note.day = find_date(name_of(path)) if kind is layout.DAILY else None
            note.read(_without_preamble(note, document) if kind.mirrors else document)


def _without_preamble(note: NoteReader, document: Document) -> Document:
    """Set aside the opening sentence of a generated file, which describes only the file."""
    blocks = document.blocks
    while blocks and blocks[0].kind == "paragraph" and blocks[0].heading == document.title:
        if "(src:" in blocks[0].text or blocks[0].line > 6:
            break
        _set_aside(note, blocks.pop(0), "template")
    return document


def _read_page(note: NoteReader, document: Document) -> None:
    matter = document.front_matter
    about = as_text(matter.get("display_name")) or document.title or name_of(note.path)[:-3]
    if summary := as_text(matter.get("summary")):
        line = document.line_of("summary") or 1
        note.read_block(Block("item", summary, line, line, "Summary"), about=about)
    note.read(document, about=about)


def _read_index(note: NoteReader, document: Document) -> None:
    for block in document.blocks:
        if row := _INDEX_ROW.fullmatch(block.text):
            block.text = f"{row[3]} (src: {row[2]})"
            note.read_block(block, about=row[1])
        else:
            note.read_block(block)


def _read_prose(note: NoteReader, document: Document, dated: bool) -> None:
    note.by_sentence = True
    fields: dict[str, object] = {}
    if dated:
        run = as_mapping(document.front_matter.get("alignment"))
        generated = to_utc(run.get("generated_at_utc"))
        fields = {
            "status": "historical",
            "written_at": generated or find_date(name_of(note.path)),
            "time_basis": "logged" if generated else "day",
        }
        if run:
            window = "; ".join(f"{key}: {v}" for key, v in run.items() if isinstance(v, _SCALARS))
            _set_aside(note, Block("comment", window, 2, 2), "log")
        record_dream(note.out, note.view, note.path, run, document)
    else:
        record_guidance(note.out, note.view, note.path)
    for block in document.blocks:
        if _ONLY_A_PATH.fullmatch(block.text) or re.fullmatch(r"[\d-]+", block.text):
            _set_aside(note, block, "label")
        else:
            note.read_block(block, **fields)


def _set_aside(note: NoteReader, block: Block, kind: str) -> None:
    note.out.set_aside(note.view, note.path, block, kind)
