"""Draws the current guidance, and apart from it the dated dreams that led to it."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from memlens.language.dates import day, moment
from memlens.language.sentences import count, shorten
from memlens.records.dreams import Dream
from memlens.reports.dreaming.reflections import (
    SUPPORT,
    Guidance,
    Reflections,
    Remnant,
    Repair,
    Support,
)
from memlens.reports.labels import REACH
from memlens.ui.widgets import charts, markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.palette import BLUE
from memlens.ui.widgets.turns import turn

LONGEST_DREAM = 6_000
_TONES: dict[Support, str] = {
    "outdated": "high",
    "none": "medium",
    "repeated": "plain",
    "traced": "passed",
}


def draw_reflections(reflections: Reflections) -> None:
    now, past = st.columns(2, gap="large")
    with now:
        _guidance(reflections.guidance)
    with past:
        st.subheader(f"Dated dreams ({len(reflections.dreams):,})", anchor=False)
        markup.caption(
            "History, not guidance: each looks back on one stretch of conversation."
            if reflections.dreams
            else "This export has none."
        )
        listing(reflections.dreams, _dream, "dreams", size=3)
        st.subheader(
            f"Corrected or forgotten, but in history ({len(reflections.remnants):,})", anchor=False
        )
        markup.caption(
            "That is harmless where it never loads, and a fault where it can reach an answer."
            if reflections.remnants
            else "None was found in the dreams or the dated notes."
        )
        listing(reflections.remnants, _remnant, "remnants", size=8)
    st.subheader("How it says it is doing", anchor=False)
    markup.caption(
        "The assistant reports these about itself. Nothing shows that they are enforced, or that "
        "a thread changes any answer."
    )
    progress, repairs = st.columns(2, gap="large")
    with progress:
        _progression(reflections.outcomes)
    with repairs:
        markup.show(box("heading", count(len(reflections.repairs), "repair thread")))
        listing(reflections.repairs, _repair, "repairs", size=5)


def _guidance(guidance: list[Guidance]) -> None:
    st.subheader("Current synthesis", anchor=False)
    if not guidance:
        markup.caption("This export has none.")
        return
    unsupported = sum(statement.support != "traced" for statement in guidance)
    markup.caption(
        f"{unsupported:,} of {count(len(guidance), 'statement')} could not be tied to a current "
        "claim with a source. The synthesis cites none, so memlens matches by wording."
    )
    listing(guidance, _statement, "guidance", size=12)


def _statement(guidance: Guidance) -> Html:
    memory, other = guidance.memory, guidance.related
    lead = {"outdated": "Corrected by", "none": "The closest is"}.get(guidance.support, "Compare")
    basis = [box("quiet", f"{lead} “{shorten(other.text, 160)}” ({other.place})")] if other else []
    badges = (
        badge(SUPPORT[guidance.support], _TONES[guidance.support]),
        badge(REACH[memory.reach]),
    )
    return box(
        "row",
        "",
        box("text", shorten(memory.text, 500)),
        box("badges", "", *badges, box("quiet", memory.context or "")),
        *basis,
    )


def _dream(dream: Dream) -> Html:
    when, start, end = dream.day or dream.time, dream.window_start, dream.window_end
    window = "It does not say what it drew on."
    if start or end:
        window = f"Drew on {moment(start)} to {moment(end)}"
    figures = [] if dream.turns is None else [badge(count(dream.turns, "turn"))]
    troubles = ((dream.corrections, "reported rupture"), (dream.open_repairs, "open repair"))
    figures += [badge(count(number, name)) for number, name in troubles if number]
    if dream.in_prompt:
        figures.append(badge("Says that it was put in the prompt", "medium"))
    text = dream.text or ""
    return box(
        "turn assistant",
        "",
        box("heading", day(when) if when else dream.path),
        box("badges", "", box("quiet", window), *figures),
        box("text", text if len(text) <= LONGEST_DREAM else f"{text[:LONGEST_DREAM]}…"),
    )


def _remnant(remnant: Remnant) -> Html:
    memory = remnant.memory
    lead = "Memory now says" if remnant.why == "corrected" else "You said"
    reach = badge(REACH[memory.reach], "high" if memory.may_reach else "plain")
    return box(
        "row",
        "",
        box("text", shorten(memory.text, 300)),
        box(
            "badges",
            "",
            badge(remnant.why.capitalize(), "medium"),
            reach,
            box("quiet", memory.place),
        ),
        box("quiet", f"{lead} “{shorten(remnant.words, 200)}”"),
    )


def _progression(outcomes: list[Dream]) -> None:
    markup.show(box("heading", "Progression"))
    if not outcomes:
        markup.caption("This export has no record of it.")
        return
    if sum(outcome.correction_free_rate is not None for outcome in outcomes) > 1:
        charts.draw(_progression_chart(outcomes), "progression")
    rows = [
        {
            "Day": day(outcome.time) if outcome.time else "Not recorded",
            "Free of corrections": (
                "No data" if (rate := outcome.correction_free_rate) is None else f"{rate:.0%}"
            ),
            "Turns": outcome.turns,
            "Open repairs": outcome.open_repairs,
            "Its verdict": outcome.verdict,
        }
        for outcome in outcomes
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="–")


def _progression_chart(outcomes: list[Dream]) -> go.Figure:
    """The share of turns free of corrections, by day. A day without data is a gap."""
    dated = [outcome for outcome in reversed(outcomes) if outcome.time]
    figure = go.Figure(
        go.Scatter(
            x=[outcome.time for outcome in dated],
            y=[outcome.correction_free_rate for outcome in dated],
            mode="lines+markers",
            line_color=BLUE,
            hovertemplate="%{x|%-d %B %Y}: %{y:.0%}<extra></extra>",
        )
    )
    figure.update_yaxes(range=[0, 1.08], tickformat=".0%", title="Free of corrections")
    return figure.update_layout(height=190, margin=charts.MARGIN)


def _repair(repair: Repair) -> Html:
    thread = repair.thread
    lacks = f"Names {count(len(repair.missing), 'message')} that this export lacks."
    return box(
        "row",
        "",
        box(
            "text", (thread.text or "No label") + (f" ({thread.verdict})" if thread.verdict else "")
        ),
        *(turn(message, brief=True) for message in repair.messages[:3]),
        *([box("quiet", lacks)] if repair.missing else []),
    )
