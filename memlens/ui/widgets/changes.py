"""Draws a comparison of two snapshots."""

import re
from difflib import SequenceMatcher

import streamlit as st

from memlens.language.secrets import MASK
from memlens.language.sentences import abridge, count
from memlens.reports.history.diff import TITLES, Change, Diff, Kind
from memlens.reports.labels import REACH
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box, show

LONGEST = 700
SURVIVORS_SHOWN = 4
_PIECE = re.compile(rf"{MASK.pattern}|\w+|\W")
_TONES: dict[Kind, str] = {"lost": "high", "changed": "medium", "returned": "medium"}


def draw_diff(diff: Diff, key: str = "diff") -> None:
    """Draw the changes by kind. `key` tells two diffs on one page apart."""
    for alert in diff.alerts:
        markup.warning(alert)
    if not diff.changes:
        held = count(diff.unchanged, "entry", "entries")
        st.info(f"Nothing changed: both hold the same {held}.")
        return
    groups = {kind: diff.of(kind) for kind in TITLES}
    tally = [
        badge(f"{TITLES[kind]}: {len(changes):,}", _TONES.get(kind, "user"))
        for kind, changes in groups.items()
        if changes
    ]
    show(box("badges", "", *tally, badge(f"Entries unchanged: {diff.unchanged:,}")))
    for kind, changes in groups.items():
        if changes:
            st.subheader(f"{TITLES[kind]} ({len(changes):,})", anchor=False)
            listing(changes, _change, f"{key} {kind}", size=15)


def before_and_after(old: str, new: str) -> list[Html]:
    """Two wordings, with the words that differ marked."""
    # In a long entry, the change must not lie beyond what is shown.
    shared = next((n for n, letter in enumerate(old) if letter != new[n : n + 1]), len(old))
    if shared > LONGEST // 2 and max(len(old), len(new)) > LONGEST:
        start = max(old.rfind(" ", 0, shared - 80) + 1, shared - 120)
        old, new = f"…{old[start:]}", f"…{new[start:]}"
    first, second = (_PIECE.findall(abridge(text, LONGEST)) for text in (old, new))
    edits = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    sides = (
        ("high", "Was", [("".join(first[a:b]), tag != "equal") for tag, a, b, _, _ in edits]),
        ("passed", "Now", [("".join(second[a:b]), tag != "equal") for tag, _, _, a, b in edits]),
    )
    return [
        box(f"turn {tone}", "", box("quiet", label), markup.marked(pieces))
        for tone, label, pieces in sides
    ]


def _change(change: Change) -> Html:
    memory, was = change.memory, change.was
    words = [box("text", abridge(memory.statement, LONGEST))]
    if was and was.statement != memory.statement and change.kind != "returned":
        words = [box("grid", "", *before_and_after(was.statement, memory.statement))]
    reach = REACH[memory.reach]
    if change.kind == "lost":
        reach = f"Was: {reach.lower()}"
    where = " · ".join(filter(None, (memory.place, change.note)))
    rows = [*words, box("badges", "", badge(reach), box("quiet", where))]
    for survivor in change.survivors[:SURVIVORS_SHOWN]:
        said = box("quiet", f"“{abridge(survivor.text)}” · {survivor.place}")
        rows.append(box("badges", "", badge("Still in memory", "medium"), said))
    if more := len(change.survivors[SURVIVORS_SHOWN:]):
        rows.append(box("quiet", f"And {more:,} more."))
    return box("row", "", *rows)
