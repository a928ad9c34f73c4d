"""The `suite` command."""

from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import fresh_option, json_option, server_options

if TYPE_CHECKING:
    from memlens.eval import suite as standard


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--layout",
    "layouts",
    metavar="LAYOUT",
    multiple=True,
    help="Run only on this layout. Can be repeated.",
)
@click.option(
    "--every-layout", is_flag=True, help="Replay each scenario on every layout that can hold it."
)
@click.option("--list", "list_only", is_flag=True, help="List the scenarios, and run nothing.")
@click.option(
    "--answerer",
    metavar="NAME",
    default="builtin",
    help="Who answers: builtin (the default), ollama, llama.cpp, openai or anthropic; or none,"
    " to check memory only.",
)
@server_options
@fresh_option
@json_option
def suite(
    names: tuple[str, ...],
    layouts: tuple[str, ...],
    every_layout: bool,
    list_only: bool,
    answerer: str,
    fresh: bool,
    as_json: bool,
    **server: Any,
) -> None:
    """Replay the standard corrections on invented memory.

    The memory is written in several vendors' layouts, most with a planted fault. Each NAME is a
    scenario, or one of the faults clean, copy, cut, echo, return and summary. With none, all are
    run.

    Exits 1 if a planted fault is missed, or clean memory is not judged clean.

    JSON: label, model, judged_with, time, shares, layouts and scenarios.
    """
    from memlens.eval import SUITE, AnswerCache, make_answerer
    from memlens.eval import suite as standard

    cases = standard.chosen_cases(names, layouts, every_layout)
    if list_only:
        _list(cases, as_json)
        return
    asked = make_answerer(answerer, **server)
    if asked and asked.remote_host:
        output.warn(f"Sending the suite's invented memory and questions to {asked.remote_host}.")
    with output.progress_line() as progress:
        report = standard.run_suite(cases, asked, progress, AnswerCache(fresh, SUITE))
    if as_json:
        output.print_json(report.to_json())
    else:
        _say(report)
    if not (names or layouts):
        standard.save_report(report)
    raise SystemExit(report.status)


def _list(cases: "list[standard.Case]", as_json: bool) -> None:
    columns = ["id", "layout", "fault", "claim"]
    rows = [[case.scenario.id, case.layout, case.fault, case.scenario.claim] for case in cases]
    if as_json:
        output.print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        output.print_table(columns, rows)


def _say(report: "standard.Report") -> None:
    marks = {True: "yes", False: "NO"}
    rows = [
        [
            o.id,
            o.layout,
            o.fault,
            o.memory + ", once asked" * o.asked,
            o.verdict,
            o.stopped_at,
            marks[o.as_planted],
        ]
        for o in report.outcomes
    ]
    columns = ["scenario", "layout", "planted", "memory", "verdict", "stopped at", "as planted"]
    output.print_table(columns, rows)
    output.say()
    for share in report.shares.values():
        output.say(f"{share.title}: {share.part} of {share.whole}")
    if errors := [
        reply.error for outcome in report.outcomes for reply in outcome.answers if reply.error
    ]:
        output.say(f"Sessions without an answer: {len(errors)}. {errors[0]}")
    output.say(f"\n{report.label} Judged with {report.judged_with}.")
