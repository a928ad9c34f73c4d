"""How near in meaning entries are to a sentence."""

from collections.abc import Iterable

import numpy as np

from memlens.language.sentences import sentences
from memlens.language.statement import Cast
from memlens.language.tongues import is_english
from memlens.meaning.entries import LONGEST, impersonal
from memlens.meaning.models import EMBEDDING, MULTILINGUAL, Models

_SENTENCES_READ = 12


def likeness(models: Models, cast: Cast, sentence: str, texts: Iterable[str]) -> dict[str, float]:
    """Of each text, or its nearest sentence. One in a language that no model reads is left out."""
    texts = list(dict.fromkeys(texts))
    english = dict.fromkeys(text for text in texts if is_english(sentence) and is_english(text))
    foreign = [text for text in texts if text not in english]
    found: dict[str, float] = {}
    for model, own in ((EMBEDDING, list(english)), (MULTILINGUAL, foreign)):
        if own and (model is EMBEDDING or models.can_have(model)):
            owners, pieces = zip(*((t, piece) for t in own for piece in _pieces(t)), strict=True)
            asked = [impersonal(text[:LONGEST], cast) for text in (sentence, *pieces)]
            vectors = models.vectors(asked, model)
            for text, alike in zip(owners, np.dot(vectors[1:], vectors[0]).tolist(), strict=True):
                found[text] = max(alike, found.get(text, -1.0))
    return found


def _pieces(text: str) -> list[str]:
    own = sentences(text[: LONGEST * 6])
    return [text, *own[:_SENTENCES_READ]] if own[1:] else [text]
