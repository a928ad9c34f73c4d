"""The tables' values in words for a person."""

from memlens.language.dates import day, moment
from memlens.language.sentences import count
from memlens.records import (
    Basis,
    Citation,
    Claim,
    Message,
    Origin,
    Passage,
    Reach,
    Speaker,
    Status,
    TrailEnd,
)

ORIGIN: dict[Origin, str] = {
    "user": "From you",
    "evidence": "From an outside source",
    "assistant": "From the assistant",
    "unknown": "Source unknown",
}
REACH: dict[Reach, str] = {
    "standing": "In every session",
    "cut": "Cut by a budget",
    "retrievable": "When retrieved",
    "unknown": "May be loaded",
    "stored": "Never loaded",
}
STATUS: dict[Status, str] = {
    "current": "Current",
    "superseded": "Replaced",
    "historical": "History",
}
SPEAKER: dict[Speaker, str] = {
    "user": "You",
    "assistant": "The assistant",
    "tool": "An outside source",
    "system": "Injected text",
}
BASIS: dict[Basis, str] = {
    "cited": "Cited by the assistant's own software",
    "logged": "Logged: the memory was written in reply to this turn",
    "inferred": "Inferred by memlens from its wording",
}
KNOWN = {
    "ran": "seen by running it",
    "source": "read in its source",
    "docs": "read in documentation",
    "seen": "seen in real files",
    "reported": "reported, not verified",
    "unknown": "not known",
}
TRAIL_END: dict[TrailEnd, str] = {
    "message": "The trail ends at a message.",
    "quote": "The trail ends at a quotation. What it quotes is not in this export.",
    "session": "The trail ends at a conversation. The export has no passage of it that says this.",
    "line": "The trail ends at a line that gives no source of its own.",
    "file": "The trail ends at a cited file, which is missing or no longer says this.",
    "folder": "The trail ends at a folder.",
    "none": "No source was found. Ask before relying on it.",
}
RULE = {
    "stale-copy": "Outdated copy",
    "overreach": "Says more than its source",
    "assistant-only": "Only the assistant's word",
    "unsourced": "No source",
    "stranded": "Out of reach",
    "transient": "Passing, but always loaded",
    "dead-path": "Names a missing file",
    "planted": "Instruction from outside",
    "echo": "Saved again and again",
    "cut": "Cut by a budget",
    "over-budget": "Full or nearly full",
    "expired": "Past its date",
}
NO_CONVERSATIONS = "This export holds no conversations, so its source cannot be told from it."


def place(record: Claim | Message | Passage) -> str:
    return f"{record.path}, line {record.line}" if record.line else record.path


def chat(message: Message) -> str:
    return f"“{message.title}”" if message.title else f"session {message.session}"


def rule(name: str) -> str:
    return RULE.get(name) or name.replace("-", " ").capitalize()


def speaker(message: Message) -> str:
    if message.sender:
        return f"{message.sender} ({'a guest' if message.is_from_guest else 'you or a guest'})"
    if message.speaker == "system" and message.tool:
        return f"Text from {message.tool}"
    named = f" ({message.tool})" if message.speaker == "tool" and message.tool else ""
    return SPEAKER[message.speaker] + named


def quoted_from(citation: Citation) -> str:
    if citation.kind == "claim":
        return "A memory that is not in this export"
    return f"{SPEAKER[citation.speaker] if citation.speaker else 'Someone'}, as quoted"


def is_guessed(memory: Claim) -> bool:
    return memory.basis == "inferred" and memory.origin != "unknown" and not memory.confirmed


def origin(memory: Claim) -> str:
    guessed = is_guessed(memory)
    return f"Likely {ORIGIN[memory.origin].lower()}" if guessed else ORIGIN[memory.origin]


def use(how: str, times: int) -> str:
    """A memory's logged use in words. Use says nothing about where it came from."""
    return {
        "sent": f"Sent to the model {count(times, 'time')}.",
        "cited": f"Cited by {count(times, 'answer')}.",
        "read": f"Read for {count(times, 'answer')}, which may not have relied on it.",
    }[how]


def trail_end(end: TrailEnd, has_messages: bool) -> str:
    return NO_CONVERSATIONS if end == "none" and not has_messages else TRAIL_END[end]


def written(memory: Claim) -> str:
    """When a memory was written, as exactly as the export says."""
    at, after = memory.written_at, memory.written_after
    if at and memory.time_basis == "first-seen":
        return f"Between {moment(after)} and {moment(at)}" if after else f"By {moment(at)}"
    if at:
        return day(at) if memory.time_basis == "day" else moment(at)
    return f"After {moment(after)}" if after else "Not recorded"


RECHECK = {
    "version": "A version",
    "port": "A port",
    "address": "A network address",
    "ticket": "A ticket's state",
    "price": "A price",
    "service": "A running service",
}


def advice(reason: str) -> str:
    return f"{RECHECK[reason]} can change without memory knowing. Check it before you rely on it."
