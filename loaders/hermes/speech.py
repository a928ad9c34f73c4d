"""Separates what the person or the model said from what Hermes put in the same row."""

import json
import re

from memlens.errors import DamagedFileError
from memlens.reading.decode import as_mapping, as_text, json_in, parse_json
from memlens.records import Speaker

_MULTIPART = "\0json:"
_SUMMARY = re.compile(
    r"(?:\[END OF PRIOR CONTEXT[^\[\]]*\]\s*)?\[CONTEXT (?:COMPACTION|SUMMARY\]:).*?"
    r"(?:--- END OF CONTEXT SUMMARY[^\n]*|\Z)",
    re.DOTALL,
)
_RECALL = re.compile(r"<memory-context>.*?(?:</memory-context>|\Z)", re.DOTALL)
_PRIOR_CONTEXT = re.compile(r"^\[PRIOR CONTEXT[^\]]*\]")
# Notes that Hermes puts in front of the person's own words.
_LEADING_NOTE = re.compile(
    r"\s*\[(?:System note|Note: |Replying to|Triggering message|The user (?:sent|attached) )"
    r".*?\](?=\s*\n|\s*\Z)",
    re.DOTALL,
)
# What others said in a channel before the turn that Hermes answers.
_BACKFILL = "\n\n[New message]\n"
_VOICE = re.compile(
    r'\s?\[The user sent a voice message~ Here\'s what they said: "((?:(?!\[The user ).)*?)"\]',
    re.DOTALL,
)
_SKILL_CALL = "[IMPORTANT: The user has invoked the "
_SKILL_INSTRUCTION = re.compile(
    r"(?:alongside the skill invocation|\nUser instruction): (.*?)(?=\n\n\[|\Z)", re.DOTALL
)
_WHOLLY_INJECTED = re.compile(
    r"\s*\[(?:(?i:system):|IMPORTANT:|Your active task list|Continuing toward|ASYNC DELEGATION"
    r"|Background process )"
)


def content_text(content: object) -> str:
    """A row's text, whether it is stored as a string or as parts."""
    if isinstance(content, bytes):
        content = content.decode("utf-8", "replace")
    if isinstance(content, str) and content.startswith(_MULTIPART):
        try:
            content = parse_json(content[len(_MULTIPART) :])
        except DamagedFileError:
            return as_text(content)[len(_MULTIPART) :]
    if isinstance(content, dict):
        content = [content]
    if isinstance(content, list):
        parts = (as_text(part) or as_text(as_mapping(part).get("text")) for part in content)
        return "\n".join(part for part in parts if part)
    return as_text(content)


def is_summary(text: str) -> bool:
    return bool(_SUMMARY.search(text))


def recalled_lines(text: str) -> list[str]:
    return [line for block in _RECALL.findall(text) for line in block.split("\n")]


def split_speakers(role: str, text: str, unattended: bool) -> list[tuple[Speaker, str]]:
    """The row as one or two messages: its own speaker's, and any injected text."""
    if role == "tool":
        return [("tool", _readable_result(text))]
    if role not in ("user", "assistant") or (role == "user" and unattended):
        return [("system", text)]
    injected = [*_SUMMARY.findall(text), *_RECALL.findall(text)]
    spoken = _PRIOR_CONTEXT.sub("", _RECALL.sub("", _SUMMARY.sub("", text)))
    if role == "user":
        spoken = _own_words(spoken, injected)
    speaker: Speaker = "user" if role == "user" else "assistant"
    own: list[tuple[Speaker, str]] = [(speaker, spoken.strip())]
    if not injected:
        return own
    return [*(own if spoken.strip() else []), ("system", "\n\n".join(injected).strip())]


def _own_words(text: str, injected: list[str]) -> str:
    text = _VOICE.sub(r"\1", text)
    earlier, _, text = text.rpartition(_BACKFILL)
    injected += [earlier] if earlier else []
    start = 0
    while note := _LEADING_NOTE.match(text, start):
        injected.append(note[0])
        start = note.end()
    text = text[start:]
    if not _WHOLLY_INJECTED.match(text):
        return text
    injected.append(text)
    instructions = _SKILL_INSTRUCTION.findall(text) if _SKILL_CALL in text else []
    return str(instructions[-1]) if instructions else ""


def _readable_result(text: str) -> str:
    """A tool's JSON result as `key: value` lines, so that its text has real line breaks."""
    fields = as_mapping(json_in(text))
    lines = (
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in fields.items()
    )
    return "\n".join(lines) or text
