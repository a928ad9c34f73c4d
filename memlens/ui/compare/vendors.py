"""The Vendors tab: each one's map, above a matrix of how they behave."""

import streamlit as st

from memlens.loaders import Layout, layout_title, layouts
from memlens.reports.compare.designs import TRAIT_HEADINGS
from memlens.reports.compare.maps import map_of
from memlens.store.manifest import Manifest
from memlens.ui.compare import maps
from memlens.ui.compare.facts import Popovers, mark
from memlens.ui.frame import address
from memlens.ui.widgets.markup import Html, box, show, table

SIDE_BY_SIDE = 4


def draw(exports: list[Manifest]) -> None:
    known = layouts()
    imported = [name for export in exports for name in export.layouts if name in known]
    described = [name for name in imported if known[name].traits]
    best_known = sorted(known, key=lambda name: known[name].tested_on != "vendor output")
    first = list(dict.fromkeys([*described, *best_known]))[:SIDE_BY_SIDE]
    by_title = {layout_title(name): layout for name, layout in known.items()}
    left, right = st.columns(2, vertical_alignment="center")
    picked = left.multiselect(
        "Vendors",
        by_title,
        placeholder="Pick vendors to compare",
        label_visibility="collapsed",
        wrap=True,
        **address.chosen_at_first("vendors", [*map(layout_title, first)], ()),
    )
    if picked:
        right.html(maps.legend())
    popovers = Popovers()
    # Five are drawn as three and two, and not as four and one.
    rows = -(-len(picked) // SIDE_BY_SIDE)
    for row in range(rows):
        start, end = (-(-len(picked) * n // rows) for n in (row, row + 1))
        group = [by_title[title] for title in picked[start:end]]
        drawn = maps.side_by_side(list(map(map_of, group)), popovers)
        show(box(f"vendors of-{len(group)}", "", drawn, _matrix(group, popovers)))


def _matrix(group: list[Layout], popovers: Popovers) -> Html:
    unknown = box("key quiet", "", box("", "Not known"), mark("unknown"))
    rows = [
        [
            box("", title),
            *(popovers.fact(v.traits[trait]) if trait in v.traits else unknown for v in group),
        ]
        for trait, title in TRAIT_HEADINGS.items()
    ]
    tested = (box("", layout.tested_on.capitalize()) for layout in group)
    rows.append([box("", "Tested on"), *tested])
    return box("sheet matrix", "", table(["", *(layout.title for layout in group)], rows))
