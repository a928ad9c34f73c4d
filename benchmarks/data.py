"""Finds and reads the labelled sets, which are kept outside the repository."""

import json
from pathlib import Path
from typing import Any

import click

from memlens.meaning.choice import available

Row = dict[str, Any]

data_option = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).parents[2] / "shared" / "data",
    help="The folder that holds attribution/, corrections/, pairs/ and updates/.",
)
tuning_option = click.option(
    "--tuning", is_flag=True, help="Measure the part that thresholds were set on, not the rest."
)


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def labelled(name: str, tuning: bool) -> list[Row]:
    half = "tuning" if tuning else "frozen"
    return read_lines(Path(__file__).with_name("labelled") / f"{name}-{half}.jsonl")


def method() -> str:
    return "With the models" if available() else "On words alone"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part:,} of {whole:,})" if whole else "none"
