"""A space's sessions: their messages, and what each commit changed in memory."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.reading.streams import json_lines
from memlens.reading.tags import split_off
from memlens.records import Message, Speaker

from .layout import SESSIONS
from .spaces import Space, path_in_space

_SESSION_FILE = re.compile(
    r"sessions/([^/]+)/(?:history/[^/]*?(\d+)/)?(messages\.jsonl|memory_diff\.json)"
)
_INJECTED = re.compile(r"<(memory-context|openviking-context|relevant-memories|system-reminder)\b")
_MEMORY_TOOL = re.compile(r"viking|memory", re.I)


@dataclass(frozen=True, slots=True)
class FileChange:
    message: Message
    time: datetime | None
    before: str
    after: str


@dataclass(slots=True)
class SessionReader:
    out: Collector
    owner: str | None
    # By each memory file's path within the space.
    changes: dict[str, list[FileChange]] = field(default_factory=lambda: defaultdict(list))
    # What the host's own loader has read of the same sessions. One remark is one piece of evidence.
    _host: dict[tuple[str, str, str], list[Message]] = field(default_factory=dict)
    _by_id: dict[tuple[str, str], list[Message]] = field(default_factory=dict)

    def read(self, space: Space) -> None:
        for said in self.out.records.messages:
            if self.owner in (None, said.owner):
                self._host.setdefault((said.session, said.speaker, said.text), []).append(said)
        folders: dict[tuple[str, float], dict[str, str]] = defaultdict(dict)
        for name, path in space.items():
            if match := _SESSION_FILE.fullmatch(name):
                # Messages that are not yet archived come last.
                folders[match[1], float(match[2] or "inf")][match[3]] = path
        for (session, _), files in sorted(folders.items()):
            log, diff = files.get("messages.jsonl"), files.get("memory_diff.json")
            messages = self._read_messages(log, session) if log else []
            if diff:
                self._read_diff(diff, session, messages)

    def _read_messages(self, path: str, session: str) -> list[Message]:
        def left_out(line: int, error: DamagedFileError) -> None:
            self.out.warn(path, line, f"This message was left out. {error}")

        messages: list[Message] = []
        with self.out.reading(path, self.out.use(SESSIONS, self.owner)) as file:
            for line, value in json_lines(self.out.export, path, left_out):
                row = as_mapping(value)
                key = (session, as_text(row.get("id")) or f"{path}:{line}")
                if key not in self._by_id:
                    self._by_id[key] = self._add(path, line, session, row)
                messages += self._by_id[key]
            file.chars = sum(len(message.text) for message in messages)
        return messages

    def _add(self, path: str, line: int, session: str, row: dict[str, Any]) -> list[Message]:
        messages = []
        for speaker, text, tool in _parts(row):
            if known := self._host.get((session, speaker, text)):
                messages.append(known.pop(0))
                continue
            said = self.out.message(path, session, speaker, text, line=line, owner=self.owner)
            said.native_id = as_text(row.get("id")) or None
            said.time = to_utc(row.get("created_at"))
            said.tool, said.from_memory = tool, bool(_MEMORY_TOOL.search(tool or ""))
            messages.append(said)
        return messages

    def _read_diff(self, path: str, session: str, messages: list[Message]) -> None:
        with self.out.reading(path, self.out.use(SESSIONS, self.owner)) as file:
            diff = parse_json(self.out.text(file).text)
            time = to_utc(diff.get("extracted_at"))
            groups = (as_list(diff["operations"].get(k)) for k in ("adds", "updates", "deletes"))
            operations = [as_mapping(operation) for group in groups for operation in group]
            if operations and not messages:
                text = "OpenViking extracted memories from messages that are not in this export."
                fields = {"time": time, "owner": self.owner}
                messages = [self.out.message(path, session, "system", text, **fields)]
            for logged in operations:
                if name := path_in_space(as_text(logged.get("uri"))):
                    before = as_text(logged.get("before")) or as_text(logged.get("deleted_content"))
                    change = FileChange(
                        _anchor(messages), time, before, as_text(logged.get("after"))
                    )
                    self.changes[name].append(change)


def _anchor(messages: list[Message]) -> Message:
    """The message to log a commit against.

    The turn that leads up to a write is taken as its source. That holds for a commit of one turn;
    a longer one is logged against its start, which leaves the whole conversation to be searched.
    """
    turns = [message for message in messages if message.speaker == "user"]
    return turns[0] if len(turns) > 1 else messages[-1]


def _parts(row: dict[str, Any]) -> list[tuple[Speaker, str, str | None]]:
    role = row.get("role")
    speaker: Speaker = role if role in ("user", "assistant") else "system"
    if row.get("message_kind") in ("checkpoint", "tool_transport"):
        speaker = "system"
    parts: list[tuple[Speaker, str, str | None]] = []
    for part in map(as_mapping, as_list(row.get("parts")) or [{"text": row.get("content")}]):
        text = as_text(part.get("text"))
        if part.get("type") == "tool":
            parts.append(("tool", as_text(part.get("tool_output")), as_text(part.get("tool_name"))))
        elif part.get("type") == "context":
            parts.append(("system", as_text(part.get("abstract")), None))
        else:
            injections, said = split_off(text, _INJECTED)
            parts += [("system", injected, None) for injected in injections]
            parts.append((speaker, said, None))
    return [(who, text.strip(), tool) for who, text, tool in parts if text.strip()]
