"""The entries that are nearest in meaning to a sentence."""

from collections.abc import Iterable

import numpy as np

from memlens.language.statement import Cast, read
from memlens.language.tongues import is_english
from memlens.meaning.judge import LONGEST
from memlens.meaning.models import MULTILINGUAL, Models
from memlens.meaning.reading import spoken

_SENTENCES_READ = 12


def likeness(models: Models, cast: Cast, sentence: str, texts: Iterable[str]) -> dict[str, float]:
    """Of each text, or its nearest sentence. One in a language that no model reads is left out."""
    texts = list(dict.fromkeys(texts))
    english = [text for text in texts if is_english(sentence) and is_english(text)]
    found = _likeness(models, cast, sentence, english, translate=False)
    foreign = [text for text in texts if text not in found]
    if foreign and models.can_have(MULTILINGUAL):
        found |= _likeness(models, cast, sentence, foreign, translate=True)
    return found


def _likeness(
    models: Models, cast: Cast, sentence: str, texts: list[str], translate: bool
) -> dict[str, float]:
    def pieces(text: str) -> list[str]:
        statement = read(text[: LONGEST * 4], cast)
        parts = dict.fromkeys((statement.whole, *statement.parts[:_SENTENCES_READ]))
        return [(part.text if translate else spoken(part, cast).text)[:LONGEST] for part in parts]

    if not texts:
        return {}
    owners, asked = zip(*((t, piece) for t in texts for piece in pieces(t)), strict=True)
    asked = (pieces(sentence)[0], *asked)
    vectors = models.vectors(asked, MULTILINGUAL) if translate else models.vectors(asked)
    found: dict[str, float] = {}
    for text, alike in zip(owners, np.dot(vectors[1:], vectors[0]).tolist(), strict=True):
        found[text] = max(alike, found.get(text, -1.0))
    return found
