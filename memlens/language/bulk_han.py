"""Finds words in Chinese characters in very many texts, cut as `unspaced.pieces` cuts them.

Such text has no spaces, so no piece of it recurs and nothing can be cached.
"""

import unicodedata
from collections.abc import Mapping
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from memlens.language.unspaced import BEFORE_A_NOUN_DE, DE, OPENERS, PARTICLES

HAN = r"\p{Han}+"
# In place of a run of them, it gives no word, and its neighbours keep theirs.
STAND_IN = f"{PARTICLES[0]} {PARTICLES[0]}"
_WORD = regex.compile(r"\p{Han}{1,2}")
_CODE_BITS = 21

Numbers = NDArray[np.int64]


def with_han(texts: list[bytes]) -> NDArray[np.bool_]:
    """Which texts have Chinese characters, going by their first bytes in UTF-8."""
    places = np.flatnonzero(np.frombuffer(b"".join(texts), np.uint8) - np.uint8(0xE4) < 6)
    return np.diff(places.searchsorted(np.cumsum([0, *map(len, texts)]))) > 0


class HanWords:
    def __init__(self, numbered: Mapping[str, int]) -> None:
        words = (word for word in numbered if not word.isascii() and _WORD.fullmatch(word))
        keyed = {ord(w[0]) << _CODE_BITS | sum(map(ord, w[1:])): numbered[w] for w in words}
        # The last key is above all others, so that every search lands on one.
        self._keys = np.array([*sorted(keyed), np.iinfo(np.int64).max])
        self._numbers = np.array([keyed[key] for key in sorted(keyed)], np.int64)

    def held(self, texts: list[bytes]) -> tuple[Numbers, Numbers]:
        """For each occurrence, the word's number and the text's."""
        decoded = [text.decode() for text in texts]
        codes = np.frombuffer(f" {' '.join(decoded)} ".encode("utf-32-le"), np.uint32)
        places, keys = _words(_normal_han()[codes])
        nearest = self._keys.searchsorted(keys)
        is_wanted = self._keys[nearest] == keys
        ends = np.cumsum([len(text) + 1 for text in decoded])
        return self._numbers[nearest[is_wanted]], ends.searchsorted(places[is_wanted], "right")


def _words(han: NDArray[np.int32]) -> tuple[Numbers, Numbers]:
    """Where each word starts, and its key. `han` is 0 for other characters, and at both ends."""

    def among(codes: NDArray[np.int32], characters: str) -> NDArray[np.bool_]:
        return np.isin(codes, list(map(ord, characters)), kind="sort")

    before = np.roll(han, 1)
    is_grammar = among(han, PARTICLES) | (among(han, OPENERS) & (before == 0))
    is_grammar |= among(han, DE) & ~among(before, BEFORE_A_NOUN_DE)
    kept = np.where(is_grammar, 0, han)
    following = np.roll(kept, -1)
    # A character is a word by itself only if it has no neighbour.
    places = np.flatnonzero((kept > 0) & ((following > 0) | (np.roll(kept, 1) == 0)))
    return places, kept[places].astype(np.int64) << _CODE_BITS | following[places]


@cache
def _normal_han() -> NDArray[np.int32]:
    """For each code point, that of its usual form if it is a Chinese character, or else 0."""
    table = np.zeros(0x110000, np.int32)
    for run in regex.findall(HAN, "".join(map(chr, range(0x2E80, 0x40000)))):
        table[list(map(ord, run))] = [
            ord(unicodedata.normalize("NFKC", character)[0]) for character in run
        ]
    return table
