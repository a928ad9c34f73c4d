"""The `compare` command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.reports.compare.sharing import Shared
    from memlens.store.snapshot import Snapshot

MOST_COMPARED = 5_000


@click.command()
@click.argument("exports", metavar="[EXPORT]...", nargs=-1)
@click.option(
    "--layout",
    "names",
    metavar="NAME",
    multiple=True,
    help="Describe how this layout keeps memory. Can be repeated.",
)
@json_option
def compare(exports: tuple[str, ...], names: tuple[str, ...], as_json: bool) -> None:
    """Measure exports side by side, or describe vendors.

    Each EXPORT is a snapshot's name or a path. For exactly two, also says what they agree and
    disagree on. With none, describes how each vendor lays out memory.

    JSON: layouts, exports and agreement.
    """
    snapshots = [output.open_with_warnings(export) for export in exports]
    report = {
        "layouts": _designs(names) if names or not exports else [],
        "exports": [_measures(snapshot) for snapshot in snapshots],
        "agreement": _agreement(*snapshots) if len(snapshots) == 2 else None,
    }
    if as_json:
        output.print_json(report)
    else:
        _say(report)


def _designs(names: tuple[str, ...]) -> list[dict[str, Any]]:
    from memlens.loaders import layouts
    from memlens.reports.compare.designs import compare_designs

    known = layouts()
    if unknown := [name for name in names if name not in known]:
        raise MemlensError(f"There is no layout “{unknown[0]}”. Choose from {', '.join(known)}.")
    return [asdict(question) for question in compare_designs([known[n] for n in names or known])]


def _measures(snapshot: "Snapshot") -> dict[str, Any]:
    from memlens.reports.compare.measures import measure
    from memlens.reports.compare.sharing import sharing

    shared = sharing(snapshot)
    return asdict(measure(snapshot)) | {
        "shared": [_shared(memory) for memory in shared.memories],
        "writer_conflicts": [[_shared(side) for side in pair] for pair in shared.conflicts],
    }


def _shared(shared: "Shared") -> dict[str, Any]:
    fields = {"about": shared.about, "writer": shared.writer, "receivers": shared.receivers}
    return output.memory_json(shared.memory) | fields


def _agreement(first: "Snapshot", second: "Snapshot") -> dict[str, Any]:
    from memlens.reports.compare.agreement import agreement
    from memlens.store.inventory import inventory

    compared = agreement(inventory(first), inventory(second), MOST_COMPARED)
    if compared.note:
        output.warn(f"Note: {compared.note}")
    return {
        "agree": [list(map(output.memory_json, pair)) for pair in compared.agree],
        "disagree": [list(map(output.memory_json, pair)) for pair in compared.disagree],
        "only_first": list(map(output.memory_json, compared.only_first)),
        "only_second": list(map(output.memory_json, compared.only_second)),
    }


def _say(report: dict[str, Any]) -> None:
    from memlens.reports.labels import KNOWN

    for question in report["layouts"]:
        output.say(f"{question['group']}: {question['title']}")
        for layout, entries in question["cells"].items():
            for entry in entries:
                said = ": ".join(filter(None, (layout, entry["subject"], entry["text"])))
                output.say(f"  {said} ({KNOWN[entry['known']]})")
    if exports := report["exports"]:
        numbers = [name for name, value in exports[0].items() if not isinstance(value, list | dict)]
        rows = [[name.replace("_", " "), *(export[name] for export in exports)] for name in numbers]
        output.print_table(["", *rows[0][1:]], rows[1:])
    for ours, other in (pair for export in exports for pair in export["writer_conflicts"]):
        first, second = (
            ours["writer"] or "An unnamed writer",
            other["writer"] or "an unnamed writer",
        )
        output.say(f"{first} wrote “{ours['text']}” but {second} “{other['text']}”")
    for heading, items in (report["agreement"] or {}).items():
        output.say(f"\n{heading.replace('_', ' ').capitalize()} ({len(items):,})")
        for item in items:
            sides = item if isinstance(item, list) else [item]
            output.say("  " + " / ".join(side["text"] for side in sides))
