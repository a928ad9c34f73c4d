"""Which of a project's texts claude-mem 13.25 sends at a session's start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from memlens.reading.decode import utf16_length

from .rows import OBSERVATIONS, SUMMARIES, Cell, Row, epoch_of, texts_in, words_in

LIMIT = 10_000
# Those of the `code` mode, and of its translations.
_TYPES = frozenset(
    {"bugfix", "feature", "refactor", "change", "discovery", "decision"}
    | {"security_alert", "security_note", "sensitive"}
)
_CONCEPTS = frozenset(
    {"how-it-works", "why-it-exists", "what-changed", "problem-solution"}
    | {"gotcha", "pattern", "trade-off"}
)
_BODY = ("investigated", "learned", "completed", "next_steps")
# About how many characters frame the text: the header and footer, a day's heading, and by column.
_HEADER, _DAY = 440, 17
_FRAMES = {"title": 14, "request": 23} | dict.fromkeys(_BODY, 17)
_DAY_IN_MS = 86_400_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    observations: int
    sessions: int
    # How many observations come with a detail, and its column.
    full: int
    detail: str
    last_summary: bool
    # None where the mode is not known, and so every one is taken to count.
    types: frozenset[str] | None
    concepts: frozenset[str] | None

    def admits(self, row: Row) -> bool:
        has_type = self.types is None or row.get("type") in self.types
        concepts = words_in(row, "concepts")
        has_concept = concepts if self.concepts is None else concepts & self.concepts
        return has_type and ("concepts" not in row or bool(has_concept))


def window_of(settings: Mapping[str, object]) -> Window:
    def setting(name: str, default: str = "") -> str:
        return str(settings.get(f"CLAUDE_MEM_CONTEXT_{name}", default)).strip()

    def number(name: str, default: int) -> int:
        return int(value) if (value := setting(name)).isdecimal() and len(value) < 10 else default

    def chosen(name: str, of_mode: frozenset[str]) -> frozenset[str] | None:
        names = frozenset(map(str.strip, setting(name).split(","))) - {""}
        return (names & of_mode or of_mode) if is_code else names or None

    is_code = str(settings.get("CLAUDE_MEM_MODE", "code")).partition("--")[0] == "code"
    return Window(
        observations=number("OBSERVATIONS", 50),
        sessions=number("SESSION_COUNT", 10),
        full=number("FULL_COUNT", 0),
        detail="narrative" if setting("FULL_FIELD", "narrative") == "narrative" else "facts",
        last_summary=setting("SHOW_LAST_SUMMARY", "true") == "true",
        types=chosen("OBSERVATION_TYPES", _TYPES),
        concepts=chosen("OBSERVATION_CONCEPTS", _CONCEPTS),
    )


def sent_at_start(
    observations: Sequence[Row], summaries: Sequence[Row], window: Window
) -> tuple[set[Cell], set[Cell]]:
    """What is sent, and what more would be but for the limit on its length."""
    admitted = _latest(list(filter(window.admits, observations)))[: window.observations]
    summaries, window = _latest(summaries), replace(window, observations=len(admitted))
    wanted = sent = _texts(admitted, summaries, window)
    while _length(sent, admitted[: window.observations]) > LIMIT and (less := _reduced(window)):
        window, sent = less, _texts(admitted, summaries, less)
    return set(sent), wanted.keys() - sent.keys()


def _latest(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=epoch_of, reverse=True)


def _texts(observations: list[Row], summaries: list[Row], window: Window) -> dict[Cell, str]:
    texts: dict[Cell, str] = {}

    def take(table: str, rows: list[Row], *columns: str) -> None:
        for row in rows:
            texts.update((c, text) for c, text in texts_in(table, row) if c.column in columns)

    take(OBSERVATIONS, observations[: window.observations], "title")
    take(OBSERVATIONS, observations[: window.full], window.detail)
    take(SUMMARIES, summaries[: window.sessions], "request")
    newest = max(map(epoch_of, observations), default=-1)
    if window.last_summary and summaries and epoch_of(summaries[0]) > newest:
        take(SUMMARIES, summaries[:1], *_BODY)
    return texts


def _length(texts: Mapping[Cell, str], observations: list[Row]) -> int:
    days = {epoch_of(row) // _DAY_IN_MS for row in observations}
    lines = (utf16_length(text) + _FRAMES.get(cell.column, 3) for cell, text in texts.items())
    return _HEADER + _DAY * len(days) + sum(lines)


def _reduced(window: Window) -> Window | None:
    if window.full:
        return replace(window, full=0)
    if window.last_summary:
        return replace(window, last_summary=False)
    if window.sessions:
        return replace(window, sessions=window.sessions // 2)
    return (
        replace(window, observations=window.observations // 2) if window.observations > 1 else None
    )
