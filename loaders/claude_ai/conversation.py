"""Reads one chat: its messages, and the traces of memory among them."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.tags import split_off
from memlens.records import Message, Speaker

from ..chats.branches import Node, in_order
from .traces import Account, Call, InjectedMemory

EDIT_TOOL = "memory_user_edits"
_ROOT = "00000000-0000-4000-8000-000000000000"
_MEMORY_TOOLS = {
    EDIT_TOOL,
    *(f"memory_{verb}" for verb in ("write", "append", "str_replace", "delete", "read", "list")),
}
_RECALLING_TOOLS = _MEMORY_TOOLS | {"conversation_search", "recent_chats", "read_conversation"}
_SPEAKERS: dict[str, Speaker] = {"human": "user", "assistant": "assistant"}
_INJECTION = re.compile(r"<(system-reminder|user_memory_snapshot)\b")
_PLACEHOLDER = re.compile(r"```\s*This block is not supported[^`]*```")


def read_conversation(
    out: Collector, accounts: dict[str, Account], path: str, chat: dict[str, Any], unnamed: str
) -> None:
    session = as_text(chat.get("uuid")) or unnamed
    nodes = _nodes([row for row in chat.get("chat_messages") or [] if _is_message(row)])
    account = accounts.setdefault(as_text(as_mapping(chat.get("account")).get("uuid")), Account())
    current = as_text(chat.get("current_leaf_message_uuid"))
    first = len(account.messages)
    for node in in_order(nodes, current, to_utc(chat.get("created_at"))):
        if node.id not in account.seen[session]:
            account.seen[session].add(node.id)
            _Turn(out, account, path, session, node).read()
    for message in account.messages[first:]:
        message.title = as_text(chat.get("name")) or None


def _is_message(row: object) -> bool:
    if isinstance(row, dict | None):
        return bool(row)
    raise TypeError("not a message")


def _nodes(rows: list[dict[str, Any]]) -> list[Node]:
    names = {as_text(row.get("uuid")) for row in rows} - {""}
    nodes: dict[str, Node] = {}
    previous = _ROOT
    for number, row in enumerate(rows):
        name = as_text(row.get("uuid"))
        name = name if name and name not in nodes else f"#{number}"
        parent = as_text(row.get("parent_message_uuid"))
        # Older exports have no branches, and name no parents.
        parent = parent if parent in names or parent == _ROOT else previous
        time = to_utc(row.get("created_at"))
        nodes[name] = Node(name, parent, time, row.get("sender") == "human", row)
        previous = name
    return list(nodes.values())


def _blocks(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A message's blocks, with each run of text as one."""
    blocks = [block for block in as_list(row.get("content")) if isinstance(block, dict)]
    blocks = blocks or [{"type": "text", "text": _PLACEHOLDER.sub("", as_text(row.get("text")))}]
    for is_text, run in groupby(blocks, lambda block: block.get("type") in ("text", "voice_note")):
        if is_text:
            yield {"type": "text", "text": "\n".join(as_text(block.get("text")) for block in run)}
        else:
            yield from run


class _Turn:
    """One of the export's messages, which can hold speech, injected text, calls and results."""

    def __init__(
        self, out: Collector, account: Account, path: str, session: str, node: Node
    ) -> None:
        self._out = out
        self._account = account
        self._path = path
        self._session = session
        self._node = node
        self._speaker = _SPEAKERS.get(as_text(node.message.get("sender")), "system")
        self._has_spoken = False
        self._unanswered: list[tuple[object, str, Call | None]] = []

    def read(self) -> None:
        row = self._node.message
        for block in _blocks(row):
            match block.get("type"):
                case "text":
                    self._say(block["text"])
                case "injected_prompt_block":
                    self._inject(as_text(block.get("prompt")))
                case "tool_use":
                    self._call(block)
                case "tool_result":
                    self._answer(block)
                case kind if kind != "thinking" and as_text(block.get("text")).strip():
                    self._out.unknown(self._path, None, kind)
        if self._speaker == "user" and not self._has_spoken:
            # Flat text can hold words that the blocks lack. An empty turn is kept too, or a write
            # would seem to answer the turn before it.
            words = _PLACEHOLDER.sub("", split_off(as_text(row.get("text")), _INJECTION)[1])
            injected = any("prompt" in block for block in _blocks(row))
            self._add("user", "" if injected else words.strip(), native_id=row.get("uuid"))
        for attachment in as_list(row.get("attachments")):
            if text := as_text(as_mapping(attachment).get("extracted_content")).strip():
                self._add("tool", text, tool="attachment")

    def _say(self, text: str) -> None:
        if self._speaker == "user":
            injections, text = split_off(text, _INJECTION)
            for injected in injections:
                self._inject(injected)
        if text := text.strip():
            self._has_spoken = True
            self._add(self._speaker, text, native_id=self._node.message.get("uuid"))

    def _inject(self, text: str) -> None:
        if text.strip():
            # Thousands of chats repeat one snapshot, so they share its text.
            message = self._add("system", sys.intern(text.strip()))
            if "<user_memory_snapshot" in text:
                self._account.traces.append(InjectedMemory(self._node.clock, message))

    def _call(self, block: dict[str, Any]) -> None:
        tool, call = _tool(block), None
        if tool in _MEMORY_TOOLS:
            arguments = as_mapping(block.get("input"))
            text = json.dumps(arguments, ensure_ascii=False)
            # A note to memory is the memory itself, so it is no evidence for it.
            message = self._add("assistant", text, block.get("id"), tool=tool, from_memory=True)
            call = Call(self._node.clock, message, tool, arguments)
            self._account.traces.append(call)
        self._unanswered.append((block.get("id"), tool, call))

    def _answer(self, block: dict[str, Any]) -> None:
        # Older calls have no ids; null then equals null, which pairs them in order.
        wanted = block.get("tool_use_id")
        asked = next((use for use in self._unanswered if not wanted or use[0] == wanted), None)
        if asked:
            self._unanswered.remove(asked)
        _, tool, call = asked or (None, _tool(block), None)
        parts = (as_text(as_mapping(part).get("text")) for part in as_list(block.get("content")))
        text = (as_text(block.get("content")) or "\n".join(filter(None, parts))).strip()
        from_memory = tool in _RECALLING_TOOLS
        result = self._add("tool", text, tool=tool, from_memory=from_memory) if text else None
        if call:
            failed = block.get("is_error") or text.startswith("Error")
            call.outcome, call.result = "rejected" if failed else "applied", result

    def _add(self, speaker: Speaker, text: str, native_id: object = None, **fields: Any) -> Message:
        message = self._out.message(
            self._path,
            self._session,
            speaker,
            text,
            native_id=as_text(native_id) or None,
            time=self._node.time,
            undone=self._node.undone,
            **fields,
        )
        self._account.messages.append(message)
        return message


def _tool(block: dict[str, Any]) -> str:
    return as_text(block.get("name")).removeprefix("mcp__memory__")
