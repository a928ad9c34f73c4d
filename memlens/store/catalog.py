"""Stores, lists, opens and removes snapshots. Several programs may do so at once."""

import dataclasses
import hashlib
import os
import shutil
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from memlens.errors import MemlensError, cannot_save
from memlens.records import Records
from memlens.records.conclusions import Analysis
from memlens.runtime import home
from memlens.runtime.scratch import clear_abandoned, scratch_folder
from memlens.store.manifest import Manifest, read_manifest
from memlens.store.snapshot import Snapshot

LONGEST_NAME = 80
MOST_VERSIONS = 5

# What a new snapshot is to the one whose name it takes: a later version of that export, which is
# then kept; the same version, read again; or another export.
Succession = Literal["later version", "same version", "other export"]


def check_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or {"/", "\\"} & set(name):
        raise MemlensError(f"A snapshot's name has 1 to {LONGEST_NAME} characters, and no slash.")
    return name


def list_snapshots() -> list[Manifest]:
    """The manifests that can be read, newest first, with those of earlier versions."""
    manifests = []
    for path in _root().glob("*.json"):
        with suppress(MemlensError):
            manifests.append(read_manifest(path))
    return sorted(manifests, key=lambda manifest: manifest.imported_at, reverse=True)


def list_exports() -> list[Manifest]:
    """As `list_snapshots`, without earlier versions."""
    return [manifest for manifest in list_snapshots() if not manifest.version_of]


def earlier_versions(name: str) -> list[Manifest]:
    """What a snapshot was before each refresh, newest first. Each opens by its own name."""
    return [manifest for manifest in list_snapshots() if manifest.version_of == name]


def find(name: str) -> Manifest | None:
    with suppress(MemlensError):
        return read_manifest(_manifest_path(name))
    return None


def is_unchanged(manifest: Manifest) -> bool:
    """Whether its name still stands for the same records."""
    now = find(manifest.name)
    return bool(now and now.records == manifest.records)


def exists(name: str) -> bool:
    return _manifest_path(name).exists()


def open_snapshot(name: str) -> Snapshot:
    while True:
        manifest = read_manifest(_existing(name))
        try:
            return Snapshot(manifest, _root())
        except MemlensError:
            # Another program may have replaced it between the two steps.
            if read_manifest(_existing(name)) == manifest:
                raise


def remove(name: str) -> None:
    """Delete a snapshot and its earlier versions."""
    with _changing():
        for earlier in earlier_versions(name):
            _remove(earlier.name)
        _remove(name)
    clear_abandoned()


@contextmanager
def renaming(old: str, new: str) -> Iterator[dict[str, str]]:
    """Rename a snapshot and its earlier versions, and yield the new names by the old.

    Until the block ends, each opens by both names. So a kill loses nothing, and the same rename
    again finishes it. An earlier version that is renamed becomes an export of its own.
    """
    with _changing():
        own = read_manifest(_existing(old))
        former = [*own.former_names, old]
        own = dataclasses.replace(own, name=new, version_of=None, former_names=former)
        renamed = {old: own} | {
            kept.name: dataclasses.replace(
                kept, name=new + kept.name.removeprefix(old), version_of=new
            )
            for kept in earlier_versions(old)
        }
        for name, manifest in renamed.items():
            holder = find(manifest.name)
            is_half_done = holder and holder.records == manifest.records and holder.name != name
            if exists(manifest.name) and not is_half_done:
                raise MemlensError(f"The name “{manifest.name}” is taken. Choose another.")
        for manifest in renamed.values():
            manifest.save(_manifest_path(manifest.name))
        home.sync_folder(_root())
        yield {name: manifest.name for name, manifest in renamed.items()}
        for name in reversed(renamed):
            _manifest_path(name).unlink()


def publish(
    draft: Path,
    manifest: Manifest,
    replace: bool,
    unchanged: Callable[[], bool] | None = None,
    succession: Succession = "same version",
) -> Snapshot:
    """Keep the snapshot that was written under `draft`. Unless `replace`, its name may change.

    `unchanged` says whether what it was built on is still what is stored.
    """
    with _changing():
        if unchanged and not unchanged():
            raise _changed_meanwhile(manifest.name)
        _take(draft, manifest.records, manifest.analysis, manifest.model_answers)
        manifest = manifest if replace else manifest.renamed(free_name(manifest))
        path, last = _manifest_path(manifest.name), find(manifest.name)
        replaced = _data_folder(path)
        if last and succession != "other export":
            manifest = dataclasses.replace(manifest, former_names=last.former_names)
        if last and succession == "same version":
            manifest = dataclasses.replace(manifest, version_of=last.version_of)
        elif last and succession == "later version" and last.fingerprint != manifest.fingerprint:
            _keep_as_earlier(last)
        # The snapshot exists from the moment that its manifest does.
        manifest.save(path)
        _delete(replaced)
        most = 0 if succession == "other export" else MOST_VERSIONS
        for earlier in earlier_versions(manifest.name)[most:]:
            _remove(earlier.name)
        return Snapshot(manifest, _root())


