"""The tab that measures imported exports side by side."""

import streamlit as st

from memlens.language.sentences import count
from memlens.records import Role
from memlens.reports.compare.designs import ROLES
from memlens.reports.compare.measures import Measures, measure
from memlens.reports.overview import products
from memlens.store.manifest import Manifest
from memlens.ui.compare.parts import ask_for
from memlens.ui.frame import address, session
from memlens.ui.frame.work import cached
from memlens.ui.widgets.bars import Bar, Segment, bars
from memlens.ui.widgets.markup import box, show, table

AT_FIRST = 4
FEW_MEMORIES, FEW_MESSAGES = 3_000, 30_000
_ROLE_TONES: dict[Role, str] = {
    "notes": "amber dotted",
    "profile": "blue",
    "memory": "green ruled",
    "summary": "purple barred",
    "instructions": "plain striped",
    "dreams": "purple hollow",
    "other": "plain",
}
_UNKNOWN = "Not known"


def draw(exports: list[Manifest]) -> None:
    if not exports:
        ask_for("an export")
        return
    by_name = {export.name: export for export in exports}
    # Another big export takes seconds to open, so it waits until it is picked.
    quick = [export.name for export in (exports[0], *filter(_is_small, exports[1:]))]
    picked = st.multiselect(
        "Exports",
        by_name,
        quick[:AT_FIRST],
        placeholder="Pick exports to compare",
        label_visibility="collapsed",
        **address.held("exports"),
    )
    if not picked:
        return
    measured = [cached(measure, "Measuring")(session.opened(by_name[name])) for name in picked]
    columns = list(map(_figures, map(by_name.__getitem__, picked), measured))
    rows = [[box("", name), *(box("text", c[name]) for c in columns)] for name in columns[0]]
    show(box("sheet", "", table(["", *picked], rows)))
    entries_only = "The text of its entries, without the headings that a prompt adds."
    st.subheader("What each is made of", anchor=False, help=entries_only)
    show(bars(list(map(_made_of, measured))))


def _is_small(export: Manifest) -> bool:
    return export.claims <= FEW_MEMORIES and export.messages <= FEW_MESSAGES


def _figures(manifest: Manifest, export: Measures) -> dict[str, str]:
    share, sent = export.share_from_person, export.standing_characters
    unsure = export.unknown_reach_characters
    start = _UNKNOWN if sent is None else count(sent, "character")
    if sent is not None and unsure:
        start = f"{start}, perhaps {unsure:,} more" if sent else f"Up to {unsure:,} characters"
    return {
        "Vendor": products(manifest),
        "Current memories": f"{export.memories:,}",
        "The same, without repeats": f"{export.statements:,}",
        "From you": _UNKNOWN if share is None else f"{export.from_person:,} ({share:.0%})",
        "In every session": start,
        "Chat messages": f"{export.messages:,}",
    }


def _made_of(export: Measures) -> Bar:
    """An export's roles as shares, since one export can be a thousand times another's size."""
    sizes = {role: export.characters_by_role.get(role, 0) for role in _ROLE_TONES}
    total = sum(sizes.values())
    segments = [
        Segment(n / (total or 1), _ROLE_TONES[role], ROLES[role]) for role, n in sizes.items()
    ]
    return Bar(export.name, segments, count(total, "character"))
