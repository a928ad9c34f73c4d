"""Reads a session's log, which Codex calls a rollout, and its use of memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import zstandard

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text, json_in
from memlens.reading.export import name_of
from memlens.reading.limits import LARGEST_TEXT
from memlens.reading.streams import text_lines
from memlens.records import Message, Prompt, Speaker

from .layout import SUMMARY
from .speech import texts_of, user_parts

_BEGINS, _, _ENDS = SUMMARY.template.partition("{entries}")
_CITATION = "<oai-mem-citation>"
_IN_MEMORY = re.compile(r"memories(?:_v2)?(?:[/\\\"' ]|$)|memory_summary\.md|rollout_summaries")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")


@dataclass(slots=True)
class Session:
    id: str
    # The summary as this session was first given it.
    summary: str | None = None
    calls: list[Message] = field(default_factory=list)
    # Each reply that cites memory, with its block of citations.
    citing: list[tuple[Message, str]] = field(default_factory=list)


class SessionReader:
    """`seen` holds the items of earlier logs, which a fork starts by repeating."""

    def __init__(
        self, out: Collector, path: str, owner: str | None, seen: set[tuple[str, int]]
    ) -> None:
        self._out, self._path, self._owner, self._seen = out, path, owner, seen
        self._session = Session(name_of(path).partition(".")[0][-36:])
        self._messages: list[Message] = []
        self._calls: dict[str, tuple[str, bool]] = {}
        self._is_delegated = False
        self._at: dict[str, Any] = {}

    def read(self) -> Session:
        for line, text in enumerate(self._lines(), start=1):
            if not text.strip():
                continue
            if not isinstance(row := json_in(text), dict):
                self._out.warn(
                    self._path, line, "This line is not a JSON object, and was left out."
                )
                continue
            self._at = {"line": line, "time": to_utc(row.get("timestamp")), "owner": self._owner}
            # The first releases wrote items bare.
            kind, item = row.get("type"), as_mapping(row.get("payload", row))
            if kind == "session_meta" and line == 1:
                self._session.id = as_text(item.get("id")) or self._session.id
                # A subagent's or a background task's prompts come from another model.
                self._is_delegated = not {"subagent", "internal"}.isdisjoint(
                    as_mapping(item.get("source"))
                )
            elif kind == "event_msg" and item.get("type") == "thread_rolled_back":
                self._take_back(item.get("num_turns"))
            elif (kind == "response_item" or "payload" not in row) and self._is_new(item):
                self._read_item(item)
        return self._session

    def _lines(self) -> Iterator[str]:
        if not self._path.endswith(".zst"):
            return text_lines(self._out.export, self._path)
        try:
            with self._out.export.stream(self._path) as stream:
                reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
                data = reader.read(LARGEST_TEXT + 1)
        except zstandard.ZstdError as error:
            raise DamagedFileError("Its compressed text is damaged.") from error
        if len(data) > LARGEST_TEXT:
            raise DamagedFileError("It is too large to unpack. Unpack it with zstd first.")
        return iter(data.decode("utf-8", "replace").split("\n"))

    def _is_new(self, item: dict[str, Any]) -> bool:
        key = as_text(item.get("id")), hash(str(item.get("content")))
        is_new = not key[0] or key not in self._seen
        self._seen.add(key)
        return is_new

    def _read_item(self, item: dict[str, Any]) -> None:
        kind, call = item.get("type"), as_text(item.get("call_id"))
        if kind == "message":
            self._read_message(item)
        elif kind in _CALLS:
            tool = as_text(item.get("name")) or "shell"
            text = str(item.get("arguments") or item.get("input") or item.get("action") or "")
            is_memory = item.get("namespace") == "memories" or bool(_IN_MEMORY.search(text))
            self._calls[call] = tool, is_memory
            if is_memory:
                self._session.calls += self._add("assistant", text, tool=tool, from_memory=True)
        elif kind in _RESULTS:
            tool, is_memory = self._calls.get(call, ("unknown", False))
            text = "\n".join(texts_of(item.get("output")))
            self._add("tool", text, tool=tool, from_memory=is_memory)

    def _read_message(self, item: dict[str, Any]) -> None:
        role, text = item.get("role"), "".join(texts_of(item.get("content")))
        if role == "user":
            for speaker, part in user_parts(item):
                self._add("system" if self._is_delegated else speaker, part)
        elif role == "assistant":
            reply, _, cited = text.partition(_CITATION)
            added = self._add("assistant", reply)
            self._session.citing += [(message, cited) for message in added if cited]
        elif role not in ("developer", "system"):
            self._out.unknown(self._path, self._at["line"], role)
        elif summary := text.partition(_BEGINS)[2].partition(_ENDS)[0]:
            self._session.summary = self._session.summary or summary
            self._add("system", summary, from_memory=True)
            self._out.records.prompts.append(
                Prompt(
                    session=self._session.id,
                    owner=self._owner,
                    layout=SUMMARY.layout,
                    view=SUMMARY.name,
                    time=self._at["time"],
                    text=summary,
                )
            )

    def _add(self, speaker: Speaker, text: str, **fields: Any) -> list[Message]:
        if not (text := text.strip()):
            return []
        self._messages.append(
            self._out.message(self._path, self._session.id, speaker, text, **self._at, **fields)
        )
        return self._messages[-1:]

    def _take_back(self, turns: object) -> None:
        left = turns if isinstance(turns, int) else 0
        for message in reversed(self._messages):
            if left <= 0:
                break
            left -= message.speaker == "user" and not message.undone
            message.undone = True