def switch_analysis(draft: Path, manifest: Manifest) -> Snapshot:
    """Give a stored snapshot the analysis under `draft`. Whoever has the last one open keeps it."""
    with _changing():
        path = _existing(manifest.name)
        current = read_manifest(path)
        if current.records != manifest.records:
            raise _changed_meanwhile(manifest.name)
        _take(draft, manifest.analysis, manifest.model_answers)
        changed = dataclasses.replace(
            current, analysis=manifest.analysis, analysed_with=manifest.analysed_with
        )
        changed.save(path)
        return Snapshot(changed, _root())


def temporary(records: Records, analysis: Analysis, name: str, sources: list[str]) -> Snapshot:
    """A snapshot that is not listed, and is deleted when the program has finished with it."""
    from memlens.store import drafts

    with ExitStack() as stack:
        root = stack.enter_context(scratch_folder())
        manifest = drafts.write_records(root, records, name, sources)
        manifest = drafts.write_analysis(root, manifest, records, analysis)
        snapshot = Snapshot(manifest, root, is_stored=False)
        weakref.finalize(snapshot, stack.pop_all().close)
    return snapshot


def model_answer_files(name: str, most: int = 3) -> list[Path]:
    """The stored answers of the models, from the snapshots likeliest to share text with `name`."""
    by_likeness = sorted(list_snapshots(), key=lambda other: not other.name.startswith(name))
    return [path for other in by_likeness if (path := _root() / other.model_answers).exists()][
        :most
    ]


def free_name(manifest: Manifest) -> str:
    """The name, or a numbered one. The same content imported again keeps its name."""
    held = {other.name: other.fingerprint for other in list_snapshots()}
    name, number = manifest.name, 1
    while exists(name) and held.get(name) != manifest.fingerprint:
        number += 1
        name = f"{manifest.name}-{number}"
    return name


@contextmanager
def _changing() -> Iterator[None]:
    try:
        with FileLock(_root() / "catalog.lock"):
            try:
                yield
            finally:
                _clear_unnamed()
    except OSError as error:
        raise cannot_save(_root(), error) from error


def _remove(name: str) -> None:
    path = _existing(name)
    data = _data_folder(path)
    path.unlink()
    _delete(data)


def _keep_as_earlier(manifest: Manifest) -> None:
    if any(kept.records == manifest.records for kept in earlier_versions(manifest.name)):
        return
    when = manifest.local_minute
    name, number = f"{manifest.name} ({when})", 1
    while exists(name):
        number += 1
        name = f"{manifest.name} ({when}, {number})"
    earlier = dataclasses.replace(
        manifest, name=name, version_of=manifest.name, before_paste=None, former_names=[]
    )
    earlier.save(_manifest_path(name))


def _clear_unnamed() -> None:
    """Delete what no manifest names: old analyses, and what a failed or killed change left."""
    try:
        manifests = [read_manifest(path) for path in _root().glob("*.json")]
    except MemlensError:
        return  # Any folder might be that snapshot's.
    folders = {manifest.folder for manifest in manifests}
    analyses = {_root() / manifest.analysis for manifest in manifests}
    for folder in _root().glob("[0-9a-f]" * 32):
        if folder.name not in folders:
            _delete(folder)
        for file in set(folder.glob("analysis-*")) - analyses:
            with suppress(OSError):
                file.unlink()


def _take(draft: Path, *files: str) -> None:
    """Link or copy a draft's files into the store, leaving it whole for whoever browses it."""
    for file in files:
        source, target = draft / file, _root() / file
        if source.exists():
            target.parent.mkdir(mode=0o700, exist_ok=True)
            target.unlink(missing_ok=True)
            try:
                os.link(source, target)
            except OSError:
                shutil.copy(source, target)


def _changed_meanwhile(name: str) -> MemlensError:
    return MemlensError(
        f"“{name}” was imported again, changed or removed meanwhile, so nothing was saved. "
        "Try again."
    )


def _delete(folder: Path | None) -> None:
    # After a kill, two manifests can name one folder.
    if folder and all(manifest.folder != folder.name for manifest in list_snapshots()):
        shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return home.folder("snapshots")


def _existing(name: str) -> Path:
    if not exists(name):
        names = ", ".join(manifest.name for manifest in list_snapshots()) or "none yet"
        raise MemlensError(f"There is no snapshot named “{name}”. Stored snapshots: {names}.")
    return _manifest_path(name)


def _manifest_path(name: str) -> Path:
    # A digest is a safe file name on every system, whatever the name holds.
    digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:24]
    return _root() / f"{digest}.json"


def _data_folder(manifest_path: Path) -> Path | None:
    with suppress(MemlensError):
        name = read_manifest(manifest_path).folder
        return manifest_path.parent / name if name.isalnum() else None
    return None
