"""Draws an eval's answers, sets runs side by side, and offers them as files."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Answer, Arm, Grade, ProbeResult, Result, wording
from memlens.language.sentences import count, shorten
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, badge, box, show

_FILES = {
    "html": ("Download the report", "report.html", "One page to read or share. It quotes memory."),
    "json": ("JSON", "result.json", "Every detail, for other programs."),
    "junit": ("JUnit XML", "result.xml", "For an automated check."),
}


def answers(result: Result) -> None:
    for number, outcome in enumerate(result.probes):
        with st.container(border=True, gap="xsmall"):
            _probe(result, outcome, f"{result.run} {number}")
    markup.caption(" ".join([f"{wording.who_answered(result)}.", *wording.caveats(result)]))


def grades_wanted(result: Result) -> None:
    """Ask the person to grade the replies that the grader cannot read."""
    if not (waiting := evaluation.to_grade(result)):
        return
    with st.container(border=True, gap="xsmall"):
        replies = count(len(waiting), "reply needs", "replies need")
        show(box("claim", f"{replies} your grade"))
        for answer in waiting:
            probe = result.probes[answer.probe].probe
            sides = (("Right", probe.current), ("Outdated", probe.stale))
            wordings = [f"{name}: {' or '.join(own)}" for name, own in sides if own]
            asked = box("quiet", " · ".join([f"Asked: {probe.ask}", *wordings]))
            show(box("turn assistant", "", asked, markup.quotation(answer.text or "")))
            with st.container(horizontal=True, gap="xsmall"):
                for grade, title in wording.GRADE_TITLES.items():
                    key = f"{grade} {result.run} {answer.probe} {answer.arm} {answer.repeat}"
                    st.button(title, key, on_click=_grade, args=[result, answer, grade])


def sessions(outcome: ProbeResult) -> None:
    tabs = st.tabs([wording.ARM_TITLES[arm][0] for arm in outcome.sessions])
    for tab, turns in zip(tabs, outcome.sessions.values(), strict=True):
        tab.code(wording.session_text(turns), language=None, wrap_lines=True, height=320)


def downloads(results: Sequence[Result]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        for name, (label, file, meaning) in _FILES.items():
            st.download_button(
                label,
                partial(evaluation.FORMATS[name], results),
                file,
                help=meaning,
                on_click="ignore",
                type="secondary" if name == "html" else "tertiary",
                icon=":material/download:",
            )


def side_by_side(results: Sequence[Result], titles: list[str], without: Sequence[str] = ()) -> None:
    rows = []
    for row in (row for row in wording.side_by_side(results) if row.key not in without):
        cells = [
            badge(*wording.run_mark(evaluation.summary_of(result)))
            if row.key == "verdict"
            else _cell(cell, result.is_simulated)
            for result, cell in zip(results, row.cells, strict=True)
        ]
        rows.append([box("heading" if row.differs else "quiet", row.title), *cells])
    show(markup.table(["", *titles], rows))


def ways_table(ways: Sequence[Result]) -> None:
    titles = [wording.tested(way.check.scenario) for way in ways]
    same = ("claim", "tested", "export")
    side_by_side(ways, titles, same if ways[0].probes else (*same, "answers", "verdict"))
    markup.caption(wording.NOT_THE_VENDORS)


def _cell(cell: wording.ComparisonCell, is_rehearsal: bool) -> Html:
    if not cell.badge:
        return box("text", cell.text)
    mark = badge(cell.badge, "rehearsal" if is_rehearsal else cell.tone)
    return box("", "", mark, box("quiet", shorten(cell.text, 240)))


def _probe(result: Result, outcome: ProbeResult, key: str) -> None:
    tone = "rehearsal" if result.is_simulated else wording.standing_tone(outcome)
    show(
        box(
            "badges",
            "",
            box("heading", outcome.probe.ask),
            badge(wording.standing(outcome), tone),
            box("quiet", outcome.discounted or wording.KIND_TITLES[outcome.probe.kind]),
        ),
        *map(_answer, _distinct(outcome, "after")),
        box("quiet", wording.score(result, outcome, "after")),
    )
    distinct = {(a.arm, a.text): a for a in outcome.answers if a.text}
    with st.container(horizontal=True):
        if controls := [arm for arm in outcome.arms if arm != "after"]:
            with st.popover("With other memory", type="tertiary", key=f"controls {key}"):
                show(box("grid", "", *(_control(result, outcome, arm) for arm in controls)))
        if outcome.sessions:
            with st.popover("What each chat was given", type="tertiary", key=f"given {key}"):
                sessions(outcome)
                markup.caption(wording.AS_SHOWN if result.live else wording.APPROXIMATED)
        if distinct:
            with st.popover("Change a grade", type="tertiary", key=f"grades {key}"):
                for answer in distinct.values():
                    _own_grade(result, answer, f"grade {key} {answer.arm} {answer.repeat}")


def _own_grade(result: Result, answer: Answer, key: str) -> None:
    def changed() -> None:
        _grade(result, answer, st.session_state[key])

    arm = "" if result.is_recorded else f"{wording.ARM_TITLES[answer.arm][0]}: "
    st.session_state[key] = answer.counts_as
    st.selectbox(
        markup.literal(arm + shorten(answer.text or "", 120)),
        evaluation.GRADES,
        index=None,
        key=key,
        format_func=wording.GRADE_TITLES.__getitem__,
        on_change=changed,
    )


def _grade(result: Result, answer: Answer, grade: Grade | None) -> None:
    evaluation.override(result, answer, grade)
    store(result)


def store(result: Result) -> None:
    try:
        evaluation.save_run(result)
    except MemlensError:
        st.toast("This run could not be saved. Download it to keep it.", duration="long")


def _control(result: Result, outcome: ProbeResult, arm: Arm) -> Html:
    title, meaning = wording.ARM_TITLES[arm]
    tone = wording.arm_tone(outcome, arm)
    title = {"passed": f"✓ {title}", "failed": f"✕ {title}"}.get(tone, title)
    lines = box("heading", title), box("quiet", meaning)
    score = box("quiet", wording.score(result, outcome, arm))
    return box(f"card {tone}", "", *lines, score, *map(_answer, _distinct(outcome, arm)))


def _distinct(outcome: ProbeResult, arm: Arm) -> list[Answer]:
    return list({answer.text or answer.error: answer for answer in outcome.of(arm)}.values())


def _answer(answer: Answer) -> Html:
    grade = answer.counts_as
    lacking = badge("Needs your grade" if answer.needs_grade else "No answer", "open")
    mark = badge(wording.GRADE_TITLES[grade]) if grade else lacking
    notes = (box("quiet", note) for note in wording.grade_notes(answer))
    said = markup.quotation(answer.text or "")
    return box("turn assistant", "", said, box("badges", "", mark, *notes))
