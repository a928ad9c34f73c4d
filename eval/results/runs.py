"""Stores, lists, opens and removes runs. A run needs neither its export nor its model again."""

import re
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields, make_dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from memlens.analysis.copies.unread import Unread
from memlens.errors import MemlensError
from memlens.language.sentences import count
from memlens.records import Claim, Message
from memlens.runtime import home
from memlens.store.json_store import JsonStore, NewerFormatError

from ..memory.outcome import MemoryCheck, MemoryState, Remark
from ..scenarios.scenario import Scenario
from .result import Pin, Result, Verdict

_ADVICE = "Remove the run, and run the scenario again."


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
class _StoredCheck:
    """What is kept of a memory check. The rest of memory is in the sessions, as it was given."""

    scenario: Scenario
    state: MemoryState
    reason: str
    notes: list[str]
    stale: list[Claim]
    fixed: list[Claim]
    possible: list[Claim]
    corrected: list[Claim]
    history: list[Claim]
    messages: list[Message]
    reconstructed: bool
    doubts: dict[str, str] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    unchecked: int = 0


@dataclass(frozen=True)
class _ListedRun:
    """The part of a stored run that a list of runs reads."""

    summary: RunSummary


# A stored run has these fields of its `Result` as they are.
_PLAIN_FIELDS = [column for column in fields(Result) if column.name != "check"]
_StoredRun: type[Any] = make_dataclass(
    "_StoredRun",
    [
        ("check", _StoredCheck),
        *((column.name, column.type, copy(column)) for column in _PLAIN_FIELDS),
    ],
    bases=(_ListedRun,),
    frozen=True,
    kw_only=True,
)


def save_run(result: Result) -> str:
    """Store a result, in place if it was stored before, and return its name."""
    name = result.run or f"{result.time:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    named = replace(result, run=name)
    stored = _StoredRun(
        summary=summary_of(named),
        check=_StoredCheck(
            **{column.name: getattr(result.check, column.name) for column in fields(_StoredCheck)}
        ),
        **{column.name: getattr(named, column.name) for column in _PLAIN_FIELDS},
    )
    JsonStore(home.folder("runs") / f"{name}.json", _StoredRun).write(stored)
    result.run = name
    return name


def list_runs() -> list[RunSummary]:
    """Newest first. One that cannot be read does not hide the rest."""
    summaries = []
    for path in _paths():
        with suppress(MemlensError):
            summaries.append(JsonStore(path, _ListedRun).read().summary)
    return sorted(summaries, key=lambda summary: summary.time, reverse=True)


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
    names = []
    for path in _paths():
        with suppress(MemlensError):
            stored = JsonStore(path, _StoredRun).read()
            check = stored.check
            pins = stored.snapshot, stored.earlier and stored.earlier.snapshot
            quoted = [*check.stale, *check.fixed, *check.possible, *check.corrected, *check.history]
            texts = [check.scenario.claim, *(memory.text for memory in quoted)]
            is_pinned = any(pin and is_wanted(pin) for pin in pins)
            names += [path.stem] if is_pinned or holds(stored.summary.export, texts) else []
    return names


def rename_in_runs(names: Mapping[str, str]) -> None:
    """Have every run that can be read name its exports by their new names."""

    def renamed(pin: Pin) -> Pin:
        return replace(pin, name=names.get(pin.name, pin.name))

    for path in _paths():
        store = JsonStore(path, _StoredRun)
        try:
            run = store.read()
        except MemlensError:
            continue
        changed = replace(
            run,
            summary=replace(run.summary, export=names.get(run.summary.export, run.summary.export)),
            snapshot=run.snapshot and renamed(run.snapshot),
            earlier=run.earlier and replace(run.earlier, snapshot=renamed(run.earlier.snapshot)),
        )
        if changed != run:
            store.write(changed)


def open_run(name: str) -> Result:
    """`name` is a run's name, any part that only it has, or "last"."""
    path = _path(name)
    stored = JsonStore(path, _StoredRun, _ADVICE).read()
    kept = stored.check
    rest = {column.name: getattr(stored, column.name) for column in _PLAIN_FIELDS}
    own = {f.name: getattr(kept, f.name) for f in fields(_StoredCheck) if f.name != "notes"}
    check = MemoryCheck(**own, remarks=[Remark("stored", note) for note in kept.notes])
    return replace(Result(check=check, **rest), run=path.stem)


def remove_run(name: str) -> None:
    _path(name).unlink(missing_ok=True)


def summary_of(result: Result) -> RunSummary:
    scenario = result.check.scenario
    return RunSummary(
        run=result.run or "",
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
    paths = list(home.folder("runs").glob(f"*{name}*.json")) if is_name else []
    if len(paths) != 1:
        problem = "Several runs match" if paths else "There is no run"
        raise MemlensError(f"{problem} “{name}”. See them with: memlens runs list")
    return paths[0]


def _paths() -> list[Path]:
    return list(home.folder("runs").glob("*.json"))
