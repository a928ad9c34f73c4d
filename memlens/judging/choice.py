"""Whether a piece of work gets the models, or words alone."""

import os
import warnings

from memlens.errors import MemlensError
from memlens.judging.local_models import EMBEDDING, RANKING, READER, SORTER, Models, obstacle
from memlens.judging.models.download import Model, is_ready
from memlens.runtime.progress import Progress, silent

USUAL = (EMBEDDING, READER, RANKING, SORTER)
DOWNLOAD_MB = sum({model.name: model.megabytes for model in USUAL}.values())


def are_wanted() -> bool:
    setting = os.environ.get("MEMLENS_ANALYSIS") or "models"
    if setting not in ("models", "words"):
        raise MemlensError(f"MEMLENS_ANALYSIS is “{setting}”. Set it to “models” or “words”.")
    return setting == "models"


def are_ready() -> bool:
    return all(map(is_ready, USUAL))


def choose(progress: Progress, wanted: bool | None = None) -> tuple[Models | None, str | None]:
    """The models, fetched if need be; or None, with the reason if they were wanted.

    Each is loaded when it is first asked something, which with cached answers may be never.
    """
    if not (are_wanted() if wanted is None else wanted):
        return None, None
    reason = obstacle(USUAL, progress, load=False)
    return (None if reason else Models(progress)), reason


def available(progress: Progress = silent, needed: tuple[Model, ...] = USUAL) -> Models | None:
    """The models, fetched if need be. If they cannot be had, warns and returns None."""
    if not are_wanted():
        return None
    if reason := obstacle(needed, progress):
        warnings.warn(f"Judging on words alone. {reason}", stacklevel=3)
    return None if reason else Models(progress)


def if_downloaded(needed: tuple[Model, ...] = USUAL) -> Models | None:
    """The models if they are downloaded already, or else None. Only those needed are loaded."""
    return available(needed=needed) if are_ready() else None
