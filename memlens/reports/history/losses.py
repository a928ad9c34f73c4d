"""What never reached memory, and what left it without anyone asking."""

from dataclasses import asdict
from datetime import datetime

from memlens.analysis.corpus import Corpus
from memlens.analysis.losses import find_losses
from memlens.judging.choice import if_downloaded
from memlens.records import Link
from memlens.reports.history.compaction import left_out_of_summaries
from memlens.reports.history.loss import TITLES, Loss
from memlens.store.inventory import inventory
from memlens.store.manifest import UNANALYSED
from memlens.store.snapshot import Row, Snapshot


def losses(snapshot: Snapshot) -> list[Loss]:
    """Every loss, sorted by kind; within a kind, what is still missing first, then the newest."""
    held = inventory(snapshot)
    rows: list[Row] = [row | {"saved": held.by_id.get(row["saved"])} for row in _analysed(snapshot)]
    lost = [Loss(**row) for row in rows]
    # If the export leaves memory out, nothing can be said to be missing from it.
    if held.memories:
        lost += left_out_of_summaries(snapshot)
    lost.sort(key=lambda loss: loss.time or datetime.min, reverse=True)
    return sorted(lost, key=lambda loss: ([*TITLES].index(loss.kind), loss.saved is not None))


def _analysed(snapshot: Snapshot) -> list[Row]:
    """The stored losses. An older or unfinished analysis has none, so they are found now."""
    query = "FROM duckdb_tables() WHERE database_name = 'analysis' AND table_name = 'losses'"
    if snapshot.manifest.analysed_with != UNANALYSED and snapshot.rows(query):
        return snapshot.rows("FROM losses")
    links = [Link(**row) for row in snapshot.rows("FROM links")]
    corpus = Corpus(snapshot.records(), if_downloaded())
    return [asdict(missing.lost) for missing in find_losses(corpus, links)]
