"""Reads a text with an export's aliases in mind: "Noor" for "my sister", and the other way."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memlens.language.roles import OTHER_ONE, WHICH_ONE, spellings
from memlens.records.conclusions import Alias

# "Tom's sister" and "my former manager" are other people.
_SOMEONE_ELSE = re.compile(
    rf"(?:(?<!user)(?<!person)['’]s|\b(?:an?|{OTHER_ONE}|{WHICH_ONE}))[- ]$", re.IGNORECASE
)
_DETERMINER = r"(?:(?:my|our|your|their|his|her|(?:the )?user['’]s|the) )?"


class _Mention(NamedTuple):
    start: int
    end: int
    alias: Alias
    # The wording that the text does not use here.
    other: str


class Aliases:
    def __init__(self, rows: Iterable[Alias] = ()) -> None:
        self.rows = list(rows)
        self._patterns = [
            (pattern, alias, other)
            for alias in self.rows
            for pattern, other in (
                (_name_pattern(alias.name), alias.alias),
                (_alias_pattern(alias), alias.name),
            )
        ]

    def of_owner(self, owner: str | None) -> "Aliases":
        return Aliases(alias for alias in self.rows if alias.owner in (owner, None))

    def used(self, text: str) -> list[Alias]:
        """The aliases that a text mentions, by either wording."""
        return list(dict.fromkeys(mention.alias for mention in self._mentions(text)))

    def swapped(self, text: str) -> str:
        """Swaps each mention for its other wording: "Is Noor vegan?", "Is my sister vegan?"."""
        for start, end, _, other in reversed(self._one_sided(text)):
            opens = start == 0 and text[0].isupper() and other.startswith(("my ", "the "))
            text = text[:start] + (other[0].upper() + other[1:] if opens else other) + text[end:]
        return text

    def expanded(self, text: str) -> str:
        """Adds the other wording to each mention: "Is Noor (my sister) vegan?"."""
        for _, end, _, other in reversed(self._one_sided(text)):
            text = f"{text[:end]} ({other}){text[end:]}"
        return text

    def without(self, text: str) -> str:
        """The text with every mention taken out."""
        for start, end, _, _ in reversed(_without_overlaps(self._mentions(text))):
            text = f"{text[:start]} {text[end:]}"
        return text

    def _mentions(self, text: str) -> Iterator[_Mention]:
        for pattern, alias, other in self._patterns:
            for match in pattern.finditer(text):
                before = text[max(0, match.start() - 20) : match.start()]
                if other != alias.name or not _SOMEONE_ELSE.search(before):
                    yield _Mention(*match.span(), alias, other)

    def _one_sided(self, text: str) -> list[_Mention]:
        """The mentions of aliases that the text gives in one wording, unlike "my sister Noor"."""
        mentions = list(self._mentions(text))
        sides = {(mention.alias, mention.other) for mention in mentions}
        both = {a.name for a, _ in sides if {(a, a.name), (a, a.alias)} <= sides}
        return _without_overlaps(mention for mention in mentions if mention.alias.name not in both)


def explain(alias: Alias) -> str:
    return f"“{alias.name}” and “{alias.alias}” are taken as the same, from “{alias.passage}”"


def _without_overlaps(mentions: Iterable[_Mention]) -> list[_Mention]:
    """The mentions in order. Of two that overlap, the longer is kept."""
    kept: list[_Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _name_pattern(name: str) -> re.Pattern[str]:
    """Matches a name or its first word, with its capital so that "Will" is not "will"."""
    first = name.split()[0]
    is_title = first.rstrip(".") in ("Dr", "Mr", "Mrs", "Ms", "Prof")
    forms = dict.fromkeys([name, name.split()[-1] if is_title else first, name.capitalize()])
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, forms))})(?![\w-])")


def _alias_pattern(alias: Alias) -> re.Pattern[str]:
    if alias.kind == "nickname":
        return _name_pattern(alias.alias)
    words = "|".join(map(re.escape, spellings(alias.alias)))
    return re.compile(rf"(?<![\w-]){_DETERMINER}(?:{words})(?![\w-])", re.IGNORECASE)
