"""The options by which `fix` and `eval` are given a correction without a scenario file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from memlens.cli.options import together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Scenario
    from memlens.store.snapshot import Snapshot

correction_options = together(
    click.option(
        "--claim",
        metavar="TEXT",
        help="The old claim, in place of a scenario file. Needs --correction or --forget.",
    ),
    click.option(
        "--finding",
        metavar="CARD",
        help="A finding that `memlens check` lists, in place of a scenario file. Needs "
        "--correction or --forget, unless the export records the correction.",
    ),
    click.option("--correction", metavar="TEXT", help="What is true instead of the old claim."),
    click.option(
        "--forget",
        is_flag=True,
        help="The old claim is to be forgotten, and nothing takes its place.",
    ),
    click.option(
        "--about",
        metavar="TITLE",
        help="Whom or what the claim is about, if not you: the heading that it stands under.",
    ),
    click.option(
        "--owner",
        metavar="NAME",
        help="The profile or agent to correct, if the export has several.",
    ),
    click.option(
        "--copy",
        multiple=True,
        metavar="AT",
        help="Count this entry as a copy of the old claim. AT is PATH:LINE, a path, or a memory's "
        "id or text. Can be repeated.",
    ),
    click.option(
        "--not-copy",
        multiple=True,
        metavar="AT",
        help="Rule out this entry, or a file that memlens could not read and you have. Can be "
        "repeated.",
    ),
    click.option(
        "--checked",
        is_flag=True,
        help="Confirm that you have looked for copies in other words, where no model has.",
    ),
    click.option(
        "--ask",
        is_flag=True,
        help="Ask you about each possible copy and unread file, one at a time.",
    ),
)


def is_typed(options: dict[str, Any], has_file: bool) -> bool:
    """Whether --claim or --finding is given. A mix that makes no sense is refused."""
    ways = [has_file, options["claim"] is not None, options["finding"] is not None]
    says_new = [options["correction"] is not None, options["forget"]]
    if sum(ways) > 1:
        raise MemlensError("Give a scenario file, --claim or --finding, and only one of them.")
    if all(says_new):
        raise MemlensError("Give --correction or --forget, not both.")
    if (any(says_new) or options["about"]) and not any(ways[1:]):
        raise MemlensError("--correction, --forget and --about go with --claim or --finding.")
    if ways[1] and not any(says_new):
        raise MemlensError("Say what is true instead with --correction, or give --forget.")
    for name in ("claim", "finding", "correction"):
        if options[name] is not None and not options[name].strip():
            raise MemlensError(f"--{name} cannot be empty.")
    return any(ways[1:])


def scenario_of(options: dict[str, Any], snapshot: "Snapshot | None") -> "Scenario":
    from memlens.eval import correction_of, scenario_from
    from memlens.records.packing import storable

    typed = (
        ""
        if options["forget"]
        else options["correction"] and storable(options["correction"]).strip()
    )
    if not options["finding"]:
        return scenario_from(
            storable(options["claim"]).strip(), typed, snapshot, about=options["about"]
        )
    if not snapshot:
        raise MemlensError("Name the export that has the finding, with --export.")
    from memlens.analysis.copies.search import subject_of
    from memlens.reports.findings import problem_named

    old, recorded = correction_of(snapshot, problem_named(snapshot, options["finding"]))
    if (correction := recorded if typed is None else typed) is None:
        raise MemlensError(
            f"The export does not say what holds instead of “{old.text}” "
            "Add --correction TEXT or --forget."
        )
    about = options["about"] or (subject_of(snapshot, old) if recorded is None else None)
    return scenario_from(old.text, correction, snapshot, old.owner, about)


def settle(
    options: dict[str, Any], scenarios: Sequence["Scenario"], snapshot: "Snapshot"
) -> list["Scenario"]:
    """Store what the options say of copies, so that it holds in later runs."""
    if scenarios[1:] and (options["copy"] or options["not_copy"]):
        raise MemlensError("--copy and --not-copy are about one claim. Name one.")
    return [_settled(options, scenario, snapshot) for scenario in scenarios]


def for_one_run(options: dict[str, Any], scenario: "Scenario") -> "Scenario":
    """Put what the options say of copies into the scenario, without storing it.

    A live run's memory exists only while it runs.
    """
    said = {
        "owner": options["owner"] or scenario.owner,
        "copies": [*scenario.copies, *options["copy"]],
        "not_copies": [*scenario.not_copies, *options["not_copy"]],
        "checked": options["checked"] or scenario.checked,
    }
    return scenario.model_copy(update=said)


def _settled(options: dict[str, Any], scenario: "Scenario", snapshot: "Snapshot") -> "Scenario":
    from memlens import eval as evaluation

    if options["owner"]:
        scenario = scenario.model_copy(update={"owner": options["owner"]})
    for places, is_copy in ((options["copy"], True), (options["not_copy"], False)):
        scenario = evaluation.settle_places(scenario, snapshot, places, is_copy)
    if options["checked"]:
        evaluation.settle_the_rest(scenario, snapshot)
        scenario = scenario.model_copy(update={"checked": True})
    return scenario
