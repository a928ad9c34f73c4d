"""The models that analysis asks, each asked any one thing only once."""

import time
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from memlens.errors import AnswererUnavailableError
from memlens.models.download import Model, prepare
from memlens.progress import Progress, silent

if TYPE_CHECKING:
    from memlens.models.encoder import Encoder, Vectors

EMBEDDING = Model("sentence-transformers/all-MiniLM-L6-v2", "the likeness model", 90)
ENTAILMENT = Model("cross-encoder/nli-MiniLM2-L6-H768", "the entailment model", 330)
RANKING = Model("cross-encoder/ms-marco-MiniLM-L6-v2", "the source-ranking model", 90)
MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "the multilingual model", 480
)
# A computer that is offline should not wait for the network at every judgement.
RETRY_SECONDS = 60

_failures: dict[Model, tuple[float, str]] = {}

Question = TypeVar("Question", bound=Hashable)


class Entailment(NamedTuple):
    """Probabilities that the second text denies, or follows from, the first."""

    contradicts: float
    entails: float


class Models:
    """It remembers the texts that it is given, so each piece of work makes its own."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._answers: dict[Model, dict[Hashable, Vectors]] = {}
        self._forgone: set[Model] = set()

    @property
    def used(self) -> list[str]:
        return [model.name for model, known in self._answers.items() if known]

    def can_have(self, model: Model) -> bool:
        return model not in self._forgone and obstacle((model,), self._progress) is None

    def forgo(self, model: Model) -> None:
        self._forgone.add(model)

    def vectors(self, texts: Sequence[str], model: Model = EMBEDDING) -> "Vectors":
        return np.array(self._ask(model, texts, lambda encoder: encoder.embed))

    def likeness(self, pairs: Sequence[tuple[str, str]], model: Model = EMBEDDING) -> list[float]:
        vectors = self.vectors([text for pair in pairs for text in pair], model)
        return [float(one @ other) for one, other in zip(vectors[::2], vectors[1::2], strict=True)]

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        odds = map(np.exp, self._ask(ENTAILMENT, pairs, lambda encoder: encoder.classify))
        return [Entailment(*(row[:2] / row.sum()).tolist()) for row in odds]

    def both_ways(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[Entailment, Entailment]]:
        found = self.entailment([turn for pair in pairs for turn in (pair, (pair[1], pair[0]))])
        return list(zip(found[::2], found[1::2], strict=True))

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For (claim, passage), about -11 if they are unrelated and 10 if one repeats the other."""
        return [float(row[0]) for row in self._ask(RANKING, pairs, lambda e: e.classify)]

    def _ask(
        self,
        model: Model,
        questions: Sequence[Question],
        method: Callable[["Encoder"], Callable[[list[Question]], "Vectors"]],
    ) -> list["Vectors"]:
        known = self._answers.setdefault(model, {})
        if new := [one for one in dict.fromkeys(questions) if one not in known]:
            answers = method(encoder(prepare(self._progress, model)))(new)
            known.update(zip(new, answers, strict=True))
        return [known[one] for one in questions]


def obstacle(needed: tuple[Model, ...], progress: Progress = silent) -> str | None:
    """Fetches and loads the models. If one cannot be had, says why."""
    for model in needed:
        failed_at, reason = _failures.get(model, (None, ""))
        if failed_at and time.monotonic() - failed_at < RETRY_SECONDS:
            return reason
        try:
            encoder(prepare(progress, model))
        except AnswererUnavailableError as error:
            _failures[model] = time.monotonic(), str(error)
            return str(error)
    return None


@cache
def encoder(folder: Path) -> "Encoder":
    from memlens.models.encoder import Encoder

    try:
        return Encoder(folder)
    # The tokenizer library raises plain Exception.
    except Exception as error:
        raise AnswererUnavailableError(
            f"The model in {folder} cannot be loaded ({error}). "
            "Delete that folder to fetch it again."
        ) from error
