"""Draws vendors' maps side by side. They share their rows, so each lane runs across them all."""

from itertools import groupby

from memlens.records import Reach
from memlens.reports import labels
from memlens.reports.compare.designs import rule_of
from memlens.reports.compare.maps import LANE_TITLES, Place, VendorMap
from memlens.ui.compare.facts import KNOWN, Popovers, mark, prose
from memlens.ui.widgets.markup import Html, box
from memlens.vendor.design import LANES, Flow, Lane

# The lines that lead to the prompt. What is never loaded has none.
_LINES: tuple[Reach, ...] = ("standing", "retrievable", "unknown")


def legend() -> Html:
    lines = (_key(box(f"sample by-{reach}"), labels.REACH[reach]) for reach in _LINES)
    stuck = _key(box("snag-sign"), "A correction can get stuck")
    marks = (_key(mark(known), title) for known, title in KNOWN.items())
    rows = box("keys", "", *lines, stuck), box("keys", "", box("", "How we know:"), *marks)
    return box("map-legend", "", *rows)


def side_by_side(maps: list[VendorMap], popovers: Popovers) -> Html:
    titles = (box(f"lane-title in-{lane}", title) for lane, title in LANE_TITLES.items())
    margin = box("lane-titles", "", *titles, box("lane-title in-prompt", "Prompt"))
    return box("maps", "", margin, *(_map(vendor, popovers) for vendor in maps))


def _key(sign: Html, title: str) -> Html:
    return box("key", "", sign, box("", title))


def _map(vendor: VendorMap, popovers: Popovers) -> Html:
    lanes = (_lane(vendor, lane, popovers) for lane in LANES)
    arrows = (_arrow(vendor, flow, popovers) for flow in vendor.flows)
    reaches = {place.reach for place in vendor.places}
    tips = (box(f"tip by-{reach}") for reach in _LINES if reach in reaches)
    is_known = any(place.stuck for place in vendor.places)
    return box(
        "map",
        "",
        box("map-title", vendor.title),
        box("lanes", "", *lanes, *arrows),
        box("lane in-prompt", "", *tips, popovers.fact(vendor.limit)),
        box("map-note", "" if is_known else "Not known where corrections stall"),
    )


def _lane(vendor: VendorMap, lane: Lane, popovers: Popovers) -> Html:
    if own := [place for place in vendor.places if place.lane == lane]:
        return box(f"lane in-{lane}", "", *(_place(vendor, place, popovers) for place in own))
    if any(flow.source == lane for flow in vendor.flows):
        return box(f"lane in-{lane} unfiled", "No file known")
    return box(f"no-lane in-{lane}", "None known")


def _place(vendor: VendorMap, place: Place, popovers: Popovers) -> Html:
    pieces = enumerate(place.label.split("`"))
    name = box("words", "", *(box("file" if n % 2 else "", piece) for n, piece in pieces))
    face = [name, box("allowance", place.budget), mark(place.known)]
    line = box(f"line-out by-{place.reach}") if place.reach in _LINES else Html("")
    # The highest place draws the line down, and those below it join that.
    leads = place is next(other for other in vendor.places if other.reach == place.reach)
    stuck = [box("snag", "", box("snag-sign"), popovers.fact(place.stuck))] if place.stuck else []
    opens = popovers.on_click(face, box("heading", labels.REACH[place.reach]), *_rules(place))
    return box("part leads" if leads else "part", "", opens, *stuck, line)


def _rules(place: Place) -> list[Html]:
    return [
        prose(rule, known, *(box("where", v.title, box("file", v.kept_in)) for v in views))
        for (rule, known), views in groupby(place.views, lambda view: (rule_of(view), view.known))
    ]


def _arrow(vendor: VendorMap, flow: Flow, popovers: Popovers) -> Html:
    """Straight down, or round the side of the lanes that are in its way."""
    is_shared = sum(other.target == flow.target for other in vendor.flows) > 1
    between = LANES[LANES.index(flow.source) + 1 : LANES.index(flow.target)]
    way = "round" if any(place.lane in between for place in vendor.places) else "straight"
    classes = f"flow {way} from-{flow.source} to-{flow.target}{' shared' * is_shared}"
    return box(classes, "", box("tip"), popovers.fact(flow.how))
