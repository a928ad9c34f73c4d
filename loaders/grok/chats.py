"""One Grok conversation, in the shape of 2025 or in the later one with MongoDB's types."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Speaker

from ..chats.branches import Node, in_order

# The app draws these as citations and cards. One that is never closed loses only its tags.
_CARD = re.compile(
    r"<(grok:render|xai:tool_usage_card)\b[^<>]*(?<!/)>(?:(?!<\1[\s>]).)*?</\1>"
    r"|<argument\b[^<>]*>[^<>]*</argument>(?=\s*(?:<argument|$))|</?grok:[^<>]*>",
    re.DOTALL,
)
_SPEAKERS: dict[str, Speaker] = {"human": "user", "user": "user", "system": "system", "": "system"}


@dataclass(slots=True, kw_only=True, eq=False)
class Response:
    id: str | None
    parent: str | None
    speaker: Speaker
    time: datetime | None
    text: str
    abandoned: bool = False


def conversation_id(entry: dict[str, Any]) -> str | None:
    return _id(as_mapping(entry.get("conversation")), "id", "conversation_id", "_id")


def responses_of(entry: dict[str, Any]) -> tuple[list[Response], int]:
    """The responses in order, and the number of those that cannot be read."""
    rows = [as_mapping(row) for row in as_list(entry.get("responses"))]
    rows = [as_mapping(row.get("response", row)) for row in rows]
    readable = [row for row in rows if row and isinstance(row.get("message"), str | None)]
    leaf = _id(as_mapping(entry.get("conversation")), "leaf_response_id")
    distinct = {
        response.id or f"#{n}": response for n, response in enumerate(map(_response, readable))
    }
    return _ordered(distinct, leaf), len(rows) - len(readable)


def _ordered(responses: dict[str, Response], leaf: str | None) -> list[Response]:
    """In the order of their links, since an answer can be stamped earlier than its question."""
    if not any(response.parent for response in responses.values()):
        return list(responses.values())
    nodes = [
        Node(name, response.parent, response.time, response.speaker == "user", {"id": name})
        for name, response in responses.items()
    ]
    ordered = in_order(nodes, leaf, None)
    for node in ordered:
        responses[node.id].abandoned = node.undone
    return [responses[node.id] for node in ordered]


def _response(row: dict[str, Any]) -> Response:
    # Some answers have the model's name as their sender.
    speaker = _SPEAKERS.get(as_text(row.get("sender")).lower(), "assistant")
    text = as_text(row.get("message"))
    if speaker != "user" and ("<grok:" in text or "<xai:" in text):
        text = _CARD.sub("", text)
    return Response(
        id=_id(row, "_id", "response_id", "id"),
        parent=_id(row, "parent_response_id"),
        speaker=speaker,
        time=_time(row.get("create_time")),
        text=text.strip(),
    )


def _id(row: dict[str, Any], *keys: str) -> str | None:
    values = (as_mapping(row.get(key)).get("$oid", row.get(key)) for key in keys)
    return next(filter(None, map(as_text, values)), None)


def _time(value: object) -> datetime | None:
    for wrapper in ("$date", "$numberLong"):
        value = as_mapping(value).get(wrapper, value)
    return to_utc(value)
