"""Draws the timeline, and memory as it stood on a chosen day."""

from contextlib import suppress
from datetime import date, datetime

import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import abridge, count
from memlens.records import Claim
from memlens.reports.history.timeline import ACTIONS, Action, Day, Event, Timeline
from memlens.ui.frame import address
from memlens.ui.history.activity_chart import activity
from memlens.ui.widgets import charts, markup
from memlens.ui.widgets.linked import linked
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


def draw_timeline(timeline: Timeline) -> None:
    if not timeline.events:
        st.info(
            "This export does not say when anything was remembered. Import its chats too, or "
            "import it again later and open **Two snapshots**."
        )
        return
    first, last = timeline.events[0], timeline.events[-1]
    chosen = _linked_day() or max(first.local_day, last.local_day)
    undated = len(timeline.undated)
    span = f"from {day(first.time)} to" if first.local_day != last.local_day else "on"
    st.write(
        f"**{count(len(timeline.events), 'change')} {span} {day(last.time)}.**"
        + (f" {count(undated, 'entry has', 'entries have')} no date." if undated else "")
    )

    def choose(point: list[str]) -> None:
        st.query_params["day"] = point[0]

    charts.draw(activity(timeline.events, chosen), f"activity {chosen}", choose)
    left, right = st.columns(2, gap="large")
    left.date_input(
        "Day (or click a bar)",
        format="YYYY-MM-DD",
        min_value=_FIRST_DAY,
        max_value=_LAST_DAY,
        **linked("day", chosen),
    )
    words = right.text_input("Search", **address.held("search")).casefold().split()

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
            if event.local_day <= chosen
            and matches(event.text, event.old.text if event.old else "")
        ]
        st.subheader(f"Changes up to that day ({len(past):,})", anchor=False)
        listing(past, _event, "events", size=10)


def _linked_day() -> date | None:
    with suppress(ValueError):
        named = date.fromisoformat(st.query_params.get("day", ""))
        return named if _FIRST_DAY <= named <= _LAST_DAY else None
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
            "row", "", box("text", abridge(memory.statement, 300)), box("badges", "", *since, place)
        )

    when = day(datetime(then.date.year, then.date.month, then.date.day))
    st.subheader(f"Memory on {when} ({count(len(held), 'entry', 'entries')})", anchor=False)
    if not held:
        markup.caption("None is known for that day.")
    listing(held, row, "held", size=10)
    if unsure:
        with st.expander(f"{len(unsure):,} more may have been there that day"):
            listing(unsure, row, "uncertain", size=10)


def _event(event: Event) -> Html:
    subject = event.memory or event.old
    doubt = "dated by a model, unverified" if event.known == "claimed" else None
    facts = (event.when, subject.view.title if subject else None, doubt)
    was = []
    if event.old and event.memory:
        was = [box("quiet", f"Was “{abridge(event.old.statement, 200)}”")]
    return box(
        "row",
        "",
        box("text", abridge(event.text, 300)),
        *was,
        box(
            "badges",
            "",
            badge(ACTIONS[event.action], _TONES[event.action]),
            box("quiet", " · ".join(filter(None, facts))),
        ),
    )
