"""Finds Muse workspaces by content, since other assistants use the same file names."""

import re

from memlens.reading.export import Export, folder_of, name_of

from .layout import BANKS, DAILY, DREAMS, view_of

_OWN_FOLDERS = re.compile(
    r"(?:(?<=/)|^)(?:(?:memory|daily|bank|people|groups|shopping|dreams|alignment|derived|repair)/)+$",
    re.IGNORECASE,
)
_EXTRACTION = re.compile(r"run sirun_\w+|^[ \t]*- claim: `?\w{8,}", re.MULTILINE)
_ONLY_MUSE = re.compile(
    r"(alignment_synthesis|proactive_preferences)\.md"
    r"|(alignment_state|progression_history|repair_threads)\.ya?ml"
)
_CORE_FILES = ("MEMORY.md", "USER.md", "IDENTITY.md", "memory/MEMORY.md")


def find_roots(export: Export) -> list[str]:
    shown = (path for path in export.paths if _shows_muse(export, path))
    return sorted({_workspace_of(export, path) for path in shown})


def assume_roots(export: Export) -> list[str]:
    known = (path for path in export.paths if view_of(name_of(path), ""))
    return sorted({_workspace_of(export, path) for path in known})


def _shows_muse(export: Export, path: str) -> bool:
    name = name_of(path).lower()
    if _ONLY_MUSE.fullmatch(name):
        return True
    view = view_of(name, "")
    if view in BANKS.values():
        siblings = (export.find(f"{folder_of(path)}{bank}.md") for bank in BANKS)
        return "(src: " in export.peek(path) or all(siblings)
    if view in (DAILY, DREAMS):
        text = export.peek(path, 1_000_000)
        may_be_extracted = "sirun_" in text or "- claim: " in text
        return "hatch_alignment_dream" in text or bool(
            may_be_extracted and _EXTRACTION.search(text)
        )
    return bool(re.search(r"memory/(people|groups)/index\.md$", path, re.I)) and bool(
        re.search(r"~/memory/(people|groups)/|\(none yet\)", export.peek(path))
    )


def _workspace_of(export: Export, path: str) -> str:
    """The nearest folder above a file that holds the core files; else the one above Muse's own."""
    folder = start = _OWN_FOLDERS.sub("", folder_of(path))
    while not export.find(*(folder + name for name in _CORE_FILES)):
        if not folder:
            return start
        folder = folder_of(folder[:-1])
    return folder
