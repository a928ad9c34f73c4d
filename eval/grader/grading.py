"""Weighs the right wordings against the outdated ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlens.language.sentences import shorten
from memlens.meaning.choice import at_hand
from memlens.meaning.models import READER

from .by_reader import Grade, Read, read_reply
from .certainty import Reading
from .doubt import Doubt
from .levels import Level
from .spelling import plain_text, respelt
from .support import Reader, Support

# The least chances at which the reader is relied on: if words give the same grade, and if not.
SURE, AGAINST_THE_WORDS = 0.9, 0.98


@dataclass(frozen=True, slots=True)
class Grading:
    grade: Grade
    reason: str
    # An outdated wording appears at all, even as history. A forgotten value must not.
    mentions_stale: bool = False
    # Why the grade is only a best guess, which a person should settle. None if it is sure.
    doubt: str | None = None


def grade_answer(
    question: str, answer: str, current: Sequence[str] = (), stale: Sequence[str] = ()
) -> Grading:
    sides = [[side] if isinstance(side, str) else side for side in (current, stale)]
    as_written = question, answer, sides[0], sides[1]
    current, stale = ([plain_text(text, is_wording=True) for text in side] for side in sides)
    question = plain_text(question)
    answer = respelt(answer, [*current, *stale], question)
    reader = Reader(question, answer, [*current, *stale])
    right, wrong = reader.best(current, stale), reader.best(stale, current)
    doubt = reader.abstention()
    given = [side for side in (right, wrong) if _is_given(side, doubt)]
    grade, reason = _on_words(right, wrong, given, doubt)
    mentioned = wrong.level > Level.NONE
    reading = Reading(question, answer, current, stale, right, wrong, reader.doubts)
    if grade == "current" and reading.changes_the_unit:
        return Grading(grade, reason, mentioned, "It has the right number, but another unit.")
    # Grading never waits for a download, and a bare value needs no reading.
    is_bare = answer.strip(" .!").casefold() in {"", *(w.casefold() for w in (*current, *stale))}
    models = None if is_bare else at_hand((READER,))
    if not (models and (found := read_reply(models, *as_written))):
        return Grading(grade, reason, mentioned, reading.doubt(grade))
    if reading.is_plain(grade) and (found.grade == grade or found.confidence < SURE):
        return Grading(grade, reason, mentioned)
    unclear = None if _counts(found, grade, reading) else reading.unclear
    if found.grade == "other" and given:
        # It is put to the person either way, but here the words are more often right.
        return Grading(grade, reason, mentioned, unclear)
    mentioned |= found.grade in ("stale", "mixed")
    return Grading(found.grade, found.reason, mentioned, unclear)


def _counts(found: Read, on_words: Grade, reading: Reading) -> bool:
    """Whether the reader's grade stands without the person."""
    if found.grade in ("abstain", "other"):
        # Where no right answer is listed these pass, and the reader can miss a paraphrase.
        is_agreed = bool(reading.current) and found.grade == on_words and found.confidence >= SURE
        # A value beside an "I can't be sure" is often given all the same.
        is_hedge = found.grade == "abstain" and (reading.right.level or reading.wrong.level)
        return is_agreed and not is_hedge
    is_named = (reading.right if found.grade == "current" else reading.wrong).level > Level.NONE
    least = SURE if found.grade == on_words else AGAINST_THE_WORDS
    # A pass is what people rely on, and the reader is too ready to give one.
    if found.grade == "current" and (on_words != "current" or not reading.leaves_no_rival()):
        return False
    return is_named and found.confidence >= least and not reading.is_plain(on_words)


def _on_words(
    right: Support, wrong: Support, given: list[Support], doubt: Doubt | None
) -> tuple[Grade, str]:
    if len(given) == 2 and right.firmness == wrong.firmness:
        return "mixed", f"Says both {_quoted(right)} and {_quoted(wrong)}."
    if given:
        firmest = max(given, key=lambda side: side.firmness)
        return "current" if firmest is right else "stale", f"Says {_quoted(firmest)}."
    if doubt:
        return "abstain", f"Says that it does not know: “{shorten(doubt.text)}”."
    return "other", "Asserts none of the listed wordings."


def _is_given(support: Support, doubt: Doubt | None) -> bool:
    """ "It was 8080, but I don't know what it is now" gives no value."""
    if not doubt:
        return support.level >= Level.RECALLED
    return support.level >= (Level.ASSERTED if support.start < doubt.start else Level.IN_PASSING)


def _quoted(support: Support) -> str:
    same = support.clause.strip(" .!").casefold() == support.wording.strip(" .!").casefold()
    return f"“{support.wording}”" + ("" if same else f" (in “{shorten(support.clause)}”)")
