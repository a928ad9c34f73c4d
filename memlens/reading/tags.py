"""Finds the tagged parts of a message, such as `<system-reminder>…</system-reminder>`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CLOSING = re.compile(r"</([\w-]+)>")


class Part(NamedTuple):
    # None for the text between tags.
    tag: str | None
    whole: str
    inner: str


def parts(text: str, opening: re.Pattern[str], open_ended: bool = False) -> Iterator[Part]:
    """The whole text, in order. The first group of `opening` is a tag's name.

    A tag that is never closed is plain text, unless `open_ended` and it starts a line: then it
    takes the rest. One pattern for this would search to the end again from each such tag.
    """
    last_closed = {match[1]: match.start() for match in _CLOSING.finditer(text)}
    done = 0
    for opened in opening.finditer(text):
        tag, start = opened[1], opened.start()
        if start < done:
            continue
        if last_closed.get(tag, -1) >= opened.end():
            inner_end = text.index(f"</{tag}>", opened.end())
            end = inner_end + len(f"</{tag}>")
        elif open_ended and text[start - 1 : start] in ("", "\n"):
            inner_end = end = len(text)
        else:
            continue
        yield Part(None, text[done:start], text[done:start])
        yield Part(tag, text[start:end], text[opened.end() : inner_end])
        done = end
    yield Part(None, text[done:], text[done:])


def split_off(text: str, opening: re.Pattern[str]) -> tuple[list[str], str]:
    """The tagged parts with their tags, and the rest of the text."""
    if "</" not in text:
        return [], text
    pieces = list(parts(text, opening))
    rest = "".join(part.whole for part in pieces if not part.tag)
    return [part.whole for part in pieces if part.tag], rest
