"""The `runs` commands, for the results that `eval` has stored."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from memlens.cli import output
from memlens.cli.eval import printing
from memlens.cli.eval.report_files import report_options, write_reports
from memlens.cli.options import json_option, server_options
from memlens.cli.runs_grade import grade
from memlens.errors import MemlensError


@click.group()
def runs() -> None:
    """List, show, compare, grade and regrade stored eval runs.

    RUN is a run's name, any part that only it has, or "last".
    """


@runs.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the stored runs, newest first.

    JSON: an array, each with run, time, scenario, claim, apply, export, answerer, model, memory and
    verdict.
    """
    from memlens.eval import list_runs, newer_runs

    summaries = list_runs()
    if hidden := newer_runs(summaries):
        output.warn(hidden)
    if as_json:
        output.print_json([asdict(summary) for summary in summaries])
    elif summaries:
        columns = ("run", "scenario", "apply", "export", "answerer", "memory", "verdict")
        output.print_table(columns, [[getattr(s, column) for column in columns] for s in summaries])
    else:
        output.say("No runs yet. Make one with: memlens eval")


@runs.command()
@click.argument("names", metavar="RUN...", nargs=-1, required=True)
@report_options
def show(names: tuple[str, ...], **reports: Any) -> None:
    """Show runs, or write them as JSON, JUnit XML or HTML.

    RUN is a run's name, any part that only it has, or "last".

    JSON: as for `memlens eval`.
    """
    from memlens.eval import open_run

    results = [open_run(name) for name in names]
    for result in [] if reports["as_json"] else results:
        printing.say_check(result.check)
        printing.say_result(result)
    write_reports(results, **reports)


@runs.command()
@click.argument("first", metavar="RUN")
@click.argument("others", metavar="RUN...", nargs=-1, required=True)
@json_option
def compare(first: str, others: tuple[str, ...], as_json: bool) -> None:
    """Set two or more runs side by side.

    RUN is a run's name, any part that only it has, or "last". A star marks each row that differs.

    JSON: runs and rows.
    """
    from memlens.eval import open_run, wording

    results = [open_run(name) for name in (first, *others)]
    names = [result.run or "" for result in results]
    if as_json:
        rows = [row.to_json() for row in wording.side_by_side(results)]
        output.print_json({"runs": names, "rows": rows})
    else:
        printing.say_side_by_side(results, names)


runs.add_command(grade)


@runs.command()
@click.argument("name", metavar="RUN")
@click.option(
    "--scenario",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Grade by the right and outdated wordings in this scenario file, which must have the "
    "same questions.",
)
@click.option(
    "--judge",
    metavar="NAME",
    help="A model to give a second opinion on each grade: builtin, ollama, llama.cpp, openai "
    "or anthropic.",
)
@server_options
@report_options
def regrade(
    name: str,
    scenario: Path | None,
    judge: str | None,
    junit: Path | None,
    html: Path | None,
    as_json: bool,
    **server: Any,
) -> None:
    """Grade a run's answers again, as a new run.

    RUN is a run's name, any part that only it has, or "last". No question is asked again, and your
    own grades stay.

    JSON: as for `memlens eval`.
    """
    from memlens import eval as evaluation

    if not judge and any(server.values()):
        raise MemlensError("A server's options go with --judge, as in --judge openai.")
    wordings = evaluation.read_scenarios([scenario], output.warn)[0] if scenario else None
    result = evaluation.regrade(evaluation.open_run(name), wordings)
    if asked := evaluation.make_answerer(judge or "none", **server):
        if asked.remote_host:
            output.warn(f"Sending the questions, wordings and answers to {asked.remote_host}.")
        cache = evaluation.AnswerCache(export=result.export)
        with output.progress_line() as progress:
            evaluation.add_second_opinions(result, asked, progress, cache)
    evaluation.save_run(result)
    if not as_json:
        printing.say_check(result.check)
        printing.say_result(result)
    write_reports([result], junit, html, as_json)
    raise SystemExit(result.status)


@runs.command()
@click.argument("names", metavar="RUN...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Delete runs.

    RUN is a run's name, any part that only it has, or "last".
    """
    from memlens.eval import remove_run

    for name in names:
        remove_run(name)


@runs.command("clear-answers")
def clear_answers() -> None:
    """Delete the answers that are kept for reuse. Runs stay."""
    from memlens.eval import AnswerCache
    from memlens.language.sentences import count

    output.say(f"Deleted {count(AnswerCache().clear(), 'kept answer')}.")


@runs.command()
@click.option("--remove", "removing", is_flag=True, help="Delete the scratch copies.")
@json_option
def leftovers(removing: bool, as_json: bool) -> None:
    """List the scratch copies that a live run left when it crashed."""
    from memlens.eval import remove_remote
    from memlens.language.dates import moment
    from memlens.vendor.live import scratch

    left = scratch.leftovers()
    problems = [
        p for leftover in left if removing for p in scratch.remove_leftover(leftover, remove_remote)
    ]
    rows = [
        {
            "folder": str(leftover.folder),
            "time": moment(leftover.time),
            "remote": [r.name for r in leftover.remotes],
        }
        for leftover in left
    ]
    if as_json:
        output.print_json(rows)
    elif left:
        for leftover in left:
            output.say(f"{moment(leftover.time)}  {leftover.folder}")
            for remote in leftover.remotes:
                output.say(f"  {remote.name}, on {remote.target}")
        if not problems:
            output.say("Removed." if removing else "Delete them with --remove.")
    else:
        output.say("Nothing is left over.")
    if problems:
        raise MemlensError("\n".join(problems))
