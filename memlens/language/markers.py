"""Signs and small words that make two otherwise equal statements differ: $5 and €5, on and off."""

import re

import regex

_KINDS = {
    "sign": r"(?:(?<![\w.)])|(?<=\b(?:UTC|GMT)))([-+−])(?=[$€£]?\d)",
    "currency": r"([$€£¥₹])(?= ?\d)|(?<=\d ?)([$€£¥₹])",
    "bound": r"(?<![-=])([<>≤≥]=?|(?i:\b(?:under|over|below|above|at least|at most))) ?[$€£]?v?\d",
    "switch": r"(?i)\b(on|off)[.!]?$",
    "pronouns": r"(?i)\b(he|she|they|ze|xe)/(?:him|her|them|they|zir|xem)\b",
    "letter": r"(?<=\w:? )([A-HJ-Z][+-]?|AB[+-]?)(?=[.,;]|$)",
    "route": r"\b[Ff]rom (\p{Lu}\w+)(?: \p{Lu}\w+)* to \p{Lu}",
}
_PATTERNS = {kind: regex.compile(pattern) for kind, pattern in _KINDS.items()}
# Each kind's quick test, which most sentences fail.
_CUES = {
    "sign": re.compile(r"[-+−](?<!\d.)[$€£]?\d"),
    "currency": re.compile(r"[$€£¥₹]"),
    "bound": re.compile(r"[<>≤≥]|[rRwWeEtT] ?[$€£]?v?\d"),
    "switch": re.compile(r"[nNfF][.!]?$"),
    "pronouns": re.compile(r"/[hHtTzZxX]"),
    "letter": re.compile(r" [A-Z]B?[+-]?(?:[.,;]|$)"),
    "route": re.compile(r"rom [^a-z]"),
}
_MAY_HAVE_ONE = re.compile(r"[\d/]| [A-Z]B?\b|rom [^a-z]")
_SPELLINGS = {"−": "-", "≤": "<=", "≥": ">=", "at most": "<=", "at least": ">="}
_SPELLINGS |= {"under": "<", "below": "<", "over": ">", "above": ">"}

Markers = frozenset[tuple[str, str]]


def markers(text: str) -> Markers:
    if not (_MAY_HAVE_ONE.search(text) or _CUES["switch"].search(text[-3:])):
        return frozenset()
    return frozenset(
        (kind, _SPELLINGS.get(value := match[match.lastindex or 0].lower(), value))
        for kind, pattern in _PATTERNS.items()
        if _CUES[kind].search(text)
        for match in pattern.finditer(text)
    )


def differ(first: Markers, second: Markers) -> bool:
    """True if both have a marker of some kind, and not the same one. No sign means plus."""
    if first == second:
        return False
    ours, theirs = {kind for kind, _ in first - second}, {kind for kind, _ in second - first}
    return bool(ours & theirs) or ("sign", "-") in first ^ second
