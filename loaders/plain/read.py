"""Reads notes and lists, and the dates that their lines or headings give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache

from memlens.language import lexicon
from memlens.language.dates import DATE, find_date, to_utc
from memlens.reading.blocks import Block, Document, parse
from memlens.reading.collector import Collector
from memlens.reading.export import Export, name_of
from memlens.reading.pieces import logical_blocks
from memlens.records import PASTE_BREAK, PASTED_FILE, PASTED_TITLE, View

from ..registry import layouts

SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")
NOTES = View(
    layout="plain",
    name="notes",
    title="Notes",
    stage="memory",
    reach="unknown",
    known="unknown",
    rule="Plain notes do not say what an assistant is given.",
    kept_in="any .md or .txt file",
    about_person=True,
    template="What you remember about the user:\n{entries}",
)
DATED_NOTES = replace(
    NOTES,
    name="dated notes",
    title="Dated notes",
    role="notes",
    kept_in="files named by date",
    stage="note",
    position=1,
)
# It has the name of NOTES, on which the ids of its memories rest.
PASTED = replace(NOTES, title=PASTED_TITLE, rule="A list does not say what an assistant is given.")

_DAY_NAMES = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in sorted(lexicon.WEEKDAYS))
_WEEKDAY = rf"(?:(?:{_DAY_NAMES}|tues|thurs?)\.?,? )?"
_ZONE = "(?-i: (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T))?"
_CLOCK = rf"(?:(?:T|,? (?:at )?)\d\d?:\d\d[\d:.+Z-]*(?: ?[ap]\.?m\.?)?{_ZONE})?"
_ANY_DATE = rf"{_WEEKDAY}(?:{DATE}|\d\d?[/.]\d\d?[/.]\d\d(?:\d\d)?){_CLOCK}"
_LEADING_DATE = re.compile(
    rf"\s*(?:[\[(]({_ANY_DATE}|unknown(?: date)?|undated)[\])][\s.:–—-]*"
    rf"|({_ANY_DATE})(?:\s*[:–—|\t]\s*|\s+-\s+))(?=\S)",
    re.IGNORECASE,
)
_TRAILING_DATE = re.compile(rf"[\[(](?:(?:added|saved|updated):? )?({DATE})[\])]\s*$", re.I)
# The parts of a prose summary, whose titles look like any short memory.
_SECTIONS = ("Work context", "Personal context", "Top of mind", "Brief history")
_EVIDENCE = re.compile(r"Evidence: ")
_REMARK = re.compile(
    r"""(?: (?:sure|of\ course|certainly|okay)[,.!] | here(?:['’]s|\ is|\ are)\b
          | below\ (?:is|are)\b
          | th(?:at|is|ese|ose)(?:['’]s|\ is|\ are)\ (?:all|everything|the\ complete)
          | let\ me\ know\b | (?:would|if)\ you(?:['’]d)?\ (?:like|want)\b | imported\ from: )""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_NOTES = (
    "It gave no memories: all of it reads as data, code, a log or a template. "
    "Write one memory a line."
)
_BOILERPLATE = re.compile(r"(licen[cs]e|copying|notice|requirements[\w-]*|robots|cmakelists)\.\w+")


def read_notes(out: Collector) -> None:
    for path in find_notes(out.export):
        if path in out.files:
            continue
        if _BOILERPLATE.fullmatch(name_of(path).lower()):
            out.skip(path, "A software project's standard file.")
            continue
        file_date = find_date(name_of(path))
        view = out.use(DATED_NOTES if file_date else PASTED if path == PASTED_FILE else NOTES)
        with out.reading(path, view) as file:
            claims, passages = len(out.records.claims), len(out.records.passages)
            document = out.markdown(file)
            for part in _pastes(file.text or "") if path == PASTED_FILE else [document]:
                _read_note(out, view, path, part, file_date)
            is_set_aside = out.records.passages[passages:] and not out.records.claims[claims:]
            if is_set_aside and path in out.export.loose:
                out.warn(path, None, _NO_NOTES)


def find_notes(export: Export) -> list[str]:
    return [
        path
        for path in export.paths
        if path.lower().endswith(SUFFIXES) or (path in export.loose and "." not in name_of(path))
        if not export.is_json(path)
    ]


def _read_note(
    out: Collector, view: View, path: str, document: Document, file_date: datetime | None
) -> None:
    file_date = file_date or to_utc(document.front_matter.get("date"))
    unclear: list[tuple[int, str]] = []
    blocks = list(logical_blocks(document.blocks))
    if path.lower().endswith(".txt"):
        blocks = list(_without_page_text(out, view, path, blocks))
    asides = {id(block) for block in _remarks(blocks)}
    blocks = list(_under_titles(out, view, path, blocks))
    for block in blocks:
        if id(block) in asides or _EVIDENCE.match(block.text):
            out.set_aside(view, path, block, "remark")
            continue
        stamp = _take_evidence(out, view, path, block) or _take_date(block)
        written = find_date(stamp or block.heading or "") or (None if stamp else file_date)
        if stamp and not written and re.search(r"\d", stamp):
            unclear.append((block.line, stamp))
        basis = written and ("claimed" if stamp else "day")
        out.block(view, path, block, written_at=written, time_basis=basis, about=_about(block))
    if unclear:
        line, stamp = unclear[0]
        out.warn(
            path,
            line,
            f"The date “{stamp}” is ambiguous or incomplete, so {len(unclear)} of this file's "
            "memories are undated. Write dates as 2026-02-01.",
        )


def _pastes(text: str) -> Iterator[Document]:
    """Each paste by itself, so that no heading runs on into the next."""
    line = 1
    for part in text.split(PASTE_BREAK):
        yield parse(part, line)
        line += (part + PASTE_BREAK).count("\n")


def _without_page_text(
    out: Collector, view: View, path: str, blocks: list[Block]
) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "paragraph" and _page_text().fullmatch(block.text):
            out.set_aside(view, path, block, "label")
        else:
            yield block


@cache
def _page_text() -> re.Pattern[str]:
    """The headings, buttons and notices of the pages from which people copy their memories."""
    listing = [layout for layout in layouts().values() if layout.how_to_list]
    # One word may be a title of the person's own.
    titles = [re.escape(v.title) for layout in listing for v in layout.views if " " in v.title]
    return re.compile(
        "|".join([*titles, *filter(None, (own.beside_list for own in listing))]), re.I
    )


def _under_titles(out: Collector, view: View, path: str, blocks: list[Block]) -> Iterator[Block]:
    """The blocks, each under the last line that looks like a title. Copied text has no marks."""
    title, heading = None, None
    for number, block in enumerate(blocks):
        before, after = blocks[number - 1] if number else None, blocks[number + 1 : number + 2]
        if after and _is_title(block, before, after[0]):
            out.set_aside(view, path, block, "label")
            title, heading = block.text.lstrip("0123456789. "), block.heading
        else:
            block.heading = title if title and block.heading == heading else block.heading
            yield block


def _is_title(block: Block, before: Block | None, after: Block) -> bool:
    words = block.text.lstrip("0123456789. ").split()
    if not 0 < len(words) <= 4 or not words[-1].isalpha() or ":" in block.text:
        return False
    if after.line > block.end_line + 2 or _LEADING_DATE.match(block.text):
        return False
    opens_group = block.parent is None and (before is None or block.line > before.end_line + 1)
    capitalised = all(word[0].isupper() or word in ("&", "and", "of") for word in words)
    leads_list = after.kind == "item" or bool(_LEADING_DATE.match(after.text))
    if block.kind == "item":
        numbered = block.marker in ".)" and (after.marker not in ".)" or after.parent is block)
        return opens_group and capitalised and leads_list and numbered
    bold = block.raw.startswith("**") and block.raw.partition("\n")[0].endswith("**")
    return opens_group and (bold or block.text in _SECTIONS or (capitalised and leads_list))


def _about(block: Block) -> str | None:
    """Whom a note describes, if its heading is one such as "Mum" or "My sister Ida"."""
    match = re.fullmatch(r"(?:[Mm]y )?(\w+)(?:,? \(?[A-Z]\w+\)?)?", block.heading or "")
    is_person = match and match[1].lower() in lexicon.OTHER_PEOPLE - {"assistant"}
    return block.heading if is_person else None


def _remarks(blocks: list[Block]) -> list[Block]:
    """What a model says around a list that it was asked for: "Here is the list", and the like."""
    items = [n for n, b in enumerate(blocks) if b.kind == "item" or _LEADING_DATE.match(b.text)]
    outside = [*blocks[: items[0]], *blocks[items[-1] + 1 :]] if items else blocks[:1] + blocks[-1:]
    return [block for block in outside if _REMARK.match(block.text)]


def _take_evidence(out: Collector, view: View, path: str, block: Block) -> str | None:
    """Set aside the quotation that a model offers for an item, and return the date it gives."""
    offered = [child.text for child in block.children if _EVIDENCE.match(child.text)]
    if inline := re.search(rf"\n[ \t]*(?={_EVIDENCE.pattern})", block.text):
        block.text, own = block.text[: inline.start()], block.text[inline.end() :]
        out.passage(view, path, own, "remark", block.end_line, block.end_line)
        offered.append(own)
    dated = re.search(rf"Date: \[?({_ANY_DATE})", " ".join(offered), re.IGNORECASE)
    return dated[1] if dated else None


def _take_date(block: Block) -> str | None:
    """Remove a date stamp from a block's text, and return it."""
    if block.kind not in ("item", "paragraph"):
        return None
    if match := _LEADING_DATE.match(block.text):
        block.text = block.text[match.end() :]
        return match[1] or match[2]
    if (match := _TRAILING_DATE.search(block.text)) and find_date(match[1]):
        block.text = block.text[: match.start()].rstrip()
        return match[1]
    return None
