"""Memory files that OpenClaw passes over because they are symbolic links."""

import os
from pathlib import Path

from memlens.reading.collector import Collector
from memlens.reading.export import Export

from .layout import START_FILES, view_of
from .releases import StartLimits
from .workspaces import Workspace

NOT_FOLLOWED = (
    "It is a link. OpenClaw follows none that leads out of the workspace, and from release "
    "2026.9.6 none at all. Put the file itself there."
)
_NOT_SEARCHED = "OpenClaw's memory search passes over links. Put the file or folder itself there."


def start_links(export: Export, root: str) -> dict[str, bool]:
    """The start files that are links, each with whether it is known to lead out of `root`."""
    members = {view.kept_in: export.members.get(root + view.kept_in) for view in START_FILES}
    return {
        name: bool(member.link and _leads_out(member.link))
        for name, member in members.items()
        if member and (member.link or member.cause == "link")
    }


def report_links(out: Collector, workspace: Workspace, limits: StartLimits) -> None:
    for name in filter(limits.refuses, workspace.links):
        path = workspace.root + name
        _report(out, workspace, path, f"OpenClaw does not load {path}", NOT_FOLLOWED)


def report_linked_notes(out: Collector, workspace: Workspace) -> None:
    folder = f"{workspace.root}memory/"
    for path, member in out.export.members.items():
        is_link = member.link or member.cause == "link"
        if not (is_link and path.startswith(folder)):
            continue
        # Where search has other paths, one of them may be the link's target.
        is_memory = path.endswith("/") or view_of(path.removeprefix(workspace.root))
        if is_memory and not workspace.settings.searches_elsewhere:
            for claim in workspace.claims.get(path, []):
                claim.reach, claim.note = "stored", _NOT_SEARCHED
            _report(out, workspace, path, f"OpenClaw does not search {path}", _NOT_SEARCHED)


def _report(out: Collector, workspace: Workspace, path: str, headline: str, detail: str) -> None:
    if file := out.files.get(path):
        file.reach = "stored"
    if claims := [c for c in workspace.claims.get(path, []) if c.status == "current"]:
        is_start = path.removeprefix(workspace.root) in workspace.links
        out.report(claims, "withheld", "high" if is_start else "medium", headline, detail)
    else:
        out.warn(path, None, f"{headline}. {detail}")


def _leads_out(link: Path) -> bool:
    # A link that leads nowhere here may have led into the workspace on its own machine.
    target = os.path.realpath(link)
    return os.path.exists(target) and not Path(target).is_relative_to(link.parent)  # noqa: PTH110
