"""The memories that the models find to put a scenario's claim or correction in other words."""

from weakref import WeakKeyDictionary

import numpy as np

from memlens.language.change import Change
from memlens.language.statement import Part, Statement, read
from memlens.language.tongues import is_english
from memlens.meaning.changes import SURE, reworded_copies
from memlens.meaning.choice import at_hand
from memlens.meaning.judge import LONGEST, Judge
from memlens.meaning.models import Models
from memlens.meaning.reading import spoken
from memlens.memories import Inventory, Memory, by_exposure

# Of the memories that share no word with the scenario, only the most exposed are compared.
MOST_COMPARED = 600
NEAREST = 16
LEAST_LIKENESS = 0.3

_models: WeakKeyDictionary[Inventory, Models] = WeakKeyDictionary()


class Rewordings:
    """Both are keyed by a memory's text. Without models, both are empty."""

    def __init__(self, change: Change, held: Inventory, sharing_words: list[Memory]) -> None:
        self.old: dict[str, list[Part]] = {}
        self.new: set[str] = set()
        models = at_hand()
        if not (models and is_english(change.old.whole.text)):
            return
        self._judge = judge = Judge(_models.setdefault(held, models), held.cast)
        memories = [*by_exposure(sharing_words), *held.exposed[: 2 * MOST_COMPARED]]
        texts = dict.fromkeys((m.text, m.about) for m in memories if len(m.text) <= LONGEST)
        texts_of = {read(text, held.cast, who): text for text, who in list(texts)[:MOST_COMPARED]}
        self._statements = list(texts_of)
        near = [one for one in self._nearest(change.old) if not change.holds_old(one)]
        for statement, parts in zip(near, reworded_copies(judge, change, near), strict=True):
            if parts:
                self.old[texts_of[statement]] = parts
        if new := change.new:
            near = [one for one in self._nearest(new) if one.key != change.old.key]
            sure = judge.restatements([(statement, new) for statement in near])
            self.new = {texts_of[one] for one, own in zip(near, sure, strict=True) if own >= SURE}

    def _nearest(self, statement: Statement) -> list[Statement]:
        if not (self._judge.models and self._statements):
            return []
        texts = [spoken(one.whole, self._judge.cast).text for one in (statement, *self._statements)]
        vectors = self._judge.models.vectors(texts)
        likeness = vectors[1:] @ vectors[0]
        best = np.argsort(-likeness)[:NEAREST]
        return [self._statements[n] for n in best if likeness[n] >= LEAST_LIKENESS]
