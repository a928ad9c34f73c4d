"""How likely a memory is to claim more than the person's words do, where no one phrase shows it."""

import math
import re
from typing import NamedTuple

from memlens.language import scope
from memlens.language.sentences import sentences
from memlens.language.statement import Cast, read
from memlens.language.voice import first_person
from memlens.language.words import keywords
from memlens.meaning.models import Models

# A logistic regression, fitted by `python -m benchmarks.fit_overreach`.
BIAS = -0.97
WEIGHTS = {
    "entailed": -0.45,
    "a phrase limits it": 2.42,
    "a limit nearby": -0.16,
    "said to last": -2.17,
    "a turning point": -1.69,
    "states a habit": -0.50,
    "a particular thing": 0.47,
    "asks": 0.20,
    "another person": 0.40,
    "the rest is dropped": 0.95,
    "stored as general": -0.07,
}
_HABIT = re.compile(
    r"""\b(?:i|we)(?:\ (?:only|really|just|also|still|don.?t|do\ not|can.?t|all|both))?
        \ (?!had|got|was|were|did|went|made|took|need|want|think|guess|reckon|feel|could|would|might
            |should|will|be|am\ \w+ing|are\ \w+ing|just\b|\w+ed\b)[a-z]+
      | \bi.?(?:m|ve\ been)\ (?!\w+ing\b|on\b|in\b|at\b|so\b)
      | \b(?:my|our)\ (?:\w+\ ){1,2}(?:is|are)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PARTICULAR = re.compile(r"\b(?:this|that|these|those|the|it)\b", re.IGNORECASE)
_ASKS = re.compile(r"\?\s*$|^\W*(?:how|why|what\w*|which|where|is|are|does|should)\b", re.I)


class Said(NamedTuple):
    """A memory, and the words that it came from."""

    memory: str
    passage: str
    message: str
    # A phrase in them shows that they say less.
    is_limited: bool


def is_overstated(models: Models, cast: Cast, said: Said, least: float) -> bool:
    """The model is asked only if its answer could tip the balance."""
    signs = _signs(said)
    verdicts = {overstated(signs | _entailed(sure)) >= least for sure in (0.0, 1.0)}
    return overstated(features(models, cast, said)) >= least if len(verdicts) > 1 else all(verdicts)


def overstated(found: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-BIAS - sum(WEIGHTS[name] * found[name] for name in WEIGHTS)))


def features(models: Models, cast: Cast, said: Said) -> dict[str, float]:
    spoken = first_person(said.memory, cast.person)
    found = models.entailment([(said.passage, spoken), (said.message, spoken)])
    return _entailed(max(one.entails for one in found)) | _signs(said)


def _entailed(sure: float) -> dict[str, float]:
    return {"entailed": math.log(sure + 0.01)}


def _signs(source: Said) -> dict[str, float]:
    memory, passage, message, is_limited = source
    words = keywords(memory)
    telling = " ".join(one for one in sentences(message) if keywords(one) & words) or passage
    said = keywords(telling)
    return {
        "a phrase limits it": is_limited,
        "a limit nearby": scope.limit_of(message, memory) is not None,
        "said to last": bool(scope.LASTING.search(message)),
        "a turning point": bool(scope.TURNING_POINT.search(telling)),
        "states a habit": bool(_HABIT.search(telling)),
        "a particular thing": bool(_PARTICULAR.search(telling)),
        "asks": bool(_ASKS.search(passage)),
        "another person": bool(scope.other_people(message) - words),
        "the rest is dropped": len(said - words) / max(1, len(said)),
        "stored as general": read(memory).whole.is_general,
    }
