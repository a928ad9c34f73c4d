"""Muse's own download: the chat as turns in manifest.json, and again as a text transcript."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import Export, folder_of, name_of
from memlens.reading.streams import json_items, text_lines
from memlens.records import Message, Speaker

from ..chats.downloads import report_empty, warn_of_odd_records
from .layout import CHATS
from .links import without_private_links

_TITLE = "Conversation with Muse AI"
_TURN_LINE = re.compile(r"^\[(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\] (You|Muse AI):(?: |$)", re.M)
_WIDGET = re.compile(r"[ \t]?\[\[hatch_widget:[^\[\]]*\]\]")
_SPEAKERS: dict[str, Speaker] = {"user": "user", "assistant": "assistant", "tool": "tool"}
_MAIN_CHAT = "main"


@dataclass(slots=True)
class _Turn:
    speaker: Speaker
    time: datetime | None
    line: int
    lines: list[str]


def find_chats(export: Export) -> list[str]:
    return [
        path for path in export.paths if _is_manifest(export, path) or _is_transcript(export, path)
    ]


def read_chats(out: Collector, paths: list[str]) -> dict[str, Message]:
    """Add the messages, and return them by turn id, which only a manifest has."""
    first = len(out.records.messages)
    by_turn: dict[str, Message] = {}
    repeated: set[str] = set()
    manifests = [path for path in paths if out.export.is_json(path)]
    for path in manifests:
        with out.reading(path, out.use(CHATS)):
            repeated |= _read_manifest(out, path, by_turn)
    for path in paths:
        if path in repeated:
            out.skip(path, "The same chat as in manifest.json, which has the ids too.", "muse")
        elif path not in manifests:
            with out.reading(path, out.use(CHATS)):
                _read_transcript(out, path, out.records.messages[first:])
    if paths and len(out.records.messages) == first and out.files[paths[0]].outcome == "read":
        report_empty(out, out.files[paths[0]], "This Muse download holds no messages.")
    return by_turn


def _is_manifest(export: Export, path: str) -> bool:
    if not export.is_json(path) or "manifest" not in name_of(path).lower():
        return False
    start = export.peek(path)
    has_turns = '"turns"' in start and '"turn_id"' in start
    if '"exported_at"' in start:
        return has_turns or '"workspace_files"' in start
    return has_turns and '"assistant-msg-' in start


def _is_transcript(export: Export, path: str) -> bool:
    if not path.lower().endswith(".txt"):
        return False
    start = export.peek(path, 8192).lstrip()
    if start.partition("\n")[0].strip() == _TITLE:
        return True
    named = name_of(path).startswith(_TITLE)
    return bool(_TURN_LINE.match(start)) and (named or "] Muse AI:" in start)


def _read_manifest(out: Collector, path: str, by_turn: dict[str, Message]) -> set[str]:
    """Add its turns. Return the transcripts that they repeat, if every turn could be read."""
    transcripts, odd = set(), 0
    for turn in map(as_mapping, json_items(out.export, path, "turns")):
        # Some manifests list only files.
        if "exported_at" in turn:
            continue
        if not turn or not isinstance(turn.get("content"), str | None):
            odd += 1
            continue
        transcripts.add(folder_of(path) + as_text(turn.get("transcript_file")))
        turn_id, text = as_text(turn.get("turn_id")), _clean(as_text(turn.get("content")))
        if text and turn_id not in by_turn:
            channel = next(map(as_text, as_list(turn.get("channels"))), "") or _MAIN_CHAT
            message = out.message(
                path,
                _session(channel),
                _SPEAKERS.get(as_text(turn.get("role")).lower(), "system"),
                text,
                native_id=turn_id or None,
                time=to_utc(turn.get("created_at")),
            )
            by_turn[turn_id or message.id] = message
    warn_of_odd_records(out, path, odd, "turn")
    return set() if odd else transcripts


def _read_transcript(out: Collector, path: str, known: list[Message]) -> None:
    """Adds only what a manifest or an earlier download has not given already."""
    already_read = Counter(_key(message.speaker, message.time, message.text) for message in known)
    for turn in _turns(out.export, path):
        text = _clean("\n".join(turn.lines))
        if already_read[key := _key(turn.speaker, turn.time, text)]:
            already_read[key] -= 1
        elif text:
            session = _session(_MAIN_CHAT)
            out.message(path, session, turn.speaker, text, time=turn.time, line=turn.line)


def _turns(export: Export, path: str) -> Iterator[_Turn]:
    turn = None
    for number, line in enumerate(text_lines(export, path), start=1):
        if start := _TURN_LINE.match(line):
            if turn:
                yield turn
            speaker: Speaker = "user" if start[2] == "You" else "assistant"
            turn = _Turn(speaker, to_utc(start[1]), number, [line[start.end() :]])
        elif turn:
            turn.lines.append(line)
    if turn:
        yield turn


def _key(speaker: Speaker, time: datetime | None, text: str) -> tuple[Speaker, int | None, str]:
    # A transcript names no time zone, and the seconds are the same in every one.
    return speaker, time.second if time else None, " ".join(text.split())


def _session(channel: str) -> str:
    return f"Muse {channel} chat"


def _clean(text: str) -> str:
    return without_private_links(_WIDGET.sub("", text)).strip()
