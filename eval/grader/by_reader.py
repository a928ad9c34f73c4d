"""Asks the reader, for each listed wording, whether a reply gives it as true now."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memlens.judging.headed_text import size
from memlens.judging.local_models import Models
from memlens.judging.questions import ReplyChances, for_reply
from memlens.language.sentences import sentences
from memlens.language.words import keywords

Grade = Literal["current", "stale", "mixed", "abstain", "other"]

# In bytes. The reader would not get to the end of a longer reply, and could miss a retraction.
LONGEST = 850


class ReaderGrade(NamedTuple):
    grade: Grade
    reason: str
    # The lesser of its chances of being right about each side.
    confidence: float


def read_reply(
    models: Models, question: str, reply: str, current: Sequence[str], stale: Sequence[str]
) -> ReaderGrade | None:
    """The reader's grade of a reply. None if there is nothing to ask, or too much to read."""
    wordings = [*current, *stale]
    if not wordings or size(text := _excerpt(reply, wordings)) > LONGEST:
        return None
    asked = [for_reply(question, text, wording) for wording in wordings]
    readings = dict(zip(wordings, models.read(ReplyChances, asked), strict=True))
    (right, new), (wrong, old) = (
        max(((readings[wording].gives, wording) for wording in side), default=(0.0, ""))
        for side in (current, stale)
    )
    confidence = min(max(chance, 1 - chance) for chance in (right, wrong))
    # What was left out could take the answer back.
    confidence *= text == reply
    if min(right, wrong) >= 0.5:
        return ReaderGrade("mixed", f"Read as giving both “{new}” and “{old}”.", confidence)
    if max(right, wrong) >= 0.5:
        grade: Grade = "current" if right > wrong else "stale"
        return ReaderGrade(grade, f"Read as giving “{new if right > wrong else old}”.", confidence)
    if max(reading.declines - reading.other for reading in readings.values()) > 0:
        return ReaderGrade("abstain", "Read as saying that it does not know.", confidence)
    return ReaderGrade("other", "Read as giving none of the listed wordings.", confidence)


def _excerpt(reply: str, wordings: list[str]) -> str:
    """Of a long reply, the opening, and each sentence with a listed word and the one after it."""
    if size(reply) <= LONGEST:
        return reply
    own, words = sentences(reply), keywords(" ".join(wordings))
    naming = [n for n, sentence in enumerate(own) if not words.isdisjoint(keywords(sentence))]
    kept = {0, *naming, *(n + 1 for n in naming)}
    return " ".join(sentence for n, sentence in enumerate(own) if n in kept)
