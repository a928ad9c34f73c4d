"""What an assistant's background consolidation left behind."""

from dataclasses import dataclass


@dataclass(slots=True, kw_only=True)
class Dream:
    """One run of consolidation."""

    layout: str
    path: str


@dataclass(slots=True, kw_only=True)
class Candidate:
    """A note that consolidation weighed for promotion to lasting memory."""

    layout: str
    path: str
