"""The options that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from memlens.cli import output
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.store.snapshot import Snapshot

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Combine options into one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
words_option = click.option(
    "--words", is_flag=True, help="Compare words only: no model is downloaded or run."
)
owner_option = click.option(
    "--owner", metavar="NAME", help="Only this profile, agent or workspace of the export."
)
fresh_option = click.option(
    "--fresh", is_flag=True, help="Ask the model again, instead of reusing kept answers."
)
server_options = together(
    click.option(
        "--base-url",
        metavar="URL",
        help="The model server's address. Its key is read from OPENAI_API_KEY or "
        "ANTHROPIC_API_KEY.",
    ),
    click.option("--model", metavar="M", help="The model that the server should use."),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 32),
        metavar="N",
        help="How many requests to send the server at once. By default 4, or 1 for ollama and "
        "llama.cpp.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 3600, min_open=True),
        metavar="SECONDS",
        help="How long to wait for one answer. By default 120.",
    ),
)


def open_for(export: str, owner: str | None) -> "Snapshot":
    """Open an export, and refuse an `--owner` that it does not have."""
    from memlens.store.inventory import inventory

    snapshot = output.open_with_warnings(export)
    if owner is not None and owner not in (owners := inventory(snapshot).owners):
        choice = f"Choose from {', '.join(owners)}." if owners else "It has one; leave out --owner."
        raise MemlensError(f"This export has no profile “{owner}”. {choice}")
    return snapshot
