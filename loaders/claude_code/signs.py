"""Tells Claude Code's files from other assistants' files of the same names."""

import re

from memlens.reading.export import Export, folder_of, name_of

INSTRUCTION_NAMES = ("CLAUDE.md", "CLAUDE.local.md")
IN_HOME = re.compile(r"(?:~|/root|(?:\w:)?/(?:home|Users)/[^/]+)/\.claude/(.+)")
AGENT_MEMORY = re.compile(r"(?:^|(?<=/))agent-memory(?:-local)?/([^/]+)/")
# A project's folder is named after its path, so it opens with a dash or a drive letter.
PROJECT_MEMORY = re.compile(
    r"(?:^|/)(?:(?:-|[A-Za-z]--)[\w-]+|\.claude|\.claude/projects/[^/]+)/memory/"
)
_INDEX_LINE = re.compile(r"^[ \t]*[-*] \[[^\]\n]+\]\([^)/\n]+\.md\) [—–-] ", re.M)
_TOPIC_FIELD = re.compile(
    r"^[ \t]*(?:originSessionId:|node_type: memory|type: *(?:user|feedback|project|reference) *$)",
    re.M,
)
_SETTING = re.compile(
    r'"(?:permissions|hooks|claudeMdExcludes|autoMemory\w+|enabledPlugins|pluginConfigs)"'
)
_OTHER_WORKSPACE = re.compile(
    r"(?:^|(?<=/))(?:SOUL\.md|memories/(?:MEMORY|USER)\.md|memory_summary\.md|installation_id"
    r"|_ovpack/manifest\.json|memory/bank/\w+\.md)$"
)
_DAILY_NOTE = re.compile(r"(?:^|(?<=/))memory/\d{4}-\d\d-\d\d\.md$")


def other_workspaces(export: Export) -> tuple[str, ...]:
    """The roots of Hermes, Muse, OpenClaw, Codex, Gemini CLI and OpenViking."""
    roots = set()
    for path in export.paths:
        if match := _OTHER_WORKSPACE.search(path):
            roots.add(path[: match.start()])
        elif match := _DAILY_NOTE.search(path):
            root = path[: match.start()]
            if export.find(*(root + name for name in ("AGENTS.md", "MEMORY.md", "USER.md"))):
                roots.add(root)
    return tuple(roots)


def is_agents_file(export: Export, path: str) -> bool:
    """A page of documentation called agents.md is not one."""
    is_exact = name_of(export.renamed.get(path, path)).startswith("AGENTS")
    return name_of(path) == "AGENTS.md" and (is_exact or path in export.loose)


def is_transcript(export: Export, path: str) -> bool:
    if not path.lower().endswith(".jsonl"):
        return False
    # Bookkeeping rows, or a pasted image, can come before the first message's fields.
    for size in (8_192, 2_000_000):
        start = export.peek(path, size)
        if '"parentUuid"' in start and '"sessionId"' in start:
            return True
        if '"type"' not in start:
            break
    return False


def is_settings(export: Export, path: str) -> bool:
    return name_of(path) == "settings.json" and bool(_SETTING.search(export.peek(path)))


def memory_folder_of(export: Export, path: str) -> str | None:
    """The auto memory folder that this file shows to exist."""
    if not path.endswith(".md"):
        return None
    if match := PROJECT_MEMORY.search(path) or AGENT_MEMORY.search(path):
        return path[: match.end()]
    folder = folder_of(path)
    if name_of(path) == "MEMORY.md":
        in_projects = re.search(r"(?:^|/)projects/[^/]+/memory/$", folder)
        return folder if in_projects or _is_index(export.peek(path)) else None
    likely = name_of(folder) == "memory" or export.find(f"{folder}MEMORY.md")
    return folder if likely and _is_topic(export.peek(path, 4096)) else None


def _is_index(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return len(_INDEX_LINE.findall(text)) * 2 > len(lines)


def _is_topic(text: str) -> bool:
    matter = text.partition("\n---")[0] if text.startswith("---") else ""
    return "\ndescription:" in matter and bool(_TOPIC_FIELD.search(matter))
