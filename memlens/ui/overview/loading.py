"""Draws what every session is given, how full each budget is, and what never loads."""

import streamlit as st

from memlens.language.sentences import count
from memlens.reports.loading import Loaded, Loading, Start, Unloaded
from memlens.ui.widgets import bars, markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, box, show

IN_SIGHT = 3


def what_loads(loading: Loading) -> None:
    st.subheader("What a new chat is given", anchor=False)
    if loading.starts:
        show(_grid(loading.starts[:IN_SIGHT]))
    if rest := loading.starts[IN_SIGHT:]:
        with st.expander(count(len(rest), "more profile or project", "more profiles or projects")):
            listing(rest, lambda start: _grid([start]), "starts", 10)
    if sentences := loading.sentences():
        markup.caption("\n".join(sentences))
    if loading.never:
        files = len({path for unloaded in loading.never for path in unloaded.paths})
        with st.expander(f"What never loads, in {count(files, 'file')}"):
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
