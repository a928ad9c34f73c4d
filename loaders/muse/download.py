"""Joins Muse's chat download to its workspaces. An export can hold either, or both."""

from memlens.reading.collector import Collector
from memlens.reading.export import Export, folder_of, is_root, once
from memlens.records import Message

from ..chats.downloads import ATTACHMENT, skip_files
from .chats import find_chats, read_chats
from .read import read_workspaces
from .workspaces import find_roots

_FILE_FOLDERS = ("workspace/", "files/")


@once
def find_places(export: Export) -> list[str]:
    chats = find_chats(export)
    # Beside Muse's own chat, a MEMORY.md in its workspace needs no other sign.
    workspaces = {f"{folder_of(path)}workspace/" for path in chats}
    with_memory = {root for root in workspaces if export.find(f"{root}MEMORY.md")}
    return [*sorted({*find_roots(export), *with_memory}), *chats]


def read_places(out: Collector, places: list[str]) -> None:
    roots = [place for place in places if is_root(place)]
    chats = [place for place in places if place not in roots]
    by_turn = read_chats(out, chats)
    for folder in {folder_of(path) + name for path in chats for name in _FILE_FOLDERS}:
        # Muse hands over a backup of its memory by saving it among the person's files.
        backups = tuple(root for root in roots if root.startswith(folder))
        files = (path for path in out.export.under(folder) if not path.startswith(backups))
        skip_files(out, files, ATTACHMENT, "muse")
    first = len(out.records.citations)
    read_workspaces(out, roots)
    _point_at_messages(out, first, by_turn)


def _point_at_messages(out: Collector, first: int, by_turn: dict[str, Message]) -> None:
    for citation in out.records.citations[first:]:
        kind, _, turn_id = citation.target.partition(":")
        if citation.kind == kind == "message" and (message := by_turn.get(turn_id)):
            citation.target, citation.speaker = message.id, message.speaker
