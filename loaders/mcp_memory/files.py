"""Recognises a graph by its fields, since its file can have any name, and parses its records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memlens.reading.decode import as_list, as_mapping, json_in
from memlens.reading.export import Export

# Lines and replies of the server. Other logs hold these too, but inside strings or other records.
_OPENING = re.compile(
    r'^\s*\{\s*(?:"type"\s*:\s*"(?:entity|relation)"|"(?:name|from|entityType)"\s*:)'
    r'|\A\s*\{\s*"entities"\s*:',
    re.MULTILINE,
)
_RECORD = re.compile(r'\{\s*"type"\s*:\s*"(?:entity|relation)"')
_DECODER = json.JSONDecoder(strict=False)
# Each try costs the length of the line.
_MOST_TRIES = 100


def find_files(export: Export) -> list[str]:
    likely = (
        p for p in export.paths if p.lower().endswith((".jsonl", ".ndjson")) or export.is_json(p)
    )
    return [path for path in likely if _is_graph(export.peek(path))]


def _is_graph(start: str) -> bool:
    def has(*keys: str) -> bool:
        return all(f'"{key}"' in start for key in keys)

    is_typed = has("type", "entity") or has("type", "relation") or has("entities")
    has_fields = has("name", "entityType", "observations") or has("from", "to", "relationType")
    return is_typed and has_fields and bool(_OPENING.search(start))


def whole_graph(text: str) -> list[dict[str, Any]] | None:
    """The records of a saved reply to read_graph, which is one JSON document."""
    reply = as_mapping(json_in(text))
    if "entities" not in reply:
        return None
    lists = {"entity": reply["entities"], "relation": reply.get("relations")}
    return [as_mapping(row) | {"type": kind} for kind in lists for row in as_list(lists[kind])]


def values_on(line: str) -> Iterator[object]:
    """A line's JSON values, with a `ValueError` in place of each stretch that is not one."""
    at, tries = 0, 0
    while at < len(line) and tries < _MOST_TRIES:
        if line[at].isspace():
            at += 1
            continue
        try:
            value, at = _DECODER.raw_decode(line, at)
        except (ValueError, RecursionError):
            following = _RECORD.search(line, at + 1)
            value, at, tries = (
                ValueError(),
                following.start() if following else len(line),
                tries + 1,
            )
        yield value


def is_strict_json(line: str) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
