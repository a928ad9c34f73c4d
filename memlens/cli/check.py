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
    from memlens.reports.checkup import Checkup
    from memlens.reports.findings import Problem
    from memlens.reports.loading import Loading
    from memlens.store.snapshot import Snapshot

MOST_OF_A_RULE = 50
MOST_OWNERS = MOST_REASONS = 8


@click.command()
@click.argument("export")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit with status 1 if any finding is at least this severe.",
)
@click.option("--all", "in_full", is_flag=True, help="Shorten no list.")
@judge_options
@json_option
def check(
    export: str, fail_on: Severity | None, in_full: bool, as_json: bool, **options: Any
) -> None:
    """Say what an export's memory loads, what is wrong with it, and what was not checked.

    EXPORT is a snapshot's name or a path. Without --all or --json, the 50 most pressing findings
    of each rule are printed. Exits 3 if a judge left something out.

    JSON: an array of findings, each with rule, severity, claim, detail, headline, card, path
    and line.
    """
    from memlens.reports.checkup import checkup
    from memlens.reports.findings import problems

    judge = chosen_judge(options)
    snapshot = output.open_with_warnings(export, with_limits=as_json)
    findings, rows = problems(snapshot), None
    if as_json:
        rows = [
            {"rule": p.rule, "severity": p.severity, "claim": memory.id, "detail": p.detail}
            | {"headline": p.headline, "card": p.id, "path": memory.path, "line": memory.line}
            for p in findings
            for memory in p.memories
        ]
    else:
        _say_checkup(snapshot, checkup(snapshot), export, in_full)
    is_complete = not judge or _say_conflicts(judge, snapshot, rows)
    if as_json:
        output.print_json(rows)
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on else ()
    if any(problem.severity in failing for problem in findings):
        raise SystemExit(1)
    if not is_complete:
        raise SystemExit(3)


def _say_checkup(snapshot: "Snapshot", report: "Checkup", export: str, in_full: bool) -> None:
    from memlens.language.sentences import count
    from memlens.reports import method

    output.say(report.read.sentence())
    _say_loading(report.loading, in_full)
    output.say()
    _say_problems(report.problems, export, in_full)
    if report.problems:
        severities = Counter(problem.severity for problem in report.problems)
        each = ", ".join(f"{severities[name]:,} {name}" for name in SEVERITIES if severities[name])
        output.say(f"{count(len(report.problems), 'finding')}: {each}.")
    elif snapshot.manifest.claims:
        output.say("No findings in what could be checked." if report.unchecked else "No findings.")
    else:
        output.say("There was no memory to check.")
    if report.can_be_tidied:
        output.say(f"To clear out the clutter: {command('memlens', 'tidy', export)}")
    if report.unchecked:
        output.say("\nNot checked:")
    for gap in report.unchecked:
        output.say(f"  - {gap.sentence(in_full)}")
    if method.used_models(snapshot) and snapshot.manifest.claims:
        output.say(method.how_checked(snapshot))


def _say_loading(loading: "Loading", in_full: bool) -> None:
    starts = loading.starts[: None if in_full else MOST_OWNERS]
    for start in starts:
        output.say(f"\n{start.title}")
        for file in start.loaded:
            output.say(f"  {'!' if file.warning else '-'} {file.name}: {file.size}")
            if file.warning:
                output.say(f"    {file.warning}")
    if more := len(loading.starts) - len(starts):
        output.say(f"Profiles or projects that are less full: {more:,} more, which --all lists.")
    if sentences := loading.sentences():
        output.say("\n".join(["", *sentences]))
    never = loading.never[: None if in_full else MOST_REASONS]
    if never:
        output.say("\nNever loads:")
    for unloaded in never:
        output.say(f"  - {unloaded.sentence(in_full)}")
    if more := len(loading.never) - len(never):
        output.say(f"  - For other reasons: {more:,} more, which --all lists.")


def _say_problems(problems: "list[Problem]", export: str, in_full: bool) -> None:
    from memlens.reports.places import places_of

    rules: Counter[str] = Counter()
    for problem in problems:
        rules[problem.rule] += 1
        if in_full or rules[problem.rule] <= MOST_OF_A_RULE:
            output.say(f"{problem.severity.upper()} {problem.rule}: {problem.headline}")
            output.say(f"  {problem.detail}")
            output.say_places(places_of(problem), in_full)
            if problem.is_about_truth:
                fix = command("memlens", "fix", "--finding", problem.id, "--export", export)
                output.say(f"  To correct it: {fix}")
            output.say()
    for rule, number in rules.items():
        if number > MOST_OF_A_RULE and not in_full:
            output.say(f"{rule}: {number - MOST_OF_A_RULE:,} more, which --all lists.")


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
