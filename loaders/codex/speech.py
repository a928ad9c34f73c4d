"""Says who wrote a message. Codex puts much under the user's role that the person never said."""

import re
from collections.abc import Iterator
from typing import Any

from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Speaker

# Older releases do not label a part, but wrap all of it in a tag or give it this heading.
_WRAPPED = re.compile(r"<([a-z_]+)(?: [^<>]*)?>.*</\1>|</?image\b[^<>]*>", re.DOTALL)
_INSTRUCTIONS = "# AGENTS.md instructions"
# An editor puts its open files and selection above this line.
_REQUEST = re.compile(r"^## My request(?: for Codex)?:$", re.MULTILINE)


def texts_of(content: object) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [as_text(as_mapping(part).get("text")) for part in as_list(content)]


def user_parts(item: dict[str, Any]) -> Iterator[tuple[Speaker, str]]:
    labels = as_mapping(item.get("internal_chat_message_metadata_passthrough"))
    kinds, texts = as_list(labels.get("content_item_kinds")), texts_of(item.get("content"))
    for number, text in enumerate(map(str.strip, texts)):
        kind = kinds[number] if len(kinds) == len(texts) else "unknown"
        if kind == "unknown":
            is_typed = not (_WRAPPED.fullmatch(text) or text.startswith(_INSTRUCTIONS))
        else:
            is_typed = kind == "user.text"
        if is_typed and text.startswith("# ") and (request := _REQUEST.search(text)):
            yield "system", text[: request.start()]
            text = text[request.end() :]
        yield "user" if is_typed else "system", text
