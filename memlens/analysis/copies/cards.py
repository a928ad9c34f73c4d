"""The finding for a correction that some copies have outlived."""

from typing import NamedTuple

from memlens.language.dates import day
from memlens.language.sentences import count, listed, shorten
from memlens.records import Claim, Severity
from memlens.records.conclusions import Correction

_UNSAVED = {"refused": "was refused", "pending": "awaits approval", "undone": "was rolled back"}


class Card(NamedTuple):
    severity: Severity
    headline: str
    detail: str


def stale_copy_card(correction: Correction, old: Claim, copies: list[Claim]) -> Card:
    claim, new = f"“{shorten(correction.old_text, 110)}”", correction.new_text
    survive = count(len(copies), "copy survives", "copies survive")
    places = f"The old version is still in {listed(sorted({m.view.title for m in copies}))}."
    when = f"On {day(correction.time)} " if correction.time else ""
    if fate := _UNSAVED.get(correction.kind):
        tried = f"{when}{'the' if when else 'The'} assistant tried to replace it with"
        headline = f"{claim} still loads, because its correction {fate}"
        return Card("high", headline, f"{tried} “{shorten(new or '', 200)}” {places}")
    if correction.kind == "contradicted":
        is_standing = any(memory.reach == "standing" for memory in copies)
        said = f"{when}{'you' if when else 'You'} said “{shorten(correction.passage or '', 200)}”"
        headline = f"{claim} is still stored, but you later said otherwise"
        headline += f", and {survive}" if copies[1:] else ""
        return Card("high" if is_standing else "medium", headline, f"{said} {places}")
    # A dated note is expected to keep what was true on its day.
    only_notes = all(memory.view.stage == "note" for memory in copies)
    event = f"replaced by “{shorten(new, 160)}”" if new else f"taken out of {old.path}."
    return Card(
        "high" if correction.kind == "corrected" and not only_notes else "medium",
        f"{claim} was {correction.kind}, but {survive}",
        f"{when}{'it' if when else 'It'} was {event} {places}",
    )
