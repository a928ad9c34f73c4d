"""Stores, lists, opens and removes runs. A run needs neither its export nor its model again."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from memlens import home
from memlens.errors import MemlensError
from memlens.memories import Memory
from memlens.records import Message

from .check import MemoryCheck, MemoryState
from .result import Result, Verdict
from .scenario import Scenario

FORMAT = 1


@dataclass(frozen=True, slots=True)
class RunSummary:
    run: str
    time: datetime
    scenario: str
    claim: str
    apply: str
    export: str | None
    answerer: str
    model: str | None
    memory: MemoryState
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class _Check:
    """What is kept of a memory check. The rest of memory is in the sessions, as it was given."""

    scenario: Scenario
    state: MemoryState
    reason: str
    notes: list[str]
    stale: list[Memory]
    fixed: list[Memory]
    possible: list[Memory]
    corrected: list[Memory]
    history: list[Memory]
    messages: list[Message]
    reconstructed: bool


_SUMMARY, _CHECK = TypeAdapter(RunSummary), TypeAdapter(_Check)
_REST = {
    name: TypeAdapter(kind) for name, kind in get_type_hints(Result).items() if name != "check"
}


def save_run(result: Result) -> str:
    """Store a result, in place if it was stored before, and return its name."""
    name = result.run or f"{result.time:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    named = replace(result, run=name)
    check = _Check(**{f.name: getattr(result.check, f.name) for f in fields(_Check)})
    stored = {
        "format": FORMAT,
        "summary": _SUMMARY.dump_python(_summary(named, name), mode="json"),
        "check": _CHECK.dump_python(check, mode="json"),
        **{key: kind.dump_python(getattr(named, key), mode="json") for key, kind in _REST.items()},
    }
    path = home.folder("runs") / f"{name}.json"
    try:
        home.write_atomically(path, json.dumps(stored))
    except OSError as error:
        raise MemlensError(f"Could not save the run in {path.parent}: {error.strerror}.") from error
    result.run = name
    return name


def list_runs() -> list[RunSummary]:
    """Newest first. One that cannot be read does not hide the rest."""
    found = []
    for path in home.folder("runs").glob("*.json"):
        with suppress(MemlensError, ValueError, KeyError):
            found.append(_SUMMARY.validate_python(_read(path)["summary"]))
    return sorted(found, key=lambda summary: summary.time, reverse=True)


def open_run(name: str) -> Result:
    """`name` is a run's name, any part that only it has, or "last"."""
    path = _path(name)
    stored = _read(path)
    try:
        kept = _CHECK.validate_python(stored["check"])
        rest = {k: kind.validate_python(stored[k]) for k, kind in _REST.items() if k in stored}
    except (ValueError, KeyError) as error:
        raise _damaged(path) from error
    check = MemoryCheck(**{f.name: getattr(kept, f.name) for f in fields(_Check)})
    return replace(Result(check=check, **rest), run=path.stem)


def remove_run(name: str) -> None:
    _path(name).unlink(missing_ok=True)


def _summary(result: Result, name: str) -> RunSummary:
    scenario = result.check.scenario
    return RunSummary(
        run=name,
        time=result.time,
        scenario=scenario.id,
        claim=scenario.claim,
        apply=scenario.apply,
        export=result.snapshot.name if result.snapshot else None,
        answerer=result.answerer,
        model=result.model,
        memory=result.check.state,
        verdict=result.verdict,
    )


def _path(name: str) -> Path:
    if name == "last" and (runs := list_runs()):
        name = runs[0].run
    is_name = re.fullmatch(r"[0-9a-f-]{1,40}", name)
    found = list(home.folder("runs").glob(f"*{name}*.json")) if is_name else []
    if len(found) != 1:
        problem = "Several runs match" if found else "There is no run"
        raise MemlensError(f"{problem} “{name}”. See them with: memlens runs list")
    return found[0]


def _read(path: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise MemlensError(
                f"Run {path.stem} was stored by a newer memlens. Upgrade to open it."
            )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(path) from error
    return stored


def _damaged(path: Path) -> MemlensError:
    return MemlensError(f"{path} is damaged. Remove the run, and run the scenario again.")
