"""The contract test that every layout must pass, built in or not. It needs no test framework."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints
from unittest.mock import patch

from memlens.context import Session, context_builder
from memlens.errors import MemlensError
from memlens.eval import build_scenario
from memlens.fixing.database import opened
from memlens.fixing.plan import plan_fix
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from memlens.importing.dispatch import meaningful_folders, read_export
from memlens.importing.importer import import_paths, open_export
from memlens.loaders import PLAIN_LOADER, Layout, layouts, loader_of
from memlens.reading.export import open_paths
from memlens.records import Claim, Known
from memlens.records.conclusions import APPROVED_RULE
from memlens.runtime.progress import silent
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.vendor.design import LANES, Fact, Map, Part
from memlens.vendor.fixing import Copy, Store
from memlens.vendor.live.target import Options
from memlens.vendor.suite import Place, read_blueprint

_OTHER_FILES = {"notes.md": "- Keeps bees.\n", "data.json": '[{"id": 1}]', "empty.txt": ""}
_LONGEST_BRIEF = 32
_PLACES: tuple[Place, ...] = ("main", "second", "echo", "summary", "overflow")


def check_layout(name: str, sample: str | os.PathLike[str]) -> None:
    """Raise AssertionError, with the cause, where an installed layout breaks the contract.

    `sample` is a folder that holds an export. It is copied first, and no model is used.
    """
    _require(name in layouts(), f"No installed loader has the layout “{name}”.")
    layout = layouts()[name]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary)
        settings = {"MEMLENS_HOME": str(scratch / "home"), "MEMLENS_ANALYSIS": "words"}
        with patch.dict(os.environ, settings):
            export = shutil.copytree(sample, scratch / "sample")
            _check_declarations(layout)
            _check_map(layout)
            _check_leaves_other_files(layout, scratch / "other")
            snapshot = _check_reading(layout, export)
            _check_sessions(snapshot)
            _check_fixing(layout, snapshot, export)
            _check_guide(layout)
            _check_suite(layout, scratch / "suite")
            _check_cut_files(export)


def _check_declarations(layout: Layout) -> None:
    names = [view.name for view in layout.views]
    _require(bool(names) and len(set(names)) == len(names), "Its views need distinct names.")
    _check_values(layout.views)
    for view in layout.views:
        _require(view.layout == layout.name, f"The view “{view.name}” names another layout.")
    unknown = layout.fixing.generated.keys() - names
    _require(not unknown, f"`generated` names views that it lacks: {sorted(unknown)}.")
    if target := layout.live:
        unknown = {*target.needs, *target.takes} - {option.name for option in fields(Options)}
        _require(not unknown, f"Its live target names unknown options: {sorted(unknown)}.")


def _check_map(layout: Layout) -> None:
    if not (drawn := layout.map):
        return
    for view in layout.views:
        times = sum(part.views.count(view) for part in drawn.parts)
        _require(times == 1, f"Its map has the view “{view.name}” {times} times, not once.")
    _check_values(drawn.parts)
    for part in drawn.parts:
        _check_part(part, layout)
    _check_flows(drawn)
    stuck, flows = (part.stuck for part in drawn.parts), (flow.how for flow in drawn.flows)
    for fact in filter(None, (*stuck, *flows, drawn.limit, *layout.traits.values())):
        _check_fact(fact)


def _check_part(part: Part, layout: Layout) -> None:
    label, kept_in = f"“{part.label}”", " ".join(view.kept_in for view in part.views)
    for view in part.views:
        _require(view in layout.views, f"The view “{view.name}” is not among the layout's `views`.")
    reaches = {view.reach for view in part.views}
    _require(len(reaches) == 1, f"{label} needs views of one reach, and has {sorted(reaches)}.")
    for name in part.label.split("`")[1::2]:
        _require(name in kept_in, f"No view of {label} is kept in “{name}”.")


def _check_flows(drawn: Map) -> None:
    filled = {part.lane for part in drawn.parts}
    for source, target, _ in drawn.flows:
        name = f"The flow from {source} to {target}"
        _require(target in filled and source in {*filled, LANES[0]}, f"{name} has an empty end.")
        _require(LANES.index(source) < LANES.index(target), f"{name} does not lead down.")


def _check_fact(fact: Fact) -> None:
    _require(fact.known in get_args(Known), f"“{fact.text}” is known as {fact.known!r}.")
    _require(len(fact.brief) <= _LONGEST_BRIEF, f"“{fact.brief}” is over {_LONGEST_BRIEF} letters.")


def _check_leaves_other_files(layout: Layout, folder: Path) -> None:
    folder.mkdir()
    for name, text in _OTHER_FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    loader = loader_of(layout)
    with open_paths([folder], frozenset()) as export:
        taken = [] if loader is PLAIN_LOADER else loader.find(export)
    _require(not taken, f"`find` takes files that are not this vendor's: {taken}.")


def _check_reading(layout: Layout, export: Path) -> Snapshot:
    before = _contents(export)
    with open_paths([export], meaningful_folders()) as files:
        records = read_export(files, None, silent, on_failure=_fail)
    for table in fields(records):
        _check_values(getattr(records, table.name))
    snapshot = import_paths([export])
    _require(_contents(export) == before, "Reading changed the export.")
    _require(layout.name in snapshot.layouts, f"The sample was read as {snapshot.layouts}.")
    for file in snapshot.rows("FROM files WHERE outcome = 'damaged'"):
        _require(False, f"{file['path']} was not read: {file['reason']}")
    again = open_export(export).manifest.fingerprint
    _require(again == snapshot.manifest.fingerprint, "A second reading gave other records.")
    declared = {view.name for view in layout.views}
    texts = {file["path"]: file["text"] for file in snapshot.rows("FROM files")}
    for claim in inventory(snapshot).memories:
        if claim.layout == layout.name:
            view = claim.view.name
            is_declared = view in declared or view.partition("/")[0] in declared
            _require(is_declared, f"The view “{view}” is not among the layout's `views`.")
        if claim.line and (text := texts.get(claim.path)):
            is_inside = 1 <= claim.line <= text.count("\n") + 1
            _require(is_inside, f"{claim.place} is outside its file. Lines count from 1.")
    return snapshot


def _check_values(rows: Sequence[object]) -> None:
    """Each field that has a fixed set of values holds one of them."""
    for name, hint in get_type_hints(type(rows[0])).items() if rows else ():
        literals = [part for part in (hint, *get_args(hint)) if get_origin(part) is Literal]
        if allowed := [value for literal in literals for value in get_args(literal)]:
            for value in {getattr(row, name) for row in rows} - {*allowed, None}:
                _require(
                    False,
                    f"A {type(rows[0]).__name__}'s `{name}` is {value!r}, not one of {allowed}.",
                )


def _check_sessions(snapshot: Snapshot) -> None:
    owners: list[str | None] = [*inventory(snapshot).owners]
    for owner in owners or [None]:
        context_builder(snapshot, Session(owner=owner)).build("What do you know about me?")


def _check_fixing(layout: Layout, snapshot: Snapshot, export: Path) -> None:
    """Forget the most exposed memory, and one in the store if that is another file."""
    claims = [c for c in inventory(snapshot).exposed if c.layout == layout.name and c.is_in_force]
    stored = [claim for claim in claims if layout.fixing.store and not claim.line]
    for claim in dict.fromkeys([*claims[:1], *stored[:1]]):
        _check_forgetting(claim, snapshot, export)
    if stored and layout.fixing.store:
        _check_store(layout.fixing.store, stored[0], export / stored[0].path)


def _check_store(store: Store, claim: Claim, path: Path) -> None:
    """An undo calls `restore` only if the store changed after the fix, so it is tried apart."""
    with opened(path) as backup, closing(sqlite3.connect(":memory:")) as database:
        backup.backup(database)
        name, before = str(claim.native_id), store.texts(backup)
        _require(name in before, "`texts` must give each text by its claim's `native_id`.")
        store.rewrite(database, [Copy(claim, "Keeps wasps.")])
        _require(store.texts(database)[name] == "Keeps wasps.", "`rewrite` did not change a text.")
        store.restore(database, backup, [name])
        _require(store.texts(database) == before, "`restore` did not put a text back.")


def _check_forgetting(old: Claim, snapshot: Snapshot, export: Path) -> None:
    """If the fix edits files, the memory must go, and an undo must restore them."""
    claims = inventory(snapshot).memories
    removal = {"at": old.id, "was": old.text, "text": None}
    scenario = {"id": "contract", "claim": old.text, "apply": "forget", "edits": [removal]}
    plan = plan_fix(build_scenario(scenario | {"owner": old.owner}, "The contract test"), snapshot)
    _require(
        any([plan.edits, *plan.steps.values()]), f"A fix of “{old.text}” has no edit and no step."
    )
    if plan.edits and plan.source and not plan.obstacles:
        before = _contents(export)
        write_fix(plan)
        edited = {copy.memory.id for edit in plan.edits for copy in edit.copies}
        fixed = {(claim.path, claim.text) for claim in claims if claim.id in edited}
        was, now = _held(snapshot), _held(open_export(export))
        _require(not now & fixed, f"“{old.text}” is still read after its fix.")
        _require(not was - fixed - now, f"A fix lost other memories: {sorted(was - fixed - now)}.")
        undo_fix(plan.source)
        _require(_contents(export) == before, "An undo did not restore the files.")


def _check_guide(layout: Layout) -> None:
    if not (guide := layout.guide):
        return
    views = (None, *(view.name for view in layout.views))
    _require(guide.view in views, f"The guide's view “{guide.view}” is not among its `views`.")
    _require(callable(guide.budget), "The guide's `budget` is a function of a `Destination`.")
    first, second = (f"{APPROVED_RULE}always): {rule}" for rule in ("Be brief.", "Use metric."))
    text = guide.compose([second], guide.compose([first], ""))
    _require(second in text, "`compose` leaves out a rule.")
    _require(first not in text, "`compose` keeps the rules of an earlier guide.")


def _check_suite(layout: Layout, folder: Path) -> None:
    if not layout.suite:
        return
    blueprint = read_blueprint(layout.suite)
    texts = {
        place: [f"Likes {place} cheese."] for place in _PLACES if blueprint.can_hold({place: []})
    }
    _require("main" in texts, "The suite layout has no place for `main`.")
    snapshot = open_export(blueprint.write(texts, folder))
    _require(snapshot.layouts == [layout.name], f"The suite's files read as {snapshot.layouts}.")
    for warning in snapshot.rows("FROM warnings"):
        _require(False, f"The suite's {warning['path']} gets a warning: {warning['message']}")
    for place, [text] in texts.items():
        claims = [claim for claim in inventory(snapshot).memories if claim.text == text]
        _require(len(claims) == 1, f"The suite's `{place}` is read {len(claims)} times, not once.")
        reaches = ["cut"] if place == "overflow" else ["standing", "retrievable"]
        _require(claims[0].reach in reaches, f"The suite's `{place}` is {claims[0].reach}.")
        is_derived = claims[0].view.stage == "derived"
        _require(is_derived == (place == "summary"), "Only `summary` is in a derived view.")


def _check_cut_files(export: Path) -> None:
    """Files that break off halfway give warnings or a MemlensError, and never another error."""
    for path, data in _contents(export).items():
        path.write_bytes(data[: len(data) // 2])

    def fail_on_mistakes(error: Exception) -> None:
        # A parser may refuse the rest in its own way. These two come from the loader's code.
        if isinstance(error, TypeError | AttributeError):
            _fail(error)

    with suppress(MemlensError), open_paths([export], meaningful_folders()) as files:
        read_export(files, None, silent, on_failure=fail_on_mistakes)
        open_export(export)


def _held(snapshot: Snapshot) -> set[tuple[str, str]]:
    return {(claim.path, claim.text) for claim in inventory(snapshot).current}


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _fail(error: Exception) -> None:
    raise AssertionError(f"The loader failed on its sample: {error!r}") from error


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)
