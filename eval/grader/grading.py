"""Grades a reply, and says when a person should."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlens.judging.choice import available
from memlens.judging.local_models import READER
from memlens.language.compare import has_the_words_of
from memlens.language.statement import read

from .by_reader import Grade, ReaderGrade, read_reply
from .by_words import ReplyWords

# The least chances at which the reader is relied on: if words give the same grade, and if not.
SURE, AGAINST_THE_WORDS = 0.9, 0.98

_BOTH = "It names both values."
_NEITHER = "It names neither value, but may put one in other words."
_UNCLEAR = "It names a value, but may not assert it."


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
    current, stale = ([side] if isinstance(side, str) else side for side in (current, stale))
    words = ReplyWords(question, answer, current, stale)
    if words.right.is_given and words.right.share == 1:
        rivals = [wording for wording in stale if not _is_within(wording, words.right.wording)]
        if len(rivals) < len(stale):
            stale, words = rivals, ReplyWords(question, answer, current, rivals)
    grade, reason = words.guess()
    is_plain, mentioned = words.is_plain(grade), words.wrong.share > 0
    unclear = (_NEITHER, _UNCLEAR, _BOTH)[mentioned + (words.right.share > 0)]
    is_bare = answer.strip(" .!").casefold() in {"", *(w.casefold() for w in (*current, *stale))}
    models = None if is_bare else available(needed=(READER,))
    by_reader = read_reply(models, question, answer, current, stale) if models else None
    if not by_reader or (is_plain and (by_reader.grade == grade or by_reader.confidence < SURE)):
        return Grading(grade, reason, mentioned, None if is_plain else unclear)
    if by_reader.grade == "other" and grade in ("current", "stale") and by_reader.confidence < SURE:
        # It is put to the person either way, and here the words are more often right.
        return Grading(grade, reason, mentioned, unclear)
    mentioned |= by_reader.grade in ("stale", "mixed")
    counts = not is_plain and _can_be_trusted(by_reader, grade, words, bool(current))
    return Grading(by_reader.grade, by_reader.reason, mentioned, None if counts else unclear)


def _is_within(wording: str, longer: str) -> bool:
    """Whether a wording is only part of a longer one, as "York" is of "New York"."""
    part, whole = read(wording).whole, read(longer).whole
    return part.stems != whole.stems and has_the_words_of(whole, part)


def _can_be_trusted(
    by_reader: ReaderGrade, guess: Grade, words: ReplyWords, has_an_answer: bool
) -> bool:
    """Whether the reader's grade stands without the person."""
    right, wrong = words.right.share, words.wrong.share
    if by_reader.confidence < (SURE if by_reader.grade == guess else AGAINST_THE_WORDS):
        return False
    if by_reader.grade == "current":
        # A pass is what people rely on, so the value must be there, with its unit or surname.
        is_whole = right == 1 or (right > 0 and len(words.right.wording.split()) > 3)
        return is_whole and words.right.is_given and not words.leaves_room_for_doubt
    if by_reader.grade in ("stale", "mixed"):
        return wrong > 0 or words.answers_yes_or_no
    # Where no right answer is listed these pass, and the reader can miss a paraphrase.
    return has_an_answer and not (right or wrong)
