"""Draws the standard suite: which failures each layout allows, and the latest run."""

import json
from functools import partial
from itertools import groupby

import plotly.graph_objects as go
import streamlit as st

from memlens.eval import SUITE, AnswerCache, make_answerer, wording
from memlens.eval import suite as standard
from memlens.judging import choice
from memlens.judging.models import download
from memlens.language.dates import moment
from memlens.loaders import layout_title
from memlens.runtime.progress import Progress
from memlens.ui.frame import work
from memlens.ui.widgets import charts, markup, palette
from memlens.ui.widgets.markup import badge, box, show

TITLE = "Standard suite"
_SHADES = {
    "Cannot be planted here": palette.faded(palette.GREY, 0.12),
    "Can happen": palette.faded(palette.AMBER, 0.35),
    "Can happen, and an answer was wrong": palette.faded(palette.RED, 0.45),
}
_LACKING, _POSSIBLE, _HARMFUL = range(3)
_MEMORY = {
    "stale": "Keeps the old claim",
    "missing": "Lacks the correction",
    "unknown": "Nothing matched",
    "unsure": "Unsure",
    "clean": "Clean",
}


def standard_suite() -> None:
    st.write(
        f"{len(standard.cases())} invented corrections, written into the files of "
        f"{len(standard.blueprints())} assistants. Most have a fault planted in them, to show how "
        "a correction can fail and whether memlens notices. Your own memory is not used."
    )
    _run_buttons()
    report = standard.last_report()
    if report:
        cards = (
            box(
                "card",
                "",
                box("quiet", share.title),
                box("claim", f"{share.part} of {share.whole}"),
            )
            for share in report.shares.values()
        )
        show(box("grid", "", *cards))
    st.subheader("Which failures each layout allows")
    if report:
        markup.caption(f"{report.label} Judged with {report.judged_with}, {moment(report.time)}.")
    else:
        markup.caption("Run the suite to see which of these memlens finds. Not scores of vendors.")
    cells = (report or standard.Report()).cells
    charts.draw(_grid([cell for cell in cells if cell.fault != "clean"]), "suite grid")
    with st.expander("Why some faults cannot be planted"):
        reasons = [
            [box("text", text) for text in (layout_title(c.layout), _title(c.fault), c.lacking)]
            for c in cells
            if c.lacking
        ]
        show(markup.table(["Layout", "Fault", "Why not"], reasons))
    if report:
        _scenarios(report)


def _run_buttons() -> None:
    with st.container(horizontal=True):
        memory_only = st.button("Check the suite's memory", type="primary")
        with_answers = st.button("Check it, and ask the built-in model")
    fetch = "" if download.is_ready() else f" It is first downloaded ({download.DOWNLOAD_MB} MB)."
    if choice.are_wanted() and not choice.are_ready():
        fetch += f" The check downloads its own models ({choice.DOWNLOAD_MB} MB), if it can."
    markup.caption(
        f"Checking takes about a minute, and asking the model ten or more.{fetch} "
        "Answers are kept, so a run that you stop goes on from where it was."
    )
    if memory_only or with_answers:
        work.start("suite", "Running the standard suite", partial(_run, with_answers), "eval")
    work.outcome("suite")


def _run(with_answers: bool, progress: Progress) -> None:
    answerer = make_answerer("builtin" if with_answers else "none")
    cache = AnswerCache(export=SUITE)
    standard.save_report(standard.run_suite(standard.cases(), answerer, progress, cache))


def _grid(cells: "list[standard.Cell]") -> go.Figure:
    figure = go.Figure(
        go.Heatmap(
            x=[_title(cell.fault) for cell in cells],
            y=[charts.plain(layout_title(cell.layout)) for cell in cells],
            z=[_shade(cell) for cell in cells],
            text=[_cell_text(cell) for cell in cells],
            texttemplate="%{text}",
            textfont={"size": 12},
            hovertext=[charts.plain(cell.lacking or "") or _cell_text(cell) for cell in cells],
            hoverinfo="text",
            colorscale=list(_SHADES.values()),
            zmin=_LACKING,
            zmax=_HARMFUL,
            showscale=False,
            xgap=3,
            ygap=3,
        )
    )
    # A heat map has no legend of its own.
    for shade, (name, colour) in enumerate(_SHADES.items()):
        if shade in map(_shade, cells):
            marker = {"symbol": "square", "size": 14, "color": colour}
            figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=name)
    figure.update_xaxes(side="top", showgrid=False, automargin=True)
    figure.update_yaxes(autorange="reversed", showgrid=False, automargin=True)
    return figure.update_layout(
        height=90 + 52 * len({cell.layout for cell in cells}),
        margin=dict.fromkeys("lrtb", 8),
        legend={"orientation": "h", "y": -0.02, "itemclick": False, "itemdoubleclick": False},
    )


def _shade(cell: "standard.Cell") -> int:
    return _LACKING if cell.lacking else _HARMFUL if cell.answered_wrongly else _POSSIBLE


def _cell_text(cell: "standard.Cell") -> str:
    if not cell.planted:
        return "–" if cell.lacking else "can happen"
    caught = f"memlens found {cell.found} of {cell.planted}"
    wrong = f"<br>wrong answer in {cell.answered_wrongly} of {cell.settled}"
    return caught + wrong if cell.settled else caught


def _title(fault: "standard.Fault") -> str:
    return str(standard.FAULTS[fault].title)


def _scenarios(report: "standard.Report") -> None:
    st.subheader("Scenarios")
    # What memlens got wrong comes first.
    outcomes = sorted(report.outcomes, key=lambda outcome: outcome.as_planted)
    rows = [
        {
            "Memory said": outcome.claim,
            "Layout": layout_title(outcome.layout),
            "Planted": _title(outcome.fault),
            "Memory check": _MEMORY[outcome.memory],
            "Check was right": "Yes" if outcome.as_planted else "No",
        }
        | ({"Verdict": outcome.verdict.capitalize()} if report.model else {})
        for outcome in outcomes
    ]
    picked = st.dataframe(
        rows, hide_index=True, on_select="rerun", selection_mode="single-row", key="suite rows"
    )
    for number in picked.selection.rows:
        _details(outcomes[number])
    if not picked.selection.rows:
        markup.caption("Tick a row to see its reasons and answers.")
    document = json.dumps(report.to_json(), indent=2)
    st.download_button("Download these results", document, "suite.json", on_click="ignore")


def _details(outcome: "standard.Outcome") -> None:
    change = box("claim", f"{outcome.claim} → {outcome.correction or 'Forget it.'}")
    show(
        box(
            f"card {outcome.verdict}",
            "",
            change,
            *(box("text", reason) for reason in outcome.reasons),
        )
    )
    rows = []
    for ask, answers in groupby(outcome.answers, key=lambda answer: answer.ask):
        rows.append([box("text", ask)])
        for answer in answers:
            grade = wording.GRADE_TITLES[answer.grade] if answer.grade else "No answer"
            session = ": ".join(wording.ARM_TITLES[answer.arm])
            said = answer.text or answer.error or ""
            rows.append([box("text", session), box("text", said), badge(grade)])
    if rows:
        show(markup.table(["Session", "Answer", "Grade"], rows, row_titles=False))
