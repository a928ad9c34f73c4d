"""Finds OpenClaw's folders by content, since other assistants use the same file names."""

import re
from collections import defaultdict

from memlens.reading.database import defines
from memlens.reading.decode import as_mapping
from memlens.reading.export import Export, folder_of, name_of

from .. import hermes, muse
from .layout import START_NAMES, view_of
from .stock import count_stock

# Fewer stock lines, or fewer of the usual files, could be chance.
ENOUGH_SIGNS = 3
AGENT_FILE = re.compile(
    r"(?P<home>(?:.*/)?)agents/(?P<agent>[^/]+)/(?:sessions|agent)/[^/]+", re.IGNORECASE
)
STATE_DATABASE = "openclaw.sqlite"
AGENT_DATABASE = "openclaw-agent.sqlite"

_IN_MEMORY = re.compile(r"((?:.*/)?)memory/.+", re.IGNORECASE)
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d.*\.md")
_OWN_FILE = re.compile(
    r"((?:.*/)?)(?:\.openclaw/workspace-state\.json|openclaw-workspace-state\.json"
    r"|memory/\.dreams/(?:short-term-recall|phase-signals|events|session-corpus/).*)"
)
_OWN_MARK = re.compile(
    r"^(?:<!-- ?(?:openclaw[:-](?:dreaming|memory)|observed: [^|\n]*\| status: )"
    r"|- \*\*Session Key\*\*: agent:"
    r"|- .* \[score=[\d.]+ .{0,40}recalls=\d+ .{0,40}source=)",
    re.MULTILINE,
)
_TRANSCRIPT_NAME = re.compile(r".*(?<!\.trajectory)\.jsonl(?:\.(?!lock$).+)?", re.IGNORECASE)
_TRANSCRIPT_ENTRY = re.compile(r'^\{ ?"type": ?"(?:session|message)", ?"(?:version|id)"', re.M)
_ENTRY_KEYS = ('"parentId"', '"message"', '"role"')
_STARTER_KIT = re.compile(r"(?:^|/)(?:skills|templates|sandboxes)/", re.IGNORECASE)


def find_places(export: Export) -> list[str]:
    places = _workspaces(export)
    for path in export.paths:
        if is_transcript(export, path) or is_own_database(export, path):
            places.add(_home_of(path))
    manifests = (path for path in export.paths if places and name_of(path) == "manifest.json")
    places |= {
        folder_of(path) for path in manifests if "archiveRoot" in as_mapping(export.json(path))
    }
    return sorted(places)


def assume_places(export: Export) -> list[str]:
    return sorted({root for path in export.paths if (root := _root_of(path)) is not None})


def is_workspace(export: Export, root: str) -> bool:
    inner = (workspace_path(export, root, path) for path in export.under(root))
    return any(view_of(path) or path.startswith("memory/.dreams/") for path in inner)


def workspace_path(export: Export, root: str, path: str) -> str:
    """A file's path within its workspace. Notes that were picked out alone lose their folder."""
    inner = path[len(root) :]
    if "/" in inner or not _DATED_NAME.fullmatch(inner):
        return inner
    alone = path in export.loose or not export.find(*(root + name for name in START_NAMES))
    return f"memory/{inner}" if alone else inner


def is_transcript(export: Export, path: str) -> bool:
    if not _TRANSCRIPT_NAME.fullmatch(path):
        return False
    at_home = bool(AGENT_FILE.fullmatch(path))
    if path.endswith(".zst"):
        return at_home
    start = export.peek(path)
    # Other programs write the same format, so away from its folder the name must appear too.
    has_entries = _TRANSCRIPT_ENTRY.search(start) or all(key in start for key in _ENTRY_KEYS)
    return bool(has_entries) and (at_home or "openclaw" in start.lower())


def is_own_database(export: Export, path: str) -> bool:
    if name_of(path) in (STATE_DATABASE, AGENT_DATABASE):
        return True
    tables = ("transcript_events", "plugin_state_entries")
    return path in export.loose and any(defines(export, path, table) for table in tables)


def _home_of(path: str) -> str:
    """The state folder around a transcript or a database, or else the file itself."""
    if match := AGENT_FILE.fullmatch(path):
        return match["home"]
    inner = f"state/{STATE_DATABASE}"
    return path.removesuffix(inner) if f"/{path}".endswith(f"/{inner}") else path


def _root_of(path: str) -> str | None:
    """The workspace that a Markdown file would belong to, going by its path alone."""
    name = name_of(path).lower()
    if name.endswith(".md") and (match := _IN_MEMORY.fullmatch(path)):
        return match[1]
    return folder_of(path) if view_of(name) or _DATED_NAME.fullmatch(name) else None


def _workspaces(export: Export) -> set[str]:
    certain = {match[1] for path in export.paths if (match := _OWN_FILE.fullmatch(path))}
    candidates: dict[str, list[str]] = defaultdict(list)
    for path in export.paths:
        if (root := _root_of(path)) is not None and root not in certain:
            candidates[root].append(path)
    likely = set()
    for root, paths in candidates.items():
        if any(_OWN_MARK.search(export.peek(path)) for path in paths):
            certain.add(root)
        elif _looks_like_workspace(export, root, paths) and not _STARTER_KIT.search(root):
            likely.add(root)
    # People bring their files along to other assistants, stock text and marks included.
    if certain or likely:
        others = {*muse.LOADER.find(export), *hermes.LOADER.find(export)}
        others |= {f"{root}memories/" for root in others}
        return (certain | likely) - others
    return set()


def _looks_like_workspace(export: Export, root: str, paths: list[str]) -> bool:
    named = {path[len(root) :].lower(): path for path in paths}
    start = {name: path for name, path in named.items() if name in START_NAMES}
    if export.find(f"{root}CLAUDE.md") and not {"soul.md", "agents.md"} <= start.keys():
        return False
    has_notes = any(name.startswith("memory/") for name in named)
    if len(start) + has_notes >= ENOUGH_SIGNS and start.keys() & {"soul.md", "heartbeat.md"}:
        return True
    if start and export.find(f"{folder_of(root[:-1])}openclaw.json", f"{root}openclaw.json"):
        return True
    return sum(count_stock(name, export.peek(path)) for name, path in start.items()) >= ENOUGH_SIGNS
