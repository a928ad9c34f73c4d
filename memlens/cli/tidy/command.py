"""The `tidy` command, and how its options name what the person approves."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import fix, output, prompts
from memlens.cli.options import json_option, together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.fixing.tidying.entries import Entry
    from memlens.fixing.tidying.plan import Choice
    from memlens.fixing.tidying.proposals import Action, Tidying

_OVERRIDES: "dict[Action, str]" = {
    "keep": "Leave this entry, or this proposal's entries, as they are.",
    "merge": "Remove this copy, and keep the one that it repeats.",
    "move": "Move this out of the prompt.",
    "delete": "Delete this.",
    "add": "Add this to memory, if it was never saved or lies where it never loads.",
}


@click.command()
@click.argument("export")
@click.option("--sure", is_flag=True, help="Approve every proposal that is marked as sure.")
@click.option(
    "--accept",
    multiple=True,
    metavar="ID",
    help="Approve this proposal, or what is proposed for this entry.",
)
@together(
    *(
        click.option(f"--{action}", multiple=True, metavar="ID", help=words)
        for action, words in _OVERRIDES.items()
    )
)
@click.option(
    "--reword",
    type=(str, str),
    multiple=True,
    metavar="ID TEXT",
    help="Give this entry a new wording, without its bullet.",
)
@click.option("--ask", is_flag=True, help="Ask you about each proposal, one at a time.")
@click.option(
    "--write", is_flag=True, help="Back the files up, make the approved changes, and check them."
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the tidied files in this new zip file.",
)
@click.option("--all", "lists_all", is_flag=True, help="List every entry, also those to keep.")
@click.option("--prompt", is_flag=True, help="Print the whole prompt, before and after.")
@json_option
def tidy(export: str, save: Path | None, as_json: bool, **options: Any) -> None:
    """Propose to keep, merge, move or delete each entry of standing memory.

    Your files change only with --write, and only as you approve: with --sure, by ID, or at a
    terminal one proposal at a time. `memlens undo` takes it back.

    ID is that of a proposal or an entry, as printed, and holds until its file changes. Each option
    that takes one can be repeated, and an entry's outranks its proposal's.

    Exit status: 0 fine, 1 an entry that should reach a session does not after the write, 2 bad
    input or a refused write.

    JSON: summary, proposals, entries, edits, steps, notes, warnings, obstacles, outcome, written
    and backup.
    """
    from memlens.cli.tidy import asking, printing
    from memlens.fixing.tidying import describing, outcome
    from memlens.fixing.tidying.plan import accepted
    from memlens.fixing.tidying.planning import plan_tidy
    from memlens.fixing.tidying.proposals import propose

    write = options["write"]
    if write:
        fix.recover_first(export)
    tidying = propose(output.open_with_warnings(export))
    choices = _named(tidying, options)
    is_named = any(options[name] for name in ("sure", "accept", "reword", *_OVERRIDES))
    is_asked = options["ask"] or (write and not (is_named or as_json) and prompts.is_attended())
    if is_asked:
        choices = asking.ask(tidying, choices)
    is_approved = is_named or is_asked
    if (write or save) and tidying.proposals and not is_approved:
        raise MemlensError("Nothing was approved. Add --sure, --accept ID or --ask.")
    plan = plan_tidy(tidying, choices if is_approved else accepted(tidying.changes))
    document = describing.to_json(tidying, plan.choices if is_approved else {}) | plan.to_json()
    document |= {"written": False, "backup": None}
    if not (as_json or is_approved):
        printing.say_proposals(tidying, export, options["lists_all"])
    elif not as_json:
        printing.say_chosen(plan)
    if save:
        fix.save_files(plan, save)
    if write and plan.choices:
        after = fix.write_and_import(plan, document, as_json)
    with output.progress_line() as progress:
        is_written = document["written"]
        result = (
            outcome.verify(plan, after, progress) if is_written else outcome.preview(plan, progress)
        )
    if as_json:
        output.print_json(document | {"outcome": result.to_json()})
    else:
        printing.say_outcome(plan, result, is_approved, is_written, options["prompt"])
    click.get_current_context().exit(1 if is_written and result.faults else 0)


def _named(tidying: "Tidying", options: dict[str, Any]) -> "dict[Entry, Choice]":
    from memlens.fixing.tidying.plan import Choice, accepted
    from memlens.records.packing import storable

    proposals = {proposal.id: proposal for proposal in tidying.proposals}
    wanted: list[tuple[str, Choice | None]] = [(name, None) for name in options["accept"]]
    wanted += [(name, Choice(action)) for action in _OVERRIDES for name in options[action]]
    wanted += [(name, Choice("reword", storable(text).strip())) for name, text in options["reword"]]
    by_proposal: dict[Entry, Choice] = {}
    by_entry: dict[Entry, Choice] = {}
    for name, choice in wanted:
        if entry := tidying.entries.get(name):
            proposal, entries, chosen = tidying.proposed.get(entry), [entry], by_entry
        elif proposal := proposals.get(name):
            entries, chosen = proposal.entries, by_proposal
        else:
            raise MemlensError(
                f"No proposal or entry has the id “{name}”, so nothing was written. Its file may "
                "have changed since. Run `memlens tidy` again, and review the new proposals."
            )
        if choice is None:
            if not proposal or proposal.action == "keep":
                raise MemlensError(
                    f"No change is proposed for {name}. Choose one, such as --delete."
                )
            choice = Choice(proposal.action)
        if choice.text and entries[1:]:
            raise MemlensError(f"{name} has several entries. Reword them one at a time.")
        for entry in entries:
            if chosen.setdefault(entry, choice) != choice:
                raise MemlensError(f"Two actions were chosen for {entry.written.place}.")
    sure = (proposal for proposal in tidying.changes if proposal.is_sure and options["sure"])
    return accepted(sure) | by_proposal | by_entry
