"""The conflicts that a judge sees in standing memory, kept apart from memlens's own findings."""

import streamlit as st

from memlens.eval import second_opinion
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.widgets import markup
from memlens.ui.widgets.copies import whereabouts
from memlens.ui.widgets.judge_panel import choose_judge, consult
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import badge, box, show

PAGE = 8


def judged_conflicts(snapshot: Snapshot) -> None:
    if not (judge := choose_judge()):
        return
    inquiry = second_opinion.Conflicts(snapshot, judge)
    report = consult(judge, inquiry, "Look for conflicts", snapshot.manifest.analysis)
    show(box("text", inquiry.summary(report)))
    cards = st.container(gap="xsmall")
    for conflict in paged(report.judgements if report else [], PAGE, "judged conflicts"):
        with cards.container(border=True, gap="xsmall"):
            label = badge(f"Opinion of {judge.model}", "purple")
            show(box("badges", "", label, box("heading", conflict.why)))
            for side, memory, quote in zip(
                st.columns(2), conflict.memories, conflict.quotes, strict=True
            ):
                with side.container(gap="xxsmall"):
                    show(markup.quotation(memory.text, quote), whereabouts(snapshot, memory))
                    links.link("eval", "This one is wrong", correct=memory.id)
