"""Finds the files that an instruction file imports with `@path`."""

import posixpath
import re
from collections.abc import Iterator

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of
from memlens.reading.limits import LONGEST_PATH

from .notes import Note
from .settings import SETTINGS_FILE
from .signs import IN_HOME

_IMPORT = re.compile(r"(?<!\S)@((?:~/|[\w./-])(?:\\ |[^\s\\#])*)(?:#\S*)?")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).+?\1", re.S)
_EMPHASISED = re.compile(r"\*{1,3}(@[^*\s]+)\*+")
# A handle such as @ada, or a package such as @types/node, was never meant as an import.
_MEANT_AS_PATH = re.compile(r"(?:\.\.?|~)?/.+|.+\.(?:mdx?|txt|json|ya?ml|toml)\W*", re.I)


def is_only_imports(text: str) -> bool:
    return not _IMPORT.sub("", text).strip()


def imported_files(
    out: Collector, path: str, note: Note, home: str | None
) -> Iterator[tuple[int, str]]:
    """Each import's line and file. One that cannot be followed gives a warning."""
    for line, written in _imports(note):
        target = _resolve(written, path, home)
        member = out.export.members.get(target or "")
        imported = out.export.find(target) if target else None
        if imported and not SETTINGS_FILE.search(name_of(imported)):
            yield line, imported
        elif imported or member:
            reason = member.reason if member and member.reason else "Settings can hold keys."
            out.warn(path, line, f"The import @{written} was not read. {reason}")
        elif target is None:
            problem = "leads outside this export, so what it loads is not shown"
            out.warn(path, line, f"The import @{written} {problem}.")
        elif len(written) <= LONGEST_PATH and _MEANT_AS_PATH.fullmatch(written):
            out.warn(path, line, f"The import @{written} leads to no file in this export.")


def _imports(note: Note) -> Iterator[tuple[int, str]]:
    seen = set()
    for block in note.blocks:
        if not block.is_prose:
            continue
        # Blanking keeps the line breaks, by which an import's line is counted.
        text = _CODE_SPAN.sub(lambda span: re.sub(r"[^\n]", " ", span[0]), block.raw or block.text)
        text = _EMPHASISED.sub(r" \1 ", text)
        line, counted = block.line, 0
        for match in _IMPORT.finditer(text):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            if (written := match[1].replace("\\ ", " ")) not in seen:
                seen.add(written)
                yield line, written


def _resolve(written: str, importer: str, home: str | None) -> str | None:
    """The path within the export; None if it lies outside."""
    if written.startswith(("~/", "/")) or re.match(r"[A-Za-z]:/", written):
        in_home = IN_HOME.match(written)
        if home is None or not in_home:
            return None
        target = home + in_home[1]
    else:
        target = folder_of(importer) + written
    target = posixpath.normpath(target)
    return None if target.partition("/")[0] == ".." else target
