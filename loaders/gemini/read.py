"""Finds Gemini's files by content, since Takeout translates their names, and reads each."""

import re
from collections import defaultdict
from typing import Literal

from memlens.reading.collector import Collector
from memlens.reading.export import Export, folder_of, name_of, once

from ..chats.downloads import report_empty
from .activity import Activity, json_activity, starts_json_activity
from .activity_page import PEEK_BYTES, html_activity, starts_html_activity
from .chats import Exchanges, read_workspace_chat
from .gems import read_gems
from .layout import CHATS, GEMS, WORKSPACE_CHATS
from .takeout import skip_the_rest

Kind = Literal["json", "html", "workspace", "gems"]

_WORKSPACE_CHAT = re.compile(r'"conversation_turns"\s*:\s*\[.*?"(user|system)_turn"', re.DOTALL)
_GEMS_PAGE = re.compile(r"\s*<div>\s*<b>Name:</b>.{0,500}?<b>[\w ]*instructions:</b>", re.I | re.S)
_NO_CHATS = (
    "Takeout's “Gemini” item holds Gems and no chats. "
    "For the chats, export My Activity with Gemini Apps selected."
)


def find_files(export: Export) -> list[str]:
    return list(_kinds(export))


def read_files(out: Collector, paths: list[str]) -> None:
    kinds = _kinds(out.export)
    exchanges = Exchanges(out)
    attachments: dict[str, set[str]] = defaultdict(set)
    # JSON goes first: where both formats hold an exchange, its time is the exact one.
    for path in sorted(paths, key=lambda path: kinds[path] != "json"):
        if kinds[path] == "gems":
            _read_gems(out, path, alone=set(kinds.values()) == {"gems"})
        elif kinds[path] == "workspace":
            with out.reading(path, out.use(WORKSPACE_CHATS)):
                read_workspace_chat(out, path)
        else:
            records = _read_activity(out, path, kinds[path] == "json")
            exchanges.add(path, records)
            attachments[folder_of(path)].update(n for record in records for n in record.attachments)
    exchanges.store()
    skip_the_rest(out, attachments)


@once
def _kinds(export: Export) -> dict[str, Kind]:
    return {path: kind for path in export.paths if (kind := _kind(export, path))}


def _kind(export: Export, path: str) -> Kind | None:
    name = name_of(path).lower()
    if name.endswith((".html", ".htm")):
        start = export.peek(path, PEEK_BYTES)
        if name.startswith("gemini_gems_data") or _GEMS_PAGE.match(start):
            return "gems"
        return "html" if starts_html_activity(start) else None
    if export.is_json(path) or (name.startswith("conversation") and name.endswith(".txt")):
        start = export.peek(path, 16_384)
        if start.lstrip().startswith("{") and _WORKSPACE_CHAT.search(start):
            return "workspace"
        return "json" if starts_json_activity(start) else None
    return None


def _read_activity(out: Collector, path: str, is_json: bool) -> list[Activity]:
    records: list[Activity] = []
    with out.reading(path, out.use(CHATS)):
        # One at a time, so that those before any damage are kept.
        for record in (json_activity if is_json else html_activity)(out, path):
            records.append(record)
    return records


def _read_gems(out: Collector, path: str, alone: bool) -> None:
    # An account without Gems still gets the page.
    start = out.export.peek(path)
    is_text = start or not out.export.members[path].size
    if is_text and not re.sub(r"<[^<>]*>", "", start).strip():
        out.skip(path, "The account has no Gems.", "gemini")
        if alone:
            report_empty(out, out.files[path], f"The account has no Gems. {_NO_CHATS}")
        return
    view = out.use(GEMS)
    with out.reading(path, view):
        read_gems(out, view, path)
    if alone:
        out.warn(path, None, _NO_CHATS)
