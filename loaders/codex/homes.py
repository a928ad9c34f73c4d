"""Finds Codex's homes and memory folders by content, since others use the same names."""

import re
from dataclasses import dataclass, field

from memlens.reading.export import Export, folder_of, name_of, once

from .layout import FOLDERS

# A file within a memory folder, and what Codex puts in it.
_SIGNS = [
    (re.compile(rf"((?:.*/)?){path}", re.IGNORECASE), re.compile(text, re.MULTILINE))
    for path, text in (
        (r"memory_summary\.md", r"\Av\d\n+## |^## What's in Memory$"),
        (r"MEMORY\.md", r"^# Task Group: .*\n+scope: "),
        (r"raw_memories\.md", r"\A# Raw Memories\n+(?:Merged stage-1|No raw memories|## Thread `)"),
        (r"rollout_summaries/[^/]+\.md", r"\Athread_id: "),
        (r"extensions/ad_hoc/(?:instructions|notes/[^/]+)\.md", r""),
    )
]
_ROLLOUT_NAME = re.compile(r"rollout-\d{4}-\d\d-\d\dT[\w-]+\.jsonl(?:\.zst)?")
_SESSION_START = re.compile(r'\{.{0,120}"type": ?"session_meta", ?"payload"')
_IN_SESSIONS = re.compile(r"((?:.*/)?)(?:archived_)?sessions/(?:\d+/)*[^/]+")
# OpenClaw can run Codex for an agent, and then writes the "user" messages itself.
_RUN_BY_OPENCLAW = re.compile(r"(?:^|/)agents/[^/]+/agent/")


@dataclass(slots=True)
class Home:
    # None if the export has only parts of a home.
    root: str | None
    folders: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    # Set only to tell several homes apart.
    owner: str | None = None

    @property
    def places(self) -> list[str]:
        return [*self.folders, *self.sessions] if self.root is None else [self.root]


def find_places(export: Export) -> list[str]:
    return sorted({place for home in recognised(export) for place in home.places})


def assume_places(export: Export) -> list[str]:
    return sorted({place for home in assumed(export) for place in home.places})


@once
def recognised(export: Export) -> list[Home]:
    paths = [path for path in export.paths if not _RUN_BY_OPENCLAW.search(path)]
    folders = {
        match[1]
        for path in paths
        if path.lower().endswith(".md")
        for place, text in _SIGNS
        if (match := place.fullmatch(path)) and text.search(export.peek(path))
    }
    return _homes(folders, [path for path in paths if _is_session(export, path)])


def assumed(export: Export) -> list[Home]:
    """The person named the layout, so names are enough."""
    folders = {m[1] for path in export.paths for sign, _ in _SIGNS if (m := sign.fullmatch(path))}
    homes = _homes(folders, [path for path in export.paths if _is_session(export, path)])
    return homes or ([Home("")] if export.find("AGENTS.md", "AGENTS.override.md") else [])


def _is_session(export: Export, path: str) -> bool:
    if _ROLLOUT_NAME.fullmatch(name_of(path)):
        return True
    return path.lower().endswith(".jsonl") and bool(_SESSION_START.match(export.peek(path)))


def _homes(folders: set[str], sessions: list[str]) -> list[Home]:
    homes: dict[str, Home] = {}
    for folder in sorted(folders):
        # A memory folder inside another is a backup.
        if not any(outer and outer != folder and folder.startswith(outer) for outer in folders):
            root = folder_of(folder[:-1]) if f"{name_of(folder)}/" in FOLDERS.values() else None
            homes.setdefault(folder if root is None else root, Home(root)).folders.append(folder)
    for path in sessions:
        root = match[1] if (match := _IN_SESSIONS.fullmatch(path)) else None
        place = root or ""
        # Sessions that were picked out beside one memory folder belong to it.
        if place not in homes and len(homes) == 1:
            [(only, home)] = homes.items()
            place = only if home.root is None or root is None else place
        homes.setdefault(place, Home(root)).sessions.append(path)
    for place, home in homes.items():
        home.owner = place.rstrip("/") or "codex" if len(homes) > 1 else None
    return list(homes.values())
