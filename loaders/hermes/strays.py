"""Memory files that lie in a Hermes home, but not where Hermes reads."""

import re

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of

from ..strays import is_kept_aside, is_named, read_strays
from .homes import Home
from .layout import HERMES

_MISPLACED = re.compile(r"(?:memory/|memories/memories/)?(?:memory|user)\.md", re.IGNORECASE)
_BESIDE = re.compile(r"memor(?:y|ies)/.+\.md", re.IGNORECASE)
_REMEDY = (
    "Hermes reads only memories/MEMORY.md and memories/USER.md. Move what is still true into "
    "those, with a § line between entries, and delete the rest."
)


def memory_path(out: Collector, home: Home, name: str) -> str | None:
    """A memory file. One at the top is taken for it if it was copied without its folder."""
    find, root = out.export.find, home.root
    is_whole = find(f"{root}config.yaml") and find(
        f"{root}memories/MEMORY.md", f"{root}memories/USER.md"
    )
    return find(f"{root}memories/{name}") or (None if is_whole else find(root + name))


def read_stray_files(out: Collector, home: Home) -> None:
    def is_stray(inner: str) -> bool:
        if _MISPLACED.fullmatch(inner):
            return "/" not in inner or not is_named(out, inner)
        if not _BESIDE.fullmatch(inner) or is_kept_aside(inner):
            return False
        # Memory may tell the assistant to open the file, or to look in its folder.
        folder = folder_of(inner)
        is_led_to = folder != "memories/" and is_named(out, folder)
        return not (is_led_to or is_named(out, inner[len(folder) :]))

    unread = (path for path in out.export.under(home.root) if path not in out.files)
    paths = [path for path in unread if is_stray(path[len(home.root) :])]
    read_strays(out, HERMES.name, home.owner, paths, _REMEDY)
