"""Finds Claude Code's folders in an export, and says whose each one is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from memlens.reading.export import Export, folder_of, name_of, once

from . import signs

UNNAMED = "project"
_REPOSITORY_FILES = (".gitignore", "package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_IN_DOT_CLAUDE = re.compile(r"(?:^|(?<=/))\.claude/")
_PROJECT_FILE = re.compile(
    r"(?:^|/)\.claude/(?:rules/.+\.md|AGENTS\.md|settings(?:\.local)?\.json)$"
)
_STORE = re.compile(r"(?:^|(?<=/))projects/[^/]+/$")
_SUBAGENTS = re.compile(r"(?:[^/]+/)?subagents/(?:[^/]+/)*$")
_MEMORY_TOOL = re.compile(r"(?:^|(?<=/))memory/memories/")
_MANAGED = re.compile(r"(?:^|/)(?:etc/claude-code|ClaudeCode)/CLAUDE\.md$")
WORKTREES = ".claude/worktrees/"


@dataclass(frozen=True, slots=True)
class MemoryOwner:
    """Whose an auto memory folder is: a project's, a subagent's, or a subagent's in one project."""

    project: str | None
    subagent: str | None = None

    @property
    def name(self) -> str:
        return " of ".join(
            filter(None, (self.subagent and f"{self.subagent} subagent", self.project))
        )


@dataclass(slots=True)
class Places:
    # Copies of ~/.claude.
    homes: list[str] = field(default_factory=list)
    managed: list[str] = field(default_factory=list)
    # The owner of each repository. A folder above several repositories has none.
    projects: dict[str, str | None] = field(default_factory=dict)
    # The owner of each auto memory folder, and of each transcript.
    memories: dict[str, MemoryOwner] = field(default_factory=dict)
    transcripts: dict[str, str] = field(default_factory=dict)
    tool_folders: list[str] = field(default_factory=list)

    def listed(self) -> list[str]:
        groups = (self.homes, self.managed, self.projects, self.memories, self.transcripts)
        return sorted({place for group in (*groups, self.tool_folders) for place in group})


def find_places(export: Export) -> list[str]:
    return recognised(export).listed()


def assume_places(export: Export) -> list[str]:
    return survey(export, assumed=True).listed()


@once
def recognised(export: Export) -> Places:
    return survey(export)


def survey(export: Export, assumed: bool = False) -> Places:
    """Find the places. With `assumed`, the person named the layout, so names are enough."""
    foreign = () if assumed else signs.other_workspaces(export)
    paths = [path for path in export.paths if not path.startswith(foreign)]
    paths = [path for path in paths if WORKTREES not in path]
    stores = {
        path: _SUBAGENTS.sub("", folder_of(path))
        for path in export.paths
        if signs.is_transcript(export, path)
    }
    # Memory beside Claude Code's own transcripts is Claude Code's, wherever it lies.
    beside = {f"{store}memory/" for store in set(stores.values()) if _STORE.search(store)}
    shown = {signs.memory_folder_of(export, path) for path in paths}
    shown |= {folder for folder in beside if any(p.endswith(".md") for p in export.under(folder))}
    if assumed:
        shown |= {folder_of(path) for path in paths if name_of(path) == "MEMORY.md"}
    folders = _outermost({folder for folder in shown if folder is not None})

    places = Places(managed=[path for path in paths if _MANAGED.search(path)])
    in_homes = {_above_memory(folder) for folder in folders if signs.PROJECT_MEMORY.search(folder)}
    places.homes = _homes(export, paths, {*stores.values(), *in_homes})
    places.transcripts = {path: _name(export, store) for path, store in stores.items()}
    outside = [path for path in paths if not _in_home(places, path) and path not in places.managed]
    loose_folders = [folder for folder in folders if not _in_home(places, folder)]
    known = {*places.transcripts.values(), *(_name(export, _above_memory(f)) for f in folders)}
    marked = _marked(export, outside, loose_folders)
    if places.homes:
        # Beside Claude Code's own folder, a repository needs no more than an AGENTS.md.
        shared = (folder_of(path) for path in outside if signs.is_agents_file(export, path))
        marked |= {folder for folder in shared if is_repository(export, folder)}
    places.projects = project_owners(export, marked, known, loose_folders)
    places.memories = {folder: _memory_owner(export, places, folder) for folder in folders}
    tool_folders = {path[: match.end()] for path in paths if (match := _MEMORY_TOOL.search(path))}
    places.tool_folders = sorted(tool_folders)
    if assumed and not places.listed() and any(map(export.peek, paths)):
        places.tool_folders = [""]
    return places


