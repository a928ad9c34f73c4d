"""The command that compares two snapshots."""

import click

from memlens.cli import output


@click.command()
@click.argument("before")
@click.argument("after")
def diff(before: str, after: str) -> None:
    """Show how memory changed between two exports."""
    old, new = (
        {row["text"] for row in output.open_with_warnings(export).rows("FROM claims")}
        for export in (before, after)
    )
    for text in sorted(old ^ new):
        output.say(f"{'-' if text in old else '+'} {text}")
