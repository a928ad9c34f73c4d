"""The words in a message, and who really said them."""

import re
from typing import Any

from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Speaker

# Private-use characters enclose citations and widgets. Only an entity's name is shown as text.
_MARKER = re.compile(
    '\ue200(?:entity\ue202\\["[^"]*", ?"([^"]*)")?[^\ue200\ue201]*\ue201|[\ue200-\ue206]'
)
_REASONING = ("thoughts", "reasoning_recap")
_SPEAKERS: dict[str, Speaker] = {"user": "user", "assistant": "assistant", "tool": "tool"}
_INJECTED = ("user_editable_context", "model_editable_context")
# Where content without parts has its text: code, a page that was browsed, a connector's result.
_TEXT_FIELDS = ("text", "result", "output_str")


def text_of(message: dict[str, Any]) -> str:
    content = as_mapping(message.get("content"))
    if content.get("content_type") in _REASONING:
        return ""
    parts = [
        part if isinstance(part, str) else as_text(as_mapping(part).get("text"))
        for part in as_list(content.get("parts"))
    ]
    fields = (as_text(content.get(name)) for name in _TEXT_FIELDS)
    text = "\n".join(filter(None, parts)) or next(
        filter(None, fields), as_text(message.get("content"))
    )
    return (_MARKER.sub(r"\1", text) if "\ue200" in text else text).strip()


def speaker_of(message: dict[str, Any]) -> Speaker:
    speaker = _SPEAKERS.get(as_text(as_mapping(message.get("author")).get("role")), "system")
    if as_mapping(message.get("content")).get("content_type") in _INJECTED:
        return "system"
    metadata = as_mapping(message.get("metadata"))
    hidden = metadata.get("is_visually_hidden_from_conversation")
    if speaker == "user" and (hidden or metadata.get("is_user_system_message")):
        return "system"
    return speaker


def tool_of(message: dict[str, Any], speaker: Speaker) -> str | None:
    """The tool that a message comes from, or is addressed to."""
    if speaker == "tool":
        return as_text(as_mapping(message.get("author")).get("name")) or None
    recipient = as_text(message.get("recipient"))
    return recipient if speaker == "assistant" and recipient not in ("", "all") else None
