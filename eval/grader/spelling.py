"""Takes the markup out of a text, and gives its words and numbers one spelling."""

import re
import unicodedata

from memlens.language.words import normalise

from .quantities import as_digits

_MARKUP = re.compile(r"\[\^?\d+\^?\]|[*`]+|(?<!\w)_+|_+(?!\w)|\bv(?=\d)")
_STRUCK = re.compile(r"~~([^~\n]+)~~")
# In other scripts than Latin, the marks are part of the letter.
_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


def plain_text(text: str, listed: str = "1 2") -> str:
    """`listed` holds the wordings. Without them, "one" and "second" are taken for numbers."""
    text = normalise(_ACCENTS.sub("", unicodedata.normalize("NFD", normalise(text))))
    return as_digits(_MARKUP.sub("", _STRUCK.sub(r"(not \1)", text)), listed)
