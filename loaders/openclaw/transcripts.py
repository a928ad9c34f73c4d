"""Turns a transcript's entries into messages, wherever the entries were stored."""

from dataclasses import dataclass, replace
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Message

from .conversations import Conversations, SessionName
from .tools import FileEdit, edits_of, returns_memory, returns_settings
from .workspaces import Agent

WITHHELD = "Left out, because it may quote settings or credentials."
_SUMMARIES = ("compaction", "branch_summary", "custom_message")
# Shows the settings in a result whose call did not name them, such as `cat *.json`.
_SETTINGS_KEY = "lastTouchedVersion"
_APPENDED = "Appended content to "
_RELAYED = ("inter_session", "internal_system")


@dataclass(slots=True)
class Call:
    """A tool call that read or wrote memory."""

    agent: Agent
    tool: str
    arguments: dict[str, Any]
    edits: list[FileEdit]
    # OpenClaw started its turn, and not the person.
    unprompted: bool = False
    message: Message | None = None
    result: Message | None = None
    failed: bool = False


class Transcripts:
    def __init__(self, out: Collector, talk: Conversations) -> None:
        self._out = out
        self._talk = talk
        self.calls: list[Call] = []
        self.owners: set[str | None] = set()
        self._waiting: dict[tuple[str, str], Call] = {}
        self._unprompted: dict[str, bool] = {}
        self._seen: set[tuple[str | None, str, str]] = set()

    def add(
        self, agent: Agent, session: SessionName, path: str, line: int | None, entry: dict[str, Any]
    ) -> None:
        # Checkpoints, and databases that files were migrated to, repeat entries under their ids.
        if native_id := as_text(entry.get("id")):
            if (session.owner, session.name, native_id) in self._seen:
                return
            self._seen.add((session.owner, session.name, native_id))
        self.owners.add(session.owner)
        message = as_mapping(entry.get("message"))
        time = to_utc(entry.get("timestamp")) or to_utc(message.get("timestamp"))
        fields: dict[str, Any] = {"native_id": native_id or None, "time": time, "line": line}
        role, text = message.get("role"), _text_of(message.get("content"))
        if entry.get("type") in _SUMMARIES:
            text = as_text(entry.get("summary")) or _text_of(entry.get("content"))
            tool = "compaction" if entry.get("type") == "compaction" else None
            self._talk.add_turn(session, path, "system", text, tool=tool, **fields)
        elif role == "toolResult":
            self._add_result(session, path, message, text, fields)
        elif role == "assistant":
            self._talk.add_turn(session, path, role, text, **fields)
            self._add_calls(agent, session, path, message, fields)
        elif role:
            relayed = as_mapping(message.get("provenance")).get("kind") in _RELAYED
            spoken = role == "user" and not relayed
            role, stored = "user" if spoken else "system", as_mapping(message.get("__openclaw"))
            if parts := self._talk.add_turn(session, path, role, text, stored, **fields):
                is_own = all(part.speaker == "system" for part in parts)
                self._unprompted[session.name] = is_own

    def _add_calls(
        self,
        agent: Agent,
        session: SessionName,
        path: str,
        message: dict[str, Any],
        fields: dict[str, Any],
    ) -> None:
        for block in map(as_mapping, as_list(message.get("content"))):
            if block.get("type") not in ("toolCall", "tool_use", "toolUse"):
                continue
            tool = as_text(block.get("name")).lower()
            arguments = as_mapping(block.get("arguments") or block.get("input"))
            call = Call(agent, tool, arguments, edits_of(tool, arguments))
            call.unprompted = self._unprompted.get(session.name, False)
            self._waiting[session.name, as_text(block.get("id"))] = call
            if call.edits:
                text = f"Writes to {', '.join(sorted({edit.path for edit in call.edits}))}"
                details = fields | {"owner": session.owner, "tool": tool, "from_memory": True}
                call.message = self._out.message(path, session.name, "assistant", text, **details)
            if call.edits or returns_memory(tool, arguments):
                self.calls.append(call)

    def _add_result(
        self,
        session: SessionName,
        path: str,
        message: dict[str, Any],
        text: str,
        fields: dict[str, Any],
    ) -> None:
        call = self._waiting.pop((session.name, as_text(message.get("toolCallId"))), None)
        tool = call.tool if call else as_text(message.get("toolName"))
        arguments = call.arguments if call else {}
        withheld = returns_settings(tool, arguments) or _SETTINGS_KEY in text
        result = self._out.message(
            path,
            session.name,
            "system" if withheld else "tool",
            WITHHELD if withheld else text,
            owner=session.owner,
            tool=tool or None,
            from_memory=returns_memory(tool, arguments) or bool(call and call.edits),
            **fields,
        )
        details = as_mapping(message.get("details"))
        refused = message.get("isError") is True or details.get("status") == "error"
        result.failed = refused or bool(details.get("exitCode"))
        if call:
            call.result, call.failed = result, refused
            # In a flush before compaction, later releases turn a write into an append.
            if details.get("appendOnly") or text.startswith(_APPENDED):
                call.edits = [replace(edit, whole=False) for edit in call.edits]


def _text_of(content: object) -> str:
    blocks = (block for block in map(as_mapping, as_list(content)) if block.get("type") == "text")
    return as_text(content) or "\n\n".join(as_text(block.get("text")) for block in blocks)
