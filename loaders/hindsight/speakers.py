"""Recovers who said what from a document, which is whatever text the client sent."""

import re
from bisect import bisect
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.records import Speaker

_ROLES: dict[str, Speaker] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "agent": "assistant",
    "tool": "tool",
    "system": "system",
}
_NAMES = "|".join(_ROLES)
_LABEL = re.compile(
    r"^(?:\[[\d :.TZ+-]{8,35}\] ?)?"
    rf"(?:\[role: ({_NAMES})\]|\**({_NAMES})(?: \([^()\n]{{1,40}}\))?\**:\**)\s*",
    re.IGNORECASE | re.MULTILINE,
)
_SENDER = re.compile(r"\(([^\W\d_][^()\d\n]*)\)")
_FENCE = re.compile(r"```.*?```", re.DOTALL)
_END_LABEL = re.compile(rf"\[(?:{_NAMES}):end\]\s*$", re.IGNORECASE)
# Clients put recalled memory into the turn that they later retain.
_RECALLED = re.compile(
    r"<(hindsight_memories|relevant_memories|memory-context|system-reminder)>.*?(?:</\1>|\Z)", re.S
)


class Turn(NamedTuple):
    # None if the text does not say.
    speaker: Speaker | None
    text: str
    time: datetime | None = None
    name: str = ""


def turns_of(document: str) -> Iterator[Turn]:
    for turn in _structured(document) or _labelled(document):
        if recalled := [match[0] for match in _RECALLED.finditer(turn.text)]:
            yield Turn("system", "\n".join(recalled), turn.time)
        if text := _RECALLED.sub("", turn.text).strip():
            yield turn._replace(text=text)


def _structured(document: str) -> list[Turn]:
    if not document.lstrip().startswith(("[", "{")):
        return []
    try:
        waiting = [parse_json(document)]
    except DamagedFileError:
        try:
            # Appending to a document joins one JSON value to the next with a line break.
            waiting = [[parse_json(line) for line in document.split("\n") if line.strip()]]
        except DamagedFileError:
            return []
    turns: list[Turn] = []
    while waiting:
        value = waiting.pop()
        row = as_mapping(value)
        if isinstance(inner := row.get("messages", value), list):
            waiting += inner[::-1]
        elif speaker := _ROLES.get(as_text(row.get("role")).lower()):
            parts = _parts(speaker, row.get("content"), to_utc(row.get("timestamp")))
            turns += [part._replace(name=as_text(row.get("name"))) for part in parts]
    return turns


def _parts(speaker: Speaker, content: object, time: datetime | None) -> Iterator[Turn]:
    for part in content if isinstance(content, list) else [content]:
        block = as_mapping(part)
        if block.get("type") == "tool_result":
            yield Turn("tool", as_text(block.get("content")), time)
        else:
            text = as_text(part) or as_text(block.get("text"))
            label = _LABEL.match(text)
            yield Turn(speaker, text[label.end() :] if label else text, time)


def _labelled(document: str) -> list[Turn]:
    # A label inside a code fence is being quoted.
    edges = [edge for fence in _FENCE.finditer(document) for edge in fence.span()]
    labels = [label for label in _LABEL.finditer(document) if bisect(edges, label.start()) % 2 == 0]
    ends = [*(label.start() for label in labels), len(document)]
    return [
        Turn(None, document[: ends[0]]),
        *(
            Turn(
                _ROLES[(label[1] or label[2]).lower()],
                _END_LABEL.sub("", document[label.end() : end]),
                name="".join(_SENDER.findall(label[0])),
            )
            for label, end in zip(labels, ends[1:], strict=True)
        ),
    ]
