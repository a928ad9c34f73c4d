"""Draws what every session is given, how full each budget is, and what never loads."""

import streamlit as st

from memlens.reports.loading import Loaded, Loading, Start, Unloaded
from memlens.ui.widgets import bars, markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, box, show

IN_SIGHT = 3


def what_loads(loading: Loading) -> None:
    st.header("What loads")
    if loading.starts:
        show(_grid(loading.starts[:IN_SIGHT]))
    if rest := loading.starts[IN_SIGHT:]:
        with st.expander(f"Profiles or projects that are less full: {len(rest):,} more"):
            listing(rest, lambda start: _grid([start]), "starts", 10)
    never = [f"Never loads: {unloaded.sentence()}" for unloaded in loading.never[:IN_SIGHT]]
    if sentences := loading.sentences() + never:
        markup.caption("\n".join(sentences))
    if loading.never[IN_SIGHT:] or any(u.sentence() != u.sentence(True) for u in loading.never):
        with st.expander("Everything that never loads"):
            listing(loading.never, _unloaded, "never loads")


def _grid(starts: list[Start]) -> Html:
    cells = []
    for start in starts:
        cells += [box("heading", start.title), *(c for file in start.loaded for c in _row(file))]
    return box("loads", "", *cells)


def _row(file: Loaded) -> tuple[Html, Html, Html]:
    fill = file.fullest
    gauge = bars.gauge(fill.share, "cut" if fill.is_tight else "blue") if fill else box("")
    warning = [box("heading", file.warning)] if file.warning else []
    return box("label", file.name), gauge, box("text", file.size, *warning)


def _unloaded(unloaded: Unloaded) -> Html:
    return box("row quiet", unloaded.sentence(in_full=True))
