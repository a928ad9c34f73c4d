"""What the reader makes of the pairs of statements that are most alike."""

from typing import NamedTuple

from memlens.analysis.corpus import Corpus
from memlens.analysis.neighbours import AlikePair
from memlens.judging.headed_text import shown, size
from memlens.judging.judge import brevity
from memlens.judging.questions import Related
from memlens.records import Claim

# In bytes of text, which take about half a minute on two cores.
MOST_READ = 70_000
_PAIRS_AT_ONCE = 100


class PairReading(NamedTuple):
    longer: Claim
    shorter: Claim
    likeness: float
    chances: Related


def read_pairs(corpus: Corpus, pairs: list[AlikePair]) -> list[PairReading]:
    """Reads as many of the first pairs as the budget allows. The rest are counted."""
    chosen, spent = [], 0
    for pair in pairs:
        spent += sum(size(shown(corpus.headed(claim), corpus.people)) for claim in pair[:2])
        if spent > MOST_READ:
            break
        chosen.append(pair)
    left = "Pairs of alike statements that the reader did not check for copies and conflicts"
    corpus.note_limit(len(pairs) - len(chosen), left)
    readings = []
    for batch in corpus.progress.batches(chosen, _PAIRS_AT_ONCE, 1):
        texts = [(corpus.headed(pair.first), corpus.headed(pair.second)) for pair in batch]
        for pair, chances in zip(batch, corpus.judge.chances(texts), strict=True):
            shorter, longer = sorted(pair[:2], key=lambda claim: brevity(corpus.headed(claim)))
            readings.append(PairReading(longer, shorter, pair.likeness, chances))
    return readings
