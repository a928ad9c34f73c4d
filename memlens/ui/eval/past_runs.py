"""Stored runs: a table of them, one in full, or several side by side."""

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import Result, RunSummary, wording
from memlens.language.dates import moment
from memlens.language.sentences import count, shorten
from memlens.ui.eval import answers, report
from memlens.ui.eval.state import shown_run
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import badge, box, show

TITLE = "Past runs"
MOST_COMPARED = 4
PAGE = 15
_WIDTHS = [12, 1.2, 1.3]


def past_runs() -> None:
    runs = {summary.run: summary for summary in evaluation.list_runs()}
    if hidden := evaluation.newer_runs(list(runs.values())):
        markup.warning(hidden)
    if names := [name for name in st.query_params.get_all("run") if name in runs]:
        st.button("All runs", icon=":material/arrow_back:", type="tertiary", on_click=_open)
        results = [shown_run(n) or evaluation.open_run(n) for n in names[:MOST_COMPARED]]
        if results[1:]:
            _compared(results)
        else:
            _one(results[0])
        return
    if runs:
        _table(list(runs.values()))
    else:
        st.info("No runs yet. Each fix that you write, and each set of answers, is kept here.")
    _clear_answers()


def _open(*names: str) -> None:
    st.query_params["run"] = list(names)


def _table(runs: list[RunSummary]) -> None:
    ticked = [run.run for run in runs if st.session_state.get(f"compare {run.run}")]
    table = st.container(gap=None)
    with table.container(key="row-titles"):
        titles, _, compare = st.columns(_WIDTHS, gap="xsmall")
        titles.html(box("run", "", *(box("heading", n) for n in wording.run_facts(runs[0]))))
        compare.html(box("quiet", "Compare"))
    for run in paged(runs, PAGE, "runs"):
        *facts, verdict = wording.run_facts(run).values()
        cells = [box("text", shorten(fact, 120)) for fact in facts]
        with table.container(key=f"row-{run.run}"):
            words, opening, compare = st.columns(_WIDTHS, gap="xsmall", vertical_alignment="center")
            words.html(box("run", "", *cells, box("", "", badge(verdict, _tone(run)))))
            opening.button("Open", f"open {run.run}", on_click=_open, args=[run.run])
            compare.checkbox(
                "Compare",
                key=f"compare {run.run}",
                label_visibility="collapsed",
                persist_state="page",
            )
    if ticked:
        is_possible = 1 < len(ticked) <= MOST_COMPARED
        label = f"Compare {len(ticked)} runs" if is_possible else f"Tick 2 to {MOST_COMPARED} runs"
        st.button(label, type="primary", disabled=not is_possible, on_click=_open, args=ticked)


def _tone(run: RunSummary) -> str:
    """The tone of a run's badge. A rehearsal neither passes nor fails."""
    if run.apply != "none" and run.answerer in (*evaluation.ANSWERERS, "recorded"):
        return "plain"
    return "passed" if (run.answerer, run.memory) == ("none", "clean") else run.verdict


def _compared(results: list[Result]) -> None:
    titles = [moment(r.time) + (" (rehearsal)" if r.is_simulated else "") for r in results]
    answers.side_by_side(results, titles)
    markup.caption("The rows in bold differ.")
    answers.downloads(results)


def _one(result: Result) -> None:
    check, scenario = result.check, result.check.scenario
    facts = {
        "It had wrong": scenario.claim,
        "The correction": "Forget it." if scenario.forgets else scenario.correction or "",
    }
    if result.snapshot:
        facts["Tested"] = wording.tested(scenario)
    cards = (box("card", "", box("quiet", name), box("text", text)) for name, text in facts.items())
    show(box("grid", "", *cards))
    answers.grades_wanted(result)
    report.verdict(result)
    report.since_earlier(result)
    report.live_changes(result)
    report.copies("Old copies that could still reach an answer", check.stale)
    report.copies("Possible copies", check.possible)
    report.copies("Fixed for this test", check.fixed)
    answers.answers(result)
    with st.expander("How it was run"):
        rows = wording.provenance(result).items()
        show(*(box("row", "", box("quiet", name), box("text", text)) for name, text in rows))
    answers.downloads([result])
    with st.container(horizontal=True):
        st.button(
            "Grade it again",
            help="Makes a new run from these answers, with this version's grader.",
            on_click=_regrade,
            args=[result],
            disabled=not result.probes,
        )
        with st.popover("Delete"):
            st.button("Delete this run for good", on_click=evaluation.remove_run, args=[result.run])


def _regrade(result: Result) -> None:
    again = evaluation.regrade(result)
    answers.store(again)
    _open(*filter(None, (result.run, again.run)))


def _clear_answers() -> None:
    explained = "A model's answers are kept so that the same question need not be asked twice."
    cache, label = evaluation.AnswerCache(), "Delete the answers kept for reuse"
    if not cache.is_empty and st.button(label, type="tertiary", help=explained):
        st.toast(f"Deleted {count(cache.clear(), 'kept answer')}.")
