"""Each vendor's memory as a map, from its loader's own data."""

from dataclasses import dataclass, replace
from typing import get_args

from memlens.loaders import Layout
from memlens.records import Known, Reach, View
from memlens.vendor.design import LANES, Fact, Flow, Lane, Part

LANE_TITLES: dict[Lane, str] = {
    "conversation": "Conversation",
    "notes": "Notes",
    "memory": "Long-term memory",
    "derived": "Derived views",
}
_NO_LIMIT = Fact(
    "Whether it has an overall limit is not known.", "unknown", "No overall limit known"
)


@dataclass(frozen=True, slots=True)
class Place:
    """A part of a map, with what its views add to it."""

    lane: Lane
    label: str
    budget: str
    reach: Reach
    # That of its least certain view.
    known: Known
    stuck: Fact | None
    views: tuple[View, ...]


@dataclass(frozen=True, slots=True)
class VendorMap:
    layout: str
    title: str
    # Lane by lane.
    places: list[Place]
    flows: tuple[Flow, ...]
    limit: Fact


def map_of(layout: Layout) -> VendorMap:
    declared = layout.map
    parts = declared.parts if declared else [_plain_part(view) for view in layout.views]
    return VendorMap(
        layout=layout.name,
        title=layout.title,
        places=sorted(map(_place, parts), key=lambda place: LANES.index(place.lane)),
        flows=declared.flows if declared else (),
        limit=(declared and declared.limit) or _NO_LIMIT,
    )


def _plain_part(view: View) -> Part:
    part = Part("memory", view.kept_in or view.title, (view,))
    if view.role == "conversations":
        return replace(part, lane="conversation")
    if view.stage == "derived":
        return replace(part, lane="derived")
    return replace(part, lane="notes") if view.stage == "note" else part


def _place(part: Part) -> Place:
    first, *others = part.views
    own = f"{first.budget:,} chars" if first.budget and not others else ""
    return Place(
        lane=part.lane,
        label=part.label,
        budget=part.budget or own,
        reach=first.reach,
        known=max((view.known for view in part.views), key=get_args(Known).index),
        stuck=part.stuck,
        views=part.views,
    )
