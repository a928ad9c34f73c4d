"""The command that shows what dreaming weighed, promoted and concluded."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.owners import open_for, owner_option

if TYPE_CHECKING:
    from memlens.reports.dreaming.funnel import Funnel, Weighed
    from memlens.reports.dreaming.reflections import Reflections

NOTES_SHOWN = 25


@click.command()
@click.argument("export")
@owner_option
@output.json_option
def dreams(export: str, owner: str | None, as_json: bool) -> None:
    """Show what background consolidation weighed, promoted and concluded."""
    from memlens.reports.dreaming.funnel import funnel
    from memlens.reports.dreaming.reflections import reflections

    snapshot = open_for(export, owner)
    weighed, reflected = funnel(snapshot, owner), reflections(snapshot, owner)
    if as_json:
        output.print_json(_funnel_json(weighed) | _reflections_json(reflected))
        return
    if not (weighed or reflected):
        output.say("This export holds no trace of dreaming.")
    if weighed:
        _say_funnel(weighed)
    if reflected:
        _say_reflections(reflected)


def _funnel_json(found: "Funnel") -> dict[str, Any]:
    return {
        "funnel": found.stages if found else {},
        "stopped_by": found.stopped_by,
        "candidates": list(map(_weighed_json, found.weighed)),
        "never_recalled": list(map(_weighed_json, found.never_recalled)),
        "nights": [night.to_json() for night in found.nights],
        "diary": list(map(asdict, found.diary)),
    }


def _weighed_json(one: "Weighed") -> dict[str, Any]:
    return asdict(one.candidate) | {
        "parts": [asdict(part) | {"points": part.points} for part in one.parts],
        "gates": list(map(asdict, one.gates)),
        "failed": [gate.name for gate in one.failed],
    }


def _reflections_json(found: "Reflections") -> dict[str, Any]:
    return {
        "dreams": list(map(asdict, found.dreams)),
        "guidance": [
            output.memory_json(one.memory)
            | {"support": one.support, "related": one.related and output.memory_json(one.related)}
            for one in found.guidance
        ],
        "remnants": [
            output.memory_json(one.memory) | {"why": one.why, "words": one.words}
            for one in found.remnants
        ],
        "repairs": [asdict(one.thread) | {"missing": one.missing} for one in found.repairs],
        "outcomes": list(map(asdict, found.outcomes)),
    }


def _say_funnel(found: "Funnel") -> None:
    from memlens.language.sentences import shorten

    def score(value: float | None) -> str | None:
        return None if value is None else f"{value:.3f}"

    stopped = {f"Stopped at “{gate}”": number for gate, number in found.stopped_by.items()}
    counts = found.stages | {"Promoted, never recalled": len(found.never_recalled)} | stopped
    output.print_table(["Stage", "Notes"], list(counts.items()))
    rows = [
        [
            score(one.candidate.score),
            score(one.candidate.logged_score),
            one.candidate.recalls,
            one.outcome,
            shorten(one.text, 70),
        ]
        for one in found.weighed[:NOTES_SHOWN]
    ]
    if rows:
        output.say()
        output.print_table(["Ours", "Logged", "Recalls", "Outcome", "Note"], rows)
    if rest := len(found.weighed[NOTES_SHOWN:]):
        output.say(f"And {rest:,} more. --json has them all, with each score's parts and gates.")
    for rules in found.rules:
        output.say(f"\n{rules}")


def _say_reflections(found: "Reflections") -> None:
    from memlens.language.dates import day, moment
    from memlens.language.sentences import shorten
    from memlens.reports.dreaming.reflections import SUPPORT
    from memlens.reports.labels import REACH

    sections = {
        "Current synthesis": [
            f"{SUPPORT[one.support]}: {shorten(one.memory.text, 200)}" for one in found.guidance
        ],
        "Dated dreams": [
            f"{one.path}: drew on {moment(one.window_start)} to {moment(one.window_end)}"
            for one in found.dreams
        ],
        "Corrected or forgotten, but in history": [
            f"{shorten(one.memory.text, 200)}  [{one.why}; {one.memory.place}; "
            f"{REACH[one.memory.reach].lower()}]"
            for one in found.remnants
        ],
        "Repair threads, as reported": [shorten(one.thread.text or "") for one in found.repairs],
        "Progression, as reported": [
            f"{day(one.time) if one.time else 'Undated'}: {one.verdict or 'no verdict'}, "
            + (
                "no data"
                if one.correction_free_rate is None
                else f"{one.correction_free_rate:.0%} free of corrections"
            )
            for one in found.outcomes
        ],
    }
    for title, lines in sections.items():
        output.say(f"{title} ({len(lines):,})")
        for line in lines:
            output.say(f"  {line}")
