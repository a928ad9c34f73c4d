"""Parses memory tool calls and stored prompts into the history of a memory file."""

import re
from datetime import datetime
from typing import Any

from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Action, Outcome

from ..history import HistoryEntry, LoggedChange, MemoryHistory, Wording
from .layout import ENTRY_DELIMITER, HEADINGS, RULE_LINE, entries_in
from .transcript import Call, StoredPrompt, Transcript

_DENIED = "Memory write denied by user"
# To memlens, a patch of some words is a replacement of their entry.
ACTIONS: dict[str, Action] = {
    "add": "add",
    "replace": "replace",
    "patch": "replace",
    "remove": "remove",
}
# Where a later release's reply quotes the entry that a call ended, and those that a batch did.
_ENDED = {
    "replace": ("replaced_entry", "replaced_entries"),
    "patch": ("patched_entry_before", "patched_entries"),
    "remove": ("removed_entry", "removed_entries"),
}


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
        # A prompt without the block says nothing: some kinds of session are given no memory.
        elif (texts := _entries_in_prompt(event.text, target)) is not None:
            _observe(history, texts, time)
    return history


def has_patched(transcript: Transcript) -> bool:
    return any(
        operation.get("action") == "patch"
        for call in transcript.calls
        if call.tool == "memory" and _outcome(call) == "applied"
        for operation in operations_in(call.arguments)
    )


def operations_in(arguments: dict[str, Any]) -> list[dict[str, Any]]:
    return list(map(as_mapping, as_list(arguments.get("operations")) or [arguments]))


def text_written(operation: dict[str, Any], entry: str) -> str:
    """What an operation makes of an entry. For a patch of an unknown one, only the new words."""
    words = as_text(operation.get("content") or operation.get("new_text"))
    if operation["action"] == "patch" and entry:
        words = entry.replace(as_text(operation.get("old_text")), words, 1)
    return "" if operation["action"] == "remove" else words.strip()


def _observe(history: MemoryHistory, texts: list[str], time: datetime | None) -> None:
    # A resumed session can keep an old prompt, so a prompt never undoes a logged removal.
    removed = {text for text in texts if (entry := history.find(text)) and entry.removal}
    history.observe([Wording(text) for text in dict.fromkeys(texts) if text not in removed], time)


def _apply_call(history: MemoryHistory, call: Call) -> None:
    for number, operation in enumerate(operations_in(call.arguments), start=1):
        if as_text(operation.get("action")) in ACTIONS:
            _apply_operation(history, call, operation, number)
    result = call.result or {}
    if listed := as_list(result.get("current_entries")) or as_list(result.get("entries")):
        _observe(history, [as_text(text) for text in listed], call.message.time)
    elif result.get("entry_count") == len(history.present):
        history.complete_at = call.message.time


def _apply_operation(
    history: MemoryHistory, call: Call, operation: dict[str, Any], number: int
) -> None:
    action, outcome, time = ACTIONS[operation["action"]], _outcome(call), call.message.time
    fragment = as_text(operation.get("old_text")).strip()
    old = _entry_meant(history, call, operation, number) if action != "add" else None
    content = text_written(operation, old.wording.text if old else "")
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
    if operation["action"] == "patch" and not old:
        # Its words are only a piece of an entry that nothing shows.
        history.apply(change)
        return
    if known:
        # An entry that is written again starts afresh, as the newest.
        history.discard(known)
    history.apply(change, Wording(content) if content else None, None if old is known else old)
    if change.new:
        # Older session files give a call no time, but it is logged all the same.
        change.new.time_basis = "logged"


def _entry_meant(
    history: MemoryHistory, call: Call, operation: dict[str, Any], number: int
) -> HistoryEntry | None:
    result, (single, batched) = call.result or {}, _ENDED[operation["action"]]
    quoted = result.get(single) or as_mapping(result.get(batched)).get(str(number))
    if text := as_text(quoted).strip():
        return history.sight(Wording(text), None)
    # A patch's spaces are part of what it changes.
    fragment = as_text(operation.get("old_text"))
    if not fragment.strip():
        return None
    return _containing(history, fragment if operation["action"] == "patch" else fragment.strip())


def _containing(history: MemoryHistory, fragment: str) -> HistoryEntry | None:
    """The entry that holds a fragment, or of several the newest."""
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
