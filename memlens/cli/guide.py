"""The `guide` commands: rules for the assistant, which are exported only once approved."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.review.guide_export import ExportedGuide
    from memlens.review.guide_rules import GuideRule

scope_option = click.option("--scope", help="Where the rule applies. Empty means everywhere.")
revisit_option = click.option("--revisit", help="A reason to look at the rule again.")
rule_argument = click.argument("name", metavar="RULE")
_ALL_LEFT_OUT = "Every approved rule was left out. Reword them, or make room with: memlens tidy"


@click.group()
def guide() -> None:
    """Draft, approve and export a guide to working with you.

    RULE is a rule's id, or any part that only it has.
    """


@guide.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the rules.

    JSON: an array, each with id, text, state, origin, likely, origins, scope, revisit, caution,
    line, evidence and history.
    """
    from memlens.review.rule_checks import current_rules

    _list(current_rules(), as_json, "No rules yet. Start with: memlens guide draft EXPORT")


@guide.command()
@click.argument("export")
@json_option
def draft(export: str, as_json: bool) -> None:
    """Draft a few rules from an export.

    EXPORT is a snapshot's name or a path. Rules come from its preferences, boundaries and
    corrections, and from your reviews.

    JSON: the new drafts, as for `guide list`.
    """
    from memlens.review.drafting import draft_rules

    drafted = draft_rules(output.open_with_warnings(export))
    _list(drafted, as_json, "No further preference, boundary or correction was found.")


@guide.command()
@click.argument("text")
@scope_option
@revisit_option
def add(text: str, scope: str | None, revisit: str | None) -> None:
    """Add a rule of your own, as a draft.

    TEXT is the rule, in up to 400 characters.
    """
    from memlens.review.guide_rules import write_rule

    _describe(rule := write_rule(text, scope or "", revisit or ""))
    output.say(f"To use it: memlens guide approve {rule.id}")


@guide.command()
@rule_argument
def show(name: str) -> None:
    """Show a rule with its evidence and history.

    RULE is a rule's id, or any part that only it has.
    """
    _describe(_current(name))


@guide.command()
@rule_argument
@click.option("--text", help="The rule's new wording.")
@scope_option
@revisit_option
def edit(name: str, text: str | None, scope: str | None, revisit: str | None) -> None:
    """Change a rule.

    RULE is a rule's id, or any part that only it has. A new wording or scope needs a new approval.
    """
    from memlens.review.guide_rules import edit_rule

    _describe(edit_rule(name, text, scope, revisit))


@guide.command()
@rule_argument
@click.option("--yes", is_flag=True, help="Approve without asking.")
def approve(name: str, yes: bool) -> None:
    """Show a rule, and ask whether you approve it.

    RULE is a rule's id, or any part that only it has.
    """
    from memlens.review import guide_rules

    _describe(rule := _current(name))
    if rule.state != "approved":
        output.say(f"Once you approve it, the assistant reads: {rule.line}")
    if yes or click.confirm("Approve it?"):
        guide_rules.approve(rule.id, rule.line)
        output.say("Approved.")


@guide.command()
@rule_argument
@click.option("--delete", is_flag=True, help="Also delete the rule and its history.")
def retire(name: str, delete: bool) -> None:
    """Take a rule out of the guide.

    RULE is a rule's id, or any part that only it has.
    """
    from memlens.review import guide_rules

    (guide_rules.remove_rule if delete else guide_rules.retire)(name)
    output.say("Export the guide again, so that your assistant loses the rule too.")


