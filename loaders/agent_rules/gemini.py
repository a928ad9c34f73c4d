"""Gemini CLI's files: GEMINI.md with its imports, and its private memory of each project."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import folder_of, name_of

from ..claude_code.imports import imported_files
from ..claude_code.instructions import is_prose, note_in
from .layout import GEMINI, GEMINI_FOLDERS, GEMINI_INDEX, GEMINI_NOTES, GEMINI_USER, Use
from .places import GEMINI_MEMORY, Project

IMPORT_HOPS = 5
SAVED_HEADING = "Gemini Added Memories"
_NOT_HOME = "Gemini CLI reads .gemini/GEMINI.md only in your home folder, which this may not be."


def home_uses(out: Collector, home: str) -> Iterator[Use]:
    paths = (out.export.find(home + name) for name in sorted(_file_names(out, [home])))
    return _with_imports(out, home, (Use(path, GEMINI_USER) for path in paths if path))


def private_uses(out: Collector, home: str) -> Iterator[tuple[str, Use]]:
    """Each file of private memory, with the name of its project."""
    for path in out.export.under(home):
        if match := GEMINI_MEMORY.fullmatch(path[len(home) :]):
            index = out.export.find(*(folder_of(path) + n for n in ("MEMORY.md", "GEMINI.md")))
            yield match[1], Use(path, GEMINI_INDEX if path == index else GEMINI_NOTES)


def project_uses(out: Collector, project: Project, homes: list[str]) -> Iterator[Use]:
    names = _file_names(out, [*homes[:1], f"{project.root}.gemini/"])
    uses = []
    for rule in project.rules:
        if rule.name == ".gemini/GEMINI.md":
            uses.append(Use(rule.path, GEMINI, _NOT_HOME, is_certain=False))
        elif rule.name in names and rule.folder:
            uses.append(Use(rule.path, GEMINI_FOLDERS, f"Loads for work in {rule.folder}."))
        elif rule.name in names:
            uses.append(Use(rule.path, GEMINI))
    others = (out.export.find(project.root + name) for name in sorted(names - {"GEMINI.md"}))
    uses += [Use(path, GEMINI) for path in others if path]
    return _with_imports(out, project.root, uses)


def _file_names(out: Collector, folders: list[str]) -> set[str]:
    """GEMINI.md, and what the last of these folders' settings add to it."""
    added: list[str] = []
    for path in filter(None, (out.export.find(f"{folder}settings.json") for folder in folders)):
        context = as_mapping(as_mapping(out.export.json(path)).get("context"))
        if names := context.get("fileName"):
            added = list(map(as_text, as_list(names) or [names]))
    return {"GEMINI.md", *(name for name in added if name_of(name).endswith(".md"))}


def _with_imports(out: Collector, root: str, uses: Iterable[Use]) -> Iterator[Use]:
    waiting = deque((use, 0) for use in uses)
    seen = set()
    while waiting:
        use, hops = waiting.popleft()
        if (use.path, use.reach) in seen:
            continue
        seen.add((use.path, use.reach))
        yield use
        if hops == IMPORT_HOPS or not is_prose(use.path):
            continue
        for line, path in imported_files(out, use.path, note_in(out, use.path), None):
            if path.startswith(root):
                note = f"Imported by {use.path}, line {line}."
                waiting.append((replace(use, path=path, note=note), hops + 1))
            else:
                out.warn(use.path, line, "Gemini CLI refuses an import from outside the project.")
