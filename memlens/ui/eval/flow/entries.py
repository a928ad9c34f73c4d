"""How an entry is shown wherever the person decides about it."""

from memlens.analysis.copies.search import texts_of
from memlens.language.sentences import shorten
from memlens.records import Claim
from memlens.reports import labels
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.widgets.markup import Html, box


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


def change(was: str, text: str) -> Html:
    lines = (("removed", "-", was), ("added", "+", text))
    rows = (
        box(f"line {kind}", "", box("sign", sign), box("text", words))
        for kind, sign, words in lines
        if words
    )
    return box("diff", "", *rows)


def loss(words: list[str]) -> Html:
    quoted = " ".join(f"“{run}”" for run in words)
    return box("card high stopped loss", f"Would be lost: {quoted}") if words else Html("")
