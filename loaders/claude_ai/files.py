"""Tells the parts of an export apart by their content, whatever zips they came in."""

import re
from typing import Literal

from memlens.reading.collector import Collector
from memlens.reading.export import Export, folder_of, name_of, once

from ..chats.files import ACCOUNT_REASON, opening_keys

# The first three are what the manifest calls them.
PartKind = Literal["conversations", "memories", "projects", "users", "manifest"]

ARCHIVES = (
    r"((conversations|memories|projects|light_metadata)-\d+|data-.*-batch-\d+)( ?\(\d+\))?\.zip"
)
_SUMMARY_KEYS = {"conversations_memory", "project_memories"}
_NAMES: dict[str, PartKind] = {
    "conversations.json": "conversations",
    "memories.json": "memories",
    "projects.json": "projects",
}
_ACCOUNT_FILES = ("users.json", "login_history.json")
_OTHER_PARTS = re.compile(r"(^|/)((design_chats|frames|feedback)-\d[^/]*|design_chats)(/|\.zip$)")


def find_files(export: Export) -> list[str]:
    kinds = classify(export)
    # A list of users is too common a thing to make an export on its own.
    return list(kinds) if set(kinds.values()) - {"users"} else []


@once
def classify(export: Export) -> dict[str, PartKind]:
    keys = {
        path: opening_keys(export, path) for path in export.paths if not _OTHER_PARTS.search(path)
    }
    kinds = {path: kind for path, held in keys.items() if (kind := _kind(path, held))}
    # An empty or damaged file shows what it is only by its name and its company.
    homes = {folder_of(path) for path in kinds}
    for path, held in keys.items():
        if not held and folder_of(path) in homes and (kind := _NAMES.get(name_of(path))):
            kinds[path] = kind
    return kinds


def _kind(path: str, keys: set[str]) -> PartKind | None:
    if "chat_messages" in keys and not keys.isdisjoint(("uuid", "sender")):
        return "conversations"
    if {"data_files", "export_url"} <= keys:
        return "manifest"
    has_account = "account_uuid" in keys
    if keys & _SUMMARY_KEYS or keys == {"account_uuid"}:
        return "memories"
    # The account's id can come after a long list of files.
    if "memory_files" in keys and (has_account or {"path", "content"} <= keys):
        return "memories"
    if {"uuid", "prompt_template"} <= keys and not keys.isdisjoint(("docs", "is_private")):
        return "projects"
    return "users" if name_of(path) == "users.json" and {"uuid", "full_name"} <= keys else None


def skip_the_rest(out: Collector) -> None:
    for path in out.export.paths:
        if name_of(path) in _ACCOUNT_FILES:
            out.skip(path, ACCOUNT_REASON, "claude-ai")
        elif _OTHER_PARTS.search(path):
            out.skip(path, "Part of Claude.ai's export, but not of its memory.", "claude-ai")
