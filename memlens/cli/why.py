"""The `why` command."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.records import Message

if TYPE_CHECKING:
    from memlens.records.conclusions import Correction
    from memlens.reports.findings import Problem
    from memlens.reports.search import Match
    from memlens.reports.subjects import Mention
    from memlens.reports.trail import Trail
    from memlens.store.snapshot import Snapshot

MOST_TRACED = 20
LONGEST_ENTRY = 400


@click.command()
@click.argument("export")
@click.argument("text")
@click.option("--subject", is_flag=True, help="Take TEXT for a subject, however long it is.")
@click.option(
    "--all", "in_full", is_flag=True, help="Show the weaker matches too, and cut no text."
)
@json_option
def why(export: str, text: str, subject: bool, in_full: bool, as_json: bool) -> None:
    """Trace the memories behind a sentence, or list everything about a subject.

    EXPORT is a snapshot's name or a path. TEXT is a sentence, such as something that the
    assistant said, or up to three words that name a person, a server or a project.

    JSON: an array of claims, each with trail, quotes, copies, correction, aliases, score,
    disagrees and is_line, and for a subject with date and partial.
    """
    from memlens.reports.subjects import about, is_subject, like

    if not text.strip():
        raise click.BadParameter("Give a sentence or a name.", param_hint="TEXT")
    snapshot = output.open_with_warnings(export)
    mentions = about(snapshot, text) if subject or is_subject(text) else []
    if mentions or subject:
        if as_json:
            output.print_json([_mention_json(snapshot, mention, text) for mention in mentions])
        else:
            _say_subject(snapshot, text, mentions, in_full)
        return
    matches = like(snapshot, text)
    shown = matches.best + matches.others if in_full else matches.best
    if as_json:
        output.print_json([_match_json(snapshot, match) for match in shown])
    elif not shown:
        output.say("No memory, and no other text that can load, shares enough words with that.")
    else:
        for match in shown:
            _say_match(snapshot, match, in_full)
    if matches.others and not in_full:
        more = f"Weaker matches: {len(matches.others):,} more, which --all shows."
        (output.warn if as_json else output.say)(more)


def _match_json(snapshot: "Snapshot", match: "Match") -> dict[str, Any]:
    from memlens.reports.findings import outlived
    from memlens.reports.trail import step_json, trail

    followed = None if match.is_line else trail(snapshot, match.memory)
    return output.memory_json(match.memory) | {
        "score": match.score,
        "disagrees": match.disagrees,
        "aliases": [asdict(alias) for alias in match.aliases],
        "trail": [step_json(step) for step in followed.steps] if followed else [],
        "quotes": [asdict(citation) for citation in followed.quotes] if followed else [],
        "copies": [output.memory_json(copy) for copy in match.copies],
        "correction": _correction_json(outlived(snapshot, match.copies)),
        "is_line": match.is_line,
    }


def _mention_json(snapshot: "Snapshot", mention: "Mention", subject: str) -> dict[str, Any]:
    from memlens.reports.search import Match, aliases_in
    from memlens.store.inventory import inventory

    held, memory = inventory(snapshot), mention.memory
    copies = held.clusters.get(memory.cluster) or [memory]
    match = Match(memory, copies, 1.0, False, tuple(aliases_in(held, subject)))
    date = mention.date.time if mention.date else None
    return _match_json(snapshot, match) | {"date": date, "partial": mention.is_partial}


def _say_match(snapshot: "Snapshot", match: "Match", in_full: bool) -> None:
    from memlens.language.aliases import explain
    from memlens.reports.findings import outlived
    from memlens.reports.labels import origin
    from memlens.reports.overlap import statement_of
    from memlens.reports.places import Place, places
    from memlens.reports.trail import trail
    from memlens.store.inventory import inventory

    output.say(f"{'Says otherwise: ' if match.disagrees else ''}“{match.memory.statement}”")
    if match.is_line:
        output.say(f"  A line of {Place(match.copies).where}.\n")
        return
    for alias in match.aliases:
        output.say(f"  {explain(alias)}")
    followed = trail(snapshot, match.memory)
    output.say(f"  {origin(match.memory)}. {followed.end}")
    _say_sources(followed, "  ")
    if corrected := outlived(snapshot, match.copies):
        problem = corrected[1]
        output.say(f"  {problem.headline}. {problem.detail}")
        output.say_places(places(problem.memories), in_full)
    else:
        output.say(f"  {statement_of(inventory(snapshot), match.copies).tally}:")
        output.say_places(places(match.copies), in_full)
    output.say()


def _say_subject(
    snapshot: "Snapshot", subject: str, mentions: "list[Mention]", in_full: bool
) -> None:
    from memlens.language.aliases import explain
    from memlens.reports.findings import outlived
    from memlens.reports.places import state
    from memlens.reports.search import aliases_in
    from memlens.reports.subjects import excerpt, summary
    from memlens.reports.trail import trail
    from memlens.store.inventory import inventory

    whole = [mention for mention in mentions if not mention.is_partial]
    shown = mentions if in_full or not whole else whole
    output.say(f"“{subject}”: {summary(shown)}")
    for alias in aliases_in(inventory(snapshot), subject):
        output.say(explain(alias))
    sourced = [mention for mention in shown if mention.memory.trail_end != "none"]
    traced = {mention.memory for mention in sourced[: None if in_full else MOST_TRACED]}
    for title, group in groupby(shown, lambda m: f"{m.label}: {m.memory.path} ({state(m.memory)})"):
        output.say(f"\n{title}")
        for mention in group:
            memory = mention.memory
            words = excerpt(memory.statement, subject, None if in_full else LONGEST_ENTRY)
            output.say(f"  {f'{memory.line}:' if memory.line else '-'} {words}")
            if memory.status == "current" and (corrected := outlived(snapshot, [memory])):
                output.say(f"    Out of date. {corrected[1].detail}")
            if memory in traced:
                _say_sources(trail(snapshot, memory), "    ")
    if more := len(sourced) - len(traced):
        output.say(f"\nEntries with a source: {more:,} more, whose sources --all shows.")
    if more := len(mentions) - len(shown):
        output.say(f"\nOnly inside a longer word: {more:,} more, which --all shows.")


def _correction_json(corrected: "tuple[Correction, Problem] | None") -> dict[str, Any] | None:
    if not corrected:
        return None
    return asdict(corrected[0]) | {"copies": list(map(output.memory_json, corrected[1].memories))}


def _say_sources(followed: "Trail", indent: str) -> None:
    from memlens.language.dates import moment
    from memlens.language.sentences import shorten
    from memlens.reports.labels import place, quoted_from, speaker

    for step in followed.steps:
        source, words = step.source, shorten(step.link.passage or step.source.text, 300)
        where = place(source)
        if isinstance(source, Message):
            where = f"{speaker(source)}, {moment(source.time)}"
        output.say(f"{indent}<- {where} ({step.link.basis}): “{words}”")
        if step.link.note:
            output.say(f"{indent}   {step.link.note}")
    for citation in followed.quotes:
        words = citation.quote or citation.target
        output.say(f"{indent}<- {quoted_from(citation)} (cited): “{words}”")
