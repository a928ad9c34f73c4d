"""How likely a passage is to be a claim's source, when nothing but their words links them."""

import math
from dataclasses import dataclass
from itertools import pairwise

from memlens.analysis import cues
from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.dating import is_on_its_day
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


@dataclass(frozen=True, slots=True)
class SoughtClaim:
    """A claim whose source is being looked for."""

    claim: Claim
    statement: Statement
    words: frozenset[str]
    about_assistant: bool
    # Its text as the models are given it. Empty if they are not asked about it.
    spoken: str = ""


def likelihood(archive: MessageArchive, sought: SoughtClaim, match: PassageMatch) -> float:
    return 1 / (1 + math.exp(-log_odds(archive, sought, match)))


def highest_likelihood(archive: MessageArchive, sought: SoughtClaim, match: PassageMatch) -> float:
    """The likelihood if all that is costly to look at were in its favour."""
    best_case = _quick_features(archive, sought, match) | {
        "coverage with the turn before": 1,
        "pairs in order": min(3, len(match.words) - 1),
        "share of the passage": 1,
    }
    return 1 / (1 + math.exp(-_weighed(best_case)))


def log_odds(archive: MessageArchive, sought: SoughtClaim, match: PassageMatch) -> float:
    return _weighed(features(archive, sought, match))


def _weighed(values: dict[str, float]) -> float:
    return BIAS + sum([WEIGHTS[name] * value for name, value in values.items()])


def features(archive: MessageArchive, sought: SoughtClaim, match: PassageMatch) -> dict[str, float]:
    whole, passage = sought.statement.whole, read(match.passage[:1000]).whole.topic
    around = archive.words_around(match, sought.words)
    distinctive = (whole.names | whole.values) & sought.words
    pairs = set(pairwise(whole.topic)).intersection(pairwise(passage))
    return _quick_features(archive, sought, match) | {
        "coverage with the turn before": archive.index.coverage(sought.words, around),
        "pairs in order": min(3, len(pairs)),
        "share of the passage": len(match.words) / max(len(match.words), len(passage), 1),
        "names and values missing": min(2, len(distinctive - around)),
        "question": cues.is_question(match.passage),
    }


def _quick_features(
    archive: MessageArchive, sought: SoughtClaim, match: PassageMatch
) -> dict[str, float]:
    index, on_day = archive.index, is_on_its_day(sought.claim, match.message)
    return {
        "coverage": match.coverage,
        "rare words shared": math.log1p(index.total(match.words) / index.weight("")),
        "first-hand": _first_hand(sought, match.message),
        "on its day": on_day is True,
        "on another day": on_day is False,
    }


def _first_hand(sought: SoughtClaim, message: Message) -> float:
    """1 if the claim is about the message's speaker, 0 if not, and a half for a tool."""
    return (
        0.5
        if message.speaker == "tool"
        else (message.speaker == "assistant") == sought.about_assistant
    )
