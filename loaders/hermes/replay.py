"""Parses memory tool calls and stored prompts into the history of a memory file."""

import re
from datetime import datetime
from typing import Any

from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Outcome

from ..history import HistoryEntry, LoggedChange, MemoryHistory, Wording
from .layout import ENTRY_DELIMITER, HEADINGS, RULE_LINE, entries_in
from .transcript import Call, StoredPrompt, Transcript

_DENIED = "Memory write denied by user"


def replay(transcript: Transcript, target: str) -> MemoryHistory:
    """The history of MEMORY.md (`memory`) or USER.md (`user`)."""
    history = MemoryHistory()
    events: list[tuple[datetime | None, StoredPrompt | Call]] = [
        *((prompt.time, prompt) for prompt in transcript.prompts),
        *(
            (call.message.time, call)
            for call in transcript.calls
            if call.tool == "memory" and (call.arguments.get("target") or "memory") == target
        ),
    ]
    for time, event in sorted(events, key=lambda timed: timed[0] or datetime.min):
        if isinstance(event, Call):
            _apply_call(history, event)
        # A prompt without the block says nothing: subagents and cron jobs are given no memory.
        elif (texts := _entries_in_prompt(event.text, target)) is not None:
            _observe(history, texts, time)
    return history


def _observe(history: MemoryHistory, texts: list[str], time: datetime | None) -> None:
    # A resumed session can keep an old prompt, so a prompt never undoes a logged removal.
    removed = {text for text in texts if (entry := history.find(text)) and entry.removal}
    history.observe([Wording(text) for text in dict.fromkeys(texts) if text not in removed], time)


def _apply_call(history: MemoryHistory, call: Call) -> None:
    for operation in as_list(call.arguments.get("operations")) or [call.arguments]:
        if as_mapping(operation).get("action") in ("add", "replace", "remove"):
            _apply_operation(history, call, operation)
    result = call.result or {}
    if listed := as_list(result.get("current_entries")) or as_list(result.get("entries")):
        _observe(history, [as_text(text) for text in listed], call.message.time)
    elif result.get("entry_count") == len(history.present):
        history.complete_at = call.message.time


def _apply_operation(history: MemoryHistory, call: Call, operation: dict[str, Any]) -> None:
    action, outcome, time = operation["action"], _outcome(call), call.message.time
    content = as_text(operation.get("content")).strip() if action != "remove" else ""
    fragment = as_text(operation.get("old_text")).strip()
    known = history.find(content) if content else None
    is_batched = call.arguments.get("operations")
    if outcome == "applied" and action == "add" and is_batched and known in history.present:
        outcome = "unchanged"
    change = LoggedChange(call.message, time, action, outcome, content or fragment or None)
    if outcome != "applied":
        change.old_text = fragment or None
        change.declined = as_text((call.result or {}).get("error")).startswith(_DENIED)
        history.apply(change)
        if outcome == "unchanged" and content:
            change.new = history.sight(Wording(content), time)
            change.new.removal = None
        return
    old = _containing(history, fragment) if action != "add" and fragment else None
    if known:
        # An entry that is written again starts afresh, as the newest.
        history.discard(known)
    history.apply(change, Wording(content) if content else None, None if old is known else old)
    if change.new:
        # Older session files give a call no time, but it is logged all the same.
        change.new.time_basis = "logged"


def _containing(history: MemoryHistory, fragment: str) -> HistoryEntry | None:
    """The entry that an edit means: Hermes acts on the whole of the one that holds the fragment."""
    held = {entry for entry in history.present if fragment in entry.wording.text}
    if len(held) == 1:
        return held.pop()
    newest_first = (entry for entry in reversed(history.entries.values()) if not entry.removal)
    holding = (entry for entry in newest_first if fragment in entry.wording.text)
    return next((entry for entry in holding if not held or entry in held), None)


def _outcome(call: Call) -> Outcome:
    if not call.result:
        return "unconfirmed"
    if call.result.get("staged"):
        return "staged"
    if not call.result.get("success"):
        return "rejected"
    unchanged = as_text(call.result.get("message")).startswith("Entry already exists")
    return "unchanged" if unchanged else "applied"


def _entries_in_prompt(prompt: str, target: str) -> list[str] | None:
    if (block := block_in_prompt(prompt, target)) is None:
        return None
    return [entry for entry in entries_in(block) if not entry.startswith("[BLOCKED:")]


def block_in_prompt(prompt: str, target: str) -> str | None:
    """A memory file's entries, as a stored prompt holds them."""
    heading = re.search(
        rf"{RULE_LINE}\n{re.escape(HEADINGS[target])}(?:.{{0,80}}?([\d,]{{1,12}})/)?.*\n{RULE_LINE}\n",
        prompt,
    )
    if not heading:
        return None
    # A block has no end marker, but its heading counts its characters.
    rest = prompt[heading.end() :].partition(f"\n\n{RULE_LINE}")[0]
    length = int((heading[1] or "").replace(",", "") or 0)
    if not length or rest[length : length + 2] not in ("", "\n\n"):
        end = rest.find("\n\n", max(0, rest.rfind(ENTRY_DELIMITER)))
        length = end if end >= 0 else len(rest)
    return rest[:length]
