"""Stores, lists, opens and removes snapshots."""

import dataclasses
import hashlib
import shutil
import tempfile
import uuid
import weakref
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from filelock import FileLock

from memlens import home
from memlens.conclusions import Analysis
from memlens.errors import MemlensError
from memlens.records import Records
from memlens.store.manifest import Manifest, read_manifest
from memlens.store.snapshot import Snapshot

LONGEST_NAME = 80


def check_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or {"/", "\\"} & set(name):
        raise MemlensError(f"A snapshot's name has 1 to {LONGEST_NAME} characters, and no slash.")
    return name


def list_snapshots() -> list[Manifest]:
    """Newest first. One damaged manifest does not hide the rest."""
    found = []
    for path in home.folder("snapshots").glob("*.json"):
        with suppress(MemlensError):
            found.append(read_manifest(path))
    return sorted(found, key=lambda manifest: manifest.imported_at, reverse=True)


def exists(name: str) -> bool:
    return _manifest_path(name).exists()


def open_snapshot(name: str) -> Snapshot:
    return Snapshot(read_manifest(_existing(name)), home.folder("snapshots"))


def remove(name: str) -> None:
    with _lock():
        path = _existing(name)
        data = _data_folder(path)
        path.unlink()
    if data:
        shutil.rmtree(data, ignore_errors=True)


def store(
    records: Records, analysis: Analysis, name: str, sources: list[str], replace: bool
) -> Snapshot:
    """Keep a snapshot. Unless `replace`, a taken name gets a number."""
    root = home.folder("snapshots")
    data = root / uuid.uuid4().hex
    try:
        manifest = _build(data, records, analysis, name, sources)
        # The snapshot exists from the moment that its manifest does.
        with _lock():
            if not replace:
                manifest = manifest.renamed(_free_name(manifest))
            path = _manifest_path(manifest.name)
            replaced = _data_folder(path)
            manifest.save(path)
    except BaseException:
        shutil.rmtree(data, ignore_errors=True)
        raise
    if replaced:
        shutil.rmtree(replaced, ignore_errors=True)
    return Snapshot(manifest, root)


def switch_analysis(manifest: Manifest, analysis: Analysis) -> Snapshot:
    """Give a snapshot a new generation of analysis. Whoever has the last one open keeps it."""
    from memlens.store import tables

    root = home.folder("snapshots")
    file = (root / manifest.analysis).with_name(f"analysis-{uuid.uuid4().hex[:12]}.duckdb")
    try:
        tables.write(file, analysis)
        with _lock():
            path = _existing(manifest.name)
            current = read_manifest(path)
            if current.records != manifest.records:
                raise MemlensError(f"“{manifest.name}” was imported again meanwhile. Try again.")
            changed = dataclasses.replace(
                current,
                analysis=file.relative_to(root).as_posix(),
                analysed_with=_analysed_with(analysis),
            )
            changed.save(path)
    except BaseException as error:
        file.unlink(missing_ok=True)
        if isinstance(error, OSError | duckdb.IOException):
            raise MemlensError(f"The analysis could not be saved in {root}: {error}") from error
        raise
    with suppress(OSError):
        (root / current.analysis).unlink()
    return Snapshot(changed, root)


def temporary(records: Records, analysis: Analysis, name: str, sources: list[str]) -> Snapshot:
    """A snapshot that is not listed, and is deleted when the program has finished with it."""
    root = Path(tempfile.mkdtemp(dir=home.folder("scratch")))
    try:
        manifest = _build(root / "data", records, analysis, name, sources)
        snapshot = Snapshot(manifest, root, is_stored=False)
    except BaseException:
        shutil.rmtree(root, ignore_errors=True)
        raise
    weakref.finalize(snapshot, shutil.rmtree, root, ignore_errors=True)
    return snapshot


def _build(
    data: Path, records: Records, analysis: Analysis, name: str, sources: list[str]
) -> Manifest:
    from memlens.store import tables

    try:
        data.mkdir(mode=0o700)
        tables.write(data / "records.duckdb", records)
        tables.write(data / "analysis-1.duckdb", analysis)
    except (OSError, duckdb.IOException) as error:
        raise MemlensError(f"The snapshot could not be saved in {data.parent}: {error}") from error
    content = [*(claim.id for claim in records.claims), *(m.id for m in records.messages)]
    layouts = {file.layout for file in records.files if file.layout and file.outcome == "read"}
    return Manifest(
        name=name,
        imported_at=datetime.now(UTC).isoformat(timespec="milliseconds"),
        sources=sources,
        layouts=sorted(layouts),
        claims=len(records.claims),
        messages=len(records.messages),
        fingerprint=hashlib.sha256(repr((content, records.files)).encode()).hexdigest(),
        records=f"{data.name}/records.duckdb",
        analysis=f"{data.name}/analysis-1.duckdb",
        analysed_with=_analysed_with(analysis),
    )


def _analysed_with(analysis: Analysis) -> str:
    return "models" if any(method.kind == "model" for method in analysis.methods) else "words"


def _free_name(manifest: Manifest) -> str:
    """The name, or a numbered one. The same content imported again keeps its name."""
    held = {other.name: other.fingerprint for other in list_snapshots()}
    name, number = manifest.name, 1
    while exists(name) and held.get(name) != manifest.fingerprint:
        number += 1
        name = f"{manifest.name}-{number}"
    return name


def _existing(name: str) -> Path:
    if not exists(name):
        names = ", ".join(manifest.name for manifest in list_snapshots()) or "none yet"
        raise MemlensError(f"There is no snapshot named “{name}”. Stored snapshots: {names}.")
    return _manifest_path(name)


def _manifest_path(name: str) -> Path:
    # A digest is a safe file name on every system, whatever the name holds.
    digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:24]
    return home.folder("snapshots") / f"{digest}.json"


def _data_folder(manifest_path: Path) -> Path | None:
    with suppress(MemlensError):
        name = Path(read_manifest(manifest_path).records).parent.name
        return manifest_path.parent / name if name.isalnum() else None
    return None


def _lock() -> FileLock:
    return FileLock(home.folder("snapshots") / "catalog.lock")
