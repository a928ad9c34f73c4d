"""Checks that what passed for a rewording says no more, no less, and nothing the other way."""

from itertools import pairwise

from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge, brevity
from memlens.language.words import keywords, tokens
from memlens.reports.history.matching import MOST_READ

MORE, LESS = "It says more than before.", "It says less than before."
TURNED = "A name has changed sides."


def differences(pairs: list[tuple[str, str]], judge: Judge) -> list[str | None]:
    """For each old text and the new one that overlaps it, how they differ in meaning, if at all."""
    notes = [MORE if _has_grown(*pair) else None for pair in pairs]
    if judge.models:
        read = [(HeadedText(old), HeadedText(new)) for old, new in pairs[:MOST_READ]]
        for number, ((old, new), chances) in enumerate(zip(read, judge.chances(read), strict=True)):
            # The chances are those of the longer text.
            says_more = (chances.more > chances.less) == (brevity(new) > brevity(old))
            is_same = chances.same >= max(chances.more, chances.less)
            notes[number] = None if is_same else MORE if says_more else LESS
    return [
        TURNED if _is_turned(old, new) or _is_turned(new, old) else note
        for (old, new), note in zip(pairs, notes, strict=True)
    ]


def _has_grown(old: str, new: str) -> bool:
    ours, theirs = keywords(old), keywords(new)
    return ours < theirs and len(theirs - ours) * 4 >= len(theirs)


def _is_turned(first: str, second: str) -> bool:
    """Whether a name that follows a word in one opens the other, before that word.

    The reader misses this where the person goes unnamed, as in "Owes Sam" and "Sam owes".
    """
    opening = [token.lower for token in tokens(second)[:2]]
    return [token.lower for token in tokens(first)[:1]] != opening[:1] and any(
        name.kind == "name" and [name.lower, word.lower] == opening
        for word, name in pairwise(tokens(first))
    )
