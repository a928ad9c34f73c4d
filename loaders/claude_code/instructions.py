"""The CLAUDE.md hierarchy and rules, with what they import."""

import re
from collections import deque
from dataclasses import dataclass, replace

from memlens.errors import DamagedFileError
from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_text
from memlens.reading.export import folder_of, name_of
from memlens.records import REACHES, Claim, Reach, View

from ..plain.read import SUFFIXES
from ..sending import send_as_written
from . import layout
from .imports import imported_files, is_only_imports
from .notes import Note, parse_note
from .places import WORKTREES, Places
from .settings import BOTH, EITHER, MANAGED_ONLY, Settings
from .signs import INSTRUCTION_NAMES, is_agents_file

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


@dataclass(frozen=True, slots=True)
class Scope:
    """A home or a project, whose settings decide which of its files load."""

    root: str
    owner: str | None
    settings: Settings
    is_home: bool = False
    # The name of each folder within it.
    subfolders: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Instruction:
    path: str
    view: View
    scope: Scope
    reach: Reach
    note: str | None = None
    hops: int = 0


def plan(out: Collector, places: Places, scopes: list[Scope]) -> dict[str, Instruction]:
    """Every instruction file, by path. One that loads in several ways gets the widest reach."""
    everywhere = Scope("", None, Settings(), is_home=True)
    waiting = deque(Instruction(p, layout.MANAGED, everywhere, "standing") for p in places.managed)
    taken = {*places.managed}
    for scope in sorted(scopes, key=lambda scope: (not scope.is_home, -len(scope.root))):
        paths = [path for path in out.export.under(scope.root) if path not in taken]
        taken.update(paths)
        waiting += filter(None, (_starting_point(out, scope, path) for path in paths))
    planned: dict[str, Instruction] = {}
    imports: dict[str, list[tuple[int, str]]] = {}
    home = places.homes[0] if places.homes else None
    while waiting:
        file = _with_limits(out, waiting.popleft())
        known = planned.get(file.path)
        if known and REACHES.index(known.reach) <= REACHES.index(file.reach):
            continue
        planned[file.path] = file
        if file.reach == "stored" or not is_prose(file.path):
            continue
        if file.path not in imports:
            imports[file.path] = list(imported_files(out, file.path, note_in(out, file.path), home))
        waiting += (_imported(file, target, line) for line, target in imports[file.path])
    return planned


def read_instruction(out: Collector, planned: Instruction) -> tuple[View, list[Claim]]:
    view = out.use(planned.view, planned.scope.owner)
    claims: list[Claim] = []
    with out.reading(planned.path, view) as file:
        file.reach, file.reason = planned.reach, planned.note
        text = out.text(file).text
        if planned.reach == "standing":
            send_as_written(out, file, view)
        if not is_prose(planned.path):
            out.passage(view, planned.path, text, "code", 1, text.count("\n") + 1)
            return view, claims
        note = parse_note(text)
        for line, problem in note.problems:
            out.warn(planned.path, line, problem)
        for block in note.blocks:
            if block.raw and is_only_imports(block.text):
                out.set_aside(view, planned.path, block, "label")
            else:
                claims += out.block(
                    view, planned.path, block, reach=planned.reach, note=planned.note
                )
    return view, claims


def _starting_point(out: Collector, scope: Scope, path: str) -> Instruction | None:
    inner = path[len(scope.root) :]
    if is_agents_file(out.export, path) and WORKTREES not in inner:
        return _agents_file(out, scope, path)
    if scope.is_home:
        if inner == "CLAUDE.md":
            return Instruction(path, layout.USER, scope, "standing")
        return _rule(out, scope, path) if re.fullmatch(r"rules/.+\.md", inner) else None
    if WORKTREES in inner:
        return None
    if inner in _OWN_FILES:
        view = layout.LOCAL if inner == "CLAUDE.local.md" else layout.PROJECT
        return Instruction(path, view, scope, "standing")
    if re.fullmatch(r"\.claude/rules/.+\.md", inner):
        return _rule(out, scope, path)
    if name_of(path) in INSTRUCTION_NAMES or re.search(r"/\.claude/rules/.+\.md$", inner):
        folder = inner.partition("/.claude/")[0].removesuffix(f"/{name_of(path)}")
        note = f"Loads once Claude reads a file in {folder}/."
        return Instruction(path, layout.FOLDERS, scope, "retrievable", note)
    return None


