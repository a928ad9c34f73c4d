"""Replays a correction against the real software, on scratch copies of its memory."""

import shutil
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from memlens.errors import AnswerError, MemlensError, NotAnExportError
from memlens.importing.dispatch import meaningful_folders
from memlens.importing.importer import open_export
from memlens.reading.export import open_paths
from memlens.reading.masking import masked
from memlens.reports.history.diff import diff
from memlens.runtime.progress import Progress, silent
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.vendor.live.copying import fingerprint
from memlens.vendor.live.scratch import scratch_space
from memlens.vendor.live.target import Bench, Copy, Driver, Options, Target

from ..answering.answerers import Settings, remove_remote, shown_address, targets
from ..memory.check import check_memory
from ..memory.outcome import MemoryCheck
from ..results.result import Live, Pin, Result
from ..scenarios.masked import masked_scenario, masks_in
from ..scenarios.scenario import Scenario, ScenarioError
from .live_sessions import LiveAsker, ideal_facts, is_retrieved
from .runner import run_scenario
from .variants import applied, check_exports

REMOVE_LEFTOVERS = "Remove it with: memlens runs leftovers --remove"


def live_target(name: str, options: Options) -> Target:
    """The target with this name, once the options are known to suit it."""
    if not (target := targets().get(name)):
        raise MemlensError(f"There is no live target “{name}”. Choose from {', '.join(targets())}.")
    for option in (field.name for field in fields(options) if field.name != "timeout"):
        flag, is_set = f"--{option.replace('_', '-')}", bool(getattr(options, option))
        if option in target.needs and not is_set:
            raise MemlensError(f"--answerer {name} needs {flag}. See docs/live.md.")
        if is_set and option not in (*target.needs, *target.takes):
            raise MemlensError(f"{flag} does not go with --answerer {name}.")
    return target


def refuse_unless_live(scenario: Scenario) -> None:
    if scenario.apply not in ("tell", "none"):
        raise ScenarioError(
            f"{scenario.id}: apply: A live assistant changes its own memory. Use “tell”, or "
            f"“none” to only ask it, in place of “{scenario.apply}”."
        )


def source_paths(snapshot: Snapshot) -> list[Path]:
    """The files that a snapshot was read from, which the real software needs."""
    paths = [Path(source) for source in snapshot.manifest.sources]
    if not paths or not all(path.is_absolute() and path.exists() for path in paths):
        raise MemlensError(
            f"A live assistant needs the files of “{snapshot.name}”, which were uploaded, pulled "
            "or moved. Import them again by their path."
        )
    return paths


def run_live(
    scenario: Scenario,
    snapshot: Snapshot | None,
    name: str,
    options: Options,
    progress: Progress = silent,
    keep: Path | None = None,
) -> Result:
    """Copy memory, ask, tell the correction, export again, and ask in new sessions.

    `keep` is a new folder for the two exports. To cancel, raise an exception from `progress`.
    """
    target = live_target(name, options)
    refuse_unless_live(scenario)
    scenario = masked_scenario(scenario, snapshot)
    settings = _settings(options)
    if not (snapshot or options.bank):
        raise MemlensError("Name the memory to test with --export.")
    if keep and keep.exists():
        raise MemlensError(f"{keep} exists already. Choose a new folder for --keep.")
    paths = source_paths(snapshot) if snapshot else []
    asker = LiveAsker(scenario, progress, masks_in(snapshot))
    try:
        with scratch_space(remove_remote) as scratch:
            bench = Bench(options, scratch, asker.tick, imported=_imported_paths(snapshot))
            driver = target.start(bench)
            asker.step("Copying the memory")
            with open_paths(paths, meaningful_folders()) as export:
                source = fingerprint(export)
                memory = driver.copy(export, scenario.owner)
            live = Live(title=target.title, notes=bench.notes)
            result = _Replay(scenario, bench, driver, asker, live).run(memory, keep)
    except OSError as error:
        raise MemlensError(f"Could not work on a scratch copy: {error}.") from error
    live.notes += [f"{problem} {REMOVE_LEFTOVERS}" for problem in scratch.problems]
    if paths:
        live.source_before, live.source_after = source, _fingerprint(paths)
    result.answerer, result.model, result.settings = name, options.model, settings
    result.snapshot = Pin.of(snapshot) if snapshot else None
    return result


