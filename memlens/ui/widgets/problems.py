"""The Overview's problems, each with the ways to look into it and to put it right."""

from collections import Counter

import streamlit as st

from memlens.language.sentences import count
from memlens.reports import labels
from memlens.reports.findings import Problem
from memlens.ui.frame import links
from memlens.ui.widgets.markup import Html, badge, box, show
from memlens.ui.widgets.paging import paged

PAGE_SIZE = 8


def priority(problem: Problem) -> Html:
    return badge(f"{problem.severity.title()} priority", problem.severity)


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
