"""Reads a workspace. Honcho lists by POST; none of these routes changes anything."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from memlens.reading.service import Service, segment
from memlens.vendor.loader import Pull, Reply

from ..replies import rows_of
from .workspace import Pair, pair_of

PAGE_SIZE = 100
# No route lists cards. Up to this many peers, every pair is asked for one.
FEW_PEERS = 30


def _fetch(service: Service, workspace: str) -> Iterator[Reply]:
    root = f"/v3/workspaces/{segment(workspace)}"

    def pages(route: str) -> Iterator[Any]:
        return service.pages(
            "items",
            "total",
            lambda page, _: service.read(f"{root}/{route}/list", {}, page=page, size=PAGE_SIZE),
        )

    concluded: set[Pair] = set()
    for page in pages("conclusions"):
        yield "conclusions", page
        concluded.update(map(pair_of, rows_of(page, "items")))
    for page in pages("sessions"):
        yield "sessions", page
        for row in rows_of(page, "items"):
            yield from (("messages", p) for p in pages(f"sessions/{segment(row['id'])}/messages"))
    peers: set[str] = set()
    for page in pages("peers"):
        yield "peers", page
        peers.update(row["id"] for row in rows_of(page, "items"))
    pairs = {(peer, peer) for peer in peers} | {p for p in concluded if peers.issuperset(p)}
    for observer, observed in sorted(product(peers, peers) if len(peers) <= FEW_PEERS else pairs):
        # These two replies do not say whose they are.
        whose = {"peer_id": observer, "target_id": observed}
        route = f"{root}/peers/{segment(observer)}"
        card = service.read_if_there(f"{route}/card?target={segment(observed)}") or {}
        if card.get("peer_card"):
            yield "peer-card", whose | card
        if (observer, observed) in pairs:
            shown = service.read_if_there(f"{route}/representation", {"target": observed})
            yield "representation", whose | (shown or {})


PULL = Pull(scope="workspace", key_variable="HONCHO_API_KEY", fetch=_fetch)
