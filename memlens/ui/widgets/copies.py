"""Copies of a memory, each with where it is kept."""

from memlens.analysis.copies.search import texts_of
from memlens.language.sentences import shorten
from memlens.records import Claim
from memlens.reports import labels
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, box, show

COPIES_SHOWN = 12


def copy_list(held: Inventory, copies: list[Claim], most: int = COPIES_SHOWN) -> None:
    if not copies:
        return
    rows = [copy_row(held, copy) for copy in copies[:most]]
    more = [box("quiet", f"And {len(copies) - most:,} more.")] if copies[most:] else []
    show(*rows, *more)


def copy_row(held: Inventory, copy: Claim) -> Html:
    where = f"{held.title(copy.view)} · {copy.place}"
    return box("row", "", box("text", shorten(copy.statement, 400)), markup.badges(copy, where))


def whereabouts(snapshot: Snapshot, memory: Claim, why: str = "") -> Html:
    """Where an entry is kept, with its headings, since the same words can stand under several."""
    held, titles = inventory(snapshot), texts_of(snapshot).titles(memory)
    under = " › ".join(shorten(title, 60) for title in titles)
    parts = [
        held.title(memory.view) if held.titles[1:] else "",
        memory.place + (f", under “{under}”" if under else ""),
        "" if memory.reach == "unknown" else labels.REACH[memory.reach],
        why,
    ]
    return box("quiet", " · ".join(filter(None, parts)))