@guide.command("export")
@click.option(
    "--for",
    "target",
    default="text",
    metavar="LAYOUT",
    help="The layout to format the rules for. By default text, for custom instructions.",
)
@click.option(
    "--export", metavar="EXPORT", help="Fit the rules to this export's own file and budget."
)
@click.option("--owner", metavar="NAME", help="The profile or agent, if the export has several.")
@click.option(
    "--whole-file",
    is_flag=True,
    help="Print the assistant's whole file with the rules in it. Needs --export.",
)
@json_option
def export_(
    target: str, export: str | None, owner: str | None, whole_file: bool, as_json: bool
) -> None:
    """Print the approved rules for an assistant.

    JSON: text, path, file_text, used, budget, included and left_out.
    """
    from memlens.review.guide_export import export_guide

    made = export_guide(target, output.open_with_warnings(export) if export else None, owner)
    if whole_file and made.file_text is None:
        raise MemlensError(
            "--whole-file needs an --export that has the file for the guide, with no password or "
            "key in it: memlens keeps only their masks."
        )
    _warn_of_left_out(made)
    if as_json:
        plain = ("text", "path", "file_text", "used", "budget")
        left_out = [{"rule": rule.id, "reason": reason} for rule, reason in made.left_out]
        lists = {"included": [rule.id for rule in made.included], "left_out": left_out}
        output.print_json({name: getattr(made, name) for name in plain} | lists)
    elif whole_file:
        output.say((made.file_text or "").replace("\r\n", "\n").rstrip())
    elif made.included:
        output.say(made.text.rstrip())
        output.warn(made.format.steps)
    elif made.left_out:
        raise MemlensError(_ALL_LEFT_OUT)
    else:
        raise MemlensError("No rule is approved yet. See them with: memlens guide list")


@guide.command()
@click.argument("export")
@click.option("--owner", metavar="NAME", help="The profile or agent, if the export has several.")
@click.option("--yes", is_flag=True, help="Write without asking.")
def write(export: str, owner: str | None, yes: bool) -> None:
    """Write the approved rules into an assistant's folder.

    EXPORT is a local folder, or the name of a snapshot of one. The change is shown first, and
    `memlens undo` takes it back.
    """
    from memlens.fixing.cautions import NEW_SESSION
    from memlens.fixing.writing import write_fix
    from memlens.review.guide_export import export_guide, guide_formats, plan_guide

    snapshot = output.open_with_warnings(export)
    target = next((name for name in guide_formats() if name in snapshot.layouts), "text")
    made = export_guide(target, snapshot, owner)
    plan = plan_guide(snapshot, made)
    if plan.obstacles:
        raise MemlensError(f"{plan.obstacles[0]} Use: memlens guide export --for {target}")
    _warn_of_left_out(made)
    # Even with no rule to give, an edit takes out those that are no longer approved.
    if plan.edits:
        output.say(plan.edits[0].diff)
        if yes or click.confirm("Write it?"):
            write_fix(plan)
            output.say(f"Written to {made.path}. {NEW_SESSION}")
    if made.left_out and not made.included:
        raise MemlensError(_ALL_LEFT_OUT)
    if not plan.edits:
        output.say(f"Nothing to change in {made.path}.")


def _warn_of_left_out(made: "ExportedGuide") -> None:
    for rule, reason in made.left_out:
        output.warn(f"Warning: left out “{rule.text}” {reason}")


def _current(name: str) -> "GuideRule":
    from memlens.review.guide_rules import GUIDE
    from memlens.review.rule_checks import current_rules

    return GUIDE.pick(current_rules(), name)


def _list(rules: list["GuideRule"], as_json: bool, if_empty: str) -> None:
    if as_json:
        output.print_json([_json(rule) for rule in rules])
    elif rules:
        columns = ("id", "state", "origin", "origins", "text")
        output.print_table(columns, [[getattr(r, name) for name in columns] for r in rules])
    else:
        output.say(if_empty)


def _json(rule: "GuideRule") -> dict[str, Any]:
    plain = ("id", "text", "state", "origin", "likely", "origins", "scope", "revisit", "caution")
    lists = {name: list(map(asdict, getattr(rule, name))) for name in ("evidence", "history")}
    return {name: getattr(rule, name) for name in (*plain, "line")} | lists


def _describe(rule: "GuideRule") -> None:
    from memlens.language.dates import moment
    from memlens.language.sentences import count

    # The assistant's line calls the rule approved.
    text = rule.line if rule.state == "approved" else f"{rule.scoped_text}\nOrigin: {rule.label}"
    output.say(f"{rule.id} ({rule.state})\n{text}")
    if rule.caution:
        output.say(f"Caution: {rule.caution}")
    if rule.revisit:
        output.say(f"Revisit: {rule.revisit}")
    output.say(f"Evidence, with {count(rule.origins, 'independent origin')}:")
    for evidence in rule.evidence:
        source = f" Its source: “{evidence.passage}”" if evidence.passage else ""
        output.say(f"  {evidence.place}: {evidence.text}{source}")
    for event in rule.history:
        output.say(f"{moment(event.time)}: {event.what}")
