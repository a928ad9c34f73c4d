"""Whether a piece of work gets the models, or words alone."""

import os

from memlens.errors import MemlensError
from memlens.meaning.models import EMBEDDING, ENTAILMENT, RANKING, Models, obstacle
from memlens.models.download import is_ready
from memlens.progress import Progress, silent

ENGLISH = (EMBEDDING, ENTAILMENT, RANKING)
DOWNLOAD_MB = sum(model.megabytes for model in ENGLISH)


def are_wanted() -> bool:
    setting = os.environ.get("MEMLENS_ANALYSIS") or "models"
    if setting not in ("models", "words"):
        raise MemlensError(f"MEMLENS_ANALYSIS is “{setting}”. Set it to “models” or “words”.")
    return setting == "models"


def are_ready() -> bool:
    return all(map(is_ready, ENGLISH))


def available(progress: Progress = silent) -> Models | None:
    """The models, fetched if need be. None if they are turned off or cannot be had."""
    return Models(progress) if are_wanted() and not obstacle(ENGLISH, progress) else None


def at_hand() -> Models | None:
    """For work that must not wait for a download."""
    return available() if are_ready() else None
