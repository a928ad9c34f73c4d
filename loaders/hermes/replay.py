"""Replays memory tool calls and stored prompts, to give each entry its history."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Action, Outcome

from .layout import ENTRY_DELIMITER, HEADINGS, RULE_LINE, entries_in
from .transcript import Call, Prompt, Transcript


@dataclass(slots=True)
class Entry:
    """One wording that the file has held."""

    text: str
    written_by: Call | None = None
    # For an entry that no call wrote: it appeared between these two times.
    absent_at: datetime | None = None
    first_seen: datetime | None = None
    ended_by: "Step | None" = None


@dataclass(slots=True)
class Step:
    call: Call
    action: Action
    outcome: Outcome
    text: str | None
    old: Entry | None = None
    new: Entry | None = None


@dataclass(slots=True)
class History:
    entries: dict[str, Entry] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    # The last time at which everything in the file was accounted for.
    complete_at: datetime | None = None
    # The file holds few entries at a time, and its history thousands.
    present: set[str] = field(default_factory=set)

    def observe(self, texts: list[str], time: datetime | None) -> None:
        """The file held exactly these entries at this time."""
        for text in texts:
            if text not in self.entries:
                self.entries[text] = Entry(text, absent_at=self.complete_at, first_seen=time)
        # A resumed session can keep an old prompt, so a prompt never undoes a logged removal.
        self.present = {text for text in texts if self.entries[text].ended_by is None}
        self.complete_at = time

    def apply(self, call: Call) -> None:
        outcome = _outcome(call)
        for operation in as_list(call.arguments.get("operations")) or [call.arguments]:
            if as_mapping(operation).get("action") in ("add", "replace", "remove"):
                self.steps.append(self._step(call, operation, outcome))
        result = call.result or {}
        if listed := as_list(result.get("current_entries")) or as_list(result.get("entries")):
            self.observe([as_text(text) for text in listed], call.message.time)
        elif result.get("entry_count") == len(self.present):
            self.complete_at = call.message.time

    def _step(self, call: Call, operation: dict[str, Any], outcome: Outcome) -> Step:
        action: Action = operation["action"]
        content = as_text(operation.get("content")).strip() if action != "remove" else ""
        fragment = as_text(operation.get("old_text")).strip()
        step = Step(call, action, outcome, content or fragment or None)
        known = self.entries.get(content)
        batched = call.arguments.get("operations")
        if outcome == "applied" and action == "add" and batched and content in self.present:
            step.outcome = "unchanged"
        if step.outcome == "unchanged" and content:
            step.new = known or Entry(content, None, self.complete_at, call.message.time)
            self.entries[content] = step.new
            step.new.ended_by = None
            self.present.add(content)
        if step.outcome != "applied":
            return step
        if action != "add" and (old := self._containing(fragment)) and old.text != content:
            step.old, old.ended_by = old, step
            self.present.discard(old.text)
        if content:
            self.entries.pop(content, None)
            step.new = self.entries[content] = known or Entry(content)
            step.new.written_by, step.new.ended_by = call, None
            self.present.add(content)
        return step

    def _containing(self, fragment: str) -> Entry | None:
        """Hermes acts on the whole of the one entry that holds the fragment."""
        if not fragment:
            return None
        held = {text for text in self.present if fragment in text}
        if len(held) == 1:
            return self.entries[held.pop()]
        newest_first = (entry for entry in reversed(self.entries.values()) if not entry.ended_by)
        holding = (entry for entry in newest_first if fragment in entry.text)
        return next((entry for entry in holding if not held or entry.text in held), None)


def replay(transcript: Transcript, target: str) -> History:
    """The history of MEMORY.md (`memory`) or USER.md (`user`)."""
    history = History()
    events: list[tuple[datetime | None, Prompt | Call]] = [
        *((prompt.time, prompt) for prompt in transcript.prompts),
        *(
            (call.message.time, call)
            for call in transcript.calls
            if call.tool == "memory" and (call.arguments.get("target") or "memory") == target
        ),
    ]
    for time, event in sorted(events, key=lambda timed: timed[0] or datetime.min):
        if isinstance(event, Call):
            history.apply(event)
        # A prompt without the block says nothing: subagents and cron jobs are given no memory.
        elif (texts := _entries_in_prompt(event.text, target)) is not None:
            history.observe(texts, time)
    return history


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
