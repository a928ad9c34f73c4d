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
from memlens.ui.widgets.markup import Html, badge, box, show

TITLE = "Past runs"
MOST_COMPARED = 4
PAGE = 15
_WIDTHS = [12, 1.4, 0.7]
_COLUMNS = ("What it had wrong", "Tested on", "Answered by", "Verdict")


def past_runs() -> None:
    runs = {summary.run: summary for summary in evaluation.list_runs()}
    if hidden := evaluation.newer_runs(list(runs.values())):
        markup.warning(hidden)
    wanted = list(dict.fromkeys(st.query_params.get_all("run")))
    names = [name for name in wanted if name in runs]
    if len(names) < len(wanted):
        markup.warning("A run that this address names is no longer stored.")
    if names:
        results = [shown_run(n) or evaluation.open_run(n) for n in names[:MOST_COMPARED]]
        if results[1:]:
            _compared(results, len(names))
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


def _tick(name: str) -> None:
    others = [other for other in st.query_params.get_all("ticked") if other != name]
    st.query_params["ticked"] = [*others, name] if st.session_state[f"tick {name}"] else others


def _table(runs: list[RunSummary]) -> None:
    in_address = st.query_params.get_all("ticked")
    # Oldest first, so that a comparison reads from left to right.
    ticked = [run.run for run in reversed(runs) if run.run in in_address]
    table = st.container(gap=None)
    with table.container(key="row-titles"):
        titles, compare = st.columns(
            [_WIDTHS[0], sum(_WIDTHS[1:])], gap="xsmall", vertical_alignment="center"
        )
        titles.html(box("run", "", *(box("heading", title) for title in _COLUMNS)))
        is_possible = 1 < len(ticked) <= MOST_COMPARED
        compare.button(
            f"Compare {len(ticked)} runs" if is_possible else f"Compare 2 to {MOST_COMPARED}",
            key="compare runs",
            type="primary",
            width="stretch",
            disabled=not is_possible,
            on_click=_open,
            args=ticked,
        )
    for run in paged(runs, PAGE, "runs"):
        with table.container(key=f"row-{run.run}"):
            words, opening, compare = st.columns(_WIDTHS, gap="xsmall", vertical_alignment="center")
            words.html(_row(run))
            opening.button("Open", f"open {run.run}", on_click=_open, args=[run.run])
            st.session_state[f"tick {run.run}"] = run.run in ticked
            compare.checkbox(
                "Compare",
                key=f"tick {run.run}",
                label_visibility="collapsed",
                on_change=_tick,
                args=[run.run],
            )


def _row(run: RunSummary) -> Html:
    return box(
        "run",
        "",
        box("", "", box("text", shorten(run.claim, 120)), box("quiet", moment(run.time))),
        box("text", wording.run_subject(run)),
        box("text", wording.run_answerer(run)),
        box("", "", badge(*wording.run_mark(run))),
    )


def _heading(title: str, details: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show(box("heading", title), box("quiet", details))
        st.button("All runs", icon=":material/arrow_back:", type="tertiary", on_click=_open)


def _compared(results: list[Result], wanted: int) -> None:
    first = f"The first {len(results)} of " if wanted > len(results) else ""
    _heading(f"{first}{wanted} runs, side by side", "The rows in bold differ.")
    answers.side_by_side(results, [moment(result.time) for result in results])
    answers.downloads(results)


def _one(result: Result) -> None:
    check, scenario = result.check, result.check.scenario
    new = "Forget it" if scenario.forgets else f"“{scenario.correction}”"
    tested = [result.export, wording.tested(scenario)] if result.snapshot else []
    _heading(f"“{scenario.claim}”  →  {new}", " · ".join([moment(result.time), *tested]))
    answers.grades_wanted(result)
    report.verdict(result)
    answers.answers(result)
    report.since_earlier(result)
    report.live_changes(result)
    report.copies("Old copies that could still reach an answer", check.stale)
    report.copies("Possible copies", check.possible)
    report.copies("Fixed for this test", check.fixed)
    with st.expander("How it was run"):
        rows = wording.provenance(result).items()
        show(*(box("row", "", box("quiet", name), box("text", text)) for name, text in rows))
    with st.container(horizontal=True, vertical_alignment="center"):
        answers.downloads([result])
        st.space("stretch")
        st.button(
            "Grade it again",
            help="Makes a new run from these answers, with this version's grader.",
            on_click=_regrade,
            args=[result],
            disabled=not result.probes,
        )
        with st.popover("Delete"):
            st.button("Delete this run for good", on_click=_delete, args=[result.run])


def _delete(name: str) -> None:
    evaluation.remove_run(name)
    _open()


def _regrade(result: Result) -> None:
    again = evaluation.regrade(result)
    answers.store(again)
    _open(*filter(None, (result.run, again.run)))


def _clear_answers() -> None:
    explained = "A model's answers are kept so that the same question need not be asked twice."
    cache, label = evaluation.AnswerCache(), "Delete the answers kept for reuse"
    if not cache.is_empty and st.button(label, type="tertiary", help=explained):
        st.toast(f"Deleted {count(cache.clear(), 'kept answer')}.")
