"""The `why` command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.records import Message

if TYPE_CHECKING:
    from memlens.records.conclusions import Correction
    from memlens.reports.findings import Problem
    from memlens.reports.trail import Trail


@click.command()
@click.argument("export")
@click.argument("text")
@json_option
def why(export: str, text: str, as_json: bool) -> None:
    """Trace the memories behind a sentence to their sources.

    EXPORT is a snapshot's name or a path. TEXT is the sentence, such as something that the
    assistant said.

    JSON: an array of claims, each with trail, quotes, copies, correction, aliases, score and
    disagrees.
    """
    from memlens.language.aliases import explain
    from memlens.reports.findings import outlived
    from memlens.reports.overlap import statement_of
    from memlens.reports.search import behind
    from memlens.reports.trail import step_json, trail
    from memlens.store.inventory import inventory

    snapshot = output.open_with_warnings(export)
    held = inventory(snapshot)
    traced = [(match, trail(snapshot, match.memory)) for match in behind(held, text)]
    if as_json:
        output.print_json(
            [
                output.memory_json(match.memory)
                | {
                    "score": match.score,
                    "disagrees": match.disagrees,
                    "aliases": [asdict(alias) for alias in match.aliases],
                    "trail": [step_json(step) for step in followed.steps],
                    "quotes": [asdict(citation) for citation in followed.quotes],
                    "copies": [output.memory_json(copy) for copy in match.copies],
                    "correction": _correction_json(outlived(snapshot, match.copies)),
                }
                for match, followed in traced
            ]
        )
        return
    for match, followed in traced:
        output.say(f"{'Says otherwise: ' if match.disagrees else ''}“{match.memory.statement}”")
        for alias in match.aliases:
            output.say(f"  {explain(alias)}")
        _say_trail(followed)
        if corrected := outlived(snapshot, match.copies):
            problem = corrected[1]
            output.say(f"  {problem.headline}. {problem.detail}")
            output.say_places(problem.memories)
        else:
            output.say(f"  {statement_of(held, match.copies).tally}:")
            output.say_places(match.copies)
        output.say()
    if not traced:
        output.say("No memory shares enough words with that.")


def _correction_json(corrected: "tuple[Correction, Problem] | None") -> dict[str, Any] | None:
    if not corrected:
        return None
    return asdict(corrected[0]) | {"copies": list(map(output.memory_json, corrected[1].memories))}


def _say_trail(followed: "Trail") -> None:
    from memlens.language.dates import moment
    from memlens.language.sentences import shorten
    from memlens.reports.labels import origin, place, quoted_from, speaker

    output.say(f"  {origin(followed.memory)}. {followed.end}")
    for step in followed.steps:
        source, words = step.source, shorten(step.link.passage or step.source.text, 300)
        where = place(source)
        if isinstance(source, Message):
            where = f"{speaker(source)}, {moment(source.time)}"
        output.say(f"  <- {where} ({step.link.basis}): “{words}”")
        if step.link.note:
            output.say(f"     {step.link.note}")
    for citation in followed.quotes:
        output.say(f"  <- {quoted_from(citation)} (cited): “{citation.quote or citation.target}”")
