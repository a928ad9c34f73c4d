"""Finds memory files. Each Bot writes its own shard of the shared and the project memory."""

import re
from dataclasses import dataclass

from memlens.reading.export import Export, folder_of, name_of

from .facts import FACT_LINE
from .layout import Scope, Tier

_FILE = r"(?:profile|log/[^/]+)\.md"
_FOLDERS: dict[Scope, str] = {
    "project": r"projects/(?P<project>[^/]+)/memory/by-agent/(?P<bot>[^/]+)(?:/memory)?",
    "shared": r"user-memory/by-agent/(?P<bot>[^/]+)(?:/memory)?",
    "private": r"agents/(?P<bot>[^/]+)/memory",
}
_PLACES = {
    scope: re.compile(rf"(?P<root>(?:.*/)?){folder}/{_FILE}", re.IGNORECASE)
    for scope, folder in _FOLDERS.items()
}
# The same folders when they were imported without the ones above them.
_BARE_SHARED = re.compile(rf"(?:.*/)?by-agent/(?P<bot>[^/]+)(?:/memory)?/{_FILE}", re.IGNORECASE)
_OWN_FOLDERS = re.compile(r"(?:^|(?<=/))(?:memory/)?(?:log/)?$", re.IGNORECASE)
_NAME = re.compile(r"(profile|\d{4}-\d\d)\.md", re.IGNORECASE)
_HEADING = re.compile(r"\s*# (About the user|Memory log)\s*\n")


@dataclass(frozen=True, slots=True, kw_only=True)
class Shard:
    path: str
    scope: Scope
    bot: str
    # The agent-data folder. None for a file that was taken out of it.
    root: str | None = None
    project: str | None = None

    @property
    def tier(self) -> Tier:
        return "profile" if name_of(self.path).lower() == "profile.md" else "log"


def find_places(export: Export) -> list[str]:
    shards = (shard for path in export.paths if (shard := shard_at(path)))
    return _places([shard for shard in shards if _shows_grok_bot(export, shard)])


def assume_places(export: Export) -> list[str]:
    return _places([shard for path in export.paths if (shard := shard_at(path))])


def shard_at(path: str) -> Shard | None:
    if not path.lower().endswith(".md"):
        return None
    for scope, pattern in _PLACES.items():
        if match := pattern.fullmatch(path):
            return Shard(path=path, scope=scope, **match.groupdict())
    if match := _BARE_SHARED.fullmatch(path):
        return Shard(path=path, scope="shared", bot=match["bot"])
    if _NAME.fullmatch(name_of(path)):
        return Shard(path=path, scope="private", bot=_OWN_FOLDERS.sub("", folder_of(path))[:-1])
    return None


def _shows_grok_bot(export: Export, shard: Shard) -> bool:
    start = export.peek(shard.path, 8192)
    has_facts = any(FACT_LINE.fullmatch(line) for line in start.split("\n"))
    if _HEADING.match(start):
        return has_facts or "(YYYY-MM-DD)" in start
    return has_facts and (shard.root is not None or shard.scope == "shared")


def _places(shards: list[Shard]) -> list[str]:
    return sorted({shard.path if shard.root is None else shard.root for shard in shards})
