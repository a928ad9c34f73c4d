"""Saves what a browser sent as files, so that it can be read like any other export."""

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import IO

from memlens.errors import MemlensError
from memlens.reading.credentials import is_credential
from memlens.reading.members import is_container
from memlens.records import Records
from memlens.runtime.progress import Progress, silent
from memlens.store.drafts import files_used


def save_uploads(
    uploads: Sequence[tuple[str, IO[bytes]]], scratch: Path, progress: Progress = silent
) -> list[Path]:
    """Save uploads, in the folders that their names give, and return the topmost paths."""
    tops: dict[Path, None] = {}
    for number, (name, stream) in enumerate(uploads):
        progress("Taking in the files", 0.0)
        parts = [p for p in PurePosixPath(name.replace("\\", "/")).parts if p not in ("/", "..")]
        parts = [part.replace(":", "_").replace("\0", "") for part in parts] or ["upload"]
        # Two loose files may have one name.
        base = (
            scratch / "0"
            if not (scratch / "0").joinpath(*parts).exists()
            else scratch / str(number)
        )
        target = base.joinpath(*parts)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                if not is_credential("/".join(parts)):
                    stream.seek(0)
                    shutil.copyfileobj(stream, copy)
        except OSError as error:
            raise MemlensError(f"Could not take in {name}: {error.strerror}.") from error
        tops[base / parts[0]] = None
    if not tops:
        raise MemlensError("No files were given.")
    return list(tops)


def main_upload(paths: list[Path], records: Records) -> Path:
    """The first upload from which something was read, so that no stray file names the export."""
    tops = {file.path.partition("/")[0] for file in files_used(records)}
    # The files of a lone folder or archive do not have its name in their paths.
    containers = list(filter(is_container, paths))
    lone = [] if containers[1:] else containers
    has_own = bool(tops - {path.name for path in paths if path not in lone})
    return next((p for p in paths if p.name in tops or (p in lone and has_own)), paths[0])
