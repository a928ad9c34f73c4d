"""The `dreams` command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.options import json_option, open_for, owner_option

if TYPE_CHECKING:
    from memlens.reports.dreaming.funnel import Funnel, Weighed
    from memlens.reports.dreaming.reflections import Reflections

NOTES_SHOWN = 25


@click.command()
@click.argument("export")
@owner_option
@json_option
def dreams(export: str, owner: str | None, as_json: bool) -> None:
    """Show what background consolidation weighed and promoted.

    EXPORT is a snapshot's name or a path. Also shows the dated dreams, and the guidance drawn from
    them.

    JSON: funnel, stopped_by, candidates, never_recalled, nights, diary, dreams, guidance, remnants,
    repairs and outcomes.
    """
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


def _funnel_json(funnel: "Funnel") -> dict[str, Any]:
    return {
        "funnel": funnel.stages if funnel else {},
        "stopped_by": funnel.stopped_by,
        "candidates": list(map(_weighed_json, funnel.weighed)),
        "never_recalled": list(map(_weighed_json, funnel.never_recalled)),
        "nights": [night.to_json() for night in funnel.nights],
        "diary": list(map(asdict, funnel.diary)),
    }


def _weighed_json(weighed: "Weighed") -> dict[str, Any]:
    return asdict(weighed.candidate) | {
        "parts": [asdict(part) | {"points": part.points} for part in weighed.parts],
        "gates": list(map(asdict, weighed.gates)),
        "failed": [gate.name for gate in weighed.failed],
    }


def _reflections_json(reflections: "Reflections") -> dict[str, Any]:
    return {
        "dreams": list(map(asdict, reflections.dreams)),
        "guidance": [
            output.memory_json(guidance.memory)
            | {
                "support": guidance.support,
                "related": guidance.related and output.memory_json(guidance.related),
            }
            for guidance in reflections.guidance
        ],
        "remnants": [
            output.memory_json(remnant.memory) | {"why": remnant.why, "words": remnant.words}
            for remnant in reflections.remnants
        ],
        "repairs": [
            asdict(repair.thread) | {"missing": repair.missing} for repair in reflections.repairs
        ],
        "outcomes": list(map(asdict, reflections.outcomes)),
    }


def _say_funnel(funnel: "Funnel") -> None:
    from memlens.language.sentences import shorten

    def score(value: float | None) -> str | None:
        return None if value is None else f"{value:.3f}"

    stopped = {f"Stopped at “{gate}”": number for gate, number in funnel.stopped_by.items()}
    counts = funnel.stages | {"Promoted, never recalled": len(funnel.never_recalled)} | stopped
    output.print_table(["Stage", "Notes"], list(counts.items()))
    rows = [
        [
            score(weighed.candidate.score),
            score(weighed.candidate.logged_score),
            weighed.candidate.recalls,
            weighed.outcome,
            shorten(weighed.text, 70),
        ]
        for weighed in funnel.weighed[:NOTES_SHOWN]
    ]
    if rows:
        output.say()
        output.print_table(["Ours", "Logged", "Recalls", "Outcome", "Note"], rows)
    if rest := len(funnel.weighed[NOTES_SHOWN:]):
        output.say(f"And {rest:,} more. --json has them all, with each score's parts and gates.")
    for thresholds in funnel.rules:
        output.say(f"\n{thresholds}")


def _say_reflections(reflections: "Reflections") -> None:
    from memlens.language.dates import day, moment
    from memlens.language.sentences import shorten
    from memlens.reports.dreaming.reflections import SUPPORT
    from memlens.reports.labels import REACH

    sections = {
        "Current synthesis": [
            f"{SUPPORT[guidance.support]}: {shorten(guidance.memory.text, 200)}"
            for guidance in reflections.guidance
        ],
        "Dated dreams": [
            f"{dream.path}: drew on {moment(dream.window_start)} to {moment(dream.window_end)}"
            for dream in reflections.dreams
        ],
        "Corrected or forgotten, but in history": [
            f"{shorten(remnant.memory.text, 200)}  [{remnant.why}; {remnant.memory.place}; "
            f"{REACH[remnant.memory.reach].lower()}]"
            for remnant in reflections.remnants
        ],
        "Repair threads, as reported": [
            shorten(repair.thread.text or "") for repair in reflections.repairs
        ],
        "Progression, as reported": [
            f"{day(outcome.time) if outcome.time else 'Undated'}: "
            f"{outcome.verdict or 'no verdict'}, "
            + (
                "no data"
                if outcome.correction_free_rate is None
                else f"{outcome.correction_free_rate:.0%} free of corrections"
            )
            for outcome in reflections.outcomes
        ],
    }
    for title, lines in sections.items():
        output.say(f"{title} ({len(lines):,})")
        for line in lines:
            output.say(f"  {line}")
