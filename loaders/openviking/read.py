"""Reads each user's memory files, with the commits that wrote them."""

import re
from datetime import datetime
from typing import Any

from memlens.language.dates import find_date
from memlens.language.sentences import count
from memlens.reading.blocks import Block, parse
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.reading.export import name_of
from memlens.records import Claim, View

from ..history import FileVersions, replay_versions, statements
from . import layout
from .sessions import FileChange, SessionReader
from .spaces import FIELDS_COMMENT, MANIFEST_PATH, Space, describe, pack_roots

_MEMORY_FILE = re.compile(r"(peers/[^/]+/)?memories/((?:[^/]+/)*[^./][^/]*\.md)")
_SKIPPED = (
    (r"(.*/)?\.(abstract|overview)\.md$", "A generated description of its folder."),
    (r"privacy/", "Private settings, which can hold keys, so it was not opened."),
    (r"(resources|skills)/", "A document or skill that was added to OpenViking, not a memory."),
    (r"sessions/", "A session's bookkeeping."),
)


def read_spaces(out: Collector, places: list[str]) -> None:
    for root in pack_roots(out.export):
        _check_manifest(out, root)
    spaces = describe(out.export, places)
    for (place, user), space in spaces.items():
        home = out.owner_of(place)
        neighbours = {other for where, other in spaces if out.owner_of(where) == home}
        owner = user if len(neighbours) > 1 else home
        sessions = SessionReader(out, owner)
        sessions.read(space)
        for name in sorted({*space, *sessions.changes}):
            if _MEMORY_FILE.fullmatch(name) and space.get(name) not in out.files:
                _read_memory(out, space, name, owner, sessions.changes.get(name, []))
        for name, path in space.items():
            for pattern, reason in _SKIPPED:
                if re.match(pattern, name):
                    out.skip(path, reason, layout.OPENVIKING.name)


def _check_manifest(out: Collector, root: str) -> None:
    path = root + MANIFEST_PATH
    with out.reading(path, layout.MANIFEST):
        entries = map(as_mapping, as_list(parse_json(out.export.decoded(path).text)["entries"]))
        listed = [as_text(entry.get("path")) for entry in entries if entry.get("kind") == "file"]
        held = set(map(str.lower, out.export.members))
        if lost := [name for name in listed if f"{root}files/{name}".lower() not in held]:
            problem = f"The package lacks {count(len(lost), 'file')} that its manifest lists"
            out.warn(path, None, f"{problem}, such as {lost[0]}. Export it again.")


def _read_memory(
    out: Collector, space: Space, name: str, owner: str | None, changes: list[FileChange]
) -> None:
    view, path = out.use(_view_of(name), owner), space.get(name)
    claims: list[Claim] = []
    if path:
        with out.reading(path, view) as file:
            claims = _claims(out, view, path, name, out.text(file).text)
        if file.outcome == "damaged":
            return
    elif not any(map(_MEMORY_FILE.fullmatch, space)):
        # An export of sessions alone does not show that the memory is gone.
        return
    versions = [
        FileVersions(change.message, change.time, _said(change.before), _said(change.after))
        for change in sorted(changes, key=lambda change: change.time or datetime.min)
    ]
    stored = replay_versions(out, view, path or name, claims, versions)
    writes = {claim: entry.write for entry, claim in stored}
    for claim in dict.fromkeys([*claims, *writes]):
        if write := writes.get(claim):
            out.cite(claim, "session", write.message.session)


def _view_of(name: str) -> View:
    if name.startswith("peers/"):
        return layout.PEERS
    if name in ("memories/soul.md", "memories/identity.md"):
        return layout.PERSONA
    return layout.PROFILE if name == "memories/profile.md" else layout.MEMORIES


def _claims(out: Collector, view: View, path: str, name: str, text: str) -> list[Claim]:
    folder = name.partition("memories/")[2].partition("/")[0]
    fields: dict[str, Any] = {}
    if folder in ("events", "trajectories"):
        fields = {"mark": "event", "event_time": find_date(name)}
    elif folder == "entities":
        fields = {"about": name_of(name).removesuffix(".md").replace("_", " ")}
    claims = []
    for block in _blocks(text):
        if _is_chat_log(block):
            out.set_aside(view, path, block, "log")
        else:
            claims += out.block(view, path, block, **fields)
    return claims


def _blocks(text: str) -> list[Block]:
    return parse(FIELDS_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)).blocks


def _is_chat_log(block: Block) -> bool:
    """An event's file ends with the messages that it was made from."""
    return (block.heading or "").endswith("ChatLog:")


def _said(text: str) -> list[str]:
    return statements(block for block in _blocks(text) if not _is_chat_log(block))
