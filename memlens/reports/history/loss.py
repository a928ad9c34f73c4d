"""One thing that memory lost or never got."""

from dataclasses import dataclass
from datetime import datetime

from memlens.records import Claim
from memlens.records.conclusions import LossKind

TITLES: dict[LossKind, str] = {
    "unsaved": "Asked to be remembered, and never stored",
    "rejected": "Writes that did not go through",
    "dropped": "Dropped from memory",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    kind: LossKind
    text: str
    why: str
    time: datetime | None = None
    place: str
    owner: str | None = None
    # A memory that holds it all the same: another write saved it, or a copy survives.
    saved: Claim | None = None
