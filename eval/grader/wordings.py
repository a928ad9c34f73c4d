"""Which words of a listed wording tell it from its rivals and from the question."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from memlens.language import lexicon

from .clauses import Word, read_words

_CLOCK = re.compile(r"(\d\d?)[:.](\d\d)")
# Too slight to show a name.
_INITIAL = re.compile(r"\b[A-Z]\. ?(?=[A-Z])")
_YEAR = re.compile(r"(?:1\d|20)\d\d")


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    keys: list[Word]
    stems: frozenset[str]
    # The keys that a rival has too, with the opposite stance.
    disputed: frozenset[str]
    # It says "always" or "never".
    is_universal: bool


def read_wording(text: str, rivals: Sequence[str], asked: Set[str]) -> Wording:
    words = read_words(_INITIAL.sub("", text))
    opposing = {(word.stem, word.standing) for rival in rivals for word in read_words(rival)}
    keys = _keys([word for word in words if word.standing != "former"] or words, opposing, asked)
    disputed = {stem for stem, _ in opposing} & {key.stem for key in keys}
    universal = re.search(r"\b(?:always|never|every)\b", text, re.IGNORECASE)
    stems = frozenset(word.stem for word in words)
    return Wording(text, keys, stems, frozenset(disputed), bool(universal))


def _keys(words: list[Word], opposing: Set[tuple[str, str]], asked: Set[str]) -> list[Word]:
    found = list({word.stem: word for word in words}.values())
    topic = [word for word in found if word.kind != "attitude"]
    own = [word for word in topic if (word.stem, word.standing) not in opposing]
    rival_stems = {stem for stem, _ in opposing}
    flipped = [w for w in own if w.stem in rival_stems and (w.focus or w.kind == "name")]
    fresh = [word for word in own if word.stem not in asked]
    values = [word for word in fresh if word.kind == "value"]
    names = [word for word in fresh if word.text[0].isupper() and word.kind != "value"]
    is_sentence = len(found) > 3 or bool(flipped and flipped[0].kind == "name")
    if is_sentence and (telling := flipped or values or (names if _has_name(names) else [])):
        return telling
    attitudes = [word for word in found if word.kind == "attitude" and word.standing == "denied"]
    # "No tool has been chosen" denies the choice; "Never use Quill" denies Quill.
    attitudes = [] if _has_name(own) else attitudes
    return fresh or flipped or attitudes or own or topic or found


def _has_name(words: list[Word]) -> bool:
    """A capital on the first word alone shows no name."""
    return any(word.kind == "name" for word in words)


def is_same(key: Word, word: Word) -> bool:
    """A time without am or pm can be either."""
    if key.stem == word.stem:
        return True
    wanted, given = _CLOCK.fullmatch(key.stem), _CLOCK.fullmatch(word.stem)
    if not (wanted and given and ":" in key.stem) or wanted[2] != given[2]:
        return False
    either = any(re.fullmatch(r"(?:[1-9]|1[0-2])(?:[:.]\d\d)?", one.text) for one in (key, word))
    return int(wanted[1]) % (12 if either else 24) == int(given[1]) % (12 if either else 24)


def sort_of(word: Word) -> str:
    """Two different words of one sort cannot both fill a place in an answer."""
    if word.kind != "value":
        return "name" if word.text[0].isupper() else "word"
    if word.stem in lexicon.MONTHS:
        return "month"
    if word.stem in lexicon.WEEKDAYS:
        return "weekday"
    return "time" if ":" in word.stem else "year" if _YEAR.fullmatch(word.stem) else "number"
