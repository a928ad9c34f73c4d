"""The command that shows what a fresh session is given."""

import click

from memlens.cli import output


@click.command()
@click.argument("export")
@output.json_option
def context(export: str, as_json: bool) -> None:
    """Show what a fresh session is given."""
    from memlens.context import ContextBuilder
    from memlens.memories import inventory

    text = ContextBuilder(inventory(output.open_with_warnings(export)).memories).build().standing
    if as_json:
        output.print_json({"text": text})
    else:
        output.say(text)