def project_owner(name: str) -> str:
    """The project that a folder of ~/.claude/projects is for. Its worktrees share its memory."""
    return name.partition("--claude-worktrees-")[0].lstrip("-") or UNNAMED


def _name(export: Export, root: str) -> str:
    return project_owner(name_of(root) or export.wrappers.get(root, ""))


def _above_memory(folder: str) -> str:
    return folder_of(folder[:-1]) if name_of(folder) == "memory" else folder


def _outermost(folders: set[str]) -> list[str]:
    return sorted(folder for folder in folders if not folders.intersection(_ancestors(folder)[:-1]))


def _ancestors(folder: str) -> list[str]:
    """The folders from the top of the export down to this one."""
    return ["", *(folder[: slash.end()] for slash in re.finditer("/", folder))]


def _homes(export: Export, paths: list[str], stores: set[str]) -> list[str]:
    homes = {store[: match.start()] for store in stores if (match := _STORE.search(store))}
    # A repository can have a folder called projects too.
    homes = {
        home
        for home in homes
        if name_of(home) == ".claude"
        or export.find(f"{home}settings.json")
        or not is_repository(export, home)
    }
    for path in paths:
        folder = folder_of(path)
        if name_of(folder) == ".claude":
            if name_of(path) == "history.jsonl":
                homes.add(folder)
        elif signs.is_settings(export, path) and export.find(f"{folder}CLAUDE.md"):
            homes.add(folder)
    return _outermost(homes)


def _in_home(places: Places, path: str) -> bool:
    return path.startswith(tuple(places.homes))


def _has_git(export: Export, folder: str) -> bool:
    return any(folder + name in export.members for name in (".git/", ".git", ".git/HEAD"))


def is_repository(export: Export, folder: str) -> bool:
    named = (folder + name for name in _REPOSITORY_FILES)
    return _has_git(export, folder) or export.find(*named) is not None


def _outside_dot_claude(path: str) -> str:
    match = _IN_DOT_CLAUDE.search(path)
    return path[: match.start()] if match else folder_of(path)


def _is_instructions(export: Export, path: str) -> bool:
    if name_of(path) not in signs.INSTRUCTION_NAMES:
        return False
    # Among someone's notes, Claude.md is a note about Claude.
    is_exact = name_of(export.renamed.get(path, path)).startswith("CLAUDE")
    return is_exact or path in export.loose or is_repository(export, folder_of(path))


def _marked(export: Export, paths: list[str], memories: list[str]) -> set[str]:
    instructions = (path for path in paths if _is_instructions(export, path))
    marked = {_outside_dot_claude(path) for path in instructions}
    marked |= {_outside_dot_claude(path) for path in paths if _PROJECT_FILE.search(path)}
    return marked | {_outside_dot_claude(path) for path in memories if _IN_DOT_CLAUDE.search(path)}


def project_owners(
    export: Export, marked: set[str], known: set[str], memories: Sequence[str] = ()
) -> dict[str, str | None]:
    """The root and owner of each project, given the folders that hold instructions or memory."""
    roots: set[str] = set()
    for folder in (*marked, *memories):
        above = _ancestors(folder)
        under_git = [parent for parent in above if _has_git(export, parent)]
        likely = [parent for parent in above if parent in marked or is_repository(export, parent)]
        roots.update((under_git or likely)[:1])
    names = Counter(_name(export, root) for root in roots)
    owners: dict[str, str | None] = {}
    for root in sorted(roots):
        name = _name(export, root)
        if any(other != root and other.startswith(root) for other in roots):
            owners[root] = None
        else:
            owners[root] = _same_project(name, known) if names[name] == 1 else root.rstrip("/")
    return owners


def _same_project(name: str, known: set[str]) -> str:
    """The project in ~/.claude whose path ends in this repository's name, if only one does."""
    ending = "-" + re.sub(r"[^A-Za-z0-9]", "-", name)
    matching = [owner for owner in known if owner.endswith(ending)]
    return matching[0] if len(matching) == 1 else name


def _memory_owner(export: Export, places: Places, folder: str) -> MemoryOwner:
    holders = [owner for root, owner in places.projects.items() if folder.startswith(root)]
    project = None if _in_home(places, folder) else next(filter(None, holders), None)
    if agent := signs.AGENT_MEMORY.search(folder):
        return MemoryOwner(project, agent[1])
    store = _above_memory(folder)
    return MemoryOwner(project if project and not _STORE.search(store) else _name(export, store))
