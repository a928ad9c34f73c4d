"""Reads settings, then transcripts, then each memory file with the calls that wrote it."""

import re
from collections import defaultdict

from memlens.reading.collector import Collector
from memlens.reading.export import name_of

from ..project_paths import ProjectTree
from .auto_memory import MemoryFolder
from .instructions import Scope, plan, read_instruction
from .layout import CLAUDE_CODE
from .locate import Locator
from .memory_tool import read_tool_folder
from .places import WORKTREES, Places, recognised, survey
from .replay import replay
from .settings import SETTINGS_FILE, Settings, read_settings
from .stranded import report_stranded
from .transcripts import Call, Transcripts

_SKIPPED = (
    (r"history\.jsonl$", "A list of typed prompts. Conversations are read from the transcripts."),
    (r"file-history/", "Copies of files from before an edit."),
    (r"(skills|commands|agents|plugins)/", "A skill, command, agent or plugin, not memory."),
)


def read_places(out: Collector, listed: list[str]) -> None:
    places = recognised(out.export)
    if places.listed() != listed:
        places = survey(out.export, assumed=True)
    scopes = _scopes(out, places)
    instructions = plan(out, places, scopes)
    transcripts = Transcripts(out, Locator(places, instructions))
    for path, owner in places.transcripts.items():
        transcripts.read(path, owner)
    calls: dict[str, list[Call]] = defaultdict(list)
    for call in transcripts.calls:
        calls[call.path or ""].append(call)

    imported = {
        path for path, file in instructions.items() if file.hops and file.reach == "standing"
    }
    for root, whose in places.memories.items():
        enabled = _settings_of(scopes, whose.project).auto_memory
        MemoryFolder(out, root, whose.name, enabled, calls, imported).read()
    for path, instruction in instructions.items():
        if path not in out.files:
            view, claims = read_instruction(out, instruction)
            replay(out, view, path, claims, calls.get(path, []))
    # An application's files reach no Claude Code session, so they need an owner of their own.
    alone = len(places.tool_folders) == 1 and not (instructions or places.memories)
    for root in places.tool_folders:
        read_tool_folder(out, root, None if alone else root.rstrip("/"))
    report_stranded(out, places)
    _note_missing_paths(out, places)
    for scope in scopes:
        _explain_unread(out, scope)


def _note_missing_paths(out: Collector, places: Places) -> None:
    for root, owner in places.projects.items():
        if owner:
            # An owner is the project's path with dashes, or else only its folder's name.
            folder = "[^A-Za-z0-9]".join(map(re.escape, owner.split("-")))
            last = re.escape(name_of(root)) or folder
            home = rf"/?{folder}/|(?:~|\$HOME)/(?:[^/]+/)*?{last}/"
            own = (
                c for c in out.records.claims if (c.layout, c.owner) == (CLAUDE_CODE.name, owner)
            )
            ProjectTree(out, root, rf"(?=[/~$]|\w:)(?:{home})", relative="yes").note_missing(own)


def _scopes(out: Collector, places: Places) -> list[Scope]:
    homes = [
        Scope(root, None, read_settings(out, root, Settings(), is_home=True), is_home=True)
        for root in places.homes
    ]
    inherited = homes[0].settings if homes else Settings()
    projects = [
        Scope(
            root,
            owner,
            read_settings(out, f"{root}.claude/", inherited),
            subfolders=_subfolders(out, root),
        )
        for root, owner in places.projects.items()
    ]
    return [*homes, *projects]


def _subfolders(out: Collector, root: str) -> frozenset[str]:
    inner = (path[len(root) :] for path in out.export.under(root))
    return frozenset(name for path in inner for name in path.split("/")[:-1])


def _settings_of(scopes: list[Scope], project: str | None) -> Settings:
    own = [scope for scope in scopes if project and scope.owner == project]
    applying = own or [scope for scope in scopes if scope.is_home]
    return applying[0].settings if applying else Settings()


def _explain_unread(out: Collector, scope: Scope) -> None:
    own = scope.root if scope.is_home else f"{scope.root}.claude/"
    for path in out.export.under(own):
        reasons = [reason for pattern, reason in _SKIPPED if re.match(pattern, path[len(own) :])]
        if SETTINGS_FILE.search(name_of(path)):
            reasons.append("Settings, which can hold keys, so its text was not kept.")
        if WORKTREES in path:
            reasons.append("Part of a worktree, which is another copy of the project.")
        if reasons:
            out.skip(path, reasons[-1], CLAUDE_CODE.name)
