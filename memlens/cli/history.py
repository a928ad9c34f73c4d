"""The commands that show how memory changed: `diff`, `history` and `lost`."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option, open_for, owner_option

if TYPE_CHECKING:
    from memlens.records import Claim
    from memlens.reports.history.diff import Change, Diff
    from memlens.reports.history.timeline import Day, Event


@click.command()
@click.argument("before")
@click.argument("after")
@click.option(
    "--earlier",
    metavar="EXPORT",
    multiple=True,
    help="A still older export, to find what is back after removal. Can be repeated.",
)
@json_option
def diff(before: str, after: str, earlier: tuple[str, ...], as_json: bool) -> None:
    """Compare two exports by meaning.

    BEFORE and AFTER are each a snapshot's name or a path. Lists what was lost, changed, added,
    reworded or moved.

    JSON: removed, changed, added, returned, reworded, moved, unchanged and alerts.
    """
    from memlens.judging.choice import choose
    from memlens.reports.history.diff import diff as compare
    from memlens.runtime.progress import silent

    old, new, *older = map(output.open_with_warnings, (before, after, *earlier))
    if why_not := choose(silent)[1]:
        output.warn(f"Comparing by words alone. {why_not}")
    compared = compare(old, new, older)
    if as_json:
        output.print_json(_diff_json(compared))
    else:
        say_diff(compared)


@click.command()
@click.argument("export")
@click.option(
    "--on",
    "chosen",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Show memory as it stood at the end of this day, in local time.",
)
@owner_option
@json_option
def history(export: str, chosen: datetime | None, owner: str | None, as_json: bool) -> None:
    """List when each memory came and went, or show memory on a day.

    EXPORT is a snapshot's name or a path.

    JSON: events and undated. With --on: date, held and uncertain.
    """
    from memlens.language.sentences import count, shorten
    from memlens.reports.history.timeline import ACTIONS, timeline

    dated = timeline(open_for(export, owner), owner)
    if chosen:
        _print_day(dated.on(chosen.date()), as_json)
    elif as_json:
        events = list(map(_event_json, dated.events))
        output.print_json({"events": events, "undated": _memories(dated.undated)})
    else:
        for event in dated.events:
            was = f" (was “{shorten(event.old.text)}”)" if event.old and event.memory else ""
            view = f"  [{subject.view.title}]" if (subject := event.memory or event.old) else ""
            what = f"{ACTIONS[event.action]}: {shorten(event.text, 200)}"
            output.say(f"{event.when}  {what}{was}{view}")
        changes = count(len(dated.events), "dated change")
        output.say(f"{changes}; {count(len(dated.undated), 'memory', 'memories')} without a date.")


@click.command()
@click.argument("export")
@json_option
def lost(export: str, as_json: bool) -> None:
    """List what was never stored, was rejected, or was dropped.

    EXPORT is a snapshot's name or a path.

    JSON: unsaved, rejected and dropped.
    """
    from memlens.language.dates import day
    from memlens.language.sentences import shorten
    from memlens.reports.history.loss import TITLES
    from memlens.reports.history.losses import losses

    all_losses = losses(output.open_with_warnings(export))
    if as_json:
        rows = [
            asdict(replace(loss, saved=None)) | {"saved": _memory(loss.saved)}
            for loss in all_losses
        ]
        output.print_json({kind: [row for row in rows if row["kind"] == kind] for kind in TITLES})
        return
    for kind, title in TITLES.items():
        own = [loss for loss in all_losses if loss.kind == kind]
        output.say(f"{title} ({len(own):,})")
        for loss in own:
            when = f"{day(loss.time)}, " if loss.time else ""
            saved = f" It is held in {loss.saved.place}." if loss.saved else ""
            output.say(f"  {shorten(loss.text, 300)}  [{when}{loss.place}]\n    {loss.why}{saved}")


def _diff_json(compared: "Diff") -> dict[str, Any]:
    """The changes by kind. What is back after removal is listed under `added` too."""
    groups = {
        "removed": compared.of("lost"),
        "changed": compared.of("changed"),
        "added": compared.of("returned", "added"),
        "returned": compared.of("returned"),
        "reworded": compared.of("reworded"),
        "moved": compared.of("moved"),
    }
    listed = {name: list(map(_change_json, changes)) for name, changes in groups.items()}
    return listed | {"unchanged": compared.unchanged, "alerts": compared.alerts}


def say_diff(compared: "Diff") -> None:
    from memlens.language.sentences import count, listed, shorten
    from memlens.reports.history.diff import TITLES

    for kind, title in TITLES.items():
        if not (changes := compared.of(kind)):
            continue
        output.say(f"{title} ({len(changes):,})")
        for alert in compared.alerts if kind == "lost" else ():
            output.say(f"  ! {alert}")
        for change in changes:
            if change.was and change.was.text != change.memory.text:
                output.say(f"  - {shorten(change.was.statement, 300)}")
            sign = {"lost": "-", "moved": "="}.get(kind, "+")
            output.say(f"  {sign} {shorten(change.memory.statement, 300)}  [{change.memory.place}]")
            if change.note:
                output.say(f"      {change.note}")
            if places := list(dict.fromkeys(memory.place for memory in change.survivors)):
                output.say(f"      The earlier claim is still in {listed(places[:5])}.")
        output.say()
    output.say(f"{count(compared.unchanged, 'memory', 'memories')} unchanged.")


def _print_day(stood: "Day", as_json: bool) -> None:
    from memlens.language.sentences import shorten

    if as_json:
        groups = {"held": _memories(stood.held), "uncertain": _memories(stood.uncertain)}
        output.print_json({"date": stood.date} | groups)
        return
    for title, memories in (("In memory", stood.held), ("Not known for that day", stood.uncertain)):
        output.say(f"{title} ({len(memories):,})")
        for memory in memories:
            where = memory.view.title + (
                ", already replaced" if memory.id in stood.replaced else ""
            )
            output.say(f"  {shorten(memory.statement, 300)}  [{where}]")


def _change_json(change: "Change") -> dict[str, Any]:
    is_lost = change.kind == "lost"
    before, after = (change.memory, None) if is_lost else (change.was, change.memory)
    return output.memory_json(change.memory) | {
        "kind": change.kind,
        "before": _memory(before),
        "after": _memory(after),
        "note": change.note,
        "survivors": _memories(change.survivors),
    }


def _event_json(event: "Event") -> dict[str, Any]:
    fields = {name: getattr(event, name) for name in ("time", "after", "known", "action", "text")}
    return fields | {
        "owner": event.owner,
        "memory": _memory(event.memory),
        "old": _memory(event.old),
    }


def _memory(memory: "Claim | None") -> dict[str, Any] | None:
    return output.memory_json(memory) if memory else None


def _memories(memories: "list[Claim]") -> list[dict[str, Any]]:
    return list(map(output.memory_json, memories))
