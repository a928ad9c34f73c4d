"""Finds and reads Grok's download, a conversation at a time."""

import re
from collections import Counter
from typing import Any

from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import Export, folder_of, name_of
from memlens.reading.streams import json_arrays
from memlens.records import stable_id

from ..chats.downloads import (
    ACCOUNT,
    ATTACHMENT,
    add_instructions,
    report_empty,
    skip_files,
    warn_of_odd_records,
)
from .chats import conversation_id, responses_of
from .layout import CHATS, PROJECTS

_SIGNS = [
    re.compile(sign)
    for sign in (r'"conversation"\s*:\s*\{', r'"responses"\s*:\s*\[\s*\{\s*"response"\s*:\s*\{')
]
_ACCOUNT_FILE = re.compile(r"prod-mc-[\w-]+\.json")
_ASSET_FOLDERS = ("prod-mc-asset-server/", "canvas_thumbnails/")


def find_files(export: Export) -> list[str]:
    return [
        path
        for path in export.paths
        if export.is_json(path) and not any(folder in path for folder in _ASSET_FOLDERS)
        if name_of(path).startswith("prod-grok-backend") or _starts_chats(export.peek(path, 16_384))
    ]


def read_files(out: Collector, paths: list[str]) -> None:
    # Each download repeats what earlier ones held.
    seen: set[tuple[str, str]] = set()
    for path in paths:
        with out.reading(path, out.use(CHATS)) as file:
            if not _read_download(out, path, seen):
                report_empty(out, file, "This Grok download holds no chats and no projects.")
        for folder in _ASSET_FOLDERS:
            skip_files(out, out.export.under(folder_of(path) + folder), ATTACHMENT, "grok")
    for path in out.export.members:
        if _ACCOUNT_FILE.fullmatch(name_of(path)):
            out.skip(path, ACCOUNT, "grok")


def _starts_chats(start: str) -> bool:
    return all(sign.search(start) for sign in _SIGNS)


def _read_download(out: Collector, path: str, seen: set[tuple[str, str]]) -> bool:
    """Read the chats and projects, and say whether there were any."""
    odd: Counter[str] = Counter()
    held = False
    for key, item in json_arrays(out.export, path):
        entry = as_mapping(item)
        if key == "projects":
            held = True
            _read_project(out, path, as_mapping(entry.get("project", entry)), seen)
        elif key in ("conversations", None):
            held = True
            if entry and isinstance(entry.get("responses", []), list):
                odd["message"] += _read_chat(out, path, entry, seen)
            else:
                odd["conversation"] += 1
    for record, number in odd.items():
        warn_of_odd_records(out, path, number, record)
    return held


def _read_chat(out: Collector, path: str, entry: dict[str, Any], seen: set[tuple[str, str]]) -> int:
    """Add a chat's messages, and return the number that cannot be read."""
    responses, odd = responses_of(entry)
    session = conversation_id(entry) or stable_id(
        "chat", *(response.text for response in responses[:2])
    )
    title = as_text(as_mapping(entry.get("conversation")).get("title")) or None
    for number, response in enumerate(responses):
        key = (session, response.id or str(number))
        if response.text and key not in seen:
            seen.add(key)
            out.message(
                path,
                session,
                response.speaker,
                response.text,
                native_id=response.id,
                time=response.time,
                undone=response.abandoned,
                title=title,
            )
    return odd


def _read_project(
    out: Collector, path: str, project: dict[str, Any], seen: set[tuple[str, str]]
) -> None:
    context = f"Project: {as_text(project.get('name')) or 'unnamed'}"
    text = as_text(project.get("custom_personality"))
    if text.strip() and (context, text) not in seen:
        seen.add((context, text))
        add_instructions(out, out.use(PROJECTS), path, text, context)
