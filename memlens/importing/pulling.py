"""From a running memory service to a snapshot."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from memlens.errors import MemlensError, NotAnExportError
from memlens.importing.importer import import_paths
from memlens.loaders import Pull, loaders
from memlens.reading.collector import UNEXPECTED_SHAPE
from memlens.reading.service import Service
from memlens.runtime import home
from memlens.runtime.addresses import usable_key
from memlens.runtime.progress import Progress, silent
from memlens.runtime.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.snapshot import Snapshot


def services() -> dict[str, Pull]:
    return {loader.layouts[0].name: loader.pull for loader in loaders() if loader.pull}


def pull(
    layout: str,
    scope: str | None,
    address: str,
    name: str | None = None,
    keep: Path | None = None,
    progress: Progress = silent,
) -> Snapshot:
    """Read one bank, workspace or user. The replies are also saved in `keep`, if it is given."""
    if not (source := services().get(layout)):
        raise MemlensError(f"“{layout}” cannot be pulled. Choose from {', '.join(services())}.")
    if not scope:
        raise MemlensError(f"Name the {source.scope} to read, with --{source.scope}.")
    if keep and keep.exists() and (not keep.is_dir() or any(keep.iterdir())):
        raise MemlensError(f"{keep} is not an empty folder. Choose a new one for --out.")
    name = name and catalog.check_name(name)
    key = usable_key(os.environ.get(source.key_variable))
    service = Service(address, source.headers(key) if key else {}, source.key_variable)
    with scratch_folder() as scratch:
        folder = keep or scratch / layout
        try:
            _save(source.fetch(service, scope), folder, progress)
        except UNEXPECTED_SHAPE as error:
            raise MemlensError(f"{service.host} does not reply as {layout} does.") from error
        except OSError as error:
            raise MemlensError(f"Could not save to {folder}: {error.strerror}.") from error
        try:
            return import_paths([folder], name, layout, progress, [f"{service.host}: {scope}"])
        except NotAnExportError as error:
            problem = f"The {source.scope} “{scope}” holds nothing. Check its name."
            raise MemlensError(problem) from error


def _save(replies: Iterable[tuple[str, object]], folder: Path, progress: Progress) -> None:
    saved: Counter[str] = Counter()
    for kind, reply in (pair for pair in replies if pair[1]):
        saved[kind] += 1
        progress(f"Fetching {kind}, reply {saved.total():,}", 0.0)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        home.write_atomically(folder / f"{kind}-{saved[kind]:05}.json", json.dumps(reply))
