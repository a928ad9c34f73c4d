"""Overview: what to fix, what the assistant believes, and how much was read."""

import pandas as pd
import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.reports import labels, overview
from memlens.reports.checkup import checkup
from memlens.reports.counts import without_recounts
from memlens.reports.findings import most_pressing
from memlens.reports.places import at_fault
from memlens.store.inventory import inventory
from memlens.ui.frame import address, importing, links
from memlens.ui.frame.warming import load_charts, prepare_pages
from memlens.ui.overview import header
from memlens.ui.overview.choices import open_questions, settled_questions
from memlens.ui.overview.loading import what_loads
from memlens.ui.overview.paste_box import paste_box
from memlens.ui.overview.problems import method_note, other_problems, problem_card
from memlens.ui.overview.wrong_answer import wrong_answer_box
from memlens.ui.widgets import bars, markup
from memlens.ui.widgets.empty import export_for
from memlens.ui.widgets.judge_switch import wants_judge
from memlens.ui.widgets.markup import show

BELIEFS_SHOWN = 14
WARNINGS_SHOWN = 5

# A row would otherwise lie under Streamlit's header.
st.space(1)
top = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
top.title("Overview")
snapshot = export_for("See what your assistant believes about you, and what most needs fixing.")
load_charts()
held, report = inventory(snapshot), checkup(snapshot)
read, findings = report.read, without_recounts(report.problems)


def things_to_fix() -> None:
    st.subheader("Things to fix" + f" ({len(findings):,})" * bool(findings), anchor=False)
    first = most_pressing(findings)
    for problem in first:
        problem_card(problem)
    if not findings:
        st.info(f"No problems were found{' in what could be checked' * bool(report.unchecked)}.")
    if rest := [problem for problem in findings if problem not in first]:
        other_problems(rest)
    if report.can_be_tidied:
        links.link("review", "Clear out the clutter")
    method_note(snapshot, report.unchecked)


def judge() -> None:
    if wants_judge("read memory for conflicts"):
        # The first page opens sooner without the code that asks models.
        from memlens.ui.overview.judged_conflicts import judged_conflicts

        with st.container(border=True):
            judged_conflicts(snapshot)


def beliefs() -> None:
    st.subheader("What it believes about you", anchor=False)
    believed = overview.beliefs(snapshot)
    doubted = {m.id for problem in findings if problem.severity != "low" for m in at_fault(problem)}
    with st.container(gap="xsmall"):
        for memory in believed[:BELIEFS_SHOWN]:
            icon = "warning" if memory.id in doubted else "chevron_right"
            links.link("memories", shorten(memory.statement, 160), icon=icon, memory=memory.id)
    if any(memory.id in doubted for memory in believed[:BELIEFS_SHOWN]):
        markup.caption("A warning sign marks a problem.")
    if not believed:
        st.write("None of these memories can reach an answer.")
    capped = f"These are the first {BELIEFS_SHOWN}. " if believed[BELIEFS_SHOWN:] else ""
    links.link("memories", f"{capped}See all memories")


def counts() -> None:
    origin, reach, view = st.columns(3, gap="large")
    with origin:
        st.subheader("Where it came from", anchor=False)
        show(bars.counts(overview.by_origin(held), labels.ORIGIN))
    with reach:
        st.subheader("When it is used", anchor=False)
        show(bars.counts(overview.by_reach(held), labels.REACH))
    with view:
        st.subheader("Where it is kept", anchor=False)
        show(bars.tally(overview.by_view(held, most=6)))


def files_read() -> None:
    st.subheader("What was read", anchor=False)
    for warning in read.warnings[:WARNINGS_SHOWN]:
        markup.warning(str(warning))
    if read.warnings[WARNINGS_SHOWN:]:
        with st.expander(f"All {len(read.warnings):,} warnings"):
            st.dataframe(pd.DataFrame({"Warning": map(str, read.warnings)}), hide_index=True)
    outcomes = {
        "read": read.read,
        "damaged but partly read": read.partly,
        "damaged": read.damaged - read.partly,
        "skipped": read.skipped,
    }
    title = "Every file: " + ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items() if n)
    if (files := st.expander(title, **address.opens("files"))).open:
        with files:
            st.dataframe(overview.file_table(snapshot), hide_index=True, placeholder="")
            if read.passages:
                aside = count(read.passages, "passage")
                markup.caption(f"Not counted as memory: {aside}, such as logs, templates or code.")


with top:
    is_refreshed = header.actions(snapshot)
if is_refreshed:
    importing.start_refresh(snapshot.manifest)
header.summary(snapshot)
open_questions(snapshot)
if missing := overview.missing_memory(snapshot):
    paste_box(snapshot, missing)
    links.link("memories", "Read and search its chats")
if held.memories:
    wrong_answer_box(snapshot)
    left, right = st.columns([3, 2], gap="large")
    with left:
        things_to_fix()
    with right:
        beliefs()
    judge()
    what_loads(report.loading)
    if read.memories:
        counts()
elif not missing:
    markup.warning("This export holds no memories, so nothing was checked.")
    links.link("import", "Import it again with its memory files, or paste a list")
files_read()
settled_questions(snapshot)
prepare_pages(snapshot)
