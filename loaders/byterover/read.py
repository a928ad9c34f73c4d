"""Reads each context tree, and joins its topics to the curations that wrote them."""

import re
from collections import defaultdict
from datetime import datetime
from typing import Any

from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.reading.export import is_root, name_of
from memlens.records import Claim, Message, Write

from ..history import FileVersions, replay_versions
from ..replies import shared_depth
from .history import Curation, read_history
from .layout import BYTEROVER, SUMMARIES, TOPICS
from .tree import read_file

Logged = tuple[Curation, dict[str, Any]]


def read_places(out: Collector, places: list[str]) -> None:
    roots = [place for place in places if is_root(place)]
    owners = {root: _owner(out, root, roots) for root in roots}
    log: dict[str | None, list[Curation]] = defaultdict(list)
    seen: set[str] = set()
    spoken: dict[str, list[Message]] = defaultdict(list)
    for said in out.records.messages:
        if said.speaker == "user":
            spoken[said.text].append(said)
    for path in (
        place for place in places if place in out.export.members and out.export.is_json(place)
    ):
        owner = owners[_nearest(path, roots)] if roots else None
        owner = out.owner_of(path) or owner
        log[owner] += read_history(out, path, owner, seen, spoken)
    for root in sorted(roots, key=len, reverse=True):
        topics = {
            path[len(root) :]: read_file(out, path, owners[root])
            for path in out.export.under(root)
            if path.endswith(".md") and path not in out.files
            if name_of(path) not in ("README.md", "ABOUT.md")
        }
        for name, logged in _by_file(log[owners[root]]).items():
            _log_changes(out, root + name, owners[root], topics.get(name, []), logged)
        if root.endswith(".brv/context-tree/"):
            for path in out.export.under(root.removesuffix("context-tree/")):
                out.skip(path, "ByteRover's settings or bookkeeping.", BYTEROVER.name)
    for path in (place for place in places if place.endswith(".md")):
        read_file(out, path, out.owner_of(path))


def _owner(out: Collector, root: str, roots: list[str]) -> str | None:
    project = re.sub(r"/?(?:\.brv/)?context-tree/$", "", root) or "top level"
    return out.owner_of(root) or (project if len(roots) > 1 else None)


def _nearest(path: str, roots: list[str]) -> str:
    return max(roots, key=lambda root: shared_depth(path, root))


def _by_file(curations: list[Curation]) -> dict[str, list[Logged]]:
    by_file: dict[str, list[Logged]] = defaultdict(list)
    for curation in sorted(curations, key=lambda curation: curation.time or datetime.min):
        for operation in curation.operations:
            full = as_text(operation.get("filePath")).replace("\\", "/")
            name = full.partition("context-tree/")[2] or as_text(operation.get("path"))
            by_file[name.removesuffix(".md") + ".md"].append((curation, operation))
    return by_file


def _took_effect(operation: dict[str, Any]) -> bool:
    return operation.get("status") == "success" and operation.get("reviewStatus") != "rejected"


def _log_changes(
    out: Collector, path: str, owner: str | None, claims: list[Claim], logged: list[Logged]
) -> None:
    """Record a file's writes. The log has the wording of its summary, but not of its body."""
    applied = [(curation, operation) for curation, operation in logged if _took_effect(operation)]
    body = [claim for claim in claims if claim.view.name == TOPICS.name]
    created_once = [operation.get("type") for _, operation in applied] == ["ADD"]
    for curation, operation in logged:
        written = body if created_once and _took_effect(operation) else []
        for claim in written:
            claim.written_at, claim.time_basis = curation.time, "logged" if curation.time else None
        writes = [_write(curation, operation, claim) for claim in written]
        out.records.writes += writes or [_write(curation, operation, None)]
    # If one of the inputs was not a conversation, the source may lie outside those that were.
    sessions = [curation.session for curation, _ in applied]
    for claim in claims if all(sessions) else []:
        for session in dict.fromkeys(filter(None, sessions)):
            out.cite(claim, "session", session)
    versions = [
        FileVersions(curation.message, curation.time, [before], [after] if after else [])
        for curation, operation in applied
        if (before := " ".join(as_text(operation.get("previousSummary")).split()))
        if (after := " ".join(as_text(operation.get("summary")).split()))
        or operation.get("type") == "DELETE"
    ]
    if versions:
        summaries = [claim for claim in claims if claim.view.name == SUMMARIES.name]
        replay_versions(out, out.use(SUMMARIES, owner), path, summaries, versions)


def _write(curation: Curation, operation: dict[str, Any], claim: Claim | None) -> Write:
    kind = operation.get("type")
    return Write(
        message=curation.message.id,
        time=curation.time,
        layout=TOPICS.layout,
        view=TOPICS.name,
        action="add" if kind == "ADD" else "remove" if kind == "DELETE" else "replace",
        outcome="applied" if _took_effect(operation) else "rejected",
        text=claim.text if claim else as_text(operation.get("path")) or None,
        claim=claim.id if claim else None,
        declined=operation.get("reviewStatus") == "rejected",
    )
