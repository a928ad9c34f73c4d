"""Draws the funnel from notes to promotions, and why one note got where it did."""

import pandas as pd
import streamlit as st

from memlens.language.dates import day, moment
from memlens.language.sentences import abridge, count
from memlens.records import stable_id
from memlens.records.dreams import Dream, Gate, ScorePart
from memlens.reports.dreaming.funnel import Funnel, Night, Weighed
from memlens.ui.frame import address, links
from memlens.ui.widgets import markup
from memlens.ui.widgets.bars import Bar, Segment, bars, tally
from memlens.ui.widgets.listing import ListChoice, choice_list, listing, page_start
from memlens.ui.widgets.markup import Html, badge, box, show

NOTES_ON_A_PAGE = 6
NEVER_RECALLED = "Promoted, though never looked up"
_PASSED = {True: ("Passed", "passed"), False: ("Failed", "failed"), None: ("Not known", "open")}


def draw_funnel(funnel: Funnel) -> None:
    if funnel.weighed:
        left, right = st.columns(2, gap="large")
        with right:
            show(tally(funnel.stages, "blue"))
            detail = st.container()
        with left:
            _summary(funnel)
            chosen = _choose(funnel)
        if chosen:
            with detail, st.container(border=True):
                _detail(chosen)
    else:
        st.info("Dreaming ran, but this export keeps none of the notes that it weighed.")
    if funnel.nights:
        with st.expander(f"Night by night ({len(funnel.nights):,})"):
            markup.caption(funnel.explanation)
            st.dataframe(pd.DataFrame(map(_night, funnel.nights)), hide_index=True, placeholder="–")
    if funnel.diary:
        with st.expander(f"Dream diary ({len(funnel.diary):,})"):
            markup.caption("A model wrote these for you to read. They are never evidence.")
            listing(funnel.diary, _diary_entry, "diary", size=5)


def _summary(funnel: Funnel) -> None:
    promoted = sum(note.candidate.standing == "promoted" for note in funnel.weighed)
    unused = len(funnel.never_recalled)
    st.write(
        f"**Dreaming weighed {count(len(funnel.weighed), 'note')}, and promoted {promoted:,} to "
        "lasting memory.**" + (f" {unused:,} of those had never been looked up." if unused else "")
    )


def _choose(funnel: Funnel) -> Weighed | None:
    """Draw the filters and the list, and return the open note."""
    outcomes = [NEVER_RECALLED] * bool(funnel.never_recalled)
    outcomes += dict.fromkeys(note.outcome for note in funnel.weighed)
    left, right = st.columns(2)
    outcome = left.selectbox(
        "What became of it", outcomes, None, placeholder="Anything", **address.held("outcome")
    )
    words = right.text_input("Words in the note", **address.held("search")).casefold().split()
    notes = {
        stable_id("note", number, note.text): note
        for number, note in enumerate(funnel.weighed)
        if outcome in (None, note.outcome, _fate(note))
        and all(word in note.text.casefold() for word in words)
    }
    if not notes:
        st.info("No note matches. Clear a filter.")
        return None
    names, named = list(notes), st.query_params.get("note", "")
    chosen, place = named if named in notes else names[0], st.container()
    start = page_start(len(names), NOTES_ON_A_PAGE, "notes", names.index(chosen))
    with place:
        choice_list(
            (
                ListChoice(name, abridge(notes[name].text, 120), _fate(notes[name]))
                for name in names[start : start + NOTES_ON_A_PAGE]
            ),
            chosen,
            lambda name: st.query_params.update(note=name),
        )
    return notes[chosen]


def _fate(weighed: Weighed) -> str:
    return NEVER_RECALLED if weighed.is_never_recalled else weighed.outcome


def _detail(weighed: Weighed) -> None:
    note = weighed.candidate
    source = f"{note.path}{f', line {note.line}' if note.line else ''}"
    facts = (day(note.promoted_at) if note.promoted_at else None, source)
    tone = "passed" if note.standing in ("promoted", "ready") else "plain"
    where = box("quiet", " · ".join(filter(None, facts)))
    show(
        box("heading", abridge(weighed.text, 700)),
        box("badges", "", badge(weighed.outcome, tone), where),
        *map(_gate, weighed.failed),
    )
    if weighed.is_never_recalled:
        markup.caption("No search for it is recorded. Dreaming counted its own reading as use.")
    if weighed.memory:
        links.link("provenance", "See where it came from", memory=weighed.memory.id)
    if note.score is None:
        logged = f"Its logged score is {note.logged_score:.3f}. " if note.logged_score else ""
        markup.caption(f"{logged}To see why, import the assistant's hidden files and databases.")
        return
    with st.expander("How it was scored"):
        show(box("heading", _scores(weighed, note.score)), box("quiet", _as_of(weighed)))
        show(bars(list(map(_score_part, weighed.parts))))
        show(*map(_gate, weighed.gates))
        show(*(box("quiet", f"{part.name}: {part.basis}") for part in weighed.parts))
        markup.caption(note.rules or "")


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
