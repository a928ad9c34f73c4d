"""The `fix` and `undo` commands."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import correction, output, prompts
from memlens.cli.correction import correction_options
from memlens.cli.judge import ChosenJudge, chosen_judge, judge_options
from memlens.cli.options import json_option
from memlens.errors import MemlensError
from memlens.runtime.shell import command

if TYPE_CHECKING:
    from memlens.eval import Result, Scenario
    from memlens.fixing.patch import Patch
    from memlens.fixing.plan import Plan
    from memlens.fixing.source import SourceFolder
    from memlens.store.snapshot import Snapshot

PROPOSALS_SHOWN = 50
_STATUS = {"clean": 0, "stale": 1, "missing": 1, "unknown": 3, "unsure": 3}


@click.command()
@click.argument("scenario", required=False, type=click.Path(path_type=Path))
@click.option(
    "--export",
    required=True,
    metavar="PATH",
    help="The memory to correct: a folder, or a snapshot's name.",
)
@correction_options
@click.option(
    "--write", is_flag=True, help="Back the files up, make the change, and check memory again."
)
@click.option(
    "--try", "try_", is_flag=True, help="Rehearse the fix on a copy, and check that copy."
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the corrected files in this new zip file.",
)
@judge_options
@json_option
def fix(
    scenario: Path | None, export: str, save: Path | None, as_json: bool, **options: Any
) -> None:
    """Print or make the change that corrects every copy of a claim.

    SCENARIO is a YAML file. --claim or --finding stands in for it. Your files change only with
    --write.

    Only an entry that says the claim and nothing else is changed unasked. Any other change is
    proposed: at a terminal --write asks about each, and a script lists them in the scenario's
    `edits`.

    Exit status: 0 memory is clean or the change was only printed, 1 the old claim remains or the
    correction is missing, 2 bad input, 3 unsure or nothing matches.

    JSON: id, summary, copies, proposed, edits, steps, notes, warnings, obstacles, written, backup
    and memory; with --judge, also judge.
    """
    from memlens.eval import read_scenarios
    from memlens.fixing import replay

    write, judge = options["write"], chosen_judge(options)
    if write and options["try_"]:
        raise click.UsageError("Give --try or --write, not both.")
    if not (correction.is_typed(options, bool(scenario)) or scenario):
        raise click.UsageError("Give a scenario file, --claim or --finding.")
    scenarios = read_scenarios([scenario] if scenario else [], output.warn)
    if len(scenarios) > 1:
        raise MemlensError(f"{scenario} holds {len(scenarios)} scenarios. Name one file.")
    if write:
        recover_first(export)
    snapshot = output.open_with_warnings(export)
    scenarios = scenarios or [correction.scenario_of(options, snapshot)]
    [chosen] = correction.settle(options, scenarios, snapshot)
    plan = _plan(chosen, snapshot)
    # Opinions are only shown. None goes into a plan, so none can cause a write.
    opinions, judged = _consult(judge, plan) if judge else ({}, {})
    if options["ask"] or (write and not as_json and prompts.is_attended()):
        plan = _with_approvals(plan, chosen, opinions)
    document = plan.to_json() | {"written": False, "backup": None, "memory": None} | judged
    if not as_json:
        _say_plan(plan, opinions)
    if save:
        save_files(plan, save)
    result = None
    if write and plan.copies:
        result = replay.rerun(plan, write_and_import(plan, document, as_json))
    elif options["try_"] and plan.copies:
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
@json_option
def undo(path: str, as_json: bool) -> None:
    """Restore the files that the last fix or tidy-up of a folder changed.

    PATH is the folder, or the name of a snapshot of it.

    JSON: id and restored.
    """
    from memlens.fixing.cautions import NEW_SESSION
    from memlens.fixing.undoing import undo_fix

    entry = undo_fix(_source(path))
    restored = [target.path for target in entry.targets]
    if as_json:
        output.print_json({"id": entry.scenario, "restored": restored})
        return
    output.say(f"The fix “{entry.scenario}” is undone. These are as they were before it:")
    for target in entry.targets:
        output.say(f"  {target.path}{' (which the fix had made)' if target.is_new else ''}")
    output.say(NEW_SESSION)


def _plan(scenario: "Scenario", snapshot: "Snapshot") -> "Plan":
    from memlens.fixing.plan import plan_fix

    with output.progress_line() as progress:
        return plan_fix(scenario, snapshot, progress)


def _consult(judge: ChosenJudge, plan: "Plan") -> tuple[prompts.Opinions, dict[str, Any]]:
    """The judge's opinions by memory id, and their part of the `--json` document."""
    from memlens import eval as evaluation

    proposed = {proposal.entry.id: proposal for proposal in plan.proposed}
    entries = [proposal.entry for proposal in proposed.values()]
    report = judge.consult(evaluation.second_opinion.Copies(plan.check, entries), plan.snapshot)
    for gap in report.gaps:
        output.warn(f"Warning: {gap}")
    opinions = {
        m.id: opinion
        for opinion in report.judgements
        for m in proposed[opinion.claim or ""].memories
    }
    said = {
        "model": report.model,
        "opinions": list(map(asdict, report.judgements)),
        "gaps": report.gaps,
    }
    return opinions, {"judge": said}


