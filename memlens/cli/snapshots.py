"""Commands that add and list snapshots."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output

if TYPE_CHECKING:
    from memlens.store.manifest import Manifest
    from memlens.store.snapshot import Snapshot


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--name", help="The snapshot's name. One that has it already is replaced.")
@click.option("--as", "layout", metavar="LAYOUT", help="Read it as this layout.")
@output.words_option
@output.json_option
def import_(
    paths: tuple[str, ...], name: str | None, layout: str | None, words: bool, as_json: bool
) -> None:
    """Store folders, archives or files as one snapshot."""
    from memlens.importing.importer import expand, import_paths

    with output.progress_line() as progress:
        sources = [expand(path) for path in paths]
        snapshot = import_paths(
            sources, name, layout, progress, with_models=False if words else None
        )
    _report(snapshot, as_json)


@click.command()
@click.argument("service")
@click.option("--base-url", metavar="URL", required=True, help="The service's address.")
@click.option("--bank", "--workspace", "--user", "scope", metavar="ID", help="The memory to read.")
@click.option("--name", help="The snapshot's name. One that has it already is replaced.")
@click.option(
    "--out", type=click.Path(path_type=Path), help="Also save the replies in this folder."
)
@output.json_option
def pull(
    service: str,
    base_url: str,
    scope: str | None,
    name: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Read a running hindsight, honcho or mem0 service into a snapshot.

    Nothing is changed there. The key comes from HINDSIGHT_API_KEY, HONCHO_API_KEY or MEM0_API_KEY.
    """
    from memlens.importing import pulling

    with output.progress_line() as progress:
        snapshot = pulling.pull(service, scope, base_url, name, out, progress)
    _report(snapshot, as_json)


def _report(snapshot: "Snapshot", as_json: bool) -> None:
    from memlens.reports.overview import LIST_PROMPT, missing_memory, reading

    output.print_warnings(snapshot)
    for layout in missing_memory(snapshot):
        output.warn(
            f"This export holds no memories.\n{str(layout.how_to_list).replace('**', '')}\n"
            f"Or ask it: {LIST_PROMPT}\n"
            "Paste the list into memories.txt, and import that together with the export."
        )
    if as_json:
        output.print_json(
            _describe(snapshot.manifest) | {"warnings": snapshot.rows("FROM warnings")}
        )
    else:
        output.say(f"Imported “{snapshot.name}” ({', '.join(snapshot.layouts)}).")
        output.say(reading(snapshot).sentence())


@click.command("list")
@output.json_option
def list_(as_json: bool) -> None:
    """List the stored snapshots."""
    from memlens.store.catalog import list_snapshots

    manifests = list_snapshots()
    if as_json:
        output.print_json([_describe(manifest) for manifest in manifests])
    elif manifests:
        output.print_table(
            ["Name", "Layouts", "Memories", "Messages", "Imported (UTC)"],
            [
                [m.name, ", ".join(m.layouts), m.claims, m.messages, m.imported_at[:16]]
                for m in manifests
            ],
        )
    else:
        output.say("No snapshots yet. Add one with: memlens import PATH")


def _describe(manifest: "Manifest") -> dict[str, Any]:
    fields = ("name", "layouts", "claims", "messages", "imported_at", "sources", "analysed_with")
    return {field: getattr(manifest, field) for field in fields}
