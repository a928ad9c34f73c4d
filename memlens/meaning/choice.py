"""Whether a piece of work gets the models, or words alone."""

import os
import warnings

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


def choose(progress: Progress, wanted: bool | None = None) -> tuple[Models | None, str | None]:
    """The models, fetched if need be; or None, with the reason if they were wanted.

    Each is loaded when it is first asked something, which with a memo may be never.
    """
    if not (are_wanted() if wanted is None else wanted):
        return None, None
    reason = obstacle(ENGLISH, progress, load=False)
    return (None if reason else Models(progress)), reason


def available(progress: Progress = silent) -> Models | None:
    """For a caller that has no other way to say that it fell back on words."""
    models, reason = choose(progress)
    if models and (reason := obstacle(ENGLISH)):
        models = None
    if reason:
        warnings.warn(f"Judging on words alone. {reason}", stacklevel=3)
    return models


def at_hand() -> Models | None:
    """For work that must not wait for a download."""
    return available() if are_ready() else None
