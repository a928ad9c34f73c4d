"""OpenClaw's three phases of dreaming."""

from memlens.records.dreams import Candidate
from memlens.vendor.dreaming import Dreaming, Phase


def _passes_the_gates(note: Candidate) -> bool | None:
    return None if note.score is None else note.standing in ("ready", "promoted")


LIGHT = Phase(
    name="light",
    count_key="light",
    count_title="Staged in light sleep",
    passed_title="Picked in light sleep",
    passed=lambda note: note.light_hits > 0,
)
REM = Phase(
    name="rem",
    count_key="rem",
    count_title="Picked in REM sleep",
    passed_title="Picked in REM sleep",
    passed=lambda note: note.rem_hits > 0,
)
DEEP = Phase(
    name="deep",
    count_key="ranked",
    count_title="Ranked in deep sleep",
    passed_title="Through the deep gates",
    passed=_passes_the_gates,
)
DREAMING = Dreaming(
    phases=(LIGHT, REM, DEEP),
    explanation="Light and REM sleep only raise a note's score. Deep sleep promotes it.",
)
