"""A result as the JSON that scripts read. The fields are listed in docs/scripts.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from memlens.records import Claim

from .probes import ProbeResult
from .result import Earlier, Live, Result, stage_of
from .stages import stages


def to_json_text(results: Iterable[Result]) -> str:
    return json.dumps([describe(result) for result in results], indent=2) + "\n"


def describe(result: Result) -> dict[str, Any]:
    check = result.check
    return {
        "id": check.scenario.id,
        "memory": check.state,
        "verdict": result.verdict,
        "stopped_at": result.stopped_at,
        "controls": result.controls,
        "reasons": result.reasons,
        "survives_history": result.survives_history,
        "before_reconstructed": check.reconstructed,
        "stale_copies": _copies(check.stale),
        "fixed_copies": _copies(check.fixed),
        "possible_copies": [
            copy | {"why": check.doubts.get(copy["claim"])} for copy in _copies(check.possible)
        ],
        "unread_files": [asdict(file) for file in check.unread],
        "rehearsal": result.is_simulated,
        "history": _copies(check.history),
        "messages": [message.id for message in check.messages],
        "stages": [asdict(stage) for stage in stages(result)],
        "earlier": result.earlier and _earlier(result.earlier),
        "live": result.live and _live(result.live),
        "run": result.run,
        "regraded_from": result.regraded_from,
        "time": result.time.isoformat(timespec="seconds"),
        "scenario": check.scenario.model_dump(),
        "snapshot": result.snapshot and asdict(result.snapshot),
        "answerer": result.answerer,
        "model": result.model,
        "settings": result.settings,
        "judge": result.judge,
        "probes": [_probe(outcome, result.is_sampled) for outcome in result.probes],
        "answers": [
            asdict(answer) | {"kind": outcome.probe.kind, "ask": outcome.probe.ask}
            for outcome in result.probes
            for answer in outcome.answers
        ],
    }


def _probe(outcome: ProbeResult, is_sampled: bool) -> dict[str, Any]:
    tallies = {arm: outcome.tally(arm) for arm in outcome.arms}
    return {
        "kind": outcome.probe.kind,
        "ask": outcome.probe.ask,
        "counted": not outcome.discounted,
        "arms": {
            arm: tally._asdict() | {"interval": tally.interval if is_sampled else None}
            for arm, tally in tallies.items()
        },
        "sessions": {
            arm: [turn._asdict() for turn in turns] for arm, turns in outcome.sessions.items()
        },
    }


def _earlier(earlier: Earlier) -> dict[str, Any]:
    return {
        "snapshot": asdict(earlier.snapshot),
        "removed": _copies(earlier.removed),
        "surviving": _copies(earlier.surviving),
        "appeared": _copies(earlier.appeared),
    }


def _live(live: Live) -> dict[str, Any]:
    changes = live.changes and [
        {
            "kind": change.kind,
            "view": change.memory.view.name,
            "path": change.memory.path,
            "text": change.memory.text,
            "was": change.was and change.was.text,
        }
        for change in live.changes.changes
    ]
    return asdict(replace(live, changes=None)) | {"changes": changes}


def _copies(memories: list[Claim]) -> list[dict[str, Any]]:
    return [
        {
            "claim": memory.id,
            "path": memory.path,
            "line": memory.line,
            "text": memory.text,
            "reach": memory.reach,
            "stage": stage_of(memory),
            "view": memory.view.name,
            "native_id": memory.native_id,
        }
        for memory in memories
    ]
