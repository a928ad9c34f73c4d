"""Writes a large invented export: `python -m benchmarks.generate --help`."""

from pathlib import Path

import click

from benchmarks.invented.chats import write_chats
from benchmarks.invented.workspace import write_workspace

_folder = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
_seed = click.option("--seed", default=1, show_default=True)


@click.group()
def main() -> None:
    """Write a large invented export into a new FOLDER."""


@main.command()
@_folder
@click.option("--megabytes", default=500.0, show_default=True)
@click.option("--memories", default=500, show_default=True)
@_seed
def chats(folder: Path, megabytes: float, memories: int, seed: int) -> None:
    """A ChatGPT export, and a list of memories."""
    write_chats(_new(folder), megabytes, memories, seed)


@main.command()
@_folder
@click.option("--statements", default=50_000, show_default=True, help="25 of them to a file.")
@click.option("--changed", default=0.0, help="The share of statements to replace, such as 0.01.")
@_seed
def workspace(folder: Path, statements: int, changed: float, seed: int) -> None:
    """An OpenClaw home, with notes and transcripts."""
    write_workspace(_new(folder), statements, seed, changed)


def _new(folder: Path) -> Path:
    if folder.exists():
        raise click.UsageError(f"{folder} exists already. Name a new folder.")
    return folder


if __name__ == "__main__":
    main()
