"""Memory files that OpenClaw does not load, because of where they lie or how they are named."""

import re

from memlens.reading.collector import Collector
from memlens.reading.export import name_of

from ..strays import is_named, read_strays
from .layout import MEMORY, OPENCLAW, USER, view_of
from .workspaces import Workspace

# Up to 2026.3.28 at least, memory.md stood in for a missing MEMORY.md.
_EXACT_NAME_SINCE = (2026, 5, 12)
_DAY = r"\d{4}-\d\d-\d\d"
_WRONG_FOLDER = re.compile(
    rf"(?:memories/)?{_DAY}\.md|(?:~/)?(?:\.openclaw/)?workspace/(?:memory/{_DAY}|memory)\.md"
)
_CASE = (
    "OpenClaw loads only the file whose name is in capitals, such as MEMORY.md. Move what is "
    "still true into that."
)
_FOLDER = (
    "OpenClaw loads and searches only MEMORY.md and the folder memory/, at the top of the "
    "workspace. Move these there."
)


def is_miscased(out: Collector, workspace: Workspace, path: str) -> bool:
    """Whether a file is a memory.md that the export's release ignores."""
    is_lower = out.export.renamed.get(path, path) == f"{workspace.root}memory.md"
    return is_lower and (workspace.settings.release or ()) >= _EXACT_NAME_SINCE


def read_stray_files(out: Collector, workspace: Workspace) -> None:
    read_strays(out, OPENCLAW.name, workspace.owner, workspace.miscased, _CASE)
    misplaced = [
        path
        for inner, path in workspace.paths.items()
        if _WRONG_FOLDER.fullmatch(inner) and not workspace.settings.searches_elsewhere
        if not ("/" in inner and is_named(out, inner))
    ]
    read_strays(out, OPENCLAW.name, workspace.owner, misplaced, _FOLDER)
    for name in (MEMORY.kept_in, USER.kept_in):
        path = workspace.paths.get(f"memory/{name.lower()}", "")
        if name.lower() not in workspace.paths and not is_named(out, f"memory/{name_of(path)}"):
            headline = f"{path} is not sent when a session starts"
            detail = (
                f"Only a search finds it there. Move it to the top of the workspace, as {name}."
            )
            out.report(workspace.claims.get(path, []), "stranded", "medium", headline, detail)


def read_state_folder(out: Collector, root: str, workspace: Workspace) -> None:
    """Memory beside openclaw.json, when the agent's workspace is another folder."""
    inner = {path: path[len(root) :] for path in out.export.under(root)}
    paths = [path for path, name in inner.items() if view_of(name)]
    remedy = (
        f"This is OpenClaw's own folder, and the agent's workspace is {workspace.root}. Move what "
        "is still true there."
    )
    read_strays(out, OPENCLAW.name, workspace.owner, paths, remedy)
