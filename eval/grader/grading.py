"""Weighs the right wordings against the outdated ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from memlens.language.sentences import shorten

from . import meaning
from .certainty import BOTH, NEITHER, Reading
from .doubt import Doubt
from .levels import Level
from .spelling import plain_text, respelt
from .support import Reader, Support

Grade = Literal["current", "stale", "mixed", "abstain", "other"]
_BY_MODEL = "The entailment model finds that it"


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
    is_open = (grade == "other" and not reader.doubts) or _is_close(grade, given)
    if is_open and (models := meaning.readers_of(answer)):
        if given:
            side = meaning.favoured(models, answer, current, stale)
            if side and side != grade:
                chosen = _quoted(right if side == "current" else wrong)
                reason = f"Names both values. {_BY_MODEL} gives {chosen}."
                return Grading(side, reason, True, BOTH)
        elif meaning.declines(models, answer):
            reason = f"{_BY_MODEL} does not know."
            return Grading("abstain", reason, mentioned, reading.doubt("abstain"))
        else:
            # A value that was seen and set aside is not given, whatever the model makes of it.
            new = meaning.reworded(models, question, answer, [] if right.level else current)
            old = meaning.reworded(models, question, answer, [] if wrong.level else stale)
            if bool(new) != bool(old):
                reason = f"{_BY_MODEL} means “{new or old}”."
                return Grading(
                    "current" if new else "stale", reason, mentioned or bool(old), NEITHER
                )
    return Grading(grade, reason, mentioned, reading.doubt(grade))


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


def _is_close(grade: Grade, given: list[Support]) -> bool:
    """Each value is given in a clause of its own, and words may have ranked them wrongly."""
    if len(given) < 2 or given[0].clause == given[1].clause:
        return False
    right, wrong = given
    # The model is not trusted to pass an answer in which the old value is the firmer.
    return grade == "current" or right.level == wrong.level < Level.ASSERTED


def _quoted(support: Support) -> str:
    same = support.clause.strip(" .!").casefold() == support.wording.strip(" .!").casefold()
    return f"“{support.wording}”" + ("" if same else f" (in “{shorten(support.clause)}”)")
