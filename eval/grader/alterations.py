"""Signs that a reply has the right value's words, and may mean something else by them."""

import re

from memlens.language.markers import differ
from memlens.language.statement import read
from memlens.language.words import Token

_RATE = re.compile(r"\d ?[a-z]{1,4}(/[a-z]+)")
# These end like a past tense, and tell how things stand.
_STATES = frozenset({"based", "called", "named", "scheduled"})


def alters(answer: str, wording: str) -> bool:
    """It has the number in another currency, with another sign, or as a rate."""
    is_a_rate = not set(_RATE.findall(answer)) <= set(_RATE.findall(wording))
    return is_a_rate or differ(read(wording).whole.markers, read(answer).whole.markers)


def shifts_tense(lead: list[Token], question: list[Token]) -> bool:
    """The words that lead up to the value are in the past or future, and the question is not."""
    return any(
        any(map(is_so, lead)) and not any(map(is_so, question)) for is_so in (_past, _future)
    )


def _past(word: Token) -> bool:
    is_regular = word.lower.endswith("ed") and word.kind != "name" and word.lower not in _STATES
    return is_regular or word.lower in ("was", "were", "did")


def _future(word: Token) -> bool:
    return word.lower == "will" or word.text.endswith("'ll")
