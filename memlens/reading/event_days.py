"""When a claim's event happened, going by its words."""

from datetime import datetime
from itertools import compress

from memlens.language.bulk import matching
from memlens.language.timing import event_time
from memlens.language.when import TIME_CUE
from memlens.records import Claim
from memlens.runtime.progress import Progress


def date_events(claims: list[Claim], progress: Progress) -> None:
    """Give an event time to each claim that the vendor gave none and whose words name a day."""
    undated = [claim for claim in claims if not claim.event_time]
    cued = compress(undated, matching(f"(?i){TIME_CUE}", (claim.text for claim in undated)))
    for number, claim in enumerate(cued):
        if number % 1_000 == 0:
            progress("Reading the dates in the memories", 1.0)
        if period := event_time(claim.text, known_writing(claim)):
            claim.event_time = period.first


def known_writing(claim: Claim) -> datetime | None:
    """When a claim was written, unless the export only shows when it was first seen."""
    return None if claim.time_basis == "first-seen" else claim.written_at
