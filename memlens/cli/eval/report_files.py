"""Writes an eval's results as JSON, JUnit XML or HTML, with the options that ask for them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memlens.cli import output
from memlens.cli.options import json_option, together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Result

_NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def _in_a_folder(
    _context: click.Context, _option: click.Parameter, path: Path | None
) -> Path | None:
    """Refuse a path without a folder now, since the report is written after the slow part."""
    if path and not path.absolute().parent.is_dir():
        raise click.BadParameter(f"There is no folder {path.parent}.")
    return path


report_options = together(
    click.option(
        "--junit",
        type=_NEW_FILE,
        callback=_in_a_folder,
        help="Also write the results to this file as JUnit XML.",
    ),
    click.option(
        "--html",
        type=_NEW_FILE,
        callback=_in_a_folder,
        help="Also write the results to this file as one HTML page.",
    ),
    json_option,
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
