"""Draws the funnel from notes to promotions, and one note's score and gates."""

import pandas as pd
import streamlit as st

from memlens.language.dates import day, moment
from memlens.language.sentences import count, shorten
from memlens.records.dreams import Dream, Gate, ScorePart
from memlens.reports.dreaming.funnel import Funnel, Night, Weighed
from memlens.ui.frame import links
from memlens.ui.widgets import markup
from memlens.ui.widgets.bars import Bar, Segment, bars, tally
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box, show

MOST_ROWS = 2_000
_PASSED = {True: ("Passed", "passed"), False: ("Failed", "failed"), None: ("Not known", "open")}


def draw_funnel(funnel: Funnel) -> None:
    if funnel.weighed:
        _summary(funnel)
        _never_recalled(funnel.never_recalled)
        _candidates(funnel)
    else:
        st.info("Dreaming ran, but this export keeps none of the notes that it weighed.")
    if funnel.nights:
        with st.expander(f"Night by night ({len(funnel.nights):,})"):
            markup.caption("As the assistant's own reports and logs give them.")
            st.dataframe(pd.DataFrame(map(_night, funnel.nights)), hide_index=True, placeholder="–")
    if funnel.diary:
        with st.expander(f"Dream diary ({len(funnel.diary):,})"):
            markup.caption(
                "A model wrote these from fragments of memory, for you to read. They are never "
                "evidence, and memlens traces no memory to them."
            )
            listing(funnel.diary, _diary_entry, "diary", size=5)


def _summary(funnel: Funnel) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("From notes to lasting memory", anchor=False)
        show(tally(funnel.stages, "blue"))
        markup.caption(funnel.explanation)
    with right:
        st.subheader("What stopped the rest", anchor=False)
        if funnel.stopped_by:
            show(tally(funnel.stopped_by))
            markup.caption("Each note is counted at the first gate that it fails.")
        elif funnel.rules:
            markup.caption("No note was stopped by a gate.")
        else:
            markup.caption(
                "This export lacks the counters that scores and gates are worked out from. "
                "Import the assistant's whole folder, hidden files and databases included."
            )


def _never_recalled(promoted: list[Weighed]) -> None:
    if not promoted:
        return
    st.subheader(f"Promoted, though nobody ever recalled them ({len(promoted):,})", anchor=False)
    markup.caption(
        "The export records no search that returned these. Dreaming counted its own passes over "
        "the text as use."
    )

    def row(weighed: Weighed) -> Html:
        state = (
            markup.badges(weighed.memory, weighed.memory.place)
            if weighed.memory
            else badge(weighed.outcome)
        )
        return box("row", "", box("text", shorten(weighed.text, 300)), state)

    listing(promoted, row, "never recalled", size=5)


def _candidates(funnel: Funnel) -> None:
    st.subheader("Every note that was weighed", anchor=False)
    left, right = st.columns(2)
    outcomes = list(dict.fromkeys(weighed.outcome for weighed in funnel.weighed))
    outcome = left.selectbox("What became of it", outcomes, None, placeholder="Anything")
    words = right.text_input("Words in the note").casefold().split()
    shown = [
        weighed
        for weighed in funnel.weighed
        if outcome in (None, weighed.outcome)
        and all(word in weighed.text.casefold() for word in words)
    ]
    if not shown:
        st.info("No note matches. Clear a filter.")
        return
    score = st.column_config.NumberColumn(format="%.3f")
    picked = st.dataframe(
        pd.DataFrame(map(_row, shown[:MOST_ROWS])),
        hide_index=True,
        height=min(320, 38 + 35 * len(shown)),
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"candidates {len(funnel.weighed)} {outcome} {words}",
        placeholder="–",
        column_config={
            "Note": st.column_config.TextColumn(width="large"),
            "Our score": score,
            "Logged score": score,
        },
    )
    if shown[MOST_ROWS:]:
        markup.caption(f"The first {MOST_ROWS:,} of {len(shown):,}. Filter to see the rest.")
    with st.container(border=True):
        _detail(shown[min(len(shown) - 1, next(iter(picked.selection.rows), 0))])
    for rules in funnel.rules:
        markup.caption(rules)


def _row(weighed: Weighed) -> dict[str, object]:
    return {
        "Note": shorten(weighed.text, 200),
        "What became of it": weighed.outcome,
        "Our score": weighed.candidate.score,
        "Logged score": weighed.candidate.logged_score,
        "Recalls": weighed.candidate.recalls,
    }


def _detail(weighed: Weighed) -> None:
    note = weighed.candidate
    source = f"From {note.path}{f', line {note.line}' if note.line else ''}" if note.path else ""
    when = [badge(day(note.promoted_at))] if note.promoted_at else []
    tone = "passed" if note.standing in ("promoted", "ready") else "plain"
    show(
        box("heading", shorten(weighed.text, 700)),
        box("badges", "", badge(weighed.outcome, tone), *when, box("quiet", source)),
    )
    if weighed.memory:
        links.link("provenance", "See its lineage", memory=weighed.memory.id)
    if note.score is None:
        logged = f"Its logged score is {note.logged_score:.3f}. " if note.logged_score else ""
        markup.caption(f"{logged}The export lacks its counters, so memlens cannot score it.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        show(box("heading", _scores(weighed, note.score)), box("quiet", _as_of(weighed)))
        show(bars(list(map(_score_part, weighed.parts))))
        with st.expander("How each part is worked out"):
            show(*(box("row", f"{part.name}: {part.basis}") for part in weighed.parts))
    with right:
        show(box("heading", count(len(weighed.gates), "gate")), *map(_gate, weighed.gates))


def _score_part(part: ScorePart) -> Bar:
    """A bar of a part's points, on a track as long as the most that it could give."""
    segments = [Segment(part.points, "blue"), Segment(part.weight - part.points, "hollow")]
    name = f"{part.name} (bonus)" if part.bonus else part.name
    return Bar(name, segments, f"{part.points:.3f} of {part.weight:.2f}")


def _scores(weighed: Weighed, ours: float) -> str:
    if (logged := weighed.candidate.logged_score) is None:
        return f"Our score: {ours:.3f}"
    verdict = "they agree" if weighed.scores_agree else f"ours is off by {ours - logged:+.3f}"
    return f"Our score: {ours:.3f}. Logged: {logged:.3f}, so {verdict}."


def _as_of(weighed: Weighed) -> str:
    time, note = weighed.candidate.scored_at, weighed.candidate.note
    return " ".join(filter(None, (f"As of {moment(time)}." if time else None, note)))


def _gate(gate: Gate) -> Html:
    verdict = badge(*_PASSED[gate.passed])
    return box(
        "row", "", box("badges", "", verdict, box("text", gate.name), box("quiet", gate.detail))
    )


def _night(night: Night) -> dict[str, object]:
    failed = " (a phase failed)" if night.failed else ""
    return {
        "Day": (day(night.day) if night.day else "Not recorded") + failed,
        **{phase.count_title: number for phase, number in night.considered.items()},
        "Promoted": night.promoted,
    }


def _diary_entry(entry: Dream) -> Html:
    heading = box("quiet", day(entry.day) if entry.day else "Undated")
    return box("turn assistant", "", heading, box("text", entry.text or ""))
