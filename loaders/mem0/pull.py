"""Reads one user's memories and their history, from the hosted platform or a REST server."""

from collections.abc import Iterator
from typing import Any

from memlens.reading.service import NotFoundError, Service, segment
from memlens.vendor.loader import Pull, Reply

from ..replies import rows_of
from .store import SILENT_LIMITS

PAGE_SIZE = 200


def _fetch(service: Service, user: str) -> Iterator[Reply]:
    def hosted_page(number: int, _rows: int) -> Any:
        body = {"filters": {"user_id": user}, "show_expired": True}
        return service.read("/v3/memories/", body, page=number, page_size=PAGE_SIZE)

    hosted = service.pages("results", "count", hosted_page)
    try:
        first = next(hosted)
    except NotFoundError:
        query = {"user_id": user, "top_k": max(SILENT_LIMITS), "show_expired": "true"}
        pages = [service.read("/memories", **query)]
        history = "/memories/{}/history"
        # Unless it is at the server's limit, the list is whole, whatever its length.
        if (rows := len(rows_of(pages[0], "results"))) < max(SILENT_LIMITS):
            pages = [{"count": rows, "results": rows_of(pages[0], "results")}]
    else:
        pages, history = [first, *hosted], "/v1/memories/{}/history/"
    for page in pages:
        yield "memories", page
        for row in rows_of(page, "results"):
            yield "history", service.read_if_there(history.format(segment(row["id"])))


PULL = Pull(
    scope="user",
    key_variable="MEM0_API_KEY",
    fetch=_fetch,
    # The hosted platform reads the first, and the REST server the second.
    headers=lambda key: {"Authorization": f"Token {key}", "X-API-Key": key},
)
