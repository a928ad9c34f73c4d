"""The local models that analysis uses, and one way to ask them."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from memlens.errors import AnswererUnavailableError
from memlens.judging.model_answers import ModelAnswers
from memlens.judging.models.download import ADAPTER, GRAPH, SORTER_ADAPTER, Model, is_ready, prepare
from memlens.judging.questions import Chances, Sort, TextPair, columns
from memlens.runtime.progress import Progress, silent

if TYPE_CHECKING:
    from memlens.judging.models.encoder import Encoder, Vectors
    from memlens.judging.models.reader import Reader

EMBEDDING = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    "the likeness model",
    90,
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
SORTER = replace(EMBEDDING, title="the sorter", trained=(SORTER_ADAPTER,))
READER = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "the reader",
    380,
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    trained=(ADAPTER, GRAPH),
)
RANKING = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "the source-ranking model",
    90,
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
)
MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "the multilingual model",
    480,
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
# A computer that is offline should not wait for the network at every judgement.
RETRY_SECONDS = 60
# Enough for batches of like length, and few enough to tokenise in a moment.
_QUESTIONS_AT_ONCE = 1_000

_failures: dict[Model, tuple[float, str]] = {}
_loading = threading.Lock()

Question = TypeVar("Question", bound=Hashable)


class Models:
    """Asks the models, and caches their answers. Each piece of work makes its own."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._pulse: Callable[[], None] = lambda: None
        self._cache = ModelAnswers()
        self._forgone: set[Model] = set()

    def with_cache(self, answers: ModelAnswers) -> "Models":
        models = copy(self)
        models._cache = answers
        return models

    def reporting(self, downloads: Progress, pulse: Callable[[], None]) -> "Models":
        """A copy that reports downloads, and calls `pulse` after each batch. That may raise."""
        models = copy(self)
        models._progress, models._pulse = downloads, pulse
        return models

    @property
    def used(self) -> list[str]:
        return list(dict.fromkeys(model.name for model in self._cache.models))

    def can_have(self, model: Model) -> bool:
        if model in self._forgone:
            return False
        has_answered = is_ready(model) and self._cache.knows(model)
        return has_answered or obstacle((model,), self._progress) is None

    def forgo(self, model: Model) -> None:
        self._forgone.add(model)

    def vectors(self, texts: Sequence[str], model: Model = EMBEDDING) -> "Vectors":
        return np.array(self._ask(model, texts, lambda encoder: encoder.embed))

    def likeness(self, pairs: Sequence[tuple[str, str]], model: Model = EMBEDDING) -> list[float]:
        vectors = self.vectors([text for pair in pairs for text in pair], model)
        return [
            float(first @ second) for first, second in zip(vectors[::2], vectors[1::2], strict=True)
        ]

    def read(self, question: type[Chances], texts: Sequence[TextPair]) -> list[Chances]:
        """The reader's answers. `memlens.judging.questions` words the texts for each question."""
        rows = (row[columns(question)] for row in self._ask(READER, texts, lambda e: e.classify))
        return [question(*_chances(row)) for row in rows]

    def sort(self, texts: Sequence[TextPair]) -> list[Sort]:
        """The sorter's answers, for pairs of an entry and its headings."""
        return [Sort(*_chances(row)) for row in self._ask(SORTER, texts, lambda e: e.sort)]

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A score for each (claim, passage): about -11 if unrelated, and 10 for a repeat."""
        return [float(row[0]) for row in self._ask(RANKING, pairs, lambda e: e.classify)]

    def _ask(
        self,
        model: Model,
        questions: Sequence[Question],
        method: Callable[[Any], Callable[[list[Question], Callable[[], None]], "Vectors"]],
    ) -> list["Vectors"]:
        cached = {
            question: self._cache.get(model, question) for question in dict.fromkeys(questions)
        }
        known = {question: answer for question, answer in cached.items() if answer is not None}
        new = [question for question in cached if question not in known]
        for start in range(0, len(new), _QUESTIONS_AT_ONCE):
            asked = new[start : start + _QUESTIONS_AT_ONCE]
            answers = method(encoder(prepare(self._progress, model)))(asked, self._pulse)
            for question, answer in zip(asked, answers, strict=True):
                known[question] = answer
                self._cache.put(model, question, answer)
        return [known[question] for question in questions]


def _chances(scores: "Vectors") -> list[float]:
    odds = np.exp(scores - scores.max())
    return list(map(float, odds / odds.sum()))


def obstacle(
    needed: tuple[Model, ...], progress: Progress = silent, load: bool = True
) -> str | None:
    """Fetches the models, and loads them if asked to. If one cannot be had, says why."""
    for model in needed:
        failed_at, reason = _failures.get(model, (None, ""))
        if failed_at and time.monotonic() - failed_at < RETRY_SECONDS:
            return reason
        try:
            folder = prepare(progress, model)
            if load:
                encoder(folder)
        except AnswererUnavailableError as error:
            _failures[model] = time.monotonic(), str(error)
            return str(error)
    return None


def encoder(folder: Path) -> "Encoder | Reader":
    with _loading:
        return _load(folder)


@cache
def _load(folder: Path) -> "Encoder | Reader":
    from memlens.judging.models.encoder import Encoder
    from memlens.judging.models.reader import Reader

    try:
        return Reader(folder) if (folder / GRAPH.name).exists() else Encoder(folder)
    # The tokenizer library raises plain Exception.
    except Exception as error:
        raise AnswererUnavailableError(
            f"The model in {folder} cannot be loaded ({error}). "
            "Delete that folder to fetch it again."
        ) from error
