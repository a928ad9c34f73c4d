"""`memlens fix` and `memlens undo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Result
    from memlens.fixing.plan import Plan
    from memlens.fixing.source import Source

_STATUS = {"clean": 0, "stale": 1, "missing": 1, "unknown": 3}


@click.command()
@click.argument("scenario", type=click.Path(path_type=Path))
@click.option("--export", required=True, metavar="PATH", help="A folder, or a snapshot's name.")
@click.option("--write", is_flag=True, help="Back the files up, and make the change.")
@click.option("--try", "try_", is_flag=True, help="Check memory as the fix would leave it.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the corrected files in a new zip.",
)
@output.json_option
def fix(
    scenario: Path, export: str, write: bool, try_: bool, save: Path | None, as_json: bool
) -> None:
    """Print the change that fixes every copy of a scenario's claim; --write makes it."""
    from memlens.eval import read_scenarios
    from memlens.fixing import replay
    from memlens.fixing.plan import plan_fix

    if write and try_:
        raise click.UsageError("Give --try or --write, not both.")
    scenarios = read_scenarios([scenario])
    if len(scenarios) > 1:
        raise MemlensError(f"{scenario} holds {len(scenarios)} scenarios. Name one file.")
    _settle(export, write)
    plan = plan_fix(scenarios[0], output.open_with_warnings(export))
    document = plan.to_json() | {"written": False, "backup": None, "memory": None}
    if not as_json:
        _say_plan(plan)
    if save:
        _save(plan, save)
    result = None
    if write and plan.copies:
        result = _write(plan, document, as_json)
    elif try_:
        with output.progress_line() as progress:
            result = replay.try_fix(plan, progress)[1]
    check = result.check if result else None if plan.copies else plan.check
    if as_json:
        output.print_json(document | {"memory": check and check.state})
    else:
        _say_outcome(plan, result, write and bool(plan.copies))
    click.get_current_context().exit(_STATUS[check.state] if check else 0)


@click.command()
@click.argument("path")
@output.json_option
def undo(path: str, as_json: bool) -> None:
    """Restore the files that the last fix of a folder changed."""
    from memlens.fixing.cautions import NEW_SESSION
    from memlens.fixing.undoing import undo_fix

    entry = undo_fix(_source(path))
    restored = [target.path for target in entry.targets]
    if as_json:
        output.print_json({"id": entry.scenario, "restored": restored})
        return
    output.say(f"The fix “{entry.scenario}” is undone. These are as they were before it:")
    for name in restored:
        output.say(f"  {name}")
    output.say(NEW_SESSION)


def _source(export: str) -> "Source":
    from memlens.fixing.source import Source
    from memlens.importer import expand
    from memlens.store import catalog

    if catalog.exists(export):
        return Source.of(catalog.open_snapshot(export))
    return Source.at(expand(export))


def _settle(export: str, write: bool) -> None:
    """A plan must not be made from a folder that a power cut left half fixed."""
    from memlens.fixing.journal import Journal
    from memlens.fixing.undoing import recover

    try:
        source = _source(export)
    except MemlensError:
        return
    if write and recover(source):
        output.warn("An interrupted fix was rolled back first.")
    elif (last := Journal(source).latest()) and last.state == "unfinished":
        output.warn(f"Warning: a fix was interrupted. `memlens undo {source.path}` rolls it back.")


def _write(plan: "Plan", document: dict[str, Any], as_json: bool) -> "Result":
    from memlens.fixing import replay
    from memlens.fixing.writing import write_fix

    document.update(backup=write_fix(plan), written=True)
    tell = output.warn if as_json else output.say
    tell(f"\nWritten. The originals are kept in {document['backup']}.")
    tell(f"To take it back: memlens undo {plan.source and plan.source.path}")
    with output.progress_line() as progress:
        after = replay.import_again(plan, progress)
    if after.is_stored:
        tell(f"Imported again as “{after.name}”.")
    return replay.rerun(plan, after)


def _save(plan: "Plan", path: Path) -> None:
    from memlens.fixing.replay import corrected_zip
    from memlens.fixing.source import write_new

    if not plan.edits:
        raise MemlensError("This fix changes no file, so there is nothing to save.")
    try:
        write_new(path, corrected_zip(plan))
    except OSError as error:
        raise MemlensError(f"Cannot save {path}: {error.strerror}.") from error
    output.warn(f"The corrected files are in {path}.")


def _say_plan(plan: "Plan") -> None:
    from memlens.reports.labels import KNOWN

    output.say(f"{plan.scenario.id}: {plan.summary}")
    for edit in plan.edits:
        output.say(f"\n{edit.diff}")
    for title, steps in plan.steps.items():
        output.say(f"\nIn {title}:")
        for number, step in enumerate(steps, start=1):
            known = "" if step.known == "unknown" else f" [{KNOWN[step.known]}]"
            output.say(f"\n{number}. {step.text}{known}")
            for line in (step.call or step.say or "").splitlines():
                output.say(f"   {line}")
    if remarks := [*plan.notes, *(f"Warning: {warning}" for warning in plan.warnings)]:
        output.say("\n".join(["", *remarks]))


def _say_outcome(plan: "Plan", result: "Result | None", written: bool) -> None:
    from memlens.cli.eval_output import say_check
    from memlens.fixing.cautions import NEW_SESSION

    if result:
        output.say("" if written else "\nTried on a copy:")
        say_check(result.check)
    if plan.edits and not written:
        advice = " ".join(plan.obstacles) or "Add --write to make this change."
        output.say(f"\nNothing was written. {advice}")
    elif plan.copies:
        output.say(f"\n{NEW_SESSION} `memlens eval` tests it with answers.")
