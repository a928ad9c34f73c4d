"""Overview: what the assistant believes, what to fix, and how much was read."""

import pandas as pd
import streamlit as st

from memlens.language.sentences import count, listed, shorten
from memlens.loaders import layout_title
from memlens.reports import labels, overview
from memlens.reports.checkup import checkup
from memlens.reports.counts import copies_of, tally, without_recounts
from memlens.reports.findings import most_pressing
from memlens.reports.overlap import statement_of
from memlens.reports.places import at_fault
from memlens.reports.search import Match
from memlens.reports.subjects import is_subject, like
from memlens.reports.trail import trail
from memlens.runtime.shell import command
from memlens.store.inventory import inventory
from memlens.ui.frame import links
from memlens.ui.frame.warming import load_charts, prepare_pages
from memlens.ui.overview.choices import open_questions, settled_questions
from memlens.ui.overview.loading import what_loads
from memlens.ui.overview.paste_box import optional_paste, paste_box
from memlens.ui.overview.problems import method_note, other_problems, problem_card
from memlens.ui.widgets import bars, markup
from memlens.ui.widgets.empty import export_for
from memlens.ui.widgets.judge_switch import wants_judge
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import box, show
from memlens.ui.widgets.memory_panel import source_summary

BELIEFS_SHOWN = 14
MATCHES_SHOWN = 4

st.title("Overview")
snapshot = export_for("See what your assistant believes about you, and what most needs fixing.")
load_charts()
held, report = inventory(snapshot), checkup(snapshot)
read, findings = report.read, without_recounts(report.problems)


def explain(match: Match) -> None:
    memory = match.memory
    if match.is_line:
        with st.container(border=True):
            show(box("heading", shorten(memory.text, 400)), markup.line_badges(memory))
        return
    views = statement_of(held, copies_of(snapshot, memory)).views
    where = " · ".join(filter(None, [listed(views), tally(snapshot, memory)]))
    otherwise = [box("quiet", "Memory also says otherwise:")] if match.disagrees else []
    with st.container(border=True, gap="xsmall"):
        show(
            *otherwise, box("heading", shorten(memory.statement, 400)), markup.badges(memory, where)
        )
        show(source_summary(trail(snapshot, memory)))
        with st.container(horizontal=True):
            links.link("provenance", "See its lineage", memory=memory.id)
            links.link("eval", "Correct it", correct=memory.id)


def wrong_answer_box() -> None:
    with st.form("said", border=False):
        field, button = st.columns([6, 1.3], vertical_alignment="bottom")
        said = field.text_input(
            "Did the assistant say something wrong?",
            placeholder="Paste what it said, to find the memories behind it",
        )
        button.form_submit_button("Find out why", type="primary", width="stretch")
    if not said.strip():
        return
    if is_subject(said):
        links.link("memories", f"Everything about “{said}”, newest first", search=said)
    matches = like(snapshot, said, MATCHES_SHOWN)
    for match in matches.best:
        explain(match)
    if matches.others:
        title = count(len(matches.others), "weaker match", "weaker matches")
        if (more := st.expander(title, key="weaker matches", on_change="rerun")).open:
            with more:
                place = st.container()
                for match in paged(matches.others, MATCHES_SHOWN, "matches"):
                    with place:
                        explain(match)
    if not matches.best:
        st.info(
            "No memory shares enough words with that. It may be stored in other words, or the "
            "model may have said it without any memory."
        )


def things_to_fix() -> None:
    st.header("Things to fix")
    first = most_pressing(findings)
    for problem in first:
        problem_card(problem)
    if not findings:
        st.info(f"No problems were found{' in what could be checked' * bool(report.unchecked)}.")
    if rest := [problem for problem in findings if problem not in first]:
        other_problems(rest)
    if report.can_be_tidied:
        tidy = command("memlens", "tidy", snapshot.name)
        links.link("review", f"Clear out the clutter in Review, or with: {tidy}")
    method_note(snapshot, report.unchecked)


def judge() -> None:
    if wants_judge("read memory for conflicts"):
        # The first page opens sooner without the code that asks models.
        from memlens.ui.overview.judged_conflicts import judged_conflicts

        with st.container(border=True):
            judged_conflicts(snapshot)


def beliefs() -> None:
    st.header("What it believes about you")
    believed = overview.beliefs(snapshot)[:BELIEFS_SHOWN]
    doubted = {m.id for problem in findings if problem.severity != "low" for m in at_fault(problem)}
    if any(memory.id in doubted for memory in believed):
        markup.caption("A warning sign marks those that have a problem.")
    with st.container(gap="xsmall"):
        for memory in believed:
            icon = "warning" if memory.id in doubted else "chevron_right"
            links.link("memories", shorten(memory.statement, 160), icon=icon, memory=memory.id)
    if not believed:
        st.write("None of these memories can reach an answer.")
    links.link("memories", "Browse and search everything")


def counts() -> None:
    origin, reach, view = st.columns(3, gap="large")
    with origin:
        st.subheader("Where it came from")
        show(bars.counts(overview.by_origin(held), labels.ORIGIN))
    with reach:
        st.subheader("When it reaches an answer")
        show(bars.counts(overview.by_reach(held), labels.REACH))
    with view:
        st.subheader("Where it is kept")
        show(bars.tally(overview.by_view(held, most=6)))


def files_read() -> None:
    st.header("What was read")
    aside = f" {count(read.passages, 'other passage')} (logs, templates, code) hold no memory."
    st.write(read.sentence() + (aside if read.passages else ""))
    for warning in read.warnings[:5]:
        markup.warning(str(warning))
    if read.warnings[5:]:
        with st.expander(f"All {len(read.warnings):,} warnings"):
            st.dataframe(pd.DataFrame({"Warning": map(str, read.warnings)}), hide_index=True)
    outcomes = f"{read.read:,} read, {read.skipped:,} skipped, {read.damaged:,} damaged"
    files = st.expander(f"Every file: {outcomes}", key="files", on_change="rerun")
    if files.open:
        files.dataframe(overview.file_table(snapshot), hide_index=True, placeholder="")


warnings = f" {count(len(read.warnings), 'warning')} below." if read.warnings else ""
markup.caption(
    f"{listed([layout_title(n) for n in snapshot.layouts])}. {read.sentence()}{warnings}"
)
open_questions(snapshot)
if missing := overview.missing_memory(snapshot):
    paste_box(snapshot, missing)
    links.link("memories", "Read and search its chats")
if held.memories:
    what_loads(report.loading)
    wrong_answer_box()
    left, right = st.columns([3, 2], gap="large")
    with left:
        things_to_fix()
    with right:
        beliefs()
    judge()
    if read.memories:
        counts()
    if not missing and (products := overview.takes_a_list(snapshot)):
        optional_paste(snapshot, products)
elif not missing:
    markup.warning(
        "This export holds no memories, so nothing was checked. See what was read below."
    )
    links.link("import", "Import it again with its memory files, or paste a list")
files_read()
settled_questions(snapshot)
prepare_pages(snapshot)
