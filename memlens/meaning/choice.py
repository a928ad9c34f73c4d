"""Whether a piece of work gets the models, or words alone."""

import os
import time

from memlens.errors import AnswererUnavailableError, MemlensError
from memlens.meaning.models import EMBEDDING, ENTAILMENT, RANKING, Models, encoder
from memlens.models.download import Model, is_ready, prepare
from memlens.progress import Progress, silent

ENGLISH = (EMBEDDING, ENTAILMENT, RANKING)
DOWNLOAD_MB = sum(model.megabytes for model in ENGLISH)
# A computer that is offline should not wait for the network at every judgement.
RETRY_SECONDS = 60

_failures: dict[Model, tuple[float, str]] = {}


def are_wanted() -> bool:
    setting = os.environ.get("MEMLENS_ANALYSIS") or "models"
    if setting not in ("models", "words"):
        raise MemlensError(f"MEMLENS_ANALYSIS is “{setting}”. Set it to “models” or “words”.")
    return setting == "models"


def are_ready() -> bool:
    return all(map(is_ready, ENGLISH))


def obstacle(needed: tuple[Model, ...], progress: Progress = silent) -> str | None:
    """Fetches and loads the models. If one cannot be had, says why."""
    for model in needed:
        failed_at, reason = _failures.get(model, (None, ""))
        if failed_at and time.monotonic() - failed_at < RETRY_SECONDS:
            return reason
        try:
            encoder(prepare(progress, model))
        except AnswererUnavailableError as error:
            _failures[model] = time.monotonic(), str(error)
            return str(error)
    return None


def available(progress: Progress = silent) -> Models | None:
    """The models, fetched if need be. None if they are turned off or cannot be had."""
    return Models(progress) if are_wanted() and not obstacle(ENGLISH, progress) else None


def at_hand() -> Models | None:
    """For work that must not wait for a download."""
    return available() if are_ready() else None
