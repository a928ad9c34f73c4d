"""Lists the files in a folder, within limits, without leaving it."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from memlens.errors import MemlensError
from memlens.reading import credentials, limits
from memlens.reading.limits import Allowance
from memlens.records import Cause
from memlens.records.packing import storable

OTHER_ARCHIVES = (".7z", ".rar", ".tar.zst")
_TARS = (".tar", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", ".ovpack", ".gz", *_TARS, *OTHER_ARCHIVES)
GZIP = b"\x1f\x8b"
TOOL_FOLDERS = {".git", "node_modules", "__pycache__", ".venv", "venv", "site-packages"}
REASONS: dict[Cause, str] = {
    "unknown format": "Not a format that memlens reads.",
    "link": "A link, which memlens follows only to a file in the same imported folder.",
    "not a file": "A pipe, a socket or a device, not an ordinary file.",
    "credentials": "Holds credentials, so it was not opened.",
    "unopened archive": "An archive inside the export. Import it on its own.",
}
_LITTER = re.compile(
    r"""(?:^|/)
        (?: (?: __MACOSX | \.AppleDouble | \.Spotlight-V100 | \.fseventsd | \.TemporaryItems
              | \.Trash(?:es|-\d+)? | \$RECYCLE\.BIN | System\ Volume\ Information | @eaDir )/
          | \._ | \.\# | ~\$
          | (?: \.DS_Store | \.localized | Icon\r | (?:eh)?thumbs\.db | desktop\.ini )\Z )
      | [:\uf03a]Zone\.Identifier\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_IN_THE_CLOUD = re.compile(r"(?:^|/)\.[^/]+\.icloud\Z")


@dataclass(slots=True)
class Member:
    """One file. Without `open` it cannot be read, and `reason` says why."""

    path: str
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    reason: str | None = None
    damaged: bool = False
    # Whether it came out of an archive.
    packed: bool = False
    on_disk: Path | None = None
    cause: Cause | None = None
    # If it is a link in a folder, the link's own path.
    link: Path | None = None


def skipped(path: str, cause: Cause) -> Member:
    return Member(path, reason=REASONS[cause], cause=cause)


def is_archive(path: Path) -> bool:
    if path.name.lower().endswith(ARCHIVE_SUFFIXES):
        return True
    is_document = path.suffix.lower() in (".docx", ".xlsx", ".pptx", ".odt", ".epub")
    return not is_document and signature(path).startswith((b"PK\x03\x04", GZIP))


def is_container(path: Path) -> bool:
    try:
        return path.is_dir() or (path.stat().st_size > 0 and is_archive(path))
    except FileNotFoundError:
        raise MemlensError(f"There is no file or folder at {path}.") from None
    except (OSError, ValueError) as error:
        raise MemlensError(f"Cannot open {path}: {getattr(error, 'strerror', error)}.") from error


def signature(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


def is_litter(path: str) -> bool:
    return bool(_LITTER.search(path))


def refused(path: str) -> Member | None:
    """An unreadable member, if the path alone keeps the file from being read."""
    if len(path) > limits.LONGEST_PATH or path.count("/") > limits.DEEPEST_FOLDER:
        reason = (
            f"Its path is over the limit of {limits.DEEPEST_FOLDER} folders or "
            f"{limits.LONGEST_PATH:,} characters."
        )
        return Member(f"{path[:200]}…", reason=reason, damaged=True)
    if is_litter(path):
        return Member(path, reason="Left by a file manager.")
    if credentials.is_credential(path):
        return skipped(path, "credentials")
    if _IN_THE_CLOUD.search(path):
        reason = "It stands for a file that is only in iCloud. Download that first."
        return Member(path, reason=reason, damaged=True)
    return None


def of_file(path: Path, name: str) -> Member:
    if member := refused(name):
        return member
    try:
        if path.is_symlink() and credentials.is_credential(Path(os.path.realpath(path)).name):
            return skipped(name, "credentials")
        details = path.stat()
    except OSError as error:
        return _unreadable(name, error)
    if not stat.S_ISREG(details.st_mode):
        return skipped(name, "not a file")
    return Member(name, details.st_size, lambda: path.open("rb"), on_disk=path)


def of_folder(root: Path, allowance: Allowance) -> list[Member]:
    listed = []
    root = root.resolve()
    for member in _walk(root, root, ""):
        allowance.take(root.name)
        listed.append(member)
    return listed


def _walk(root: Path, folder: Path, above: str) -> Iterator[Member]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield _unreadable(above or "./", error)
        return
    for entry in entries:
        name, path = above + storable(entry.name), folder / entry.name
        # A junction, on Windows, is a link that does not say so.
        if entry.is_symlink() or (entry.is_dir() and path.resolve() != path):
            yield replace(_linked(root, path, name), link=path)
        elif not entry.is_dir():
            yield of_file(path, name)
        elif entry.name in TOOL_FOLDERS:
            yield Member(f"{name}/", reason="A folder of program files, so it was not entered.")
        elif (member := refused(f"{name}/")) and member.cause != "credentials":
            yield member
        else:
            yield from _walk(root, path, f"{name}/")


def _linked(root: Path, link: Path, name: str) -> Member:
    target = Path(os.path.realpath(link))
    if os.path.isdir(target):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
        return skipped(f"{name}/", "link")
    if not target.is_relative_to(root) or not os.path.isfile(target):  # noqa: PTH113
        return skipped(name, "link")
    if credentials.is_credential(target.relative_to(root).as_posix()):
        return skipped(name, "credentials")
    return of_file(target, name)


def _unreadable(name: str, error: OSError) -> Member:
    return Member(name, reason=f"Cannot be opened: {error.strerror}.", damaged=True)
