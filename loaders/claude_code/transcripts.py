"""Turns transcripts into messages, and lists the calls that touch memory files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.credentials import is_credential
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import name_of
from memlens.reading.streams import json_lines
from memlens.records import Message, Speaker

from .layout import TRANSCRIPTS
from .settings import SETTINGS_FILE
from .speech import content_blocks, is_injected, split_speakers, text_of

# Tool output is most of a transcript, and only its start is searched for sources.
LONGEST_RESULT = 20_000
WITHHELD = "[Left out: this call touched a file that can hold keys.]"
_SUBAGENT_TOOLS = ("Task", "Agent")
_TARGET_FIELDS = ("file_path", "path", "command", "pattern", "glob")
_MEMORY_PATH = re.compile(
    r"CLAUDE(?:\.local)?\.md|MEMORY\.md|\.claude/(?:rules|memory|projects)\b|agent-memory"
)

# The export's path for a path in a transcript, given the project's owner and working folder.
Locate = Callable[[str, str, str], str | None]


@dataclass(slots=True)
class Call:
    tool: str
    message: Message
    # The memory file that it reads or changes. The arguments of other calls are not kept.
    path: str | None
    arguments: dict[str, Any]
    touches_memory: bool
    touches_keys: bool
    result: Message | None = None
    failed: bool = False
    # What the file held before the call, where the result says.
    original: str | None = None


@dataclass(slots=True)
class Transcripts:
    out: Collector
    locate: Locate
    calls: list[Call] = field(default_factory=list)
    _waiting: dict[str, Call] = field(default_factory=dict)
    # A resumed or forked session repeats the rows of the one before it.
    _seen: set[tuple[str, str]] = field(default_factory=set)

    def read(self, path: str, owner: str) -> None:
        damaged: list[tuple[int, DamagedFileError]] = []
        first = len(self.out.records.messages)
        with self.out.reading(path, self.out.use(TRANSCRIPTS, owner)) as file:
            for line, value in json_lines(self.out.export, path, lambda *e: damaged.append(e)):
                row = as_mapping(value)
                identity = (owner, as_text(row.get("uuid")))
                if not (identity[1] and identity in self._seen):
                    self._seen.add(identity)
                    self._read_row(_Row(self.out, path, line, owner, row))
            file.chars = sum(len(said.text) for said in self.out.records.messages[first:])
        if damaged:
            (line, error), others = damaged[0], len(damaged) - 1
            more = f" So were {others:,} more." if others else ""
            self.out.warn(path, line, f"This line was left out. {error}{more}")

    def _read_row(self, row: "_Row") -> None:
        kind, content = row.data.get("type"), as_mapping(row.data.get("message")).get("content")
        attachment = as_mapping(row.data.get("attachment"))
        if kind == "assistant":
            self._read_reply(row, content_blocks(content))
        elif kind == "user":
            self._read_turn(row, content_blocks(content))
        elif attachment.get("type") == "queued_command":
            # What the person types while Claude works arrives as an attachment.
            typed = attachment.get("commandMode") == "prompt" and not is_injected(attachment)
            row.say_parts(text_of(attachment.get("prompt")), row.sender if typed else "system")
        elif content and kind != "system":
            self.out.unknown(row.path, row.line, kind)

    def _read_reply(self, row: "_Row", blocks: list[dict[str, Any]]) -> None:
        model = as_mapping(row.data.get("message")).get("model")
        canned = row.data.get("isApiErrorMessage") or model == "<synthetic>"
        if text := text_of(blocks).strip():
            row.say("system" if canned else "assistant", text)
        for block in blocks:
            if block.get("type") == "tool_use":
                self._waiting[str(block.get("id"))] = self._call(row, block)

    def _call(self, row: "_Row", block: dict[str, Any]) -> Call:
        tool, arguments = as_text(block.get("name")), as_mapping(block.get("input"))
        target = " ".join(as_text(arguments.get(key)) for key in _TARGET_FIELDS).replace("\\", "/")
        path = self.locate(as_text(arguments.get("file_path")), row.owner, row.text("cwd"))
        files = [word for word in re.findall(r"[\w./~-]+", target) if re.search(r"[./]\w", word)]
        call = Call(
            tool=tool,
            # What a call writes is not evidence for itself, so its message has no text.
            message=row.say("assistant", "", tool=tool),
            path=path,
            arguments=arguments if path else {},
            touches_memory=bool(path or _MEMORY_PATH.search(target)),
            touches_keys=bool(SETTINGS_FILE.search(target)) or any(map(is_credential, files)),
        )
        if path:
            self.calls.append(call)
        return call

    def _read_turn(self, row: "_Row", blocks: list[dict[str, Any]]) -> None:
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for block in results:
            self._read_result(row, block)
        for block in blocks:
            if block.get("type") == "text":
                row.say_parts(as_text(block.get("text")), row.sender)

    def _read_result(self, row: "_Row", block: dict[str, Any]) -> None:
        call = self._waiting.pop(str(block.get("tool_use_id")), None)
        parts = split_speakers(text_of(block.get("content"))[:LONGEST_RESULT], "tool")
        text = "\n".join(part for speaker, part in parts if speaker == "tool")
        if not call:
            row.say("tool", text)
            return
        call.failed = bool(block.get("is_error"))
        call.result = row.say(
            # A subagent's report is a model's word, not outside evidence.
            "assistant" if call.tool in _SUBAGENT_TOOLS else "tool",
            WITHHELD if call.touches_keys else text,
            tool=call.tool,
            from_memory=call.touches_memory,
            failed=call.failed,
        )
        details = as_mapping(row.data.get("toolUseResult"))
        original = details.get("originalFile", details.get("originalFileContents"))
        if call.path and details.get("type") == "create":
            call.original = ""
        elif call.path and isinstance(original, str) and original:
            call.original = original


@dataclass(slots=True)
class _Row:
    out: Collector
    path: str
    line: int
    owner: str
    data: dict[str, Any]

    def text(self, key: str) -> str:
        return as_text(self.data.get(key))

    @property
    def in_subagent(self) -> bool:
        return bool(self.data.get("isSidechain")) or "subagents/" in self.path

    @property
    def sender(self) -> Speaker:
        return "system" if self.in_subagent or is_injected(self.data) else "user"

    def say(self, speaker: Speaker, text: str, **fields: Any) -> Message:
        session = self.text("sessionId") or name_of(self.path).removesuffix(".jsonl")
        if self.in_subagent:
            session += f"/{self.text('agentId') or 'subagent'}"
        return self.out.message(
            self.path,
            session,
            speaker,
            text,
            native_id=self.text("uuid") or None,
            time=to_utc(self.data.get("timestamp")),
            owner=self.owner,
            line=self.line,
            **fields,
        )

    def say_parts(self, text: str, speaker: Speaker) -> None:
        for who, part in split_speakers(text, speaker):
            self.say(who, part)
