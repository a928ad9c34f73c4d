"""Draws the things to fix, each with links to trace and correct it, and how they were found."""

from collections import Counter

import streamlit as st

from memlens.judging import choice
from memlens.language.sentences import count
from memlens.reports import labels, method
from memlens.reports.findings import Problem
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing, links, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import box, priority, show

PAGE_SIZE = 8


def method_note(snapshot: Snapshot) -> None:
    """Say how the export was checked, and offer to check it with the models if it was not."""
    markup.caption(" ".join([method.how_checked(snapshot), *method.limits(snapshot)]))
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
        links.link("provenance", problem.headline, icon="chevron_right", memory=first)
        show(box("quiet", problem.detail))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(priority(problem), width="content")
            if problem.is_about_truth:
                links.link("eval", "Correct it", finding=problem.id)
            links.link("review", "Review it", memory=first)


def other_problems(rest: list[Problem]) -> None:
    more = st.expander(count(len(rest), "other finding"), key="other findings", on_change="rerun")
    if not more.open:
        return
    kinds = Counter(problem.rule for problem in rest)
    with more:
        kind = st.selectbox(
            "Kind of finding",
            kinds,
            None,
            format_func=lambda rule: f"{labels.rule(rule)} ({kinds[rule]:,})",
            placeholder="Every kind",
        )
        place = st.container()
        for problem in paged([p for p in rest if kind in (None, p.rule)], PAGE_SIZE, "findings"):
            with place:
                problem_card(problem)