class _Replay:
    def __init__(
        self, scenario: Scenario, bench: Bench, driver: Driver, asker: LiveAsker, live: Live
    ) -> None:
        self._scenario, self._bench, self._driver = scenario, bench, driver
        self._asker, self._live = asker, live
        self._exports = bench.scratch.folder()
        self._as_exported = applied(scenario, "none")

    def run(self, memory: Copy, keep: Path | None) -> Result:
        before = self._export(memory, "before")
        if len(inventory(before).owners) < 2:
            # The copy holds the one owner's memory, under whatever name the software gives it.
            self._as_exported = self._as_exported.model_copy(update={"owner": None})
        check = check_memory(self._as_exported, before)
        if self._scenario.apply == "tell":
            self._asker.ask(memory, "before")
            result = self._tell_and_check(memory, before, check)
        else:
            result = run_scenario(check, None)
            result.check.reconstructed = True
        if not self._live.unfinished and result.check.state != "unknown":
            self._ask_afterwards(memory, result.check)
            result.probes = self._asker.outcomes
        result.check.scenario, result.live = self._scenario, self._live
        result.retrieved = is_retrieved(result.check, self._asker.prompts)
        if keep:
            shutil.copytree(self._exports, keep, symlinks=True)
        return result

    def _tell_and_check(self, memory: Copy, before: Snapshot, then: MemoryCheck) -> Result:
        scenario, live = self._scenario, self._live
        live.told = scenario.correction or f"Forget this: {scenario.claim}"
        self._asker.step("Telling it the correction")
        try:
            live.reply = masked(memory.tell(live.told))
            after = self._export(memory, "after")
        except AnswerError as error:
            live.unfinished = masked(str(error))
            reason = "The correction was not processed, so memory was not checked afterwards."
            return Result(check=MemoryCheck(scenario=scenario, state="unknown", reason=reason))
        check, earlier = check_exports(self._as_exported, before, after)
        if check.state == "unknown" and then.state != "unknown" and not scenario.forgets:
            check.state, check.reason = "missing", "No memory holds the correction."
        # Those notes doubt the person's choice of an earlier export, and here there was none.
        check.remarks = check.remarks_except("earlier")
        if not then.stale:
            live.notes.append("Memory held no copy of the old claim even before it was told.")
        check.reconstructed, live.changes = False, diff(before, after)
        return run_scenario(check, None, earlier=earlier)

    def _ask_afterwards(self, memory: Copy, check: MemoryCheck) -> None:
        self._asker.ask(memory, "after")
        self._asker.ask(memory, "history")
        facts = ideal_facts(check)
        self._asker.ask_control(lambda: self._driver.holding(facts), "ideal")
        if check.reconstructed:
            old = [self._scenario.claim, *(f for f in facts if f != self._scenario.correction)]
            self._asker.ask_control(lambda: self._driver.holding(old), "before")

    def _export(self, memory: Copy, name: str) -> Snapshot:
        self._asker.step(f"Reading memory {name} the correction")
        folder = self._exports / name
        folder.mkdir()
        memory.export(folder)
        try:
            return open_export(folder)
        except NotAnExportError as error:
            raise AnswerError(f"The scratch copy holds nothing to read. {error}") from error


def _imported_paths(snapshot: Snapshot | None) -> list[str]:
    rows = snapshot.rows("SELECT path FROM files WHERE outcome = 'read'") if snapshot else []
    return [row["path"] for row in rows]


def _settings(options: Options) -> Settings:
    # Reading this refuses an address that is none, before anything is started.
    remote = ", ".join(options.remote_hosts)
    chosen = {
        "address": shown_address(options.base_url or ""),
        "service": shown_address(options.service or ""),
        "sent_to": remote,
        "bank": options.bank,
        "embedding_model": options.embedding_model,
        "refresh": "asked for" if options.refresh else "",
    }
    return {name: value for name, value in chosen.items() if value}


def _fingerprint(paths: Sequence[Path]) -> str:
    try:
        with open_paths(paths, meaningful_folders()) as export:
            return fingerprint(export)
    except MemlensError:
        return "unreadable"
