"""Caches the models' answers between analyses, so that a second import asks only what is new.

A saved file holds hashes and numbers, and no text. Its vectors still hint at what was said, so it
belongs with its snapshot.
"""

import hashlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from memlens.judging.models.download import Model

if TYPE_CHECKING:
    from memlens.judging.models.encoder import Vectors

# Raise it when the same model would answer differently, as after a change in how it is run.
FORMAT = 1
_KEY_BYTES = 16

Answers = dict[bytes, "Vectors"]


class ModelAnswers:
    def __init__(self, earlier: Sequence[Path] = ()) -> None:
        self._files = list(earlier)
        self._earlier: dict[tuple[Path, Model], Answers] = {}
        self._used: dict[Model, Answers] = {}

    def save(self, path: Path) -> None:
        """Write the answers that were used since this cache was made."""
        arrays = {}
        for model, answers in self._used.items():
            keys, rows = _names(model)
            arrays[keys] = np.frombuffer(b"".join(answers), np.uint8)
            arrays[rows] = np.array(list(answers.values()), np.float32)
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @property
    def models(self) -> list[Model]:
        """The models whose answers were used."""
        return list(self._used)

    def knows(self, model: Model) -> bool:
        return model in self._used or any(self._read(file, model) for file in self._files)

    def get(self, model: Model, question: Hashable) -> "Vectors | None":
        key = _key(question)
        if (answer := self._used.get(model, {}).get(key)) is not None:
            return answer
        for file in self._files:
            if (answer := self._read(file, model).get(key)) is not None:
                self._used.setdefault(model, {})[key] = answer
                return answer
        return None

    def put(self, model: Model, question: Hashable, answer: "Vectors") -> None:
        self._used.setdefault(model, {})[_key(question)] = answer

    def _read(self, file: Path, model: Model) -> Answers:
        if (file, model) not in self._earlier:
            self._earlier[file, model] = {}
            # A damaged archive can fail in many ways, and each only means asking the model again.
            with suppress(Exception), file.open("rb") as stream, np.load(stream) as saved:
                keys, rows = (saved[name] for name in _names(model))
                if rows.ndim == 2 and rows.dtype == np.float32:
                    hashes = map(bytes, keys.reshape(-1, _KEY_BYTES))
                    self._earlier[file, model] = dict(zip(hashes, rows, strict=True))
        return self._earlier[file, model]


def _names(model: Model) -> tuple[str, str]:
    return f"{FORMAT}/{model.variant}/keys", f"{FORMAT}/{model.variant}/answers"


def _key(question: Hashable) -> bytes:
    return hashlib.blake2b(ascii(question).encode(), digest_size=_KEY_BYTES).digest()
