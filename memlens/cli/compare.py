"""The `compare` command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.loaders import Layout
    from memlens.records import Claim
    from memlens.reports.compare.agreement import Agreement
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

    JSON: layouts, maps, exports, agreement and used_models.
    """
    from memlens.reports.compare.designs import compare_designs

    described = _layouts(names) if names or not exports else []
    snapshots = [output.open_with_warnings(export) for export in exports]
    compared = _compared(*snapshots) if len(snapshots) == 2 else None
    report: dict[str, Any] = {
        "layouts": list(map(asdict, compare_designs(described))),
        "maps": list(map(_map, described)),
        "exports": [_measures(snapshot) for snapshot in snapshots],
        "agreement": compared and _agreement(compared),
        "used_models": bool(compared and compared.used_models),
    }
    if as_json:
        output.print_json(report)
    else:
        _say(report)


def _layouts(names: tuple[str, ...]) -> "list[Layout]":
    from memlens.loaders import layouts

    known = layouts()
    if unknown := [name for name in names if name not in known]:
        raise MemlensError(f"There is no layout “{unknown[0]}”. Choose from {', '.join(known)}.")
    return [known[name] for name in names or known]


def _map(layout: "Layout") -> dict[str, Any]:
    from memlens.reports.compare.maps import map_of

    vendor = map_of(layout)
    parts = [
        asdict(place)
        | {
            "label": place.label.replace("`", ""),
            "stuck": place.stuck and place.stuck._asdict(),
            "views": [view.name for view in place.views],
        }
        for place in vendor.places
    ]
    return {
        "layout": vendor.layout,
        "parts": parts,
        "flows": [flow._asdict() | {"how": flow.how._asdict()} for flow in vendor.flows],
        "limit": vendor.limit._asdict(),
    }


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


def _compared(first: "Snapshot", second: "Snapshot") -> "Agreement":
    from memlens.reports.compare.agreement import WORDS_ONLY, agreement
    from memlens.store.inventory import inventory

    compared = agreement(inventory(first), inventory(second), MOST_COMPARED)
    if not compared.used_models:
        output.warn(f"Note: {WORDS_ONLY} “memlens analyse NAME” gets the local models.")
    if compared.note:
        output.warn(f"Note: {compared.note}")
    return compared


def _agreement(compared: "Agreement") -> dict[str, Any]:
    return {
        "agree": [list(map(_side, pair)) for pair in compared.agree],
        "disagree": [list(map(_side, pair)) for pair in compared.disagree],
        "only_first": list(map(output.memory_json, compared.only_first)),
        "only_second": list(map(output.memory_json, compared.only_second)),
    }


def _side(memories: "list[Claim]") -> dict[str, Any]:
    first, *others = map(output.memory_json, memories)
    return first | {"also": others}


def _say(report: dict[str, Any]) -> None:
    from memlens.reports.labels import KNOWN

    for vendor in report["maps"]:
        _say_map(vendor)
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
    if report["agreement"]:
        _say_agreement(report["agreement"])


def _say_map(vendor: dict[str, Any]) -> None:
    from memlens.reports.compare.maps import LANE_TITLES
    from memlens.reports.labels import KNOWN, REACH

    def stated(fact: dict[str, str]) -> str:
        return f"{fact['text']} ({KNOWN[fact['known']]})"

    output.say(vendor["layout"])
    for lane, title in LANE_TITLES.items():
        parts = [part for part in vendor["parts"] if part["lane"] == lane]
        output.say(f"  {title}{'' if parts else ': none known'}")
        for flow in (flow for flow in vendor["flows"] if flow["target"] == lane):
            output.say(f"    From {flow['source']}: {stated(flow['how'])}")
        for part in parts:
            sent = ", ".join(filter(None, (REACH[part["reach"]].lower(), part["budget"])))
            output.say(f"    {part['label']}: {sent} ({KNOWN[part['known']]})")
            if part["stuck"]:
                output.say(f"      A correction can get stuck: {stated(part['stuck'])}")
    output.say(f"  Prompt: {stated(vendor['limit'])}\n")


def _say_agreement(compared: dict[str, Any]) -> None:
    unsent = {"cut": " [cut by a budget]", "stored": " [never loaded]"}
    for heading in ("disagree", "agree", "only_first", "only_second"):
        output.say(f"\n{heading.replace('_', ' ').capitalize()} ({len(compared[heading]):,})")
        for item in compared[heading]:
            sides = item if isinstance(item, list) else [item]
            output.say("  " + " / ".join(s["text"] + unsent.get(s["reach"], "") for s in sides))
