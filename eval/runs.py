"""Stores, lists, opens and removes runs. A run needs neither its export nor its model again."""

import json
import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from memlens import home
from memlens.copies.unread import Unread
from memlens.errors import MemlensError
from memlens.language.sentences import count
from memlens.memories import Memory
from memlens.records import Message
from memlens.versioned import NewerFormatError, document_at

from .memory_check import MemoryCheck, MemoryState, Remark
from .result import Pin, Result, Verdict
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
    doubts: dict[str, str] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    unchecked: int = 0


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
    for path in _paths():
        with suppress(MemlensError), _document(path) as stored:
            found.append(_SUMMARY.validate_python(stored["summary"]))
    return sorted(found, key=lambda summary: summary.time, reverse=True)


def newer_runs(listed: list[RunSummary]) -> str | None:
    """What to say of the runs that are not `listed` because their format is too new."""
    names, newer = {summary.run for summary in listed}, 0
    for path in (path for path in _paths() if path.stem not in names):
        try:
            open_run(path.stem)
        except MemlensError as error:
            newer += isinstance(error, NewerFormatError)
    runs = count(newer, "run")
    return f"Not shown: {runs} stored by a newer memlens. Upgrade to open them." if newer else None


def runs_quoting(
    is_wanted: Callable[[Pin], bool], holds: Callable[[str | None, list[str]], bool]
) -> list[str]:
    """The runs that tested such an export, or had it as the earlier one.

    `holds` can claim any other, given its export's name and the memories that it quotes.
    """
    found = []
    for path in _paths():
        with suppress(MemlensError), _document(path) as stored:
            pins = (stored["snapshot"], stored["earlier"] and stored["earlier"]["snapshot"])
            check, summary = _CHECK.validate_python(stored["check"]), stored["summary"]
            quoted = [*check.stale, *check.fixed, *check.possible, *check.corrected, *check.history]
            texts = [check.scenario.claim, *(memory.text for memory in quoted)]
            is_pinned = any(pin and is_wanted(Pin(**pin)) for pin in pins)
            found += [path.stem] if is_pinned or holds(summary["export"], texts) else []
    return found


def open_run(name: str) -> Result:
    """`name` is a run's name, any part that only it has, or "last"."""
    path = _path(name)
    with _document(path) as stored:
        kept = _CHECK.validate_python(stored["check"])
        rest = {k: kind.validate_python(stored[k]) for k, kind in _REST.items() if k in stored}
    own = {f.name: getattr(kept, f.name) for f in fields(_Check) if f.name != "notes"}
    check = MemoryCheck(**own, remarks=[Remark("stored", note) for note in kept.notes])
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
        export=result.export or None,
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


def _paths() -> list[Path]:
    return list(home.folder("runs").glob("*.json"))


def _document(path: Path) -> AbstractContextManager[dict[str, Any]]:
    return document_at(path, FORMAT, "Remove the run, and run the scenario again.")
