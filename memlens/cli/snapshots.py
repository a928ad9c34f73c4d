"""The commands that make, list, change and remove snapshots."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option, words_option
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.store.manifest import Manifest
    from memlens.store.snapshot import Snapshot


_name_option = click.option(
    "--name",
    metavar="NAME",
    help="The snapshot's name. One that has it already is replaced. By default the name comes "
    "from the first path or the service, with a number if other content has it.",
)


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@_name_option
@click.option(
    "--as",
    "layout",
    metavar="LAYOUT",
    help="Read the paths as this layout, instead of detecting it.",
)
@words_option
@json_option
def import_(
    paths: tuple[str, ...], name: str | None, layout: str | None, words: bool, as_json: bool
) -> None:
    """Store an export as a snapshot.

    Each PATH is a folder, archive or file. Together they make one snapshot.

    JSON: the keys of `memlens list`, and warnings.
    """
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
@click.option(
    "--bank",
    "--workspace",
    "--user",
    "scope",
    metavar="ID",
    help="The bank, workspace or user to read, whichever the service has.",
)
@_name_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Also save the service's replies in this new or empty folder.",
)
@json_option
def pull(
    service: str,
    base_url: str,
    scope: str | None,
    name: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Store a running memory service's contents as a snapshot.

    SERVICE is hindsight, honcho or mem0, or a layout whose plug-in can pull. Nothing is changed
    there. Its key is read from HINDSIGHT_API_KEY, HONCHO_API_KEY or MEM0_API_KEY.

    JSON: as for `memlens import`.
    """
    from memlens.importing import pulling

    with output.progress_line() as progress:
        snapshot = pulling.pull(service, scope, base_url, name, out, progress)
    _report(snapshot, as_json)


@click.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the stored snapshots.

    JSON: an array, each with name, layouts, claims, memories, messages, imported_at, sources,
    analysed_with, and earlier: the names of its earlier versions, newest first.
    """
    from memlens.store.catalog import list_exports, list_snapshots

    if as_json:
        output.print_json([_describe(manifest) for manifest in list_exports()])
    elif manifests := list_snapshots():
        output.print_table(
            ["Name", "Layouts", "Holds", "Messages", "Imported"],
            [[m.name, ", ".join(m.layouts), m.size, m.messages, m.local_minute] for m in manifests],
        )
    else:
        output.say("No snapshots yet. Add one with: memlens import PATH")


@click.command()
@click.argument("name")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@words_option
@json_option
def refresh(name: str, paths: tuple[str, ...], words: bool, as_json: bool) -> None:
    """Read a stored export again, and keep its previous version.

    NAME is the snapshot's name. It is read from where it came, or from each PATH, such as a newer
    download. Another assistant's or person's export is refused.

    JSON: as for `memlens import`.
    """
    from memlens.importing import importer
    from memlens.runtime.shell import command
    from memlens.store import catalog

    last = catalog.find(name)
    with output.progress_line() as progress:
        sources = [importer.expand(path) for path in paths]
        snapshot = importer.refresh(name, sources, progress, False if words else None)
    _report(snapshot, as_json)
    if last and last.fingerprint == snapshot.manifest.fingerprint:
        output.warn("Nothing has changed.")
    elif earlier := catalog.earlier_versions(name):
        output.warn(f"To see what changed: {command('memlens', 'diff', earlier[0].name, name)}")


@click.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Rename a snapshot, also in its runs, reviews and earlier versions.

    NAME is the snapshot's name, and NEW_NAME one that no other has.

    JSON: renamed and name.
    """
    from memlens.review import renaming

    new_name = renaming.rename(name, new_name)
    if as_json:
        output.print_json({"renamed": name, "name": new_name})
    else:
        output.say(f"Renamed “{name}” to “{new_name}”.")


@click.command()
@click.argument("export")
@click.argument("option", required=False)
@json_option
def choose(export: str, option: str | None, as_json: bool) -> None:
    """Settle what an export leaves unclear, such as who you are or which column is the memory.

    EXPORT is a snapshot's name or a path. OPTION answers the first question that offers it, open
    ones first, and is remembered for later imports. Without it, the questions are listed.

    JSON: an array of questions, each with path, question, options, chosen and is_answered.
    """
    from dataclasses import replace

    from memlens.importing.choosing import answer
    from memlens.importing.importer import open_export

    with output.progress_line() as progress:
        snapshot = open_export(export, progress, with_models=False)
        choices = snapshot.choices()
        if option is not None:
            if not (choice := next((c for c in choices if option in c.offered), None)):
                offers = ", ".join(name for other in choices for name in other.offered) or "none"
                raise MemlensError(f"No question offers “{option}”. The options are: {offers}.")
            answer(snapshot, choice, option, progress)
            choices = [replace(choice, chosen=option, is_answered=True)]
    if as_json:
        keys = ("path", "question", "chosen", "is_answered")
        output.print_json(
            [{k: getattr(c, k) for k in keys} | {"options": c.offered} for c in choices]
        )
        return
    for choice in choices:
        output.say(output.choice_sentence(choice))
    if not choices:
        output.say("This export leaves nothing to choose.")


@click.command()
@click.argument("name")
@words_option
@json_option
def analyse(name: str, words: bool, as_json: bool) -> None:
    """Analyse a stored snapshot again.

    NAME is the snapshot's name.

    JSON: analysed_with and limits.
    """
    from memlens.importing.importer import reanalyse
    from memlens.reports import method
    from memlens.store import catalog

    with output.progress_line() as progress:
        snapshot = reanalyse(catalog.open_snapshot(name), progress, False if words else None)
    output.print_limits(snapshot)
    if as_json:
        analysed_with = snapshot.manifest.analysed_with
        output.print_json({"analysed_with": analysed_with, "limits": method.limits(snapshot)})
    else:
        output.say(method.how_checked(snapshot))


@click.command()
@click.argument("name")
@click.option(
    "--with-runs-and-reviews/--keep-runs-and-reviews",
    "with_all",
    default=None,
    help="Delete or keep the runs, reviews, guide rules and saved tests that quote it. With "
    "neither, a terminal asks and a script keeps them.",
)
@json_option
def remove(name: str, with_all: bool | None, as_json: bool) -> None:
    """Delete a snapshot, its earlier versions and the answers kept for it.

    NAME is the snapshot's name. The export that it was made from is not touched.

    JSON: removed.
    """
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


def _report(snapshot: "Snapshot", as_json: bool) -> None:
    from memlens.reports.overview import LIST_PROMPT, missing_memory, reading

    output.print_warnings(snapshot)
    output.print_open_choices(snapshot, snapshot.name)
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


def _describe(manifest: "Manifest") -> dict[str, Any]:
    from memlens.store.catalog import earlier_versions

    earlier = [version.name for version in earlier_versions(manifest.name)]
    counts = ("claims", "memories", "messages")
    fields = ("name", "layouts", *counts, "imported_at", "sources", "analysed_with")
    return {field: getattr(manifest, field) for field in fields} | {"earlier": earlier}


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
