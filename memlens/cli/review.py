"""The `review` commands: the queue, worksheets and decisions."""

from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.review.queue import QueueItem
    from memlens.store.snapshot import Snapshot


@click.group()
def review() -> None:
    """Audit memories, and keep your decisions about them.

    CLAIM is an id from `review queue`, or words that only one memory has.
    """


@review.command("queue")
@click.argument("export")
@click.option("--all", "with_done", is_flag=True, help="Include the reviews that are done.")
@json_option
def queue_(export: str, with_done: bool, as_json: bool) -> None:
    """List the claims that need a decision, the most pressing first.

    EXPORT is a snapshot's name or a path.

    JSON: an array, each with id, claim, state, severity, findings, decision, reopened and due.
    """
    from memlens.review.queue import queue

    entries = queue(output.open_with_warnings(export))
    rows = [_summary(entry) for entry in entries if with_done or entry.state != "done"]
    if as_json:
        output.print_json(rows)
    elif rows:
        columns = ("id", "state", "severity", "findings", "claim")
        cells = (row | {"findings": ", ".join(row["findings"])} for row in rows)
        output.print_table(columns, [[row[column] for column in columns] for row in cells])
    else:
        output.say("Nothing is waiting for a decision.")


@review.command()
@click.argument("export")
@click.argument("claim")
@json_option
def show(export: str, claim: str, as_json: bool) -> None:
    """Show a claim's worksheet.

    EXPORT is a snapshot's name or a path. CLAIM is an id from `review queue`, or words that only
    one memory has.

    JSON: the keys of `review queue`, and standing, worksheet, edited, run and history.
    """
    _show(*_find(export, claim), as_json)


@review.command()
@click.argument("export")
@click.argument(
    "decision", type=click.Choice(["keep", "narrow", "correct", "forget", "ask", "dismiss"])
)
@click.argument("claims", metavar="[CLAIM]...", nargs=-1)
@click.option(
    "--finding",
    metavar="RULE",
    help="Also decide every waiting claim that has this kind of finding.",
)
@click.option(
    "--wording", default="", help="For narrow and correct: what memory should hold instead."
)
@click.option(
    "--recheck",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Reopen the review on this day.",
)
@json_option
def decide(
    export: str,
    decision: Any,
    claims: tuple[str, ...],
    finding: str | None,
    wording: str,
    recheck: datetime | None,
    as_json: bool,
) -> None:
    """Save a decision about claims. It changes no memory.

    EXPORT is a snapshot's name or a path. Each CLAIM is an id from `review queue`, or words that
    only one memory has.

    The decision is keep (true as worded), narrow (true of less), correct (wrong), forget, ask (the
    assistant should ask first) or dismiss (the finding is mistaken or harmless).

    JSON: an array, each with id, claim and state.
    """
    from memlens.review import deciding
    from memlens.review.queue import find_item, queue

    snapshot = output.open_with_warnings(export)
    entries = queue(snapshot)
    chosen = [find_item(snapshot, entries, claim) for claim in claims]
    chosen += [e for e in entries if finding in e.groups and e.state in ("open", "reopened")]
    if not chosen:
        problem = f"No waiting claim has the finding “{finding}”." if finding else "Name a claim."
        raise MemlensError(f"{problem} See them with: memlens review queue EXPORT")
    distinct = list({entry.id: entry for entry in chosen}.values())
    saved = deciding.decide(snapshot, distinct, decision, wording, recheck and recheck.date())
    if as_json:
        output.print_json(
            [{"id": stored.id, "claim": stored.claim, "state": stored.state} for stored in saved]
        )
    else:
        output.print_table(("id", "state", "claim"), [(r.id, r.state, r.claim) for r in saved])


