"""Draws the Compare page's tables."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from memlens.language.sentences import count, listed, shorten
from memlens.loaders import Layout, layout_title
from memlens.records import Claim, Role
from memlens.reports import labels
from memlens.reports.compare.designs import ROLES, CellText, compare_designs
from memlens.reports.compare.measures import Measures
from memlens.reports.compare.sharing import Shared, Sharing
from memlens.ui.widgets import markup
from memlens.ui.widgets.bars import Bar, Segment, bars
from memlens.ui.widgets.listing import Item, paged
from memlens.ui.widgets.markup import Html, badge, box, show, table

PAGE_SIZE = 20
MOST_ROWS = 5_000
_CERTAINTY = {
    "ran": "passed",
    "source": "passed",
    "docs": "user",
    "seen": "user",
    "reported": "open",
}
_ROLE_TONES: dict[Role, str] = {
    "notes": "amber dotted",
    "profile": "blue",
    "memory": "green ruled",
    "summary": "purple barred",
    "instructions": "plain striped",
    "dreams": "purple hollow",
    "other": "plain",
}
_CANNOT_TELL = "Cannot tell from this export"
_TESTED = {
    "vendor output": "Files that the vendor's software wrote",
    "public files": "Real files that people have published",
    "invented files": "Invented files only",
}


def designs(layouts: list[Layout]) -> None:
    rows: list[list[Html]] = []
    group = None
    for question in compare_designs(layouts):
        if question.group != group:
            group = question.group
            rows.append([box("heading", group)])
        rows.append([box("text", question.title), *map(_cell, question.cells.values())])
    rows.append(
        [
            box("text", "memlens was tested on"),
            *(box("text", _TESTED[layout.tested_on]) for layout in layouts),
        ]
    )
    show(table(["", *(layout.title for layout in layouts)], rows))


def _cell(entries: list[CellText]) -> Html:
    parts = [
        box(
            "entry",
            "",
            box("heading", entry.subject),
            box("text", entry.text),
            *([] if entry.is_blank else [_how_known(entry)]),
        )
        for entry in entries
    ]
    return box("", "", *parts) if parts else box("quiet", "None known")


def _how_known(entry: CellText) -> Html:
    return badge(labels.KNOWN[entry.known].capitalize(), _CERTAINTY.get(entry.known, "plain"))


def measures(exports: list[Measures]) -> None:
    columns = [_measured(export) for export in exports]
    rows = [
        [box("text", name), *(box("text", column[name]) for column in columns)]
        for name in columns[0]
    ]
    show(table(["", *(export.name for export in exports)], rows))
    st.subheader("What the memory is made of")
    show(bars(list(map(_made_of, exports))))


def _made_of(export: Measures) -> Bar:
    """An export's roles as shares, since one export can be a thousand times another's size."""
    sizes = {role: export.characters_by_role.get(role, 0) for role in _ROLE_TONES}
    total = sum(sizes.values())
    segments = [
        Segment(n / (total or 1), _ROLE_TONES[role], ROLES[role]) for role, n in sizes.items()
    ]
    return Bar(export.name, segments, count(total, "character"))


def _measured(export: Measures) -> dict[str, str]:
    share, copies, sent = (
        export.share_from_person,
        export.copies_per_statement,
        export.standing_characters,
    )
    unknown = f", and perhaps {export.unknown_reach_characters:,} more" * bool(
        export.unknown_reach_characters
    )
    said = export.characters_by_role.get("conversations", 0)
    talk = f"{export.messages:,} messages, {said:,} characters"
    return {
        "Layout": listed([layout_title(name) for name in export.layouts]),
        "Current memories": f"{export.memories:,}",
        "Distinct statements among them": f"{export.statements:,}",
        "Copies per statement": "No memories" if copies is None else f"{copies:.1f}",
        "Traced to you": _CANNOT_TELL if share is None else f"{share:.0%}",
        "Characters sent with every session": _CANNOT_TELL
        if sent is None
        else f"{sent:,}{unknown}",
        "Conversations, without memory's own messages": talk if said else "None",
    }


def memory_cell(memory: Claim) -> Html:
    return box("", "", box("text", shorten(memory.statement, 300)), box("quiet", memory.view.title))


def pair_table(
    header: list[str], pairs: list[tuple[Item, Item]], cell: Callable[[Item], Html], name: str = ""
) -> None:
    place = st.container()
    if rows := [list(map(cell, pair)) for pair in paged(pairs, PAGE_SIZE, name)]:
        with place:
            show(table(header, rows, row_titles=False))


def shared(sharing: Sharing) -> None:
    st.subheader(f"Conflicts between writers ({len(sharing.conflicts):,})")
    if sharing.conflicts:
        pair_table(["One wrote", "Another wrote"], sharing.conflicts, _written)
    else:
        markup.caption("None were found.")
    st.subheader("Whose it is, who wrote it and who receives it")
    shown = sharing.memories[:MOST_ROWS]
    everything = {
        "Memory": [shorten(row.memory.text, 300) for row in shown],
        "Filed under": [row.about for row in shown],
        "Written by": [row.writer for row in shown],
        "Received by": [row.receivers for row in shown],
    }
    st.dataframe(pd.DataFrame(everything), hide_index=True, placeholder="Not recorded")
    if sharing.memories[MOST_ROWS:]:
        markup.caption(
            f"These are the first {MOST_ROWS:,} of {len(sharing.memories):,}. "
            "The command “memlens compare --json” gives them all."
        )


def _written(shared: Shared) -> Html:
    who = f"{shared.writer or 'Writer not recorded'} · {labels.written(shared.memory)}"
    return box("", "", box("heading", who), memory_cell(shared.memory))
