"""The few texts that are worth reading closely for a correction, by their words alone."""

from collections.abc import Set

from memlens.language.change import Change
from memlens.language.words import keywords
from memlens.memories import Inventory, Memory

# Sharing one word that more memories than this have is no sign of being a copy.
COMMON = 200


class Shortlist:
    def __init__(self, change: Change) -> None:
        sides = [side for side in (change.old, change.new) if side]
        self._parts = [keywords(part.text) for side in sides for part in side.parts]
        self._words = set().union(*self._parts)
        self._telling = [words for words in change.telling_words if words]
        if new := change.new and change.new.whole:
            added = (new.names | new.values) - change.old.whole.topic.keys()
            self._telling += [{word} for word in added]

    def is_near(self, words: Set[str]) -> bool:
        """They are half of one side's statement, or they are the words that carry the change."""
        return not self._words.isdisjoint(words) and (
            any(2 * len(part & words) >= len(part) for part in self._parts)
            or any(telling <= words for telling in self._telling)
        )

    def among(self, held: Inventory) -> list[Memory]:
        """With those that have no keyword at all, since nothing rules them out."""
        rare = {word for word in self._words if held.index.frequency(word) <= COMMON}
        return [
            memory
            for memory in held.memories
            if not (words := memory.words) or not rare.isdisjoint(words) or self.is_near(words)
        ]
