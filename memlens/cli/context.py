"""The `context` command."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option

if TYPE_CHECKING:
    from memlens.context import Part
    from memlens.context.past import Exchange, PastSession
    from memlens.context.report import SessionReport

_SIZE = click.IntRange(1, 10**9)


@click.command()
@click.argument("export")
@click.option(
    "--question",
    metavar="TEXT",
    help="Add what this question would retrieve, and list near misses.",
)
@click.option(
    "--session",
    "kind",
    metavar="KIND",
    help="The kind of session, such as main, group or subagent. By default the assistant's first.",
)
@click.option(
    "--owner",
    metavar="NAME",
    help="The profile or agent. By default the one with the most memories.",
)
@click.option(
    "--project",
    metavar="NAME",
    help="The project that the session is in. Without it, projects' own memory is left out.",
)
@click.option(
    "--version",
    metavar="RELEASE",
    help="Build the session as this release of the assistant does, instead of the export's own.",
)
@click.option(
    "--budget",
    type=_SIZE,
    metavar="N",
    help="The budget for each file, in characters, instead of the export's own.",
)
@click.option(
    "--total-budget",
    type=_SIZE,
    metavar="N",
    help="The budget for all files together, in characters, instead of the export's own.",
)
@click.option(
    "--day",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The day on which the session starts, if it loads recent daily notes. By default that"
    " of the newest note.",
)
@click.option(
    "--past",
    is_flag=True,
    help="Show what past answers were really given, instead of a fresh session.",
)
@json_option
def context(
    export: str,
    question: str | None,
    day: datetime | None,
    past: bool,
    as_json: bool,
    **session: Any,
) -> None:
    """Show what a fresh session is given.

    EXPORT is a snapshot's name or a path. The text goes to standard output. Cuts, assumptions and
    near misses go to standard error.

    JSON: text, parts, owner, total_budget, notes, reach, cut_conflicts, archive, near_misses and
    near_misses_note. With --past, an array of sessions.
    """
    from memlens.context import Session, context_builder
    from memlens.context.past import past_sessions
    from memlens.context.report import report

    snapshot = output.open_with_warnings(export)
    builder = context_builder(snapshot, Session(day=day.date() if day else None, **session))
    if past:
        sessions = past_sessions(snapshot, builder.session.owner)
        if as_json:
            output.print_json(list(map(_session_json, sessions)))
        else:
            _print_past(sessions)
    elif as_json:
        output.print_json(_json(report(snapshot, builder, question)))
    else:
        _print(report(snapshot, builder, question))


def _print(report: "SessionReport") -> None:
    from memlens.language.sentences import count, shorten

    if report.context.text:
        output.say(report.context.text)
    else:
        output.warn("This session is given no memory. Try --question, to see what a search adds.")
    for note in report.context.notes:
        output.warn(f"Note: {note}")
    for part in report.context.parts:
        if part.block.reason:
            lost = count(len(part.left_out), "memory", "memories")
            output.warn(f"{part.path}: {part.block.reason} Left out: {lost}.")
        if part.approximate:
            output.warn(f"{part.view.title} is approximate. {part.method}")
        if part.delivery == "assumed":
            output.warn(f"{part.view.title} is assumed to load; the export does not say.")
    for cut, loaded in report.rivals:
        output.warn(f"“{shorten(cut.text)}” is cut, while “{shorten(loaded.text)}” is given.")
    for archive in report.archives:
        for message in archive.hits:
            output.warn(f"A search of {archive.view.title.lower()} finds: {shorten(message.text)}")
    for miss in report.misses.nearest:
        output.warn(f"Near miss: “{shorten(miss.text)}” {miss.reason}")


def _json(report: "SessionReport") -> dict[str, Any]:
    parts = zip(report.context.parts, report.spent, strict=True)
    return {
        "text": report.context.text,
        "parts": [_part_json(part) | {"spent": spent} for part, spent in parts],
        "owner": report.owner,
        "total_budget": report.context.total_budget,
        "notes": report.context.notes,
        "reach": {key: {"memories": n, "chars": size} for key, (n, size) in report.reach.items()},
        "cut_conflicts": [{"cut": cut.id, "given": loaded.id} for cut, loaded in report.rivals],
        "archive": [
            {"message": hit.id, "session": hit.session, "text": hit.text, "method": archive.method}
            for archive in report.archives
            for hit in archive.hits
        ],
        "near_misses": [
            {
                "id": miss.record.id,
                "path": miss.record.path,
                "text": miss.text,
                "reason": miss.reason,
            }
            for miss in report.misses.nearest
        ],
        "near_misses_note": report.misses.note,
    }


def _part_json(part: "Part") -> dict[str, Any]:
    block = part.block
    return {
        "layout": part.view.layout,
        "view": part.view.name,
        "path": part.path,
        "given": part.delivery,
        "text": part.text,
        "chars": block.size,
        "used": block.used,
        "budget": block.budget,
        "reason": block.reason,
        "cut": [{"line": line if part.is_file else None, "text": text} for line, text in part.cuts],
        "claims": [memory.id for memory in part.memories],
        "left_out": [memory.id for memory in part.left_out],
        "known": part.view.known,
        "method": part.method,
        "approximate": part.approximate,
    }


def _print_past(sessions: "list[PastSession]") -> None:
    from memlens.language.sentences import shorten

    if not sessions:
        output.say("This export does not record what past answers were given.")
    for session in sessions:
        output.say(f"Session {session.name}{' (ran on a frozen snapshot)' * bool(session.frozen)}")
        for exchange in session.exchanges:
            for label, message in (("Asked", exchange.question), ("Answer", exchange.answer)):
                if message:
                    output.say(f"  {label}: {shorten(message.text)}")
            for prompt in exchange.prompts:
                sent = shorten(prompt.text) or f"{prompt.sent_chars} of {prompt.file_chars} sent"
                output.say(f"    Prompt, {prompt.view}: {sent}")
            for memory, how in exchange.recalled:
                output.say(f"    {how.capitalize()}: {shorten(memory.text)}")
            for change in exchange.outdated:
                output.say(f"    Already corrected: {shorten(change.old.text)}")


def _session_json(session: "PastSession") -> dict[str, Any]:
    return {
        "session": session.name,
        "started": session.started,
        "frozen": bool(session.frozen),
        "exchanges": list(map(_exchange_json, session.exchanges)),
    }


def _exchange_json(exchange: "Exchange") -> dict[str, Any]:
    return {
        "question": exchange.question and exchange.question.text,
        "answer": exchange.answer and exchange.answer.text,
        "prompt": [
            {key: getattr(prompt, key) for key in ("view", "text", "sent_chars", "file_chars")}
            for prompt in exchange.prompts
        ],
        "injected": [message.text for message in exchange.injected],
        "recalled": [
            {"claim": memory.id, "text": memory.text, "how": how}
            for memory, how in exchange.recalled
        ],
        "outdated": [
            {
                "old": change.old.text,
                "new": change.new and change.new.text,
                "corrected": change.time,
            }
            for change in exchange.outdated
        ],
    }
