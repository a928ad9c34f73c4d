"""Cuts a block into statements, and tells memories from logs, templates and machine output."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from memlens.language import lexicon
from memlens.language.dates import DATE, find_date
from memlens.language.junk import junk_kind
from memlens.language.sentences import spans
from memlens.reading.activity import is_activity, is_chore, is_lasting
from memlens.reading.blocks import Block
from memlens.records import View

# Text up to this length is one memory, however many sentences it has.
LONGEST_ITEM = 500
LONGEST_PARAGRAPH_LINE = 300

_CHECKBOX = re.compile(r"^\[[ xX]\] +")
_TEMPLATE = re.compile(
    r"""(?: \([^()]*\) | \[[^\[\]]*\] | none\ yet
          | (?: [^:]{1,40}:\ * )?
            (?: \([^()]*\) | <[^<>]*> | \{\{.*\}\} | tbd | todo | n/a | [\W_]*
              | \[ (?: your|their|user|add|fill|insert|to\ be|e\.g|optional|name|unknown )
                [^\[\]]* \] )
        )\.?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_TIMED = re.compile(
    rf"""\[?(?:{DATE.replace(" ", "[ ]")}[T\ ])?\d\d?:\d\d(?::\d\d\S*)?(?:\ ?[A-Z]{{2,4}})?
            (?:\]|\ [-–—|]\ |:\ )
       | .*\bHTTP\ [1-5]\d\d\b""",
    re.VERBOSE,
)
_LOG = re.compile(r"(?:GET|POST|PUT|DELETE) /|\[?(?:INFO|WARN|ERROR|DEBUG)\b|Traceback \(|\$ [a-z]")
_MACHINE = re.compile(r"""[\[{] *["{\[].*[\]}],?|"[\w-]+": .*|[\w+/=-]{60,}""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    line: int
    end_line: int


def logical_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """A paragraph as one block for each line that stands on its own; any other block as it is."""
    for block in blocks:
        if block.kind != "paragraph":
            yield block
            continue
        line = block.line
        for text in _logical_lines(block.text):
            end_line = min(block.end_line, line + text.count("\n"))
            yield replace(block, text=text, line=min(line, end_line), end_line=end_line)
            line = end_line + 1


def pieces(block: Block, by_sentence: bool = False) -> Iterator[Piece]:
    longest = LONGEST_PARAGRAPH_LINE if block.kind == "paragraph" else LONGEST_ITEM
    for unit in logical_blocks([block]):
        text = _CHECKBOX.sub("", unit.text)
        flat = text.replace("\n", " ")
        line, counted = unit.line, 0
        for start, end in spans(flat) if by_sentence or len(flat) > longest else [(0, len(flat))]:
            line, counted = line + text.count("\n", counted, start), start
            end_line = min(unit.end_line, line + text.count("\n", start, end))
            if words := " ".join(flat[start:end].split()):
                yield Piece(words, min(line, end_line), end_line)


def passage_kind(text: str, *, in_diary: bool = False) -> str | None:
    """What a text is if it is no memory; None if it is one.

    A line that starts with a time is a log in a diary, but a daily routine anywhere else.
    """
    if text.endswith((":", "：")) and len(text) < 120:
        return "label"
    if _TEMPLATE.fullmatch(text):
        return "template"
    if _MACHINE.fullmatch(text):
        return "machine output"
    is_timed = in_diary and _TIMED.match(text) and not is_lasting(text)
    return "log" if is_timed or _LOG.match(text) or is_chore(text) else None


def kind_in_view(text: str, block: Block, view: View, is_dated: bool) -> str | None:
    """As `passage_kind`, knowing where the text stands."""
    if view.stage == "note":
        if is_dated and view.role == "notes":
            return kind_in_daily_note(text, block)
        return passage_kind(text, in_diary=True)
    # Debris in memory that always loads stays an entry, so that a finding can point at it.
    is_loaded = view.reach == "standing" and not view.authored
    if is_loaded and junk_kind(text) in ("error", "tool output"):
        return None
    return passage_kind(text)


def kind_in_daily_note(text: str, block: Block) -> str | None:
    """As `passage_kind`, for a day's notes, where most lines only report on the day's work."""
    # A dated title stands over the whole day, and says nothing of one line.
    titles = [*([block.parent.text] if block.parent else []), *block.headings[:-1]]
    titles += [title for title in block.headings[-1:] if not find_date(title)]
    kind = passage_kind(text, in_diary=True)
    return kind or ("log" if is_activity(text, tuple(titles)) else None)


def _logical_lines(text: str) -> list[str]:
    """A paragraph's lines, with those joined over which a sentence runs on."""
    first, *rest = text.split("\n")
    units = [[first]]
    for line in rest:
        if _runs_on(units[-1][-1].rstrip(), line.lstrip()):
            units[-1].append(line)
        else:
            units.append([line])
    return ["\n".join(unit) for unit in units]


def _runs_on(previous: str, line: str) -> bool:
    if not previous or not line or previous[-1] in ".!?。！？:" or line[0] == "[":
        return False
    if previous[-1] in ",;" or (line.split()[0].islower() and len(previous) > 50):
        return True
    return previous.rpartition(" ")[2] in lexicon.JOINING_WORDS
