"""Draws the current guidance, and apart from it the dated dreams that led to it."""

from collections import Counter
from collections.abc import Callable

import pandas as pd
import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import abridge, count, listed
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
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.turns import turn

LONGEST_DREAM = 6_000
_TONES: dict[Support, str] = {"outdated": "high", "traced": "passed"}


def draw_reflections(reflections: Reflections, offer_models: Callable[[], None]) -> None:
    guidance, remnants = reflections.guidance, reflections.remnants
    st.write(_summary(guidance))
    offer_models()
    now, past = st.columns(2, gap="large")
    if guidance:
        with now:
            how = "They cite no sources, so memlens looks for memories that say the same."
            st.subheader("Its conclusions", anchor=False, help=how)
            listing(guidance, _statement, "guidance", size=5)
    with past if guidance else now:
        if remnants:
            harm = "That is harmless if it never loads."
            st.subheader(f"Still in old notes ({len(remnants):,})", anchor=False, help=harm)
            listing(remnants, _remnant, "remnants", size=3)
    if reflections.dreams:
        with st.expander(f"Past dreams ({len(reflections.dreams):,})"):
            listing(reflections.dreams, _dream, "dreams", size=3)
    if reflections.outcomes or reflections.repairs:
        with st.expander("How it says it is doing"):
            markup.caption("These are its own reports. Nothing shows that they are enforced.")
            if reflections.outcomes:
                rows = pd.DataFrame(map(_outcome, reflections.outcomes))
                st.dataframe(rows, hide_index=True, placeholder="–")
            if reflections.repairs:
                markup.show(box("heading", "Problems that it noted"))
                listing(reflections.repairs, _repair, "repairs", size=5)


def _summary(guidance: list[Guidance]) -> str:
    if not guidance:
        return "**This export holds no current conclusions from dreaming.**"
    support = Counter(statement.support for statement in guidance)
    faults = {
        ("was corrected since", "were corrected since"): support["outdated"],
        ("has no known source", "have no known source"): support["none"] + support["repeated"],
    }
    said = listed([count(number, *words) for words, number in faults.items() if number])
    return f"**Dreaming has drawn {count(len(guidance), 'conclusion')}.** {said}{'.' * bool(said)}"


def _statement(guidance: Guidance) -> Html:
    memory, other = guidance.memory, guidance.related
    basis = ""
    if other:
        lead = {"outdated": "Now", "none": "Closest"}.get(guidance.support)
        basis = f"{lead}: “{abridge(other.text, 120)}”" if lead else other.place
    reach = [] if memory.reach == "standing" else [badge(REACH[memory.reach])]
    support = badge(SUPPORT[guidance.support], _TONES.get(guidance.support, "plain"))
    return box(
        "row",
        "",
        box("text", abridge(memory.text, 500)),
        box("badges", "", support, *reach, box("quiet", basis)),
    )


def _dream(dream: Dream) -> Html:
    when, start, end = dream.day or dream.time, dream.window_start, dream.window_end
    window = "It does not say what it drew on."
    if start or end:
        window = "Drew on " + " to ".join(day(t) if t else "an unknown day" for t in (start, end))
    figures = [] if dream.turns is None else [badge(count(dream.turns, "turn"))]
    troubles = ((dream.corrections, "difficult turn"), (dream.open_repairs, "open problem"))
    figures += [badge(count(number, name)) for number, name in troubles if number]
    if dream.in_prompt:
        figures.append(badge("Says that it was put in the prompt", "medium"))
    text = dream.text or ""
    return box(
        "turn assistant",
        "",
        box("heading", day(when) if when else dream.path),
        box("badges", "", box("quiet", window), *figures),
        box("text", text if len(text) <= LONGEST_DREAM else abridge(text, LONGEST_DREAM)),
    )


def _remnant(remnant: Remnant) -> Html:
    memory = remnant.memory
    lead = "Memory now says" if remnant.why == "corrected" else "You said"
    reach = badge(REACH[memory.reach], "high" if memory.may_reach else "plain")
    return box(
        "row",
        "",
        box("text", abridge(memory.text, 300)),
        box(
            "badges",
            "",
            badge(remnant.why.capitalize(), "medium"),
            reach,
            box("quiet", memory.place),
        ),
        box("quiet", f"{lead} “{abridge(remnant.words, 200)}”"),
    )


def _outcome(outcome: Dream) -> dict[str, object]:
    rate = outcome.correction_free_rate
    return {
        "Day": day(outcome.time) if outcome.time else "Not recorded",
        "Turns": outcome.turns,
        "Free of corrections": "No data" if rate is None else f"{rate:.0%}",
        "Open problems": outcome.open_repairs,
        "Its verdict": outcome.verdict,
    }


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
