"""A peer's representation. Before Honcho 3.2, it is the only place that lists premises."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from memlens.language.dates import to_utc

from .layout import LEVELS

_CONCLUSION = re.compile(
    r"(?:\[id:[^\]]*\] )?(?:\[(\d{4}-[\d :.T+-]+)\] )?"
    r"(?:\*\*(?:Pattern|CONTRADICTION)\*\*(?: \[\w+\])?: )?(.+)"
)


@dataclass(slots=True)
class Conclusion:
    level: str
    text: str
    # When the message was sent. A conclusion's own time is when it was processed.
    said_at: datetime | None
    premises: list[str] = field(default_factory=list)


def conclusions_in(representation: str) -> list[Conclusion]:
    """The conclusions with their premises, read by indent: Markdown would run them together."""
    conclusions: list[Conclusion] = []
    level = None
    for line in filter(str.strip, representation.splitlines()):
        text = line.strip()
        if text.startswith("## "):
            level = next((name for name in LEVELS if name in text.lower()), None)
        elif line.startswith("  "):
            if conclusions and text.startswith("- ") and not text.startswith("- ... and "):
                conclusions[-1].premises.append(text[2:])
        elif level and (match := _CONCLUSION.fullmatch(text)):
            conclusions.append(Conclusion(level, match[2], to_utc(match[1])))
    return conclusions
