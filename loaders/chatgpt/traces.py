"""What chats show of memory, gathered while they stream past and replayed afterwards."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.records import Message


@dataclass(frozen=True, slots=True)
class Chat:
    path: str
    session: str
    # Set only if the chat's project keeps its memory to itself.
    project: str | None
    do_not_remember: bool
    title: str | None


@dataclass(slots=True)
class Trace:
    chat: Chat
    clock: datetime


@dataclass(slots=True)
class Call(Trace):
    """A note to the memory tool."""

    message: Message
    reply: str | None = None
    pending: bool = False


@dataclass(slots=True)
class SentList(Trace):
    message: Message


@dataclass(slots=True)
class CitedMemory(Trace):
    message: Message
    citation: dict[str, Any]
    deleted: bool


@dataclass(slots=True)
class Instructions(Trace):
    node: str
    # The person's words, by the box in Settings that holds them.
    boxes: dict[str, str]


@dataclass(slots=True)
class Traces:
    gathered: list[Trace] = field(default_factory=list)
    # The nodes already read of each chat, since two downloads can hold the same one.
    sessions: dict[str, set[str]] = field(default_factory=dict)
    attached: set[str] = field(default_factory=set)


def time_of(trace: Trace) -> datetime | None:
    """A trace's time, which for a hidden message is often its chat's."""
    return None if trace.clock == datetime.min else trace.clock
