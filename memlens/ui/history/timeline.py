"""Draws the timeline, and memory as it stood on a chosen day."""

from contextlib import suppress
from datetime import date, datetime

import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import count, shorten
from memlens.records import Claim
from memlens.reports.history.timeline import ACTIONS, KNOWN, Action, Day, Event, Timeline
from memlens.ui.history.activity_chart import activity
from memlens.ui.widgets import charts, markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box

_FIRST_DAY, _LAST_DAY = date(1900, 1, 1), date(2999, 12, 31)
_TONES: dict[Action, str] = {
    "added": "user",
    "returned": "assistant",
    "replaced": "medium",
    "removed": "high",
    "failed": "plain",
}


def draw_timeline(timeline: Timeline, key: str) -> None:
    """Draw the chart and the chosen day. Each `key`, an export and an owner, keeps its own day."""
    if not timeline.events:
        st.info(
            "This export does not say when anything was remembered. Import its conversations "
            "too, or import it again later and use **Two snapshots**."
        )
        return
    key, first, last = f"history day {key}", timeline.events[0].time, timeline.events[-1].time
    if key not in st.session_state:
        st.session_state[key] = _linked_day() or last.date()
    undated = len(timeline.undated)
    span = f"on {day(last)}" if first.date() == last.date() else f"from {day(first)} to {day(last)}"
    st.write(
        f"{count(len(timeline.events), 'change')} {span}."
        + (f" {count(undated, 'memory has', 'memories have')} no date." if undated else "")
    )

    def choose(point: list[str]) -> None:
        st.session_state[key] = date.fromisoformat(point[0])

    chosen = st.session_state[key]
    charts.draw(activity(timeline.events, chosen), f"activity {chosen}", choose)
    left, right = st.columns([2, 3], vertical_alignment="bottom")
    left.date_input(
        "Day (or click a bar)",
        key=key,
        format="YYYY-MM-DD",
        min_value=_FIRST_DAY,
        max_value=_LAST_DAY,
    )
    st.query_params["day"] = chosen.isoformat()
    words = right.text_input("Only memories with these words").casefold().split()

    def matches(*texts: str) -> bool:
        return not words or all(map(" ".join(texts).casefold().__contains__, words))

    stood, changes = st.columns(2, gap="large")
    with stood:
        then = timeline.on(chosen)
        held, unsure = (
            [m for m in ms if matches(m.statement)] for ms in (then.held, then.uncertain)
        )
        _day(then, held, unsure, len({memory.owner for memory in timeline.memories}) > 1)
    with changes:
        past = [
            event
            for event in reversed(timeline.events)
            if event.time.date() <= chosen
            and matches(event.text, event.old.text if event.old else "")
        ]
        st.subheader(f"Changes up to that day ({len(past):,})", anchor=False)
        listing(past, _event, "events", size=15)


def _linked_day() -> date | None:
    with suppress(ValueError):
        linked = date.fromisoformat(st.query_params.get("day", ""))
        return linked if _FIRST_DAY <= linked <= _LAST_DAY else None
    return None


def _day(then: Day, held: list[Claim], unsure: list[Claim], shared: bool) -> None:
    def row(memory: Claim) -> Html:
        since = []
        if ending := then.ended.get(memory.id):
            verb = "Replaced" if ending.memory else "Removed"
            since = [badge(f"{verb} later", "medium")]
        elif memory.id in then.replaced:
            since = [badge("Replaced, but still in its file", "medium")]
        place = box(
            "quiet", " · ".join(filter(None, (memory.owner if shared else None, memory.view.title)))
        )
        return box(
            "row", "", box("text", shorten(memory.statement, 300)), box("badges", "", *since, place)
        )

    when = day(datetime(then.date.year, then.date.month, then.date.day))
    st.subheader(f"Memory on {when} ({len(held):,})", anchor=False)
    if not held:
        markup.caption("No memory is known to have been held at the end of that day.")
    listing(held, row, "held", size=15)
    if unsure:
        with st.expander(f"{len(unsure):,} more that the export cannot place on that day"):
            listing(unsure, row, "uncertain", size=15)


def _event(event: Event) -> Html:
    subject = event.memory or event.old
    facts = (event.when, subject.view.title if subject else None, KNOWN[event.known])
    was = []
    if event.old and event.memory:
        was = [box("quiet", f"Was “{shorten(event.old.statement, 200)}”")]
    return box(
        "row",
        "",
        box("text", shorten(event.text, 300)),
        *was,
        box(
            "badges",
            "",
            badge(ACTIONS[event.action], _TONES[event.action]),
            box("quiet", " · ".join(filter(None, facts))),
        ),
    )
