"""The private folder where memlens keeps its data."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from memlens.errors import MemlensError

# The folder that holds app.py: the package itself once installed, and its parent in a checkout.
_PACKAGE = Path(__file__).resolve().parents[1]
APP_ROOT = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent


def folder(name: str) -> Path:
    """A folder under MEMLENS_HOME, created if need be and readable by its owner only."""
    chosen = os.environ.get("MEMLENS_HOME")
    home = Path(chosen).expanduser() if chosen else platformdirs.user_data_path("memlens", False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise MemlensError(
            f"Cannot keep data in {home}: {error.strerror}. "
            "Set MEMLENS_HOME to a folder that you can write to."
        ) from error
    return (home / name).absolute()


def write_atomically(path: Path, text: str) -> None:
    """Replace a file so that a reader, or a crash, sees either the old text or the new."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def lasting_secret(path: Path, make: Callable[[], str]) -> str:
    """The secret in a file, made once however many programs ask for it at the same time."""
    with FileLock(f"{path}.lock"):
        if not (path.exists() and path.read_text("utf-8").strip()):
            write_atomically(path, make())
        return path.read_text("utf-8").strip()


def sync_folder(folder: Path) -> None:
    # Windows, and some network drives, cannot do this.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
