"""The options that `eval` and `runs` share: which model to ask, and which reports to write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from memlens.cli import output
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Result

Command = TypeVar("Command", bound=Callable[..., Any])
_NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _in_a_folder(
    _context: click.Context, _option: click.Parameter, path: Path | None
) -> Path | None:
    """Refuse a path without a folder now, since the report is written after the slow part."""
    if path and not path.absolute().parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


server_options = together(
    click.option(
        "--base-url",
        metavar="URL",
        help="The server's address. Keys: OPENAI_API_KEY, ANTHROPIC_API_KEY.",
    ),
    click.option("--model", metavar="M", help="The model that the server should use."),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 32),
        metavar="N",
        help="Sessions to ask a server at once.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 3600, min_open=True),
        metavar="SECONDS",
        help="How long to wait for one answer; 120 by default.",
    ),
)

report_options = together(
    click.option("--junit", type=_NEW_FILE, callback=_in_a_folder, help="Write JUnit XML."),
    click.option("--html", type=_NEW_FILE, callback=_in_a_folder, help="Write an HTML report."),
    output.json_option,
)


def write_reports(
    results: Sequence["Result"], junit: Path | None, html: Path | None, as_json: bool
) -> None:
    from memlens.eval import FORMATS

    if as_json:
        output.print_json([result.to_json() for result in results])
    for name, path in (("junit", junit), ("html", html)):
        try:
            if path:
                path.write_text(FORMATS[name](results), encoding="utf-8")
        except OSError as error:
            raise MemlensError(f"Could not write {path}: {error.strerror}.") from error
