"""The `sql` command."""

import click

from memlens.cli import output
from memlens.cli.options import json_option


@click.command()
@click.argument("export")
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV instead of a table.")
@json_option
def sql(export: str, query: str, as_csv: bool, as_json: bool) -> None:
    """Run one read-only SELECT on an export's tables.

    EXPORT is a snapshot's name or a path. QUERY is in DuckDB's SQL, and may run for 20 seconds.

    JSON: an array of rows.
    """
    from memlens.reports.spreadsheet import to_csv

    if as_csv and as_json:
        raise click.UsageError("Choose --csv or --json, not both.")
    result = output.open_with_warnings(export).query(query)
    if as_json:
        output.print_json([dict(zip(result.columns, row, strict=True)) for row in result.rows])
    elif as_csv:
        output.say(to_csv(result).replace("\r\n", "\n").removesuffix("\n"))
    else:
        output.print_table(result.columns, result.rows)
