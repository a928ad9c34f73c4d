"""What never reached memory, and what left it without anyone asking."""

from datetime import datetime

from memlens.reports.history.dropped import dropped
from memlens.reports.history.loss import TITLES, Loss
from memlens.reports.history.unsaved import failed_writes, left_out_of_summaries, unmet_requests
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


def losses(snapshot: Snapshot) -> list[Loss]:
    """Every loss, sorted by kind; within a kind, what is still missing first, then the newest."""
    lost = list(failed_writes(snapshot))
    # If the export leaves memory out, nothing can be said to be missing from it.
    if inventory(snapshot).memories:
        lost += [*unmet_requests(snapshot), *dropped(snapshot), *left_out_of_summaries(snapshot)]
    lost.sort(key=lambda loss: loss.time or datetime.min, reverse=True)
    return sorted(lost, key=lambda loss: ([*TITLES].index(loss.kind), loss.saved is not None))
