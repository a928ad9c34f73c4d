"""Compares texts that OpenClaw has copied, flattened to one line and cut short."""

import re
from collections.abc import Iterable

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_OPENING = 8
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")


def letters(text: str) -> str:
    """A text without the spacing, case and markup that differ between its copies."""
    bare = _LINK.sub(r"\1", text) if "](" in text else text
    if bare.isascii():
        # Every message comes through here, and this is many times quicker than the pattern.
        return bare.encode().translate(None, _ASCII_MARKS).decode().lower() or text.strip()
    return _NOT_A_LETTER.sub("", bare).casefold() or text.strip()


def without_markup(text: str) -> str:
    text = re.sub(r"\*\*|`|(?<!\S)#{1,6} ", "", _LINK.sub(r"\1", text))
    return re.sub(r"^(?:(?:[-*+>]|\d+\.) +)+", "", " ".join(text.split()))


class TextIndex:
    """Texts by their letters. Of several that read alike, the first counts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts: dict[str, str] = {}
        self._by_opening: dict[str, list[str]] = {}
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        if (own := letters(text)) not in self.texts:
            self.texts[own] = text
            self._by_opening.setdefault(own[:_OPENING] if own[_OPENING:] else "", []).append(own)

    def quoted_in(self, text: str) -> list[str]:
        shown = letters(text)
        quoted = [own for own in self._by_opening.get("", []) if own in shown]
        for at in range(len(shown)):
            if alike := self._by_opening.get(shown[at : at + _OPENING]):
                quoted += [own for own in alike if shown.startswith(own, at)]
        return [self.texts[own] for own in quoted]
