"""Reads a running bank. Its own export would start a job on the server, so only GET is used."""

from collections.abc import Iterator
from typing import Any

from memlens.reading.service import Service, segment
from memlens.vendor.loader import Pull, Reply

from ..replies import rows_of

PAGE_SIZE = 100


def _fetch(service: Service, bank: str) -> Iterator[Reply]:
    root = f"/v1/default/banks/{segment(bank)}"

    def pages(route: str, **query: object) -> Iterator[Any]:
        return service.pages(
            "items",
            "total",
            lambda _, rows: service.read(f"{root}/{route}", limit=PAGE_SIZE, offset=rows, **query),
        )

    def history(route: str, name: object) -> Iterator[Reply]:
        if changes := service.read_if_there(f"{root}/{route}/{segment(name)}/history"):
            yield "history", {"id": name, "bank_id": bank, "history": changes}

    for page in pages("documents"):
        yield "documents", page
        for row in rows_of(page, "items"):
            yield "document", service.read_if_there(f"{root}/documents/{segment(row['id'])}")
    for page in pages("memories/list"):
        yield "memories", page
        for row in rows_of(page, "items"):
            if row.get("fact_type") == "observation":
                yield from history("memories", row["id"])
    yield from (("invalidated", page) for page in pages("memories/list", state="invalidated"))
    for page in pages("mental-models", detail="full"):
        yield "mental-models", page
        for row in rows_of(page, "items"):
            yield from history("mental-models", row["id"])
    yield from (("directives", page) for page in pages("directives", active_only="false"))


PULL = Pull(scope="bank", key_variable="HINDSIGHT_API_KEY", fetch=_fetch)
