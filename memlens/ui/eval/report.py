"""Draws what an eval found in memory: the verdict, where the correction stopped, and the copies."""

from pathlib import Path

import streamlit as st

from memlens.eval import MemoryCheck, Result, Stage, next_steps, stages, wording
from memlens.records import Claim
from memlens.store.inventory import Inventory
from memlens.ui.widgets import markup
from memlens.ui.widgets.changes import draw_diff
from memlens.ui.widgets.copies import copy_list
from memlens.ui.widgets.markup import Html, badge, box, show
from memlens.ui.widgets.turns import turn

COPIES_SHOWN = 50
_TONES = {"clean": "passed", "unknown": "plain"}
_MARK = {"passed": "✓ ", "failed": "✕ ", "open": "", "absent": ""}


def add_styles() -> None:
    st.html(Path(__file__).with_name("eval.css"))


def memory_line(result: Result) -> None:
    """Draw what memory holds. Nothing has been asked yet, so it neither passes nor fails."""
    check = result.check
    lines = [box("heading", wording.memory_headline(result))]
    lines += [box("quiet", note) for note in (*wording.memory_details(check), *check.notes)]
    if result.is_simulated:
        lines.append(box("quiet", wording.NOT_THE_VENDORS))
    tone = "rehearsal" if result.is_simulated else _TONES.get(check.state, "open")
    show(box(f"card {tone}", "", *lines))


def verdict(result: Result) -> None:
    """The verdict, and one picture of the correction's way from the person to an answer."""
    passed_through = stages(result)
    journey = [box("journey", "", *map(_stage, passed_through))] if passed_through else []
    classes = "outcome rehearsed" if result.is_simulated else "outcome"
    show(box(classes, "", _verdict_card(result), *journey))


def _verdict_card(result: Result) -> Html:
    grounds = result.grounds
    if result.check.state == "clean" and not result.probes:
        # The headline says the rest.
        grounds = [] if result.check.fixed else grounds[:1]
    lines = [box("text", line) for line in (*grounds, *result.check.notes)]
    lines += [box("heading", f"Next: {step}") for step in next_steps(result)]
    if result.is_simulated and result.check.state != "unknown":
        lines.append(box("quiet", wording.NOT_THE_VENDORS))
    headline = box("claim", wording.headline(result))
    return box(f"card {wording.verdict_tone(result)}", "", headline, *lines)


def copies(title: str, memories: list[Claim], is_open: bool = False) -> None:
    """List a run's copies. This needs no snapshot, since its export may be gone."""
    if memories:
        with st.expander(f"{title} ({len(memories):,})", is_open):
            copy_list(Inventory([], []), memories, COPIES_SHOWN)


def history(check: MemoryCheck) -> None:
    if check.history or check.messages:
        with st.expander(
            f"Past mentions, which can stay ({len(check.history + check.messages):,})"
        ):
            markup.caption("Old chats and dated records may keep the claim, as a record of then.")
            copy_list(Inventory([], []), check.history)
            for message in check.messages[-12:]:
                show(turn(message, brief=True))


def live_changes(result: Result) -> None:
    """The real software's memory before and after it was told."""
    if not (result.live and result.live.changes):
        return
    live = result.live
    st.subheader("What it changed in its memory", anchor=False)
    said = {"It was told": live.told, "It replied": live.reply}
    cards = (
        box("card", "", box("quiet", n), box("text", text)) for n, text in said.items() if text
    )
    show(box("grid", "", *cards))
    draw_diff(result.live.changes, f"live {result.run}")


def since_earlier(result: Result) -> None:
    if result.live or not (earlier := result.earlier):
        return
    groups = {
        "Gone since then": earlier.removed,
        "Still there": earlier.surviving,
        "New since then": earlier.appeared,
    }
    for column, (title, memories) in zip(st.columns(3, border=True), groups.items(), strict=True):
        with column:
            show(box("heading", f"{title} ({len(memories):,})"))
            copy_list(Inventory([], []), memories)


def _stage(stage: Stage) -> Html:
    parts = [box("heading", stage.title), box("text", _MARK[stage.state] + stage.summary)]
    if stage.stopped:
        parts.append(box("badges", "", badge("Stopped here", "failed")))
    places = [f"{place.title}: {place.holds}" for place in stage.places]
    if [place.title for place in stage.places] == [stage.title]:
        has_both = stage.places[0].old_copies and stage.places[0].has_correction
        places = ["The correction is here too."] if has_both else []
    parts += [box("quiet", text) for text in (stage.detail, *places) if text]
    return box(f"card {stage.state} {'stopped' if stage.stopped else ''}", "", *parts)
