"""Reads a workspace. Honcho lists by POST; none of these routes changes anything."""

from collections.abc import Iterator
from typing import Any

from memlens.reading.service import Service, segment
from memlens.vendor.loader import Pull, Reply

from ..replies import rows_of

PAGE_SIZE = 100


def _fetch(service: Service, workspace: str) -> Iterator[Reply]:
    root = f"/v3/workspaces/{segment(workspace)}"

    def pages(route: str) -> Iterator[Any]:
        return service.pages(
            "items",
            "total",
            lambda page, _: service.read(f"{root}/{route}/list", {}, page=page, size=PAGE_SIZE),
        )

    yield from (("conclusions", page) for page in pages("conclusions"))
    for page in pages("sessions"):
        yield "sessions", page
        for row in rows_of(page, "items"):
            yield from (("messages", p) for p in pages(f"sessions/{segment(row['id'])}/messages"))
    for page in pages("peers"):
        yield "peers", page
        for row in rows_of(page, "items"):
            # These two replies do not say whose they are.
            peer, whose = f"{root}/peers/{segment(row['id'])}", {"peer_id": row["id"]}
            yield "peer-card", whose | (service.read_if_there(f"{peer}/card") or {})
            yield (
                "representation",
                whose | (service.read_if_there(f"{peer}/representation", {}) or {}),
            )


PULL = Pull(scope="workspace", key_variable="HONCHO_API_KEY", fetch=_fetch)
