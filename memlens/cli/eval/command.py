"""The `eval` command."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from memlens.cli import correction, output, prompts
from memlens.cli.correction import correction_options
from memlens.cli.eval import live, printing
from memlens.cli.eval.judge import EvalJudge, eval_judge_options
from memlens.cli.eval.report_files import report_options, write_reports
from memlens.cli.options import fresh_option, server_options
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Answerer, Earlier, MemoryCheck, Result, Scenario
    from memlens.store.snapshot import Snapshot

_NOT_TOGETHER = (
    ("answers", "ways"),
    ("answers", "before"),
    ("answers", "base_url"),
    ("answers", "repeats"),
    ("answers", "questions"),
    ("before", "ways"),
    ("questions", "as_json"),
)


@click.command("eval")
@click.argument("paths", metavar="[SCENARIO]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--export", metavar="EXPORT", help="The memory to test: a snapshot's name or a path.")
@correction_options
@click.option(
    "--before",
    metavar="EXPORT",
    help="An export from before you corrected the assistant. Lists the old copies that went, "
    "stayed and appeared.",
)
@click.option(
    "--ways",
    is_flag=True,
    help="Compare four ways: memory as exported, and with the correction appended, made in one"
    " copy, or made in every copy.",
)
@click.option(
    "--answerer",
    metavar="NAME",
    help="Who answers: builtin (the default), ollama, llama.cpp, openai or anthropic; none, to"
    " check memory only; or a live target, which is a layout's name or command.",
)
@server_options
@live.live_options
@eval_judge_options
@click.option(
    "--repeats", type=click.IntRange(1, 25), metavar="N", help="Ask each question N times."
)
@fresh_option
@click.option(
    "--questions",
    is_flag=True,
    help="Print the questions as a file to fill in with your assistant's replies, and stop.",
)
@click.option(
    "--answers",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Grade the recorded replies in this file, instead of asking a model.",
)
@report_options
def eval_(paths: tuple[Path, ...], **options: Any) -> None:
    """Test whether a correction reaches answers in fresh sessions.

    Each SCENARIO is a YAML file or a folder of them. --claim or --finding stands in for one. With
    none, replays the corrections that the export itself records.

    Each result is stored as a run. Ctrl-C stops a run, and the same command resumes it.

    Exit status: 0 fine, 1 a scenario failed, 2 bad input, 3 inconclusive or unsure. Over several
    scenarios, 2 outranks 1, and 1 outranks 3.

    JSON: an array with one result for each scenario.
    """
    from memlens import eval as evaluation

    judge = EvalJudge(options)
    _refuse_clashes(options)
    is_typed = correction.is_typed(options, bool(paths))
    scenarios = evaluation.read_scenarios(paths, output.warn)
    opened = cache(output.open_with_warnings)
    if is_typed:
        scenarios = [
            correction.scenario_of(options, options["export"] and opened(options["export"]))
        ]
    recorded = options["answers"] or options["questions"]
    if not recorded and live.is_chosen(options, scenarios):
        if options["export"] and options["ask"]:
            scenarios = _with_doubts_settled(scenarios, opened(options["export"]))
        scenarios = [correction.for_one_run(options, scenario) for scenario in scenarios]
        _end(live.replay(scenarios, options, judge), options)
    answerer = None if recorded else _answerer(options)
    if not options["export"] and not (recorded and scenarios):
        raise MemlensError("Name the memory to test with --export.")
    snapshot, before = (
        opened(options[name]) if options[name] else None for name in ("export", "before")
    )
    if snapshot and not scenarios:
        scenarios = evaluation.recorded_corrections(snapshot, before)
    if not scenarios:
        raise MemlensError(
            "This export records no correction to replay. Give --claim, or a scenario file."
        )
    if answerer or recorded:
        scenarios = [judge.with_questions(scenario, snapshot) for scenario in scenarios]
    if options["questions"]:
        output.say(evaluation.blank_answers(scenarios))
        return
    if snapshot:
        scenarios = correction.settle(options, scenarios, snapshot)
        scenarios = _with_doubts_settled(scenarios, snapshot) if options["ask"] else scenarios
    if options["repeats"]:
        scenarios = [s.model_copy(update={"repeats": options["repeats"]}) for s in scenarios]
    if snapshot and not recorded:
        results = _replay(scenarios, snapshot, before, answerer, judge, options)
    else:
        results = _grade_file(scenarios, snapshot, judge, options)
    _end(results, options)


def _with_doubts_settled(scenarios: list["Scenario"], snapshot: "Snapshot") -> list["Scenario"]:
    from memlens.eval import as_exported, check_memory

    checks = (check_memory(as_exported(scenario), snapshot) for scenario in scenarios)
    return [prompts.settle_doubts(*pair, snapshot) for pair in zip(checks, scenarios, strict=True)]


def _end(results: list["Result"], options: dict[str, Any]) -> NoReturn:
    from memlens.eval import exit_status

    write_reports(results, options["junit"], options["html"], options["as_json"])
    raise SystemExit(exit_status(results))


def _refuse_clashes(options: dict[str, Any]) -> None:
    for first, second in _NOT_TOGETHER:
        if options[first] and options[second]:
            flag = second.removeprefix("as_").replace("_", "-")
            raise MemlensError(f"--{first} does not go with --{flag}.")
    if options["answers"] and options["answerer"] not in (None, "recorded", "none"):
        raise MemlensError("--answers grades recorded replies, so it takes no --answerer.")
    if options["answerer"] == "recorded" and not options["answers"]:
        raise MemlensError("Give the recorded replies with --answers FILE.")


def _answerer(options: dict[str, Any]) -> "Answerer | None":
    from memlens.eval import make_answerer

    server = {name: options[name] for name in ("base_url", "model", "concurrency", "timeout")}
    return make_answerer(options["answerer"] or "builtin", **server)


def _replay(
    scenarios: list["Scenario"],
    snapshot: "Snapshot",
    before: "Snapshot | None",
    answerer: "Answerer | None",
    judge: EvalJudge,
    options: dict[str, Any],
) -> list["Result"]:
    from memlens import eval as evaluation

    # Every scenario is checked first, so that a bad one is refused before any model is asked.
    groups = [_checks(scenario, snapshot, before, options["ways"]) for scenario in scenarios]
    for number, scenario in enumerate(scenarios):
        if (ruling := judge.ruling(scenario, snapshot)).opinions:
            groups[number] = _checks(ruling.lent_to(scenario), snapshot, before, options["ways"])
            for check, _ in groups[number]:
                ruling.attribute(check)
    if answerer and answerer.remote_host:
        checks = [check for group in groups for check, _ in group]
        output.warn(evaluation.wording.disclosure(checks, answerer.remote_host))
    cache = evaluation.AnswerCache(options["fresh"], snapshot.name)
    results: list[Result] = []
    for group in groups:
        for check, earlier in group:
            printing.announce(check, options["as_json"])
            try:
                with output.progress_line() as progress:
                    result = evaluation.run_scenario(
                        check, answerer, progress, snapshot=snapshot, earlier=earlier, cache=cache
                    )
                judge.finish(result, snapshot)
            except KeyboardInterrupt:
                again = " without --fresh" if options["fresh"] else ""
                output.warn(f"Stopped. The answers so far are kept: run it again{again} to resume.")
                raise
            printing.finish(result, options["as_json"])
            results.append(result)
        if options["ways"] and not options["as_json"]:
            ways = results[-len(group) :]
            titles = [way.check.scenario.apply for way in ways]
            printing.say_side_by_side(ways, titles, ("claim", "tested", "export", "answers"))
    return results


def _checks(
    scenario: "Scenario", snapshot: "Snapshot", before: "Snapshot | None", ways: bool
) -> list[tuple["MemoryCheck", "Earlier | None"]]:
    from memlens.eval import check_exports, check_memory, check_ways

    if before:
        return [check_exports(scenario, before, snapshot)]
    checks = check_ways(scenario, snapshot) if ways else [check_memory(scenario, snapshot)]
    return [(check, None) for check in checks]


def _grade_file(
    scenarios: list["Scenario"],
    snapshot: "Snapshot | None",
    judge: EvalJudge,
    options: dict[str, Any],
) -> list["Result"]:
    from memlens import eval as evaluation

    replies = evaluation.read_answers_file(options["answers"], scenarios, output.warn)
    results = []
    for scenario, own in zip(scenarios, replies, strict=True):
        ruling = judge.ruling(scenario, snapshot)
        lent = ruling.lent_to(scenario)
        results.append(evaluation.grade_recorded(lent, own, snapshot, options["model"]))
        ruling.attribute(results[-1].check)
    for result in results:
        printing.announce(result.check, options["as_json"])
        judge.finish(result, snapshot)
        printing.finish(result, options["as_json"])
    return results
