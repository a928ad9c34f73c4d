"""Searches very many texts at once, without reading each in Python."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import compress, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from memlens.language.bulk_han import HAN, STAND_IN, HanWords, Numbers, with_han
from memlens.language.index import Documents, WordIndex
from memlens.language.lookup import LookupTable
from memlens.language.words import keywords_of_piece, normalise
from memlens.runtime.parallel import in_parallel

BATCH_BYTES = 4_000_000
TEXTS_AT_ONCE = 20_000
PIECES_CACHED, PIECES_IN_ARROW = 300_000, 150_000
_NUMBERS = pa.list_(pa.int64())
# No keyword has one of the first in it, or starts or ends with one of the second.
_BREAKS, _EDGES = b'"()[]{}<>*`|\\;!$^', ".,:?-'"
_TO_SPACES = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))
_CLOCK = r"(\d) ?([aApP])(?:[mM]\b|\.[mM]\.)"


class _WordNumbers:
    """The numbers of the wanted words in each piece of text.

    Known pieces are looked up in Arrow, which unlike a `dict` lets the other thread run.
    """

    def __init__(self, numbered: Mapping[str, int]) -> None:
        def numbers_in(piece: str) -> tuple[int, ...]:
            words = keywords_of_piece(normalise(piece))
            return tuple([numbered[word] for word in words if word in numbered])

        self._numbers_in = LookupTable(numbers_in, PIECES_CACHED).__getitem__
        self._known = pa.array([], pa.string()), pa.array([], _NUMBERS)

    def in_each(self, pieces: pa.Array) -> pa.Array:
        known, held = self._known
        places = pc.index_in(pieces, value_set=known)
        new = pieces.filter(is_new := places.is_null())
        added = pa.array(list(map(self._numbers_in, new.to_pylist())), _NUMBERS)
        held = pa.concat_arrays([held, added])
        # The commonest pieces come first, and a longer list would cost more than it saves.
        if len(known) < PIECES_IN_ARROW:
            self._known = pa.concat_arrays([known, new]), held
        at_the_end = pa.array(np.arange(len(known), len(held), dtype=np.int32))
        return held.take(pc.replace_with_mask(places, is_new, at_the_end))


def index_for(words: Collection[str], texts: Iterable[str]) -> WordIndex:
    """An index of the texts for just these words, the same as their `keywords` would give."""
    numbered = {word: number for number, word in enumerate(words)}
    wanted = _WordNumbers(numbered)
    han = HanWords(numbered)
    by_word: dict[int, list[Documents]] = defaultdict(list)
    size = 0
    for count, (numbers, documents) in in_parallel(
        lambda batch: (len(batch), _pairs(batch, wanted, han)), _batches(texts)
    ):
        documents += size
        starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
        for number, start, end in zip(
            numbers[starts].tolist(), starts, [*starts[1:], None], strict=False
        ):
            by_word[number].append(documents[start:end])
        size += count
    pa.default_memory_pool().release_unused()
    postings = {w: np.concatenate(by_word.pop(n)) for w, n in numbered.items() if n in by_word}
    return WordIndex.of_postings(postings, size)


def matching(pattern: str, texts: Iterable[str]) -> Iterator[bool]:
    """Whether each text has a match for an RE2 pattern. A long pattern costs no more time."""
    encoded = (text.encode("utf-8", "replace") for text in texts)
    batches = iter(lambda: list(islice(encoded, TEXTS_AT_ONCE)), [])
    columns = (pa.array(batch, pa.string()) for batch in batches)
    for hits in in_parallel(partial(pc.match_substring_regex, pattern=pattern), columns):
        yield from hits.to_pylist()


def _batches(texts: Iterable[str]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text.encode("utf-8", "replace").translate(_TO_SPACES))
        if (size := size + len(batch[-1])) >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _pairs(texts: list[bytes], wanted: _WordNumbers, han: HanWords) -> tuple[Numbers, Documents]:
    """Each word's number with each text that holds it, sorted."""
    column, occurrences = pa.array(texts, pa.string()), []
    if (chosen := with_han(texts)).any():
        numbers, owners = han.held(list(compress(texts, chosen)))
        occurrences.append((numbers, np.flatnonzero(chosen)[owners]))
        rest = pc.replace_substring_regex(column.filter(chosen), HAN, STAND_IN)
        column = pc.replace_with_mask(column, pa.array(chosen), rest)
    occurrences.append(_held(column, wanted))
    pairs = np.sort(np.concatenate([numbers << 32 | owners for numbers, owners in occurrences]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs.astype(np.int32)


def _held(texts: pa.Array, wanted: _WordNumbers) -> tuple[Numbers, Numbers]:
    """For each occurrence, the word's number and the text's."""
    joined = pc.replace_substring_regex(texts, _CLOCK, r"\1\2m ")
    split = pc.ascii_split_whitespace(joined)
    pieces = split.flatten().dictionary_encode()
    trimmed = pc.ascii_trim(pieces.dictionary, _EDGES).dictionary_encode()
    held = wanted.in_each(trimmed.dictionary)
    kinds = trimmed.indices.take(pieces.indices)
    has_any = pc.greater(held.value_lengths(), 0).take(kinds)
    numbers = held.take(kinds.filter(has_any))
    owners = pc.list_parent_indices(split).filter(has_any).take(pc.list_parent_indices(numbers))
    return numbers.flatten().to_numpy(), owners.to_numpy()
