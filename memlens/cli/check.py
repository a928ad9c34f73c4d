"""The `check` command."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.judge import ChosenJudge, chosen_judge, judge_options
from memlens.cli.options import json_option
from memlens.records import SEVERITIES, Severity
from memlens.runtime.shell import command

if TYPE_CHECKING:
    from memlens.reports.findings import Problem
    from memlens.store.snapshot import Snapshot

MOST_OF_A_RULE = 50


@click.command()
@click.argument("export")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit with status 1 if any finding is at least this severe.",
)
@judge_options
@json_option
def check(export: str, fail_on: Severity | None, as_json: bool, **options: Any) -> None:
    """List what is wrong with an export's memory.

    EXPORT is a snapshot's name or a path. Without --json, the 50 most pressing findings of each
    rule are printed. Exits 3 if a judge left something out.

    JSON: an array, each with rule, severity, claim, detail, headline, card, path and line.
    """
    from memlens.reports.findings import problems
    from memlens.reports.method import how_checked
    from memlens.reports.overview import reading

    judge = chosen_judge(options)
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
    is_complete = not judge or _say_conflicts(judge, snapshot, rows)
    if as_json:
        output.print_json(rows)
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on else ()
    if any(problem.severity in failing for problem in findings):
        raise SystemExit(1)
    if not is_complete:
        raise SystemExit(3)


def _say_problems(problems: "list[Problem]", export: str) -> None:
    rules: Counter[str] = Counter()
    for problem in problems:
        rules[problem.rule] += 1
        if rules[problem.rule] <= MOST_OF_A_RULE:
            output.say(f"{problem.severity.upper()} {problem.rule}: {problem.headline}")
            output.say(f"  {problem.detail}")
            output.say_places(problem.memories)
            if problem.is_about_truth:
                fix = command("memlens", "fix", "--finding", problem.id, "--export", export)
                output.say(f"  To correct it: {fix}")
            output.say()
    for rule, number in rules.items():
        if number > MOST_OF_A_RULE:
            output.say(f"{rule}: {number - MOST_OF_A_RULE:,} more, which --json lists.")


def _say_conflicts(judge: ChosenJudge, snapshot: "Snapshot", rows: list[Any] | None) -> bool:
    """Print the judge's conflicts, or add them to `rows`. True if nothing was left out."""
    from memlens.eval import second_opinion

    inquiry = second_opinion.Conflicts(snapshot, judge.answerer)
    report = judge.consult(inquiry, snapshot)
    headline = f"A conflict, in the opinion of {report.model}"
    if rows is not None:
        blank = dict.fromkeys(("severity", "claim", "card", "path", "line", "quote", "related"))
        blank |= {"judge": report.model}
        rows += [
            blank
            | {
                "rule": "judge-conflict",
                "headline": headline,
                "detail": conflict.why,
                "quote": quote,
            }
            | {"claim": memory.id, "related": other.id, "path": memory.path, "line": memory.line}
            for conflict in report.judgements
            for memory, other, quote in zip(
                conflict.memories, reversed(conflict.memories), conflict.quotes, strict=True
            )
        ]
        gap = blank | {"rule": "judge-gap", "headline": "The judge's reading is incomplete"}
        rows += [gap | {"detail": detail} for detail in report.gaps]
    else:
        for conflict in report.judgements:
            output.say(f"\nOPINION {headline}\n  {conflict.why}".rstrip())
            for memory, quote in zip(conflict.memories, conflict.quotes, strict=True):
                output.say(f"  - {memory.place}: “{quote}”")
        output.say(f"\n{inquiry.summary(report)}")
    for detail in report.gaps:
        (output.say if rows is None else output.warn)(detail)
    return not report.gaps
