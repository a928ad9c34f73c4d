"""The memory settings. A settings file can hold keys, so nothing else of it is kept."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.reading.limits import LONGEST_PATH

from .layout import SETTINGS

SETTINGS_FILE = re.compile(r"(?<![\w-])(?:(?:managed-)?settings[\w.]{0,40}|\.claude|\.mcp)\.json\b")
_ALTERNATIVES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MOST_ALTERNATIVES = 64
# The values of the option instructionFiles, and below them those of its earlier name.
CLAUDE_ONLY, EITHER = "claude-md", "claude-md-or-agents-md"
BOTH, MANAGED_ONLY = "claude-md-and-agents-md", "managed-only"
_EARLIER_VALUES = {"claude": CLAUDE_ONLY, "both": BOTH, "none": MANAGED_ONLY}
_AGENTS_PLUGIN = ("agents-md@builtin", "cc-plugin-agents-md@builtin")


@dataclass(frozen=True, slots=True)
class Settings:
    excludes: tuple[str, ...] = ()
    auto_memory: bool = True
    instruction_files: str = EITHER

    def excluded(self, path: str, folder_name: str, subfolders: frozenset[str]) -> bool | None:
        """Whether claudeMdExcludes names a path within a folder. None if the export cannot tell.

        The patterns are for absolute paths, of which an export shows only the end.
        """
        verdicts = {
            _excludes(
                pattern.replace("\\", "/").split("/"), path.split("/"), folder_name, subfolders
            )
            for written in self.excludes
            for pattern in _expanded(written)
        }
        return True if True in verdicts else None if None in verdicts else False


def read_settings(
    out: Collector, folder: str, inherited: Settings, is_home: bool = False
) -> Settings:
    """A folder's settings on top of others: lists are joined, and later switches win."""
    settings = inherited
    for name in ("settings.json", "settings.local.json"):
        if not (path := out.export.find(folder + name)):
            continue
        with out.reading(path, SETTINGS) as file:
            text = out.export.decoded(path).text
            file.chars, file.reason = len(text), SETTINGS.rule
            values = as_mapping(parse_json(text))
            written = map(as_text, as_list(values.get("claudeMdExcludes")))
            patterns = [pattern for pattern in written if 0 < len(pattern) <= LONGEST_PATH]
            settings = replace(settings, excludes=(*settings.excludes, *patterns))
            if isinstance(switch := values.get("autoMemoryEnabled"), bool):
                settings = replace(settings, auto_memory=switch)
            # Claude Code ignores this option in a project's settings.
            if is_home and (chosen := _instruction_files(values)):
                settings = replace(settings, instruction_files=chosen)
    return settings


def _instruction_files(values: dict[str, Any]) -> str | None:
    if any(as_mapping(values.get("enabledPlugins")).get(name) is False for name in _AGENTS_PLUGIN):
        return CLAUDE_ONLY
    for name in _AGENTS_PLUGIN:
        plugin = as_mapping(as_mapping(values.get("pluginConfigs")).get(name))
        options = as_mapping(plugin.get("options"))
        earlier = _EARLIER_VALUES.get(as_text(options.get("projectInstructions")))
        chosen = as_text(options.get("instructionFiles")) or earlier
        if chosen in (CLAUDE_ONLY, EITHER, BOTH, MANAGED_ONLY):
            return chosen
    return None


def _expanded(pattern: str) -> list[str]:
    patterns = [pattern]
    while len(patterns) < _MOST_ALTERNATIVES and (braces := _ALTERNATIVES.search(patterns[0])):
        before, after = patterns[0][: braces.start()], patterns[0][braces.end() :]
        patterns = [*patterns[1:], *(before + choice + after for choice in braces[1].split(","))]
    return patterns


def _excludes(
    pattern: list[str], path: list[str], folder_name: str, subfolders: frozenset[str]
) -> bool | None:
    if pattern[0] == "**" and _matches(pattern, [folder_name, *path]):
        return True
    verdict: bool | None = False
    for start in range(1, len(pattern)):
        above, rest = pattern[start - 1], pattern[start:]
        if above in ("", "**") or not _matches(rest, path):
            continue
        if folder_name and fnmatchcase(folder_name, above):
            return True
        # Without the folder's name, only a subfolder that the pattern spells out can place it.
        if (
            not folder_name
            and pattern[0] != "**"
            and rest[0] == path[0]
            and above not in subfolders
        ):
            if len(path) > 1 and path[0] != ".claude":
                return True
            verdict = None
    return verdict


def _matches(pattern: list[str], path: list[str]) -> bool:
    reached = {0}
    for part in pattern:
        if part == "**" and reached:
            reached = set(range(min(reached), len(path) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(path) and fnmatchcase(path[at], part)}
    return len(path) in reached
