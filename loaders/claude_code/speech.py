"""Says who wrote a transcript's text. A row of type `user` is often not the person."""

import re
from typing import Any

from memlens.reading import tags
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Speaker

_OUTPUT_TAGS = r"bash-std(?:out|err)"
_INJECTED_TAGS = (
    r"system-reminder|local-command-\w+|command-(?:name|message|contents)|bash-input"
    r"|task-notification|teammate-message|channel|tick|fork-boilerplate|ide_\w+|[\w-]+-hook"
)
_OPENING = re.compile(rf"<({_OUTPUT_TAGS}|{_INJECTED_TAGS})(?: [^<>]*)?>")
_TYPED_TAGS = re.compile(r"</?(?:command-args|user-memory-input)>")
_NOTICES = (
    "[Request interrupted",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below",
    "Stop hook feedback:",
)
_INJECTED_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSidechain")


def content_blocks(content: object) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [as_mapping(block) for block in as_list(content)]


def text_of(content: object) -> str:
    texts = (as_text(block.get("text")) for block in content_blocks(content))
    return "\n".join(filter(None, texts))


def is_injected(row: dict[str, Any]) -> bool:
    sender = as_mapping(row.get("origin")).get("kind", "human")
    return any(row.get(flag) for flag in _INJECTED_FLAGS) or sender != "human"


def split_speakers(text: str, speaker: Speaker) -> list[tuple[Speaker, str]]:
    """A text in parts, with what Claude Code wrapped in its own tags set apart."""
    parts: list[tuple[Speaker, str]] = []
    for part in tags.parts(text, _OPENING, open_ended=True):
        is_output = speaker == "user" and re.fullmatch(_OUTPUT_TAGS, part.tag or "")
        parts.append(("tool" if is_output else "system" if part.tag else speaker, part.inner))
    cleaned = ((who, _TYPED_TAGS.sub("", part).strip()) for who, part in parts)
    return [("system" if part.startswith(_NOTICES) else who, part) for who, part in cleaned if part]
