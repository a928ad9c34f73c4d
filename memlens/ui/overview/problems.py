"""Draws the things to fix, each with links to trace and correct it, and how they were found."""

from collections import Counter

import streamlit as st

from memlens.judging import choice
from memlens.reports import labels, method
from memlens.reports.checkup import Unchecked
from memlens.reports.findings import Problem
from memlens.reports.places import Place, at_fault, places_of
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, importing, links, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing, paged
from memlens.ui.widgets.markup import Html, box, priority, show

PAGE_SIZE = 8
PLACES_IN_SIGHT, PLACES_ON_A_PAGE = 3, 30


def method_note(snapshot: Snapshot, unchecked: list[Unchecked]) -> None:
    """Say what was not checked, and offer to check with the models if they were not used."""
    if unchecked:
        with st.expander(f"Not checked ({len(unchecked):,})"):
            show(*(box("row quiet", gap.sentence()) for gap in unchecked))
    if method.used_models(snapshot):
        markup.caption(method.how_checked(snapshot))
    else:
        markup.caption("Only the wording was compared, so problems in other words are missed.")
    if work.is_running(importing.analysis_key(snapshot.name)):
        markup.caption("It is being checked again now, so these results may change.")
    elif not method.used_models(snapshot) and choice.are_wanted():
        download = "" if choice.are_ready() else f" ({choice.DOWNLOAD_MB} MB download, once)"
        help_text = "They come from huggingface.co and run here. None of your export is sent."
        if st.button(f"Check again with local models{download}", help=help_text):
            importing.check_with_models(snapshot)


def problem_card(problem: Problem) -> None:
    first = problem.memories[0].id
    with st.container(border=True, gap="xxsmall", key=f"problem-{problem.id}"):
        if at_fault(problem):
            links.link("provenance", problem.headline, icon="chevron_right", memory=first)
        else:
            links.link("context", problem.headline, icon="chevron_right")
        show(box("quiet", problem.detail))
        _places(problem)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(priority(problem), width="content")
            if problem.is_about_truth:
                links.link("eval", "Correct it", finding=problem.id)
            links.link("review", "Review it", memory=first)


def _places(problem: Problem) -> None:
    places = places_of(problem)
    if places[PLACES_IN_SIGHT:]:
        with st.expander(f"All {len(problem.memories):,} entries"):
            listing(places, _place, problem.id, PLACES_ON_A_PAGE)
    elif len(places) == 1 and places[0].words in problem.headline:
        markup.caption(places[0].where)
    elif places:
        show(*map(_place, places))


def _place(place: Place) -> Html:
    return box("row place", "", box("text", place.words), box("quiet", place.where))


def other_problems(rest: list[Problem]) -> None:
    title = f"{len(rest):,} more to fix"
    more = st.expander(title, **address.opens("findings"))
    if not more.open:
        return
    kinds = Counter(problem.rule for problem in rest)
    with more:
        kind = st.selectbox(
            "Kind",
            kinds,
            None,
            format_func=lambda rule: f"{labels.rule(rule)} ({kinds[rule]:,})",
            placeholder="Every kind",
            **address.held("kind"),
        )
        place = st.container()
        for problem in paged([p for p in rest if kind in (None, p.rule)], PAGE_SIZE, "findings"):
            with place:
                problem_card(problem)
