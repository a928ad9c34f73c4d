"""The `remove` command."""

import sys

import click

from memlens.cli import output


@click.command()
@click.argument("name")
@click.option(
    "--with-runs-and-reviews/--keep-runs-and-reviews",
    "with_all",
    default=None,
    help="What to do with the runs, reviews, guide rules and saved tests that quote it. "
    "A terminal asks; a script keeps them.",
)
@output.json_option
def remove(name: str, with_all: bool | None, as_json: bool) -> None:
    """Delete a snapshot and its caches. The export that it was made from is not touched."""
    from memlens.review import removal
    from memlens.store import catalog

    can_ask = with_all is None and _is_terminal() and not as_json and catalog.exists(name)
    if can_ask and (summary := removal.quoting(name).summary):
        with_all = click.confirm(f"Also delete what quotes it ({summary})?", err=True)
    quoting = removal.remove(name, bool(with_all))
    if as_json:
        output.print_json({"removed": name})
    else:
        along = f", with {quoting.summary}" if with_all and quoting.summary else ""
        output.say(f"Removed “{name}”{along}.")
    if quoting.summary and not with_all:
        output.warn(f"Kept, though they quote it: {quoting.summary}.")
        for command, names in (("runs", quoting.runs), ("review", quoting.reviews)):
            if names:
                output.warn(f"To delete them later: memlens {command} remove {' '.join(names)}")
    if quoting.backups:
        output.warn(quoting.backup_note)


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
