"""Reads one chat: its messages, and the traces of memory among them."""

import sys
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Message, Speaker

from ..chats.branches import Node, in_order
from .content import speaker_of, text_of, tool_of
from .instructions import boxes_of
from .traces import Call, Chat, CitedMemory, Instructions, SentList, Traces

_WRITING_TOOL = "bio"
_MEMORY_TOOLS = (_WRITING_TOOL, "personal_context")


def read_conversation(
    out: Collector, traces: Traces, path: str, record: dict[str, Any], unnamed: str
) -> None:
    project = as_text(record.get("gizmo_id") or record.get("conversation_template_id"))
    project_only = as_text(record.get("memory_scope")).startswith("project")
    chat = Chat(
        path=path,
        session=as_text(record.get("conversation_id") or record.get("id")) or unnamed,
        project=(project or "unnamed") if project_only else None,
        do_not_remember=record.get("is_do_not_remember") is True,
        title=as_text(record.get("title")) or None,
    )
    nodes = [_node(name, as_mapping(node)) for name, node in (record.get("mapping") or {}).items()]
    reader = _Reader(out, traces, chat)
    seen = traces.sessions.setdefault(chat.session, set())
    current = as_text(record.get("current_node"))
    for node in in_order(nodes, current, to_utc(record.get("create_time"))):
        if node.id not in seen:
            seen.add(node.id)
            reader.read(node)


def _node(name: str, node: dict[str, Any]) -> Node:
    message = as_mapping(node.get("message"))
    # A turn with no words, such as a bare image, still opens a turn.
    opens_turn = speaker_of(message) == "user"
    time = to_utc(message.get("create_time") or None)
    return Node(name, as_text(node.get("parent")) or None, time, opens_turn, message)


class _Reader:
    def __init__(self, out: Collector, traces: Traces, chat: Chat) -> None:
        self._out = out
        self._traces = traces
        self._chat = chat
        self._calls: dict[str | None, Call] = {}

    def read(self, node: Node) -> None:
        gathered = self._traces.gathered
        content = as_mapping(node.message.get("content"))
        if boxes := boxes_of(node.message):
            gathered.append(Instructions(self._chat, node.clock, node.id, boxes))
        elif snapshot := as_text(content.get("model_set_context")).strip():
            # Thousands of chats repeat one snapshot, so they share its text.
            message = self._add(node, "system", sys.intern(snapshot), None)
            gathered.append(SentList(self._chat, node.clock, message))
        else:
            self._read_speech(node)

    def _read_speech(self, node: Node) -> None:
        speaker = "user" if node.opens_turn else speaker_of(node.message)
        text, tool = text_of(node.message), tool_of(node.message, speaker)
        metadata = as_mapping(node.message.get("metadata"))
        for attachment in as_list(metadata.get("attachments")):
            self._traces.attached.add(as_text(as_mapping(attachment).get("name")))
        if speaker == "tool" and (call := self._calls.get(node.parent)):
            pending = metadata.get("pending_memory_info")
            call.reply = text
            call.pending = bool(pending and as_mapping(pending).get("is_pending", True))
        # An empty turn is kept, or a write would seem to answer the turn before it.
        if not text and speaker != "user":
            return
        message = self._add(node, speaker, text, tool)
        if speaker == "assistant" and tool and tool.partition(".")[0] == _WRITING_TOOL:
            self._calls[node.id] = Call(self._chat, node.clock, message)
            self._traces.gathered.append(self._calls[node.id])
        for entry in as_list(metadata.get("conversation_context_citation_metadata")):
            if citation := as_mapping(as_mapping(entry).get("citation")):
                deleted = entry.get("deleted") is True
                self._traces.gathered.append(
                    CitedMemory(self._chat, node.clock, message, citation, deleted)
                )

    def _add(self, node: Node, speaker: Speaker, text: str, tool: str | None) -> Message:
        return self._out.message(
            self._chat.path,
            self._chat.session,
            speaker,
            text,
            native_id=node.id,
            time=node.time,
            tool=tool,
            # A note to memory is the memory itself, so it is no evidence for it.
            from_memory=tool is not None and tool.partition(".")[0] in _MEMORY_TOOLS,
            undone=node.undone,
            private=self._chat.do_not_remember,
            title=self._chat.title,
        )
