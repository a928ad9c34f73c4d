"""What never reached memory, and what left it unasked. `lost` and the findings both read this."""

from datetime import datetime

from memlens.analysis.corpus import Corpus
from memlens.analysis.losses.base import Log, Missing
from memlens.analysis.losses.dropped import dropped
from memlens.analysis.losses.unmet import unmet_requests
from memlens.analysis.losses.writes import failed_writes
from memlens.analysis.revisions import Revision
from memlens.records import Link

__all__ = ["Missing", "failed_corrections", "find_losses"]


def find_losses(corpus: Corpus, links: list[Link]) -> list[Missing]:
    log = Log(corpus, links)
    failed = list(failed_writes(log))
    # If the export leaves memory out, nothing can be said to be missing from it.
    if not log.has_memory:
        return failed
    return [*failed, *unmet_requests(log), *dropped(log)]


def failed_corrections(losses: list[Missing]) -> list[Revision]:
    """For each memory that a failed write would have corrected, the latest such write."""
    revisions = [loss.revision for loss in losses if loss.revision]
    revisions.sort(key=lambda revision: revision.time or datetime.min)
    return list({revision.old.id: revision for revision in revisions}.values())
