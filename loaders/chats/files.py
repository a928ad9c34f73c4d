"""Recognises JSON files by their start, and streams the chats in them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.sentences import count
from memlens.reading.collector import UNEXPECTED_SHAPE, Collector
from memlens.reading.export import Export, name_of
from memlens.reading.streams import json_items
from memlens.records import View

ACCOUNT_REASON = "Holds account details, such as an email address, a phone number or IP addresses."
_CHATS_NAME = re.compile(r"conversations(-\d+)?( ?\(\d+\))?\.json", re.IGNORECASE)
# Every JSON file of every import is looked at, so those with other names get a shorter look.
_LONG_LOOK, _SHORT_LOOK = 1 << 18, 1 << 14
_KEY = re.compile(r'"(\w+)"\s*:')


def named_like_chats(path: str) -> bool:
    return bool(_CHATS_NAME.fullmatch(name_of(path)))


def assume_files(export: Export) -> list[str]:
    return [path for path in export.paths if named_like_chats(path)]


def opening_keys(export: Export, path: str) -> set[str]:
    """The keys near the start of a JSON file, at any depth. JSON quoted in a chat adds none."""
    if not export.is_json(path):
        return set()
    size = _LONG_LOOK if named_like_chats(path) else _SHORT_LOOK
    return set(_KEY.findall(export.peek(path, size)))


def read_chats(
    out: Collector, path: str, view: View, read: Callable[[dict[str, Any], str], None]
) -> None:
    """Give `read` each chat, and a name to use if it has no id. One of an odd shape is skipped."""
    number, unread = 0, []
    with out.reading(path, view):
        for number, chat in enumerate(_chats(out, path), start=1):
            try:
                read(chat, f"{path}#{number}")
            except UNEXPECTED_SHAPE:
                unread.append(number)
    if unread:
        out.warn(
            path,
            None,
            f"Could not read {len(unread):,} of its {count(number, 'conversation')}, starting with "
            f"number {unread[0]}: the data has a shape that memlens does not know.",
        )


def _chats(out: Collector, path: str) -> Iterator[Any]:
    """The file's chats, as far as any damage, which is then raised."""
    whole = 0
    try:
        for chat in json_items(out.export, path, "conversations", partial(out.advance, path)):
            whole += 1
            yield chat
    except DamagedFileError as error:
        kept = "Nothing was read from it."
        if whole:
            kept = f"Read {count(whole, 'whole conversation')} before that; the rest was not read."
        raise DamagedFileError(f"{error} {kept} Download it again.", error.line) from error
