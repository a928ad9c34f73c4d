"""Auto memory that a session in the project is never led to."""

import re
from urllib.parse import unquote

from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of
from memlens.records import Claim

from ..strays import is_kept_aside, is_named, named_files, read_strays
from .layout import CLAUDE_CODE
from .places import Places, project_owner

_WORKTREE = re.compile(r"(?:^|/)([^/]+?)-+(?:claude-)?worktrees?-([^/]+)/memory/$")
_OWN_WORKTREE = "--claude-worktrees-"
_WORD = re.compile(r"[\w.-]+")
_NAME = re.compile(r"^name:[ \t]*[\"']?([^\"'\n]+)", re.MULTILINE)
_MISPLACED = re.compile(r"projects/([^/]+)/(?:MEMORY|CLAUDE|memories/.+)\.md|MEMORY\.md")


def report_stranded(out: Collector, places: Places) -> None:
    by_path: dict[str, list[Claim]] = {}
    for claim in out.records.claims:
        if claim.layout == CLAUDE_CODE.name and claim.is_in_force:
            by_path.setdefault(claim.path, []).append(claim)
    for root in places.memories:
        own = {path: by_path[path] for path in out.export.under(root) if path in by_path}
        if not _report_worktree(out, places, root, own):
            _report_orphans(out, places, root, own)
    for home in places.homes:
        _read_misplaced(out, home)


def _report_worktree(
    out: Collector, places: Places, root: str, own: dict[str, list[Claim]]
) -> bool:
    if not (match := _WORKTREE.search(root)):
        return False
    main = f"{root[: match.start(1)]}{match[1]}/memory/"
    if _OWN_WORKTREE not in root and main not in places.memories:
        return False
    shared = {claim.text for claim in out.records.claims if claim.path.startswith(main)}
    claims = [claim for held in own.values() for claim in held]
    if _OWN_WORKTREE in root:
        # It has the project's owner, so that disagreements show, but is not in every session.
        for claim in (claim for claim in claims if claim.reach == "standing"):
            claim.reach = "unknown"
        for file in (out.files[path] for path in own if out.files[path].view):
            file.reach, file.view = "unknown", None
    headline = f"The worktree “{match[2]}” has a memory of its own, which its project never gets"
    detail = (
        "At most, sessions in that worktree read it. Move what is still true into "
        f"{main}, and delete the folder."
    )
    out.report([c for c in claims if c.text not in shared], "stranded", "medium", headline, detail)
    return True


def _report_orphans(out: Collector, places: Places, root: str, own: dict[str, list[Claim]]) -> None:
    index = out.export.find(f"{root}MEMORY.md")
    # Away from Claude Code's own folder, the index may just not have been copied.
    if out.files[index].text is None if index else not root.startswith(tuple(places.homes)):
        return
    unreached = {path for path in out.export.under(root) if path in out.files and path != index}
    owners = (None, places.memories[root].name)
    instructions = {c.path for c in out.records.claims if c.view.authored and c.owner in owners}
    leads = [*filter(None, [index]), *instructions]
    while leads and unreached:
        text = "\n".join(file.text or "" for path in leads if (file := out.files.get(path)))
        text = text.lower()
        names = {word.strip(".") for word in _WORD.findall(text)}
        leads = [path for path in unreached if _is_led_to(out, path, root, text, names)]
        unreached.difference_update(leads)
    orphans = [
        path
        for path in own
        if path in unreached and out.files[path].reach != "standing"
        if not is_kept_aside(path[len(root) :])
    ]
    files = count(len(orphans), "topic file")
    headline = (
        f"{root}MEMORY.md has no line for {files}"
        if index
        else f"{root} has {files} and no MEMORY.md"
    )
    detail = (
        f"A session is not told of {named_files(orphans)}, and finds such a file only by searching "
        "the folder. Add a line to MEMORY.md for each that is still true, and delete the rest."
    )
    # A file's first entry is its description, and stands for it.
    out.report([own[path][0] for path in orphans], "stranded", "medium", headline, detail)


def _is_led_to(out: Collector, path: str, root: str, text: str, names: set[str]) -> bool:
    """Whether a text names a topic by its file, its folder, or a [[link]]."""
    name, folder = name_of(path).lower(), folder_of(path[len(root) :]).lower()
    stem, title = name.removesuffix(".md"), _NAME.search(out.files[path].text or "")
    if name in names or (not _WORD.fullmatch(name) and name in unquote(text)):
        return True
    # A plain word is no mention of the file of that name.
    handles = [handle for handle in (stem, title[1].strip().lower() if title else "") if handle]
    if any(f"[[{h}" in text or (h in names and not h.isalpha()) for h in handles):
        return True
    return bool(folder and re.search(rf"{re.escape(folder)}(?![\w-])", text))


def _read_misplaced(out: Collector, home: str) -> None:
    by_owner: dict[str | None, list[str]] = {}
    for path in out.export.under(home):
        inner = path[len(home) :]
        if (match := _MISPLACED.fullmatch(inner)) and not is_named(out, f".claude/{inner}"):
            by_owner.setdefault(project_owner(match[1]) if match[1] else None, []).append(path)
    remedy = (
        "Claude Code reads a project's memory from the folder projects/<project>/memory/. Move "
        "what is still true there, or into a CLAUDE.md that loads."
    )
    for owner, paths in by_owner.items():
        read_strays(out, CLAUDE_CODE.name, owner, paths, remedy)
