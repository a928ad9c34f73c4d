"""How likely a passage is to be a claim's source, when nothing but their words links them."""

import math
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from memlens.analysis import cues
from memlens.analysis.archive import Archive, Match
from memlens.language.statement import Statement, read
from memlens.records import Claim, Message

# A logistic regression, fitted by `python -m benchmarks.fit_sources`.
BIAS = -11.29
WEIGHTS = {
    "coverage": 1.94,
    "coverage with the turn before": 3.72,
    "rare words shared": 2.25,
    "pairs in order": 0.28,
    "share of the passage": 2.39,
    "names and values missing": -0.52,
    "first-hand": 2.98,
    "question": -0.45,
    "on its day": 1.43,
    "on another day": -4.37,
}
# A date says nothing of its time zone.
_BEFORE_ITS_DAY, _AFTER_ITS_DAY = timedelta(hours=14), timedelta(hours=38)


@dataclass(frozen=True, slots=True)
class Sought:
    """A claim whose source is being looked for."""

    claim: Claim
    statement: Statement
    words: set[str]
    about_assistant: bool
    # Its text as the models are given it. Empty if they are not asked about it.
    spoken: str = ""


def likelihood(archive: Archive, sought: Sought, match: Match) -> float:
    return 1 / (1 + math.exp(-log_odds(archive, sought, match)))


def log_odds(archive: Archive, sought: Sought, match: Match) -> float:
    found = features(archive, sought, match)
    return BIAS + sum(WEIGHTS[name] * found[name] for name in WEIGHTS)


def features(archive: Archive, sought: Sought, match: Match) -> dict[str, float]:
    index, whole, message = archive.index, sought.statement.whole, match.message
    passage = read(match.passage[:1000]).whole
    around = archive.words_around(match) & sought.words
    distinctive = (whole.names | whole.values) & sought.words
    pairs = set(pairwise(whole.topic)) & set(pairwise(passage.topic))
    on_day = is_on_its_day(sought.claim, message)
    return {
        "coverage": match.coverage,
        "coverage with the turn before": index.coverage(sought.words, around),
        "rare words shared": math.log1p(sum(map(index.weight, match.words)) / index.weight("")),
        "pairs in order": min(3, len(pairs)),
        "share of the passage": len(match.words) / max(len(match.words), len(passage.topic), 1),
        "names and values missing": min(2, len(distinctive - around)),
        "first-hand": _first_hand(sought, message),
        "question": cues.is_question(match.passage),
        "on its day": on_day is True,
        "on another day": on_day is False,
    }


def _first_hand(sought: Sought, message: Message) -> float:
    """Each speaker is the best witness about themselves. A tool's output lies between."""
    return (
        0.5
        if message.speaker == "tool"
        else (message.speaker == "assistant") == sought.about_assistant
    )


def is_dated_by_day(claim: Claim) -> bool:
    return claim.time_basis in ("day", "claimed")


def is_on_its_day(claim: Claim, message: Message) -> bool | None:
    """None unless the claim is dated by day and the message has a time."""
    day, time = claim.written_at, message.time
    if not (day and time and is_dated_by_day(claim)):
        return None
    return -_BEFORE_ITS_DAY <= time - day <= _AFTER_ITS_DAY
