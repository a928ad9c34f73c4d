"""How near in meaning entries are to a sentence."""

import re
import textwrap
from collections.abc import Iterable

import numpy as np

from memlens.judging.headed_text import LONGEST, impersonal, size
from memlens.judging.local_models import EMBEDDING, MULTILINGUAL, Models
from memlens.language.english import is_english
from memlens.language.sentences import sentences
from memlens.language.statement import People

_PIECES_READ = 40
_CLAUSE_END = re.compile(r"(?<=[,;]) |(?<=[，；])")


def likeness(
    models: Models, people: People, sentence: str, texts: Iterable[str]
) -> dict[str, float]:
    """How alike a sentence is to each text, or to the text's nearest sentence.

    A text in a language that no model reads is left out.
    """
    texts = list(dict.fromkeys(texts))
    english = dict.fromkeys(text for text in texts if is_english(sentence) and is_english(text))
    foreign = [text for text in texts if text not in english]
    nearest: dict[str, float] = {}
    for model, own in ((EMBEDDING, list(english)), (MULTILINGUAL, foreign)):
        if own and (model is EMBEDDING or models.can_have(model)):
            owners, parts = zip(*((t, piece) for t in own for piece in _wordings(t)), strict=True)
            asked = [impersonal(text[:LONGEST], people) for text in (sentence, *parts)]
            vectors = models.vectors(asked, model)
            for text, alike in zip(owners, np.dot(vectors[1:], vectors[0]).tolist(), strict=True):
                nearest[text] = max(alike, nearest.get(text, -1.0))
    return nearest


def pieces(text: str) -> list[str]:
    """A text's sentences, with any long one cut at its commas."""
    return [
        part
        for sentence in sentences(text[: LONGEST * _PIECES_READ])
        for clause in (_CLAUSE_END.split(sentence) if size(sentence) > LONGEST // 2 else [sentence])
        for part in textwrap.wrap(clause, LONGEST // 2)
    ]


def _wordings(text: str) -> list[str]:
    own = pieces(text)[:_PIECES_READ]
    return [text, *own] if own[1:] else [text]
