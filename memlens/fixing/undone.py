"""What is kept of a fix once it is undone, so that a review can learn of that."""

from datetime import datetime

from pydantic import BaseModel

from memlens.records import stable_id


class Undo(BaseModel):
    time: datetime
    # The digests of the wordings that it put back.
    wordings: list[str]


class Undos(BaseModel):
    format: int = 1
    items: list[Undo] = []


def wording_digest(text: str) -> str:
    """The same for texts that differ only in case, spacing or a full stop."""
    return stable_id("w", " ".join(text.casefold().split()).rstrip("."))
