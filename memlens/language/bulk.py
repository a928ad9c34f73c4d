"""Searches very many texts at once, without reading each in Python."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, compress, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from memlens.language.bulk_han import HAN, STAND_IN, HanWords, Numbers, with_han
from memlens.language.index import Documents, WordIndex
from memlens.language.remembered import Remembered
from memlens.language.words import keywords_of_piece, normalise
from memlens.parallel import in_parallel

BATCH_BYTES = 2_000_000
TEXTS_AT_ONCE = 20_000
PIECES_REMEMBERED = 300_000
# No keyword has one of the first in it, or starts or ends with one of the second.
_BREAKS, _EDGES = b'"()[]{}<>*`|\\;!$^', ".,:?-'"
_TO_SPACES = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))
_CLOCK = r"(\d) ?([aApP])(?:[mM]\b|\.[mM]\.)"


def index_for(words: Collection[str], texts: Iterable[str]) -> WordIndex:
    """For these words, the index that each text's `keywords` would give."""
    numbered = {word: number for number, word in enumerate(words)}

    def numbers_in(piece: str) -> tuple[int, ...]:
        return tuple([numbered[w] for w in keywords_of_piece(normalise(piece)) if w in numbered])

    wanted = Remembered(numbers_in, PIECES_REMEMBERED).__getitem__
    han = HanWords(numbered)
    found: dict[int, list[Documents]] = defaultdict(list)
    size = 0
    for count, (numbers, documents) in in_parallel(
        lambda batch: (len(batch), _pairs(batch, wanted, han)), _batches(texts)
    ):
        documents += size
        starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
        for number, start, end in zip(
            numbers[starts].tolist(), starts, [*starts[1:], None], strict=False
        ):
            found[number].append(documents[start:end])
        size += count
    pa.default_memory_pool().release_unused()
    postings = {w: np.concatenate(found.pop(n)) for w, n in numbered.items() if n in found}
    return WordIndex.of_postings(postings, size)


def matching(pattern: str, texts: Iterable[str]) -> Iterator[bool]:
    """Whether each text has a match for an RE2 pattern. A long pattern costs no more time."""
    encoded = (text.encode("utf-8", "replace") for text in texts)
    while batch := list(islice(encoded, TEXTS_AT_ONCE)):
        yield from pc.match_substring_regex(pa.array(batch, pa.string()), pattern).to_pylist()


def _batches(texts: Iterable[str]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text.encode("utf-8", "replace").translate(_TO_SPACES))
        if (size := size + len(batch[-1])) >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _pairs(
    texts: list[bytes], wanted: Callable[[str], tuple[int, ...]], han: HanWords
) -> tuple[Numbers, Documents]:
    """Each word's number with each text that holds it, sorted."""
    column, found = pa.array(texts, pa.string()), []
    if (chosen := with_han(texts)).any():
        numbers, owners = han.held(list(compress(texts, chosen)))
        found.append((numbers, np.flatnonzero(chosen)[owners]))
        rest = pc.replace_substring_regex(column.filter(chosen), HAN, STAND_IN)
        column = pc.replace_with_mask(column, pa.array(chosen), rest)
    found.append(_held(column, wanted))
    pairs = np.sort(np.concatenate([numbers << 32 | owners for numbers, owners in found]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return pairs >> 32, pairs.astype(np.int32)


def _held(texts: pa.Array, wanted: Callable[[str], tuple[int, ...]]) -> tuple[Numbers, Numbers]:
    """For each occurrence, the word's number and the text's."""
    joined = pc.replace_substring_regex(texts, _CLOCK, r"\1\2m ")
    split = pc.ascii_split_whitespace(joined)
    pieces = split.flatten().dictionary_encode()
    trimmed = pc.ascii_trim(pieces.dictionary, _EDGES).dictionary_encode()
    held = list(map(wanted, trimmed.dictionary.to_pylist()))
    counts = np.fromiter(map(len, held), np.int32, len(held))
    numbers = np.fromiter(chain.from_iterable(held), np.int64)
    kinds = trimmed.indices.to_numpy()[pieces.indices.to_numpy()]
    places = np.flatnonzero(counts[kinds] > 0)
    kinds, owners = kinds[places], pc.list_parent_indices(split).to_numpy()[places]
    # A piece can hold several words, so it gets a row for each.
    each = counts[kinds]
    rows = (counts.cumsum()[kinds] - each.cumsum()).repeat(each) + np.arange(each.sum())
    return numbers[rows], owners.repeat(each)
