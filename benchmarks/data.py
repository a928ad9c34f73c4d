"""Finds and reads the labelled sets, which are kept outside the repository."""

import json
from pathlib import Path
from typing import Any

import click

from memlens.judging.choice import available

Row = dict[str, Any]
LABELLED = Path(__file__).with_name("labelled")

data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).parents[2] / "shared" / "data",
    help="The folder that holds attribution/, grading/, pairs/ and updates/.",
)
tuning_option = click.option(
    "--tuning", is_flag=True, help="Measure the part that thresholds were set on, not the rest."
)


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def labelled(name: str, tuning: bool) -> list[Row]:
    half = "tuning" if tuning else "frozen"
    return read_lines(LABELLED / f"{name}-{half}.jsonl")


def as_markdown(entries: list[str]) -> tuple[str, list[int]]:
    """A file in which "People > Noor > text" stands under its headings, and each entry's line."""
    lines: list[str] = []
    numbers = {}
    for number in sorted(range(len(entries)), key=lambda number: " > " in entries[number]):
        *titles, text = entries[number].split(" > ")
        lines += [f"{'#' * depth} {title}" for depth, title in enumerate(titles, start=2)]
        lines += [f"- {text}", ""]
        numbers[number] = len(lines) - 1
    return "\n".join(lines), [numbers[number] for number in range(len(entries))]


def method() -> str:
    return "With the models" if available() else "On words alone"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part:,} of {whole:,})" if whole else "none"
