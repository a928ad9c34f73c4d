"""Printing: JSON for programs, and for terminals text that cannot control them."""

import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.runtime.progress import NotableStep, Progress
from memlens.runtime.shell import command

if TYPE_CHECKING:
    from memlens.records import Choice, Claim
    from memlens.reports.places import Place
    from memlens.store.snapshot import Snapshot

WIDEST_CELL = 100
WARNINGS_SHOWN = 20
PLACES_QUOTED = 25
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    click.echo(_harmless(text))


def warn(text: str) -> None:
    click.echo(_harmless(text), err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(_plain(document), indent=2))


def memory_json(memory: "Claim") -> dict[str, Any]:
    fields = ("text", "path", "line", "origin", "status", "reach", "trail_end", "cluster")
    own = {field: getattr(memory, field) for field in fields}
    return {"claim": memory.id, "layout": memory.view.layout, "view": memory.view.name, **own}


def print_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [[_cell(value) for value in row] for row in (columns, *rows)]
    widths = [min(WIDEST_CELL, max(map(len, column))) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        say("  ".join(map(str.ljust, line, widths)).rstrip())


def say_places(places: "list[Place]", in_full: bool = False) -> None:
    """Name every place. Of a long list, only the first have their words unless `in_full`."""
    from memlens.reports.places import without_words

    most = len(places) if in_full else PLACES_QUOTED
    for place in places[:most]:
        say(f"  - {place.where}: “{place.words}”")
    if rest := places[most:]:
        say("  The others, whose words --all shows:")
        for where in without_words(rest):
            say(f"  - {where}")


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Show progress: on a terminal as one rewritten line, and in a log only downloads."""
    logged: set[str] = set()

    def show(step: str, done: float) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{done:4.0%} {_cell(step)[:72]}", err=True, nl=False)
        elif isinstance(step, NotableStep) and step not in logged:
            logged.add(step)
            warn(step)

    try:
        yield show
    finally:
        if sys.stderr.isatty():
            click.echo("\r\x1b[K", err=True, nl=False)


def open_with_warnings(export: str, with_limits: bool = True) -> "Snapshot":
    from memlens.importing.importer import open_export
    from memlens.importing.interrupted import interruptions

    with progress_line() as progress:
        snapshot = open_export(export, progress)
    if snapshot.is_stored:
        for warning in interruptions(map(Path, snapshot.manifest.sources)):
            warn(f"Warning: {warning}")
    else:
        print_warnings(snapshot, with_limits)
    print_open_choices(snapshot, export)
    return snapshot


def choice_sentence(choice: "Choice") -> str:
    state = "You chose" if choice.is_answered else "memlens guessed"
    others = ", ".join(f"“{name}”" for name in choice.offered if name != choice.chosen)
    return f"{choice.question} {state} “{choice.chosen}”. It could also be {others}."


def print_open_choices(snapshot: "Snapshot", export: str) -> None:
    for choice in (choice for choice in snapshot.choices() if not choice.is_answered):
        settle = command("memlens", "choose", export, choice.chosen)
        warn(f"Question: {choice_sentence(choice)}\n  To confirm it, or to name another: {settle}")


def print_warnings(snapshot: "Snapshot", with_limits: bool = True) -> None:
    from memlens.records import ReadWarning
    from memlens.reports.method import used_models

    rows = snapshot.rows("FROM warnings")
    for row in rows[:WARNINGS_SHOWN]:
        warn(f"Warning: {ReadWarning(**row)}")
    if rest := rows[WARNINGS_SHOWN:]:
        warn(f"{len(rest):,} more warnings are in the warnings table.")
    # Without the models, a limit is a warning: they could not be loaded.
    if with_limits or not used_models(snapshot):
        print_limits(snapshot)


def print_limits(snapshot: "Snapshot") -> None:
    from memlens.reports.method import limits

    for limit in limits(snapshot):
        warn(f"Note: {limit}")


def _harmless(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _cell(value: object) -> str:
    return "" if value is None else _harmless(" ".join(str(value).split()))


def _plain(value: object) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
