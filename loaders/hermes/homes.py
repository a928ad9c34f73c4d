"""Finds Hermes homes in an export, by what their files hold."""

import re
from collections import Counter
from dataclasses import dataclass, field

from memlens.reading.database import defines
from memlens.reading.export import Export, folder_of, name_of, once

_MEMORY_FILES = ("memory.md", "user.md")
_DELIMITER_LINE = re.compile(r"^§ *$", re.MULTILINE)
_SESSION_KEYS = ('"source"', '"model"', '"system_prompt')
_MESSAGE_KEYS = ('"messages"', '"session_id"', '"tool_call_id"', '"tool_name"', '"token_count"')
_PROFILE = re.compile(r"(?:^|/)profiles/([^/]+)/$", re.IGNORECASE)


@dataclass(slots=True)
class Home:
    root: str
    owner: str
    # Files recognised by content, whatever they are called.
    state_databases: list[str] = field(default_factory=list)
    fact_databases: list[str] = field(default_factory=list)
    session_exports: list[str] = field(default_factory=list)


@once
def find_roots(export: Export) -> list[str]:
    roots = {root for path in export.paths if (root := _root_shown_by(export, path)) is not None}
    roots |= {
        root[: match.start(1) - len("profiles/")]
        for root in roots
        if (match := _PROFILE.search(root))
    }
    # Inside a home, only profiles are homes; the rest are its snapshots and backups.
    homes = {root for root in roots if _has_own_memory(export, root)}
    return [
        root
        for root in sorted(roots)
        if _PROFILE.search(root)
        or not any(_is_leftover(export, root, outer) for outer in homes - {root})
    ]


def assume_roots(export: Export) -> list[str]:
    named = (path for path in export.paths if name_of(path).lower() in _MEMORY_FILES)
    return sorted({_above_memories(folder_of(path)) for path in named})


def describe(export: Export, roots: list[str]) -> list[Home]:
    homes = [Home(root, _owner(export, root, len(roots))) for root in roots]
    owners = Counter(home.owner for home in homes)
    for home in homes:
        if owners[home.owner] > 1:
            home.owner = home.root.rstrip("/") or home.owner
    by_root = {home.root: home for home in homes}
    for path in (path for path in export.paths if folder_of(path) in by_root):
        home = by_root[folder_of(path)]
        name = name_of(path).lower()
        if name == "state.db" or (path in export.loose and _is_state(export, path)):
            home.state_databases.append(path)
        elif name == "memory_store.db" or (path in export.loose and _is_facts(export, path)):
            home.fact_databases.append(path)
        elif _is_session_export(export, path):
            home.session_exports.append(path)
    return homes


def _root_shown_by(export: Export, path: str) -> str | None:
    folder, name = folder_of(path), name_of(path).lower()
    if name in _MEMORY_FILES:
        # Codex also keeps memories/MEMORY.md, beside a summary.
        in_memories = name_of(folder).lower() == "memories"
        is_codex = export.find(f"{folder}memory_summary.md") or "# Task Group: " in export.peek(
            path
        )
        if in_memories and not is_codex:
            return _above_memories(folder)
        return _above_memories(folder) if _DELIMITER_LINE.search(export.peek(path)) else None
    if name == "soul.md" and (settings := export.find(f"{folder}config.yaml")):
        return folder if re.search(r"^(memory|model):", export.peek(settings), re.M) else None
    named_database = name in ("state.db", "memory_store.db") or path in export.loose
    if named_database and (_is_state(export, path) or _is_facts(export, path)):
        return folder
    return folder if _is_session_export(export, path) else None


def _above_memories(folder: str) -> str:
    return folder[: -len("memories/")] if name_of(folder).lower() == "memories" else folder


def _has_own_memory(export: Export, root: str) -> bool:
    names = ("memories/MEMORY.md", "memories/USER.md", "state.db", "SOUL.md")
    return export.find(*(root + name for name in names)) is not None


def _is_leftover(export: Export, root: str, outer: str) -> bool:
    return root.startswith(outer) and not (outer == "" and export.loose)


def _is_state(export: Export, path: str) -> bool:
    return defines(export, path, "sessions", "messages", "tool_call_id", "system_prompt")


def _is_facts(export: Export, path: str) -> bool:
    return defines(export, path, "facts", "fact_id", "trust_score")


def _is_session_export(export: Export, path: str) -> bool:
    if not path.lower().endswith((".jsonl", ".ndjson")):
        return False
    start = export.peek(path)
    # A program that sorts the keys puts the messages before the session's own.
    in_order = '"id"' in start[:200] and all(key in start for key in _SESSION_KEYS)
    return in_order or all(key in start for key in _MESSAGE_KEYS)


def _owner(export: Export, root: str, homes: int) -> str:
    if profile := _PROFILE.search(root):
        return profile[1]
    # A profile export is wrapped in a folder that bears the profile's name.
    return export.wrappers.get(root, "default") if homes > 1 and root else "default"
