"""The Markdown inside the export's JSON: summaries, instructions and memory files."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath

from memlens.language.sentences import shorten
from memlens.reading.blocks import parse
from memlens.reading.decode import as_text
from memlens.reading.pieces import passage_kind, pieces

from ..history import Wording

_EMPHASISED_LINE = re.compile(r"^ ?(\*{1,2}|_{1,2})([^*_\n]{1,60}[^*_\n.!?])\1:? *$", re.M)
_TAG = re.compile(r"\[([a-z]{2,12})\] +")
_TAGGED_LINE = re.compile(rf"^(?={_TAG.pattern})", re.MULTILINE)
_LINK = re.compile(r"\[\[([^\[\]]+)\]\]")


@dataclass(slots=True)
class Note:
    wordings: list[Wording] = field(default_factory=list)
    # Text that asserts nothing, with its kind.
    passages: list[tuple[str, str]] = field(default_factory=list)


def memory_path(path: object) -> str:
    return "/" + as_text(path).strip().lstrip("/")


def read_prose(text: str, place: str | None = None) -> Note:
    """Read a summary, in which a bold or italic line is a heading and each sentence a memory."""
    return _read(_EMPHASISED_LINE.sub(r"## \2", text), place, by_sentence=True)


@lru_cache(maxsize=64)
def read_memory_file(text: str, path: str) -> Note:
    note = _read(_TAGGED_LINE.sub("- ", text.strip()), path, by_sentence=False)
    if path.startswith("/people/"):
        about = PurePosixPath(path).stem.replace("-", " ").title()
        note.wordings = [replace(wording, about=about) for wording in note.wordings]
    return note


def _read(text: str, place: str | None, by_sentence: bool) -> Note:
    document, note = parse(text.replace("\r\n", "\n")), Note()
    if description := as_text(document.front_matter.get("description")):
        note.passages.append((description, "label"))
    for block in document.blocks:
        if not block.is_prose:
            note.passages.append((block.text.strip(), block.kind))
            continue
        heading = shorten(block.parent.text) if block.parent else block.heading
        context = ": ".join(filter(None, (place, heading))) or None
        tag = _TAG.match(block.text)
        block.text = _LINK.sub(r"\1", block.text[tag.end() if tag else 0 :])
        for piece in pieces(block, by_sentence):
            if kind := passage_kind(piece.text):
                note.passages.append((piece.text, kind))
            else:
                note.wordings.append(
                    Wording(piece.text, kind=tag[1] if tag else None, context=context)
                )
    return note
