"""Finds the projects that have instruction files, and Gemini CLI's own folder."""

import mimetypes
import re
from dataclasses import dataclass

from memlens.reading.export import Export, folder_of, is_root, name_of, once

from .. import claude_code, plain
from ..claude_code.places import is_repository, project_owners, recognised
from ..claude_code.signs import is_agents_file, other_workspaces
from ..plain.read import SUFFIXES
from ..registry import loaders

# What follows the folder to which a file applies.
_RULE = re.compile(
    r"(?:^|(?<=/))(?:AGENTS(?:\.override)?\.md|(?:\.gemini/)?GEMINI\.md|\.cursorrules"
    r"|\.cursor/rules/.+\.mdc?|\.github/copilot-instructions\.md"
    r"|\.github/instructions/.+\.instructions\.md)$"
)
# Where a file would lie, if it was picked out of its folder.
_USUAL_FOLDERS = (
    (r"[^/]+\.mdc", ".cursor/rules/"),
    (r"rules/.+\.mdc", ".cursor/"),
    (r"copilot-instructions\.md|instructions/.+\.instructions\.md", ".github/"),
    (r"[^/]+\.instructions\.md", ".github/instructions/"),
)
_AGENTS_OWN = re.compile(r"(?:^|/)(?:\.claude/|\.codex/|\.gemini/.+/)")
_GEMINI_FILES = ("google_accounts.json", "trustedFolders.json", "installation_id")
GEMINI_MEMORY = re.compile(r"(?:^|(?<=/))tmp/([^/]+)/memory/[^/]+\.md$")
_MEMORY = re.compile(r"(?:MEMORY|USER)\.md|memor(?:y|ies)/.+\.md", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rule:
    path: str
    # The folder to which it applies, from the project's root, and its path from there.
    folder: str
    name: str


@dataclass(frozen=True, slots=True)
class Project:
    root: str
    owner: str | None
    rules: list[Rule]


@dataclass(frozen=True, slots=True)
class Places:
    gemini_homes: list[str]
    projects: list[Project]


def find_places(export: Export) -> list[str]:
    places = survey(export)
    own = (place for project in places.projects for place in _not_notes(export, project))
    return sorted({*places.gemini_homes, *own})


@once
def survey(export: Export) -> Places:
    homes = _gemini_homes(export)
    rules = [rule for path in export.paths if (rule := _rule(export, path))]
    if not (homes or rules):
        return Places([], [])
    taken = _other_assistants(export)
    homes = [home for home in homes if not _is_in(home, taken)]
    taken += [*homes, *other_workspaces(export), *recognised(export).homes]
    rules = [rule for rule in rules if not _is_in(rule.path, taken)]
    claude = recognised(export)
    known = {*claude.transcripts.values(), *(m.project for m in claude.memories.values())}
    marked = {rule.folder for rule in rules} | claude.projects.keys()
    owners = project_owners(export, marked, set(filter(None, known)))
    if len(owners) == 1 and not (taken or claude.listed()):
        # There is nothing to tell it apart from.
        owners = dict.fromkeys(owners)
    projects: dict[str, Project] = {}
    for rule in rules:
        root = max((root for root in owners if rule.folder.startswith(root)), key=len)
        project = projects.setdefault(root, Project(root, owners[root], []))
        project.rules.append(Rule(rule.path, rule.folder[len(root) :], rule.name))
    return Places(homes, list(projects.values()))


def _rule(export: Export, path: str) -> Rule | None:
    usual = next((above for pattern, above in _USUAL_FOLDERS if re.fullmatch(pattern, path)), "")
    if not (match := _RULE.search(usual + path)) or _AGENTS_OWN.search(path):
        return None
    if match[0] == "AGENTS.md" and not is_agents_file(export, path):
        return None
    folder = match.string[: match.start()]
    # Outside a repository, an AGENTS.md beside these is a personal assistant's.
    is_personal = export.find(f"{folder}MEMORY.md", f"{folder}USER.md")
    if match[0] == "AGENTS.md" and is_personal and not is_repository(export, folder):
        return None
    return Rule(path, folder, match[0])


def _gemini_homes(export: Export) -> list[str]:
    """A repository can have a .gemini folder too, which is not the one in a person's home."""
    folders = {folder_of(path) for path in export.paths if name_of(path) == "GEMINI.md"}
    folders |= {p[: match.start()] for p in export.paths if (match := GEMINI_MEMORY.search(p))}
    return sorted(
        folder
        for folder in folders
        if export.find(*(folder + name for name in _GEMINI_FILES))
        or (name_of(folder) == ".gemini" and not _is_project(export, folder_of(folder[:-1])))
    )


def _other_assistants(export: Export) -> list[str]:
    earlier = (loader for loader in loaders() if loader.order < claude_code.LOADER.order)
    return [
        place for loader in earlier if loader is not plain.LOADER for place in loader.find(export)
    ]


def _is_in(path: str, places: list[str]) -> bool:
    return any(path.startswith(place) if is_root(place) else path == place for place in places)


def _is_project(export: Export, folder: str) -> bool:
    return is_repository(export, folder) or export.find(f"{folder}README.md") is not None


def _is_code(path: str) -> bool:
    """Whether a file is of a kind that a folder of notes, even one under git, does not have."""
    kind = mimetypes.guess_type(path)[0] or ""
    is_note = path.lower().endswith((*SUFFIXES, ".mdc", ".pdf", ".canvas", "license"))
    return not (is_note or "/." in f"/{path}" or kind.startswith(("image/", "audio/", "video/")))


def _not_notes(export: Export, project: Project) -> list[str]:
    """A project's other files are no memory. Notes that merely lie beside a rule still are."""
    paths = export.under(project.root)
    if not (_is_project(export, project.root) and any(map(_is_code, paths))):
        return [rule.path for rule in project.rules]
    notes = {path for path in paths if _MEMORY.fullmatch(path[len(project.root) :])}
    if not notes:
        return [project.root]
    return [path for path in paths if path not in notes and path not in export.loose]
