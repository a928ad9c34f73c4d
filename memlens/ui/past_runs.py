"""Stored runs: one in full, or several side by side."""

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import Result, RunSummary, wording
from memlens.language.dates import moment
from memlens.language.sentences import count, shorten
from memlens.ui import eval_answers, eval_report, kept_results, markup
from memlens.ui.markup import box, show

MOST_COMPARED = 4
_CHOSEN = "chosen runs"


def past_runs() -> None:
    runs = {summary.run: summary for summary in evaluation.list_runs()}
    if hidden := evaluation.newer_runs(list(runs.values())):
        markup.warning(hidden)
    if not runs:
        st.info("No runs yet. Each time that you get answers for a correction, they are kept here.")
        _clear_answers()
        return
    last = st.session_state.get(_CHOSEN, list(runs)[:1])
    st.session_state[_CHOSEN] = [name for name in last if name in runs]
    names = st.multiselect(
        "Choose a run to read, or several to compare",
        list(runs),
        format_func=lambda name: _title(runs[name]),
        max_selections=MOST_COMPARED,
        key=_CHOSEN,
    )
    results = [kept_results.opened(name) for name in names]
    if len(results) == 1:
        _one(results[0])
    elif results:
        titles = [f"{moment(result.time)} · {(result.run or '')[-6:]}" for result in results]
        eval_answers.side_by_side(results, titles)
        markup.caption("The rows in bold differ.")
        eval_answers.downloads(results)
    _clear_answers()


def _title(run: RunSummary) -> str:
    who = run.model or {"none": "memory only"}.get(run.answerer, run.answerer)
    parts = (run.verdict.capitalize(), shorten(run.claim, 40), who.rpartition("/")[2], run.export)
    return " · ".join([*filter(None, parts), moment(run.time), run.run[-6:]])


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
    eval_report.verdict(result)
    eval_report.since_earlier(result)
    eval_report.live_changes(result)
    eval_report.copies("Old copies that could still reach an answer", check.stale)
    eval_report.copies("Possible copies", check.possible)
    eval_report.copies("Fixed for this test", check.fixed)
    eval_answers.answers(result)
    with st.expander("How it was run"):
        rows = wording.provenance(result).items()
        show(*(box("row", "", box("quiet", name), box("text", text)) for name, text in rows))
    eval_answers.downloads([result])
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
    kept_results.store(again)
    st.session_state[_CHOSEN] = [result.run, again.run]


def _clear_answers() -> None:
    explained = "A model's answers are kept so that the same question need not be asked twice."
    cache, label = evaluation.AnswerCache(), "Delete the answers kept for reuse"
    if not cache.is_empty and st.button(label, type="tertiary", help=explained):
        st.toast(f"Deleted {count(cache.clear(), 'kept answer')}.")
