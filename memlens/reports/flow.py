"""The whole export as a flow: from origins, through views, to what a session gets."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from memlens.language.sentences import count
from memlens.records import Origin, Reach
from memlens.reports import labels
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_PLACES = 16


class Route(NamedTuple):
    origin: Origin
    place: str
    reach: Reach


@dataclass(frozen=True, slots=True)
class Flow:
    """Each entry takes one route, so the columns have one total. Each is in drawing order."""

    routes: Counter[Route]
    origins: dict[str, int]
    places: dict[str, int]
    reaches: dict[str, int]
    # The views that share the last of the places.
    merged: dict[str, int]
    # How many of the origins were inferred, and not confirmed.
    guessed: int

    def sentence(self, singular: str, plural: str) -> str:
        total, always = self.routes.total(), self.reaches.get("standing", 0)
        start = count(total, singular, plural)
        if not always:
            return f"{start}, none known to load in every session."
        unknown = sum(n for r, n in self.routes.items() if r[::2] == ("unknown", "standing"))
        doubt = f" {unknown:,} of those {'has' if unknown == 1 else 'have'} no known source."
        share = f"{always:,} of them " if always < total else "all " * (total > 1)
        return f"{start}, {share}in every session.{doubt if unknown else ''}"


def flows(snapshot: Snapshot) -> dict[str, Flow]:
    """The current entries by what they count as, which is how the Overview counts them."""
    held = inventory(snapshot)
    routes: dict[str, Counter[Route]] = {}
    guessed: Counter[str] = Counter()
    for memory in held.current:
        guessed[memory.counts_as] += labels.is_guessed(memory)
        route = Route(memory.origin, held.title(memory.view), memory.reach)
        routes.setdefault(memory.counts_as, Counter())[route] += 1
    return {kind: _flow(own, guessed[kind]) for kind, own in routes.items()}


def _flow(every: Counter[Route], guessed: int) -> Flow:
    sizes = _totals(every, 1).most_common()
    merged = dict(sizes[MOST_PLACES - 1 :]) if sizes[MOST_PLACES:] else {}
    others = count(len(merged), "other place")
    routes: Counter[Route] = Counter()
    for route, number in every.items():
        routes[route._replace(place=others) if route.place in merged else route] += number
    origins, places, reaches = (_totals(routes, column) for column in range(3))

    def level(place: str) -> tuple[bool, float, float, int]:
        """Places that lead to the same end stand together, so that few ribbons cross."""
        own = {route: n for route, n in routes.items() if route.place == place}
        reach = fmean([list(labels.REACH).index(r.reach) for r in own], list(own.values()))
        origin = fmean([list(labels.ORIGIN).index(r.origin) for r in own], list(own.values()))
        return place == others, reach, origin, -places[place]

    return Flow(
        routes,
        {origin: origins[origin] for origin in labels.ORIGIN if origin in origins},
        {place: places[place] for place in sorted(places, key=level)},
        {reach: reaches[reach] for reach in labels.REACH if reach in reaches},
        merged,
        guessed,
    )


def _totals(routes: Counter[Route], column: int) -> Counter[str]:
    totals: Counter[str] = Counter()
    for route, number in routes.items():
        totals[route[column]] += number
    return totals