@review.command()
@click.argument("export")
@click.argument("claim")
@click.option(
    "--set",
    "fields",
    metavar="FIELD=TEXT",
    multiple=True,
    help="Write over a field, as `review show --json` names it. Empty text resets it. Can be "
    "repeated.",
)
@click.option(
    "--verified", is_flag=True, help="Record that you checked the claim against its source today."
)
@click.option("--run", metavar="RUN", help="Link the eval run that verifies the claim.")
@json_option
def edit(
    export: str, claim: str, fields: tuple[str, ...], verified: bool, run: str | None, as_json: bool
) -> None:
    """Change a claim's worksheet.

    EXPORT is a snapshot's name or a path. CLAIM is an id from `review queue`, or words that only
    one memory has.

    JSON: as for `review show`.
    """
    from memlens.review import deciding
    from memlens.review.queue import find_item, queue

    if not (fields or verified or run) or not all("=" in field for field in fields):
        raise MemlensError("Give --set FIELD=TEXT, --verified or --run RUN.")
    snapshot, entry = _find(export, claim)
    if run:
        saved = deciding.link_run(snapshot, entry, run)
    if fields:
        saved = deciding.edit(snapshot, entry, dict(field.split("=", 1) for field in fields))
    if verified:
        saved = deciding.mark_verified(snapshot, entry)
    _show(snapshot, find_item(snapshot, queue(snapshot), saved.id), as_json)


@review.command()
@click.argument("export")
@click.argument("claim")
def scenario(export: str, claim: str) -> None:
    """Print a decision as a scenario, for `fix` and `eval`.

    EXPORT is a snapshot's name or a path. CLAIM is an id from `review queue`, or words that only
    one memory has.
    """
    from memlens.review.verification import scenario_for

    snapshot, entry = _find(export, claim)
    if not entry.review:
        raise MemlensError("Decide about it first, with: memlens review decide")
    output.say(scenario_for(snapshot, entry.review).to_yaml().rstrip())


@review.command("export")
@click.argument("export")
@click.option("--all", "with_open", is_flag=True, help="Include the claims not yet reviewed.")
def export_(export: str, with_open: bool) -> None:
    """Print the reviews as Markdown.

    EXPORT is a snapshot's name or a path.
    """
    from memlens.review.queue import queue
    from memlens.review.sheets import to_markdown

    snapshot = output.open_with_warnings(export)
    entries = [entry for entry in queue(snapshot) if with_open or entry.review]
    output.say(to_markdown(snapshot, entries).rstrip())


@review.command()
@click.argument("names", metavar="REVIEW...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Delete reviews, with the passages that they keep.

    Each REVIEW is an id from `review queue --all`.
    """
    from memlens.review.reviews import remove_review

    for name in names:
        remove_review(name)


def _find(export: str, claim: str) -> tuple["Snapshot", "QueueItem"]:
    from memlens.review.queue import find_item, queue

    snapshot = output.open_with_warnings(export)
    return snapshot, find_item(snapshot, queue(snapshot), claim)


def _summary(entry: "QueueItem") -> dict[str, Any]:
    saved = {name: getattr(entry.review, name, None) for name in ("decision", "reopened", "due")}
    findings = {"severity": entry.severity, "findings": entry.groups}
    return {"id": entry.id, "claim": entry.claim, "state": entry.state, **findings, **saved}


def _show(snapshot: "Snapshot", entry: "QueueItem", as_json: bool) -> None:
    from memlens.language.dates import moment
    from memlens.review.sheets import STANDINGS, sheet
    from memlens.review.worksheet import FIELDS

    filled = sheet(snapshot, entry)
    if as_json:
        rest = {"standing": filled.standing, "worksheet": filled.fields, "edited": filled.edited}
        past = {"run": filled.run and filled.run.run, "history": list(map(asdict, filled.history))}
        output.print_json(_summary(entry) | rest | past)
        return
    output.say(f"{entry.id}: {entry.state}. {STANDINGS[filled.standing]}.\n")
    width = max(map(len, FIELDS.values())) + 2
    for name, text in filled.fields.items():
        output.say(FIELDS[name].ljust(width) + text.replace("\n", "\n" + " " * width))
    for event in filled.history:
        output.say(f"  {moment(event.time)}: {event.what}")
