"""Commands that read a snapshot."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import judging, output
from memlens.records import SEVERITIES, Message, Severity
from memlens.runtime.shell import command

if TYPE_CHECKING:
    from memlens.records import Claim
    from memlens.records.conclusions import Correction
    from memlens.reports.findings import Problem
    from memlens.reports.trail import Trail

PLACES_SHOWN = 8
MOST_OF_A_RULE = 50


@click.command()
@click.argument("export")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit 1 if a finding is this severe, or more.",
)
@judging.options
@output.json_option
def check(export: str, fail_on: Severity | None, as_json: bool, **options: Any) -> None:
    """List what is wrong with an export's memory."""
    from memlens.reports.findings import problems
    from memlens.reports.method import how_checked
    from memlens.reports.overview import reading

    judge = judging.chosen(options)
    snapshot = output.open_with_warnings(export)
    findings, rows = problems(snapshot), None
    if as_json:
        rows = [
            {"rule": p.rule, "severity": p.severity, "claim": memory.id, "detail": p.detail}
            | {"headline": p.headline, "card": p.id, "path": memory.path, "line": memory.line}
            for p in findings
            for memory in p.memories
        ]
    else:
        _say_problems(findings, export)
        checked = "No findings." if snapshot.manifest.claims else "There was no memory to check."
        output.say(f"{reading(snapshot).sentence()} {'' if findings else checked}".strip())
        if snapshot.manifest.claims:
            output.say(how_checked(snapshot))
    is_complete = not judge or judging.say_conflicts(judge, snapshot, rows)
    if as_json:
        output.print_json(rows)
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on else ()
    if any(problem.severity in failing for problem in findings):
        raise SystemExit(1)
    if not is_complete:
        raise SystemExit(3)


@click.command()
@click.argument("export")
@click.argument("text")
@output.json_option
def why(export: str, text: str, as_json: bool) -> None:
    """Trace the memories that match a sentence back to their sources."""
    from memlens.language.aliases import explain
    from memlens.reports.findings import outlived
    from memlens.reports.overlap import statement_of
    from memlens.reports.search import behind
    from memlens.reports.trail import step_json, trail
    from memlens.store.inventory import inventory

    snapshot = output.open_with_warnings(export)
    held = inventory(snapshot)
    traced = [(match, trail(snapshot, match.memory)) for match in behind(held, text)]
    if as_json:
        output.print_json(
            [
                output.memory_json(match.memory)
                | {
                    "score": match.score,
                    "disagrees": match.disagrees,
                    "aliases": [asdict(alias) for alias in match.aliases],
                    "trail": [step_json(step) for step in followed.steps],
                    "quotes": [asdict(citation) for citation in followed.quotes],
                    "copies": [output.memory_json(copy) for copy in match.copies],
                    "correction": _correction_json(outlived(snapshot, match.copies)),
                }
                for match, followed in traced
            ]
        )
        return
    for match, followed in traced:
        output.say(f"{'Says otherwise: ' if match.disagrees else ''}“{match.memory.statement}”")
        for alias in match.aliases:
            output.say(f"  {explain(alias)}")
        _say_trail(followed)
        if corrected := outlived(snapshot, match.copies):
            problem = corrected[1]
            output.say(f"  {problem.headline}. {problem.detail}")
            _say_places(problem.memories)
        else:
            output.say(f"  {statement_of(held, match.copies).tally}:")
            _say_places(match.copies)
        output.say()
    if not traced:
        output.say("No memory shares enough words with that.")


@click.command()
@click.argument("export")
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@output.json_option
def sql(export: str, query: str, as_csv: bool, as_json: bool) -> None:
    """Run one read-only SELECT on a snapshot's tables."""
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


def _correction_json(corrected: "tuple[Correction, Problem] | None") -> dict[str, Any] | None:
    if not corrected:
        return None
    return asdict(corrected[0]) | {"copies": list(map(output.memory_json, corrected[1].memories))}


def _say_problems(problems: "list[Problem]", export: str) -> None:
    rules: Counter[str] = Counter()
    for problem in problems:
        rules[problem.rule] += 1
        if rules[problem.rule] <= MOST_OF_A_RULE:
            output.say(f"{problem.severity.upper()} {problem.rule}: {problem.headline}")
            output.say(f"  {problem.detail}")
            _say_places(problem.memories)
            if problem.is_about_truth:
                fix = command("memlens", "fix", "--finding", problem.id, "--export", export)
                output.say(f"  To correct it: {fix}")
            output.say()
    for rule, number in rules.items():
        if number > MOST_OF_A_RULE:
            output.say(f"{rule}: {number - MOST_OF_A_RULE:,} more, which --json lists.")


def _say_places(memories: "list[Claim]") -> None:
    from memlens.reports.labels import REACH, STATUS

    for memory in memories[:PLACES_SHOWN]:
        state = "" if memory.status == "current" else f"{STATUS[memory.status]}; "
        output.say(f"  - {memory.place} ({(state + REACH[memory.reach]).lower()})")
    if memories[PLACES_SHOWN:]:
        output.say(f"  - and {len(memories) - PLACES_SHOWN:,} more")


def _say_trail(followed: "Trail") -> None:
    from memlens.language.dates import moment
    from memlens.language.sentences import shorten
    from memlens.reports.labels import origin, place, quoted_from, speaker

    output.say(f"  {origin(followed.memory)}. {followed.end}")
    for step in followed.steps:
        source, words = step.source, shorten(step.link.passage or step.source.text, 300)
        where = place(source)
        if isinstance(source, Message):
            where = f"{speaker(source)}, {moment(source.time)}"
        output.say(f"  <- {where} ({step.link.basis}): “{words}”")
    for citation in followed.quotes:
        output.say(f"  <- {quoted_from(citation)} (cited): “{citation.quote or citation.target}”")