def _agents_file(out: Collector, scope: Scope, path: str) -> Instruction | None:
    """One that Claude Code passes over is left to other agents, unless it lies in .claude."""
    chosen, folder = scope.settings.instruction_files, folder_of(path)
    unread = (
        "Claude Code reads AGENTS.md only in place of a CLAUDE.md, or as instructionFiles says."
    )
    if scope.is_home:
        if folder != scope.root:
            return None
        if chosen == BOTH:
            return Instruction(path, layout.USER, scope, "standing")
        return Instruction(
            path, layout.USER, scope, "unknown" if chosen == EITHER else "stored", unread
        )
    is_private = name_of(folder) == ".claude"
    folder = folder_of(folder[:-1]) if is_private else folder
    rival = out.export.find(*(top + name for top in (scope.root, folder) for name in _OWN_FILES))
    on_disk = out.export.members[path].on_disk
    is_linked = rival and on_disk and out.export.members[rival].on_disk == on_disk
    if is_linked or not (chosen == BOTH or (chosen == EITHER and not rival)):
        is_ours = is_private and not is_linked
        return Instruction(path, layout.AGENTS, scope, "stored", unread) if is_ours else None
    if folder == scope.root:
        return Instruction(path, layout.AGENTS, scope, "standing")
    note = f"Loads once Claude reads a file in {folder[len(scope.root) :]}."
    return Instruction(path, layout.FOLDERS, scope, "retrievable", note)


def _rule(out: Collector, scope: Scope, path: str) -> Instruction:
    paths = note_in(out, path).fields.get("paths")
    globs = [glob for glob in map(as_text, as_list(paths) or [paths]) if glob.strip()]
    if all(glob in ("**", "**/**") for glob in globs):
        return Instruction(path, layout.RULES, scope, "standing")
    note = f"Loads once Claude reads a file that matches {shorten(', '.join(globs))}"
    return Instruction(path, layout.PATH_RULES, scope, "retrievable", note)


def _imported(importer: Instruction, path: str, line: int) -> Instruction:
    note = f"Imported by {importer.path}, line {line}."
    file = replace(importer, path=path, hops=importer.hops + 1, note=note)
    if file.hops > layout.IMPORT_HOPS:
        limit = f"Claude Code follows imports for only {layout.IMPORT_HOPS} hops."
        return replace(file, reach="stored", note=f"{note} {limit}")
    if not (importer.scope.is_home or path.startswith(importer.scope.root)):
        approval = "It lies outside the project, so it loads only if that was approved."
        return replace(file, reach="unknown", note=f"{note} {approval}")
    return file


def _with_limits(out: Collector, file: Instruction) -> Instruction:
    if out.export.members[file.path].size > layout.LARGEST_INSTRUCTIONS:
        return replace(file, reach="stored", note="Claude Code skips a file of over 4 MiB.")
    is_dropped = file.scope.settings.instruction_files == MANAGED_ONLY
    if is_dropped and file.reach == "standing":
        return replace(file, reach="stored", note="The option instructionFiles leaves it out.")
    root = file.scope.root
    name = ".claude" if file.scope.is_home else name_of(root) or out.export.wrappers.get(root, "")
    excluded = file.scope.settings.excluded(
        file.path.removeprefix(root), name, file.scope.subfolders
    )
    if excluded:
        return replace(file, reach="stored", note="The setting claudeMdExcludes leaves it out.")
    if excluded is None and file.reach != "stored":
        note = "A pattern in claudeMdExcludes may name it; the export lacks its full path."
        return replace(file, reach="unknown", note=note)
    return file


def is_prose(path: str) -> bool:
    return path.lower().endswith(SUFFIXES) or "." not in name_of(path)


def note_in(out: Collector, path: str) -> Note:
    try:
        return parse_note(out.export.decoded(path).text)
    except DamagedFileError:
        # The damage is reported when the file is read.
        return parse_note("")
