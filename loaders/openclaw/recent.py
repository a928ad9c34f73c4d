"""The start of the last days' notes, which OpenClaw adds when a reset starts a turn."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from memlens.language.dates import day, find_date
from memlens.prompting import Block, Opening, Source
from memlens.reading.decode import utf16_length
from memlens.reading.export import name_of

from ..sending import as_on_disk, first_units, plain_length
from .releases import NAMED_NOTES, SMALL_BUDGETS, StartLimits

DATED_NOTE = re.compile(r"memory/\d{4}-\d\d-\d\d(?:-[^/]*)?\.md")
NAMED_NOTES_A_DAY = 4


def recent_notes(notes: Sequence[Source], limits: StartLimits, today: date | None) -> Opening:
    dated = {note: written for note in notes if (written := find_date(name_of(note.path)[:10]))}
    if limits.release < SMALL_BUDGETS or limits.settings.get("recent_notes") == "off" or not dated:
        return Opening([], ["No daily notes are added: there are none, or this setup sends none."])
    newest = max(dated.values())
    remarks = [] if today else [f"The session starts on {day(newest)}, the newest note's day."]
    each, left = _limit(limits, "note_budget", 1_200, 10_000), _limit(limits, "notes_budget", 2_800)
    blocks = []
    for back in range(_limit(limits, "note_days", 2, 14)):
        wanted = (today or newest.date()).toordinal() - back
        own = [note for note, written in dated.items() if written.toordinal() == wanted]
        for note in _in_order(own, limits):
            block = _quoted(note, each, left)
            left = left - block.used if block.text else 0
            blocks.append(block)
    return Opening(blocks, remarks)


def _limit(limits: StartLimits, name: str, usual: int, most: int = 50_000) -> int:
    return min(most, int(limits.settings.get(name, usual)))


def _in_order(notes: list[Source], limits: StartLimits) -> list[Source]:
    """A day's notes as OpenClaw takes them. Names stand in for the file times that it uses."""
    plain = [note for note in notes if len(name_of(note.path)) == len("2026-01-01.md")]
    named = sorted(set(notes) - set(plain), key=lambda note: note.path, reverse=True)
    taken = [*plain, *named[: NAMED_NOTES_A_DAY if limits.release >= NAMED_NOTES else 0]]
    return [note for note in taken if note.text.strip()]


def _quoted(note: Source, each: int, left: int) -> Block:
    whole = as_on_disk(replace(note, byte_order_mark=False)).strip()
    label = re.sub(r"[^A-Za-z0-9._/\- \[\]]+|[\[\]]", "_", f"memory/{name_of(note.path)}")

    def framed(units: int) -> str:
        start = first_units(whole, units)
        text = start if start == whole else f"{start}\n...[truncated]..."
        quoted = text.replace("```", r"\`\`\`")
        heading = f"[Untrusted daily memory: {label}]"
        return f"{heading}\nBEGIN_QUOTED_NOTES\n```text\n{quoted}\n```\nEND_QUOTED_NOTES"

    def cost(units: int) -> int:
        return utf16_length(framed(units))

    size = utf16_length(whole)
    units = min(each, size)
    if cost(units) > left:
        units = bisect_right(range(units), left, key=cost) - 1
    text = framed(units) if units >= 0 else ""
    end = len(note.text) - len(note.text.lstrip()) + plain_length(first_units(whole, units))
    reason = f"A reset sends only the first {max(0, units):,} characters of this note."
    return Block(
        source=note,
        text=text,
        kept=[(0, end)],
        size=size,
        used=utf16_length(text),
        budget=each,
        reason=reason if units < size else None,
        otherwise="retrievable",
    )