def _with_approvals(plan: "Plan", scenario: "Scenario", opinions: prompts.Opinions) -> "Plan":
    snapshot, asked = plan.snapshot, plan.check.possible
    scenario = prompts.settle_doubts(plan.check, scenario, snapshot, opinions)
    plan = _plan(scenario, snapshot)
    # An answer can put another entry in doubt.
    if new := [memory for memory in plan.check.possible if memory not in asked]:
        further = replace(plan.check, possible=new, unread=[], unchecked=0)
        plan = _plan(scenario := prompts.settle_doubts(further, scenario, snapshot), snapshot)
    return _plan(prompts.approve(plan.to_approve, scenario, snapshot, opinions), snapshot)


def _source(export: str) -> "SourceFolder":
    from memlens.fixing.source import SourceFolder
    from memlens.importing.importer import expand
    from memlens.store import catalog

    if catalog.exists(export):
        return SourceFolder.of(catalog.open_snapshot(export))
    return SourceFolder.at(expand(export))


def recover_first(export: str) -> None:
    """Roll back a fix that was left half done, so that the next is not written over it."""
    from memlens.fixing.undoing import recover

    try:
        source = _source(export)
    except MemlensError:
        return
    if recover(source):
        output.warn("An interrupted fix was rolled back first.")


def write_and_import(plan: "Patch", document: dict[str, Any], as_json: bool) -> "Snapshot":
    from memlens.fixing import replay
    from memlens.fixing.writing import write_fix

    document.update(backup=write_fix(plan), written=True)
    assert plan.source
    tell = output.warn if as_json else output.say
    tell(f"\nWritten. The originals are kept in {document['backup']}.")
    tell(f"To take it back: {command('memlens', 'undo', plan.source.path)}")
    with output.progress_line() as progress:
        after = replay.import_again(plan, progress)
    if after.is_stored:
        tell(f"Imported again as “{after.name}”.")
    return after


def save_files(plan: "Patch", path: Path) -> None:
    from memlens.fixing.downloads import corrected_zip
    from memlens.fixing.source import write_new

    if not plan.edits:
        raise MemlensError("This fix changes no file, so there is nothing to save.")
    try:
        write_new(path, corrected_zip(plan))
    except OSError as error:
        raise MemlensError(f"Cannot save {path}: {error.strerror}.") from error
    output.warn(f"The corrected files are in {path}.")


def say_changes(plan: "Patch") -> None:
    from memlens.reports.labels import KNOWN

    for edit in plan.edits:
        output.say(f"\n{edit.diff}")
    for title, steps in plan.steps.items():
        output.say(f"\nIn {title}:")
        for number, step in enumerate(steps, start=1):
            known = "" if step.known == "unknown" else f" [{KNOWN[step.known]}]"
            output.say(f"\n{number}. {step.text}{known}")
            for line in (step.call or step.say or "").splitlines():
                # Python refuses a pasted line that is indented.
                output.say(line if step.call else f"   {line}")


def say_remarks(plan: "Patch") -> None:
    if remarks := [*plan.notes, *(f"Warning: {warning}" for warning in plan.warnings)]:
        output.say("\n".join(["", *remarks]))


def _say_plan(plan: "Plan", opinions: prompts.Opinions) -> None:
    from memlens.fixing.choosing import words_lost

    output.say(f"{plan.scenario.id}: {plan.summary}")
    say_changes(plan)
    for copy in plan.approved:
        for words in words_lost(plan.scenario.claim, copy):
            output.say(f"\nThe edit of {copy.memory.place} loses: {words}")
    _say_proposed(plan, opinions)
    say_remarks(plan)


def _say_proposed(plan: "Plan", opinions: prompts.Opinions) -> None:
    from memlens.analysis.copies.wording import lost_words

    if plan.proposed:
        output.say("\nProposed, and not changed unless you approve:")
    for proposal in plan.proposed[:PROPOSALS_SHOWN]:
        output.say(f"\n  {proposal.at}: {proposal.why}\n    Now: {proposal.was}")
        if proposal.text is not None:
            output.say(f"    New: {proposal.text or '(removed)'}")
            for words in lost_words(plan.scenario.claim, proposal.was, proposal.text):
                output.say(f"    Would be lost: {words}")
        if opinion := opinions.get(proposal.entry.id):
            for line in prompts.opinion_lines(opinion, plan.scenario.claim, proposal.was):
                output.say(f"    {line}")
    if rest := plan.proposed[PROPOSALS_SHOWN:]:
        output.say(f"\n  And {len(rest):,} more; --json lists them all.")


def _say_outcome(plan: "Plan", result: "Result | None", written: bool) -> None:
    from memlens.cli.eval.printing import say_check
    from memlens.fixing.cautions import NEW_SESSION

    if result:
        output.say()
        say_check(result.check)
    elif not plan.copies:
        output.say()
        say_check(plan.check, lists_copies=False)
    if plan.proposed:
        output.say("\nTo accept, edit or skip each proposal, run this with --write --ask.")
    if plan.edits and not written:
        advice = " ".join(plan.obstacles) or "Add --write to make this change."
        output.say(f"\nNothing was written. {advice}")
    elif plan.copies:
        output.say(f"\n{NEW_SESSION} `memlens eval` tests it with answers.")
