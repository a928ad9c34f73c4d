"""The manifest of a split export. Its links give the whole export away, so only names are read."""

import re
from collections.abc import Collection

from memlens.errors import MemlensError
from memlens.language.sentences import listed
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text

_NEEDED = ("conversations", "memories", "projects")
_ZIP_NAME = re.compile(r"([a-z_]+)-\d+\.zip")


def check_manifest(out: Collector, path: str, present: Collection[str]) -> None:
    """Say which zips are still to be downloaded. `present` holds the kinds of part at hand."""
    out.skip(path, "A list of download links, which memlens does not keep.", "claude-ai")
    rows = as_list(as_mapping(out.export.json(path)).get("data_files"))
    names = (_ZIP_NAME.fullmatch(as_text(as_mapping(row).get("filename"))) for row in rows)
    parts = sorted({(name[0], name[1]) for name in names if name and name[1] in _NEEDED})
    everywhere = "\n".join(out.export.members)
    absent = [(name, kind) for name, kind in parts if name.removesuffix(".zip") not in everywhere]
    # A part that was unpacked or renamed has lost its name, so then its content must do.
    named = {kind for name, kind in parts if (name, kind) not in absent}
    missing = [name for name, kind in absent if kind not in present or kind in named]
    if not any(kind in present for kind in _NEEDED):
        problem = (
            "This is the manifest of a Claude.ai export, and holds only links. Download "
            f"{listed(missing) or 'the zips'} from the links in it, and import them together. "
            "The links last about a day; after that, export again."
        )
        if len(out.export.members) == 1:
            raise MemlensError(problem)
        out.warn(path, None, problem)
    elif missing:
        problem = f"This export lacks {listed(missing)}, which its manifest names."
        out.warn(path, None, f"{problem} Download what is missing, and import it all together.")
