"""What chats show of memory, gathered while they stream past and replayed afterwards."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.records import Action, Message, Outcome

from ..history import LoggedChange


@dataclass(slots=True)
class InjectedMemory:
    clock: datetime
    message: Message


@dataclass(slots=True)
class Call:
    """A use of a memory tool."""

    clock: datetime
    message: Message
    tool: str
    arguments: dict[str, Any]
    outcome: Outcome = "unconfirmed"
    result: Message | None = None

    @property
    def reply(self) -> str:
        return self.result.text if self.result and self.outcome == "applied" else ""

    def change(self, action: Action, text: str | None, remark: str | None = None) -> LoggedChange:
        return LoggedChange(self.message, self.message.time, action, self.outcome, text, remark)


@dataclass(slots=True)
class Account:
    """One member's chats."""

    traces: list[InjectedMemory | Call] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    # The messages already read of each chat, since two downloads can hold the same one.
    seen: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
