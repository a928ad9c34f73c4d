"""Draws the standard suite: how a correction can fail in each assistant, and the latest run."""

import json
from functools import partial
from itertools import groupby

import streamlit as st

from memlens.eval import SUITE, AnswerCache, make_answerer, wording
from memlens.eval import suite as standard
from memlens.judging import choice
from memlens.judging.models import download
from memlens.language.dates import moment
from memlens.loaders import layout_title
from memlens.runtime.progress import Progress
from memlens.ui.frame import work
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, badge, box, show

TITLE = "Standard suite"
# Each figure, and the part of it that needed a doubt to be settled first.
_FIGURES = {
    "found": ("Faults found", "faults_asked"),
    "clean": ("No false alarm", "clean_asked"),
    "answered_wrongly": ("Faults that spoiled an answer", None),
    "propagated": ("Simple corrections proven", None),
    "inconclusive": ("Inconclusive", None),
}
_MEMORY = {
    "stale": "Keeps the old claim",
    "missing": "Lacks the correction",
    "unknown": "Nothing matched",
    "unsure": "Unsure",
    "clean": "Clean",
}


def standard_suite() -> None:
    report = standard.last_report()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        intro = f"{len(standard.cases())} invented corrections, most with a fault put in."
        show(
            box("heading", "Does memlens notice when a correction fails?"),
            box("quiet", f"{intro} Not your memory, and not scores of the assistants."),
        )
        _run_buttons()
    work.outcome("suite")
    if report:
        show(box("grid", "", *_figures(report)))
    cells = [cell for cell in (report or standard.Report()).cells if cell.fault != "clean"]
    show(_grid(cells))
    with st.expander("Why some are not tested"):
        reasons = [
            [box("text", text) for text in (layout_title(c.layout), _title(c.fault), c.lacking)]
            for c in cells
            if c.lacking
        ]
        show(markup.table(["Assistant", "Fault", "Why not"], reasons))
    if report:
        _scenarios(report)


def _figures(report: "standard.Report") -> list[Html]:
    cards, shares = [], report.shares
    for key, (title, doubted) in _FIGURES.items():
        if share := shares.get(key):
            asked = shares[doubted].part if doubted else 0
            note = f"In {asked}, it first had to ask about a doubt." if asked else ""
            figure = box("heading", f"{title}: {share.part} of {share.whole}")
            cards.append(box("card", "", figure, box("quiet", note)))
    return cards


def _run_buttons() -> None:
    asking = "Ten minutes or more. If you stop it, it goes on from there next time."
    fetch = "" if download.is_ready() else f" ({download.DOWNLOAD_MB} MB download)"
    own = f" ({choice.DOWNLOAD_MB} MB download)" * (choice.are_wanted() and not choice.are_ready())
    memory_only = st.button(f"Run it{own}", type="primary", help="About a minute.")
    with_answers = st.button(f"Run it, and ask the built-in model{fetch}", help=asking)
    if memory_only or with_answers:
        work.start("suite", "Running the standard suite", partial(_run, with_answers), "eval")


def _run(with_answers: bool, progress: Progress) -> None:
    answerer = make_answerer("builtin" if with_answers else "none")
    cache = AnswerCache(export=SUITE)
    standard.save_report(standard.run_suite(standard.cases(), answerer, progress, cache))


def _grid(cells: "list[standard.Cell]") -> Html:
    rows = [
        [box("heading", layout_title(layout)), *map(_cell, own)]
        for layout, own in groupby(cells, key=lambda cell: cell.layout)
    ]
    faults = dict.fromkeys(_title(cell.fault) for cell in cells)
    return box("faults", "", markup.table(["", *faults], rows))


def _cell(cell: "standard.Cell") -> Html:
    if not cell.planted:
        return box("quiet", "Not tested") if cell.lacking else badge("Can happen")
    tone = "passed" if cell.found == cell.planted else "failed"
    wrong = f"Wrong answer in {cell.answered_wrongly} of {cell.settled}" if cell.settled else ""
    return box("", "", badge(f"Found {cell.found} of {cell.planted}", tone), box("quiet", wrong))


def _title(fault: "standard.Fault") -> str:
    return str(standard.FAULTS[fault].title)


def _scenarios(report: "standard.Report") -> None:
    st.subheader("Each correction", anchor=False)
    asked = f", answered by {report.model}" if report.model else ""
    how = f"{moment(report.time)}, judged with {report.judged_with}{asked}"
    markup.caption(f"Tick a row for its details. Run on {how}.")
    # What memlens got wrong comes first.
    outcomes = sorted(report.outcomes, key=lambda outcome: outcome.as_planted)
    rows = [
        {
            "Memory said": outcome.claim,
            "Assistant": layout_title(outcome.layout),
            "Fault": _title(outcome.fault),
            "memlens said": _MEMORY[outcome.memory],
            "That was right": "Yes" if outcome.as_planted else "No",
        }
        | ({"Verdict": outcome.verdict.capitalize()} if report.model else {})
        for outcome in outcomes
    ]
    names, key = [outcome.id for outcome in outcomes], f"suite rows {report.time}"
    picked = [n for n, name in enumerate(names) if name == st.query_params.get("case")]

    def pick() -> None:
        st.query_params["case"] = [names[n] for n in st.session_state[key]["selection"]["rows"]]

    st.session_state[key] = {"selection": {"rows": picked}}
    st.dataframe(rows, hide_index=True, on_select=pick, selection_mode="single-row", key=key)
    for number in picked:
        _details(outcomes[number])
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
            session = wording.ARM_TITLES[answer.arm][0]
            said = answer.text or answer.error or ""
            rows.append([box("text", session), box("text", said), badge(grade)])
    if rows:
        show(markup.table(["Asked", "Answer", "Grade"], rows, row_titles=False))
