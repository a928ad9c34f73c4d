"""Turns sessions into messages, and lists the tool calls, prompts and recalls in them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, json_in
from memlens.records import Message, stable_id

from ..guests import Sender
from .homes import Home
from .senders import senders_in
from .sessions import Archive, Row, StoredSession
from .speech import content_text, is_summary, recalled_lines, split_speakers

# Compaction inserts its summary and its copies of the retained rows in one burst.
BURST_SECONDS = 5
_MEMORY_TOOLS = frozenset(
    {"memory", "fact_store", "fact_feedback", "session_search", "skill_view", "skills_list"}
    | {"skill_manage"}
)
_PROVIDER_TOOLS = ("viking_", "brv_", "retaindb_", "hindsight_", "honcho_", "mem0_", "supermemory_")
# A session's rows, each with the times at which it was stored.
_Said = dict[tuple[str, ...], set[datetime | None]]


@dataclass(slots=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    message: Message
    # None if the session holds no reply to it.
    result: dict[str, Any] | None = None


@dataclass(slots=True)
class StoredPrompt:
    """A stored system prompt: memory as it stood at a session's start or latest compaction."""

    text: str
    time: datetime | None
    session: str


@dataclass(slots=True)
class Transcript:
    calls: list[Call] = field(default_factory=list)
    prompts: list[StoredPrompt] = field(default_factory=list)
    # Each message, with the lines that the provider added to it.
    recalls: list[tuple[Message, list[str]]] = field(default_factory=list)
    sent: list[tuple[Message, Sender]] = field(default_factory=list)
    is_pruned: bool = False


def read_transcript(out: Collector, home: Home, archive: Archive) -> Transcript:
    transcript, sessions = Transcript(is_pruned=archive.is_pruned), archive.sessions
    named = {session.parent for session in sessions}
    parents = {session.id: _said_in(session) for session in sessions if session.id in named}
    for session in sessions:
        summaries = [
            time
            for row in session.rows
            if is_summary(content_text(row.get("content")))
            and (time := to_utc(row.get("timestamp")))
        ]
        rows = _without_copies(session, parents.get(session.parent or ""), summaries)
        first = len(out.records.messages)
        _read_rows(out, home, session, rows, transcript)
        transcript.sent += senders_in(session, out.records.messages[first:])
        if session.prompt:
            time = max(summaries, default=session.started)
            transcript.prompts.append(StoredPrompt(session.prompt, time, session.id))
    transcript.calls.sort(key=lambda call: call.message.time or datetime.min)
    return transcript


def _without_copies(
    session: StoredSession, parent: _Said | None, summaries: list[datetime]
) -> list[Row]:
    """Drop the rows that compaction or branching repeated, keeping the earliest of each."""
    if parent is None and not any(map(_is_retired, session.rows)):
        return session.rows
    bursts = [*summaries, *([session.started] if parent is not None and session.started else [])]
    inherited = parent or {}
    retired: dict[tuple[str, ...], dict[datetime | None, Row]] = defaultdict(dict)
    kept = []
    for row in session.rows:
        identity, time = _identity(row), to_utc(row.get("timestamp"))
        earlier = retired[identity]
        # A copy keeps its original's time, or in older releases gets that of the compaction.
        is_restamped = (earlier or identity in inherited) and (
            time is None
            or any(abs((time - burst).total_seconds()) <= BURST_SECONDS for burst in bursts)
        )
        latest = next(reversed(earlier.values()), None) if is_restamped else None
        if original := earlier.get(time, latest):
            # Later releases flag a carried-over row as they do an undone one. Its copy tells which.
            if not original.get("compacted"):
                original.update(active=row.get("active"), compacted=row.get("compacted"))
        elif not (identity in inherited and (is_restamped or time in inherited[identity])):
            kept.append(dict(row))
            if _is_retired(row):
                earlier[time] = kept[-1]
    return kept


def _is_retired(row: Row) -> bool:
    return row.get("active") == 0 or bool(row.get("compacted"))


def _said_in(session: StoredSession) -> _Said:
    said: _Said = {}
    for row in session.rows:
        said.setdefault(_identity(row), set()).add(to_utc(row.get("timestamp")))
    return said


def _identity(row: Row) -> tuple[str, ...]:
    # A copy of a tool's result may have been shortened, so its call id stands for it.
    if row.get("tool_call_id"):
        return ("result", str(row["tool_call_id"]))
    if calls := _tool_calls(row):
        return ("calls", *(f"{call.get('id')} {_function(call).get('name')}" for call in calls))
    role = as_text(row.get("role"))
    return (role, split_speakers(role, content_text(row.get("content")), False)[0][1])


def _read_rows(
    out: Collector, home: Home, session: StoredSession, rows: list[Row], transcript: Transcript
) -> None:
    waiting: dict[str, list[Call]] = defaultdict(list)
    for number, row in enumerate(rows):
        content = content_text(row.get("content"))
        tool = as_text(row.get("tool_name")) or None
        result = {}
        if calls := waiting.get(str(row.get("tool_call_id"))):
            answered = calls.pop(0)
            result = answered.result = _object(content)
            tool = answered.tool
        message = _add_messages(out, home, session, row, number, tool)
        message.failed = bool(result.get("exit_code") or result.get("error"))
        for call in _tool_calls(row):
            name = as_text(_function(call).get("name"))
            arguments = _object(_function(call).get("arguments"))
            if name in _MEMORY_TOOLS and not arguments:
                problem = f"The {name} call in message {message.native_id} has damaged arguments."
                out.warn(session.path, session.line, problem)
            made = Call(name, arguments, message)
            waiting[str(call.get("id"))].append(made)
            message.tool = f"{message.tool}, {name}" if message.tool else name
            if name in _MEMORY_TOOLS:
                transcript.calls.append(made)
        if lines := recalled_lines(content_text(row.get("api_content")) or content):
            transcript.recalls.append((message, lines))


def _add_messages(
    out: Collector, home: Home, session: StoredSession, row: Row, number: int, tool: str | None
) -> Message:
    native_id = None if row.get("id") is None else str(row["id"])
    role, content = as_text(row.get("role")), content_text(row.get("content"))
    messages = out.records.messages
    first = len(messages)
    for speaker, text in split_speakers(role, content, session.unattended):
        messages.append(
            Message(
                id=stable_id("message", home.root, session.id, native_id, number, speaker),
                native_id=native_id,
                session=session.id,
                speaker=speaker,
                time=to_utc(row.get("timestamp")),
                text=text,
                owner=home.owner,
                path=session.path,
                line=session.line,
                position=len(messages),
                tool=tool,
                from_memory=speaker == "tool" and _returns_memory(tool or ""),
                undone=row.get("active") == 0 and not row.get("compacted"),
            )
        )
    return messages[first]


def _returns_memory(tool: str) -> bool:
    return tool in _MEMORY_TOOLS or tool.startswith(_PROVIDER_TOOLS)


def _tool_calls(row: Row) -> list[dict[str, Any]]:
    return [as_mapping(call) for call in as_list(json_in(row.get("tool_calls")))]


def _function(call: dict[str, Any]) -> dict[str, Any]:
    return as_mapping(call.get("function")) or call


def _object(value: object) -> dict[str, Any]:
    # Hermes can append a notice to a tool's JSON result.
    if isinstance(value, str) and not value.rstrip().endswith("}"):
        value = value.partition("}\n")[0] + "}"
    return as_mapping(json_in(value))
