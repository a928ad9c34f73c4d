"""A record of My Activity, and how to read one from JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.streams import json_items

from ..chats.downloads import warn_of_odd_records
from .markup import html_text

# The name survives translation. With a dot after it, it is a site in the browser's history.
_PRODUCT = re.compile(r"(?<![a-z])(gemini|bard)(?![a-z.])", re.IGNORECASE)
_CHAT_LINK = re.compile(
    r"(?:gemini|bard)\.google\.com/(?:u/\d+/)?(?:app(?:/c)?|chat|gem/[\w-]+)/([\w-]+)"
)


@dataclass(slots=True, kw_only=True)
class Activity:
    """One exchange, or some other event."""

    title: str
    answer: str
    time: datetime | None = None
    chat: str | None = None
    attachments: list[str] = field(default_factory=list)
    line: int | None = None


def is_gemini(products: list[str], header: str) -> bool:
    """Whether a record is Gemini's. Its header comes second, as Android names any app there."""
    return any(_PRODUCT.search(name) for name in products or [header])


def chat_in(links: list[str]) -> str | None:
    return next((match[1] for link in links if (match := _CHAT_LINK.search(link))), None)


def starts_json_activity(start: str) -> bool:
    if not (re.match(r"\s*\[", start) and '"title"' in start):
        return False
    products = re.findall(r'"products"\s*:\s*\[([^\]]{1,300})\]', start)
    headers = re.findall(r'"header"\s*:\s*"([^"]{1,100})"', start)
    return any(is_gemini(products, header) for header in headers[: 1 if products else None])


def json_activity(out: Collector, path: str) -> Iterator[Activity]:
    odd = 0
    for record in json_items(out.export, path):
        if not isinstance(record, dict) or not isinstance(record.get("title"), str):
            odd += 1
            continue
        products = [as_text(name) for name in as_list(record.get("products"))]
        if is_gemini(products, as_text(record.get("header"))):
            yield _activity(record)
    warn_of_odd_records(out, path, odd, "record")


def _activity(record: dict[str, Any]) -> Activity:
    details, subtitles, items = (
        [as_mapping(item) for item in as_list(record.get(key))]
        for key in ("details", "subtitles", "safeHtmlItem")
    )
    # A regenerated answer is another item, and is sometimes the same one again.
    answers = dict.fromkeys(html_text(as_text(item.get("html"))) for item in items)
    values = {as_text(detail.get("name")): as_text(detail.get("value")) for detail in details}
    links = [record.get("titleUrl"), *(detail.get("url") for detail in details)]
    files = [
        record.get("imageFile"),
        *as_list(record.get("attachedFiles")),
        *(subtitle.get("url") for subtitle in subtitles),
    ]
    return Activity(
        title=f"Prompted {values['Request']}" if values.get("Request") else record["title"],
        answer="\n\n".join(filter(None, answers)) or values.get("Response", ""),
        time=to_utc(record.get("time")),
        chat=chat_in([as_text(link) for link in links]),
        attachments=list(filter(None, map(as_text, files))),
    )
