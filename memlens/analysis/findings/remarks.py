"""Asks the reader whether a remark bears out a statement."""

from collections.abc import Sequence

from memlens.judging.headed_text import LONGEST
from memlens.judging.local_models import Models
from memlens.judging.questions import Support, for_support


def bears_out(models: Models, remarks: Sequence[str], statement: str) -> list[float]:
    """For each remark, the chance that its opening supports the statement in full."""
    texts = [for_support(" ".join(text[:LONGEST].split()), statement[:LONGEST]) for text in remarks]
    return [chances.full for chances in models.read(Support, texts)]
