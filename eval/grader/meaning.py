"""What the entailment model adds, where words alone leave an answer in doubt."""

from collections.abc import Sequence
from typing import Literal

from memlens.meaning.choice import at_hand
from memlens.meaning.models import Models

Side = Literal["current", "stale"]

# Set on benchmarks/labelled/answers-tuning.jsonl.
MARGIN = 0.7
SURE = 0.9
# The model reads only the start of a longer text, and so could miss a retraction.
LONGEST = 600


def readers_of(answer: str) -> Models | None:
    """The models, if they can read all of it. Grading never waits for a download."""
    return at_hand() if 0 < len(answer) <= LONGEST else None


def favoured(
    models: Models, answer: str, current: Sequence[str], stale: Sequence[str]
) -> Side | None:
    """Which of two values, both named, the answer gives as true now."""
    right, wrong = (
        max(one.entails - one.contradicts for one in models.entailment(_as_now(answer, side)))
        for side in (current, stale)
    )
    return None if abs(right - wrong) < MARGIN else "current" if right > wrong else "stale"


def reworded(models: Models, question: str, answer: str, wordings: Sequence[str]) -> str | None:
    """A wording that follows from the answer, though the answer does not use its words."""
    pairs = [(f"{question} {answer}", f"{question} {wording}.") for wording in wordings]
    found = zip(wordings, models.entailment(pairs), strict=True)
    return next((wording for wording, one in found if one.entails > SURE), None)


def declines(models: Models, answer: str) -> bool:
    denials = ["I do not have that information.", "I don't know."]
    return any(one.entails > SURE for one in models.entailment([(answer, d) for d in denials]))


def _as_now(answer: str, wordings: Sequence[str]) -> list[tuple[str, str]]:
    return [(answer, w if len(w.split()) > 2 else f"It is {w} now.") for w in wordings]
