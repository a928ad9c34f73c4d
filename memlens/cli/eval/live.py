"""The part of `eval` that runs a live target."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.eval import printing
from memlens.cli.eval.judge import EvalJudge
from memlens.cli.options import together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Result, Scenario

_OWN = ("program", "service", "bank", "embedding_model", "refresh")
_NOT_LIVE = ("before", "ways", "concurrency")

live_options = together(
    click.option(
        "--program",
        metavar="COMMAND",
        help="For a live target: the program to start. No shell is used.",
    ),
    click.option(
        "--service", metavar="URL", help="For a live target: the memory service's address."
    ),
    click.option(
        "--bank",
        metavar="NAME",
        help="For a live target: clone this bank from the service, instead of using the export's.",
    ),
    click.option(
        "--embedding-model",
        metavar="M",
        help="For a live target: the server's model for searching memory.",
    ),
    click.option(
        "--refresh",
        is_flag=True,
        help="For a live target: have it rebuild its summaries after the correction.",
    ),
    click.option(
        "--keep",
        type=click.Path(path_type=Path),
        metavar="FOLDER",
        help="For a live target: save the exports from before and after in this new folder.",
    ),
)


def is_chosen(options: dict[str, Any], scenarios: list["Scenario"]) -> bool:
    """Whether the answerer is a live target. If not, whatever needs one is refused."""
    from memlens.eval import targets

    is_live = options["answerer"] in targets()
    choices = f"a live target. Give --answerer one of {', '.join(targets())}."
    if unfit := [name for name in (_NOT_LIVE if is_live else (*_OWN, "keep")) if options[name]]:
        problem = "does not go with a live target." if is_live else f"needs {choices}"
        raise MemlensError(f"--{unfit[0].replace('_', '-')} {problem}")
    if not is_live and any(scenario.apply == "tell" for scenario in scenarios):
        raise MemlensError(f"apply: “tell” needs {choices}")
    return is_live


def replay(
    scenarios: list["Scenario"], options: dict[str, Any], judge: EvalJudge
) -> list["Result"]:
    from memlens import eval as evaluation
    from memlens.vendor.live.target import Options

    names = (*_OWN, "base_url", "model", "timeout")
    chosen = Options(**{name: options[name] for name in names if options[name]})
    target = evaluation.live_target(options["answerer"], chosen)
    snapshot = output.open_with_warnings(options["export"]) if options["export"] else None
    if snapshot and not scenarios:
        scenarios = evaluation.recorded_corrections(snapshot)
    if not scenarios:
        raise MemlensError("There is no correction to replay. Give a scenario file.")
    if options["keep"] and scenarios[1:]:
        raise MemlensError("--keep saves the exports of one scenario. Give only one.")
    scenarios = [judge.with_questions(scenario, snapshot) for scenario in scenarios]
    for scenario in scenarios:
        evaluation.refuse_unless_live(scenario)
    if hosts := chosen.remote_hosts:
        output.warn(evaluation.wording.live_disclosure(target.title, hosts))
    results = []
    for scenario in scenarios:
        repeated = scenario.model_copy(update={"repeats": options["repeats"] or scenario.repeats})
        with output.progress_line() as progress:
            result = evaluation.run_live(
                repeated, snapshot, target.name, chosen, progress, options["keep"]
            )
        printing.announce(result.check, options["as_json"])
        judge.finish(result, snapshot)
        printing.finish(result, options["as_json"])
        results.append(result)
    return results
