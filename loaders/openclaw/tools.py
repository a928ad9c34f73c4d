"""What a tool call did with memory, going by its arguments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memlens.reading.credentials import is_credential
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.limits import LONGEST_PATH

from .layout import START_FILES
from .settings import SETTINGS_NAMES

_NAMES = "|".join(re.escape(view.kept_in) for view in START_FILES)
_MEMORY_FILE = re.compile(rf"(?<![\w.-])(?:memory/[^\s\"';|&<>]*|{_NAMES}|DREAMS\.md)")
_WRITABLE = re.compile(rf"((?:.*?/)??)(memory/.+\.md|{_NAMES})")
_RECALLING = ("memory_", "sessions_history", "sessions_search")
_TARGET = r"""(?P<sign>>>?)\ *["']?(?P<path>[^\s"';|&<>]+\.md)["']?"""
_OPENER = r"""<<-?\ *["']?(?P<end>\w+)["']?"""
_BODY = r"\ *\n(?P<text>.*?)(?:\n(?P=end)$|\Z)"
_SHELL_WRITES = [
    re.compile(pattern, re.DOTALL | re.MULTILINE)
    for pattern in (
        rf"cat\ *{_TARGET}\ *{_OPENER}{_BODY}",
        rf"cat\ *{_OPENER}\ *{_TARGET}{_BODY}",
        rf"""echo\ (?:-e\ )?(?P<quote>["'])(?P<text>(?:(?!(?P=quote)).)*)(?P=quote)\ *{_TARGET}""",
    )
]
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)\n((?:(?!\*\*\* ).*\n?)*)", re.M)


@dataclass(frozen=True, slots=True)
class FileEdit:
    # The folder before the path, if the call gave one, and the path within a workspace.
    folder: str
    path: str
    old: str
    new: str
    # `new` takes the place of all that the file held.
    whole: bool = False


def edits_of(tool: str, arguments: dict[str, Any]) -> list[FileEdit]:
    return [
        FileEdit(match[1], match[2], old, new, whole)
        for path, old, new, whole in _changes(tool, arguments)
        if len(path) <= LONGEST_PATH
        if (match := _WRITABLE.fullmatch(path.strip().replace("\\", "/").removeprefix("./")))
    ]


def returns_memory(tool: str, arguments: dict[str, Any]) -> bool:
    return tool.startswith(_RECALLING) or bool(_MEMORY_FILE.search(_subject(arguments)))


def returns_settings(tool: str, arguments: dict[str, Any]) -> bool:
    """True if the result may quote openclaw.json or another file of credentials."""
    if tool == "gateway":
        return as_text(arguments.get("action")).startswith("config")
    subject = _subject(arguments)
    words = (word.rstrip("./~-") for word in re.findall(r"[\w./~-]+", subject))
    paths = (word for word in words if "." in word or "/" in word)
    named = any(name in subject for name in (*SETTINGS_NAMES, "openclaw config"))
    return named or any(map(is_credential, paths))


def path_of(arguments: dict[str, Any]) -> str:
    return _first(arguments, "path", "file_path", "filePath", "file")


def _subject(arguments: dict[str, Any]) -> str:
    return (path_of(arguments) or _first(arguments, "command")).replace("\\", "/")


def _changes(tool: str, arguments: dict[str, Any]) -> Iterator[tuple[str, str, str, bool]]:
    if tool == "write":
        yield path_of(arguments), "", _first(arguments, "content"), True
    elif tool == "edit":
        for edit in map(as_mapping, as_list(arguments.get("edits")) or [arguments]):
            old = _first(edit, "oldText", "old_string", "old_text")
            new = _first(edit, "newText", "new_string", "new_text")
            yield path_of(arguments), old, new, False
    elif tool == "apply_patch":
        for path, hunks in _PATCHED_FILE.findall(_first(arguments, "input", "patch")):
            old, new = ("\n".join(re.findall(rf"^[{sign}](.*)", hunks, re.M)) for sign in "-+")
            yield path, old, new, False
    elif tool in ("exec", "bash"):
        command = _first(arguments, "command")
        matches = (match for pattern in _SHELL_WRITES for match in pattern.finditer(command))
        for match in sorted(matches, key=re.Match.start):
            yield match["path"], "", match["text"], match["sign"] == ">"


def _first(arguments: dict[str, Any], *names: str) -> str:
    return next(filter(None, (as_text(arguments.get(name)) for name in names)), "")
