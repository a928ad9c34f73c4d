"""Replays the file tools and the injected snapshots, to give one memory file its history."""

import re
from collections.abc import Iterator

from memlens.reading.decode import as_text
from memlens.reading.tags import parts

from ..chats.ledger import Item, Ledger, wording
from .notes import read_memory_file
from .traces import Call, Snapshot

_SECTIONS = re.compile(r"<(profile|preferences)>")
_BULLET = re.compile(r"^ *[-*] .+", re.MULTILINE)
_FRONT_MATTER_FIELD = re.compile(r"^(---|(name|description|sources|aliases):.*)$", re.MULTILINE)


def files_in(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """The path and text of each file that a snapshot holds whole. A missing one says nothing."""
    for part in parts(snapshot.message.text, _SECTIONS):
        if part.tag:
            yield f"/{part.tag}.md", part.inner


class FileHistory:
    def __init__(self, path: str, final: str) -> None:
        self.ledger = Ledger()
        self._path = path
        # The file as exported, which can show the whole of a line that a call quotes in part.
        self._final = final
        # As much of the file as the chats have shown so far.
        self._text = ""

    def observe(self, snapshot: Snapshot, text: str) -> None:
        message, self._text = snapshot.message, text
        for entry in self.ledger.observe(self._items(text), message.path, message.time):
            entry.uses.append((message.id, "sent"))

    def apply(self, call: Call) -> None:
        content = as_text(call.arguments.get("content"))
        held = [entry.item for entry in self.ledger.present()]
        after = self._text
        match call.tool:
            case "memory_read":
                self._read(call)
                return
            case "memory_write":
                after = content
                self._change(call, held, self._items(content))
            case "memory_append":
                after = f"{self._text.rstrip()}\n{content}"
                self._change(call, [], self._items(content))
            case "memory_delete":
                after = ""
                self._change(call, held, [])
                if not held:
                    self.ledger.remove(call.message, call.outcome, self._path, None)
            case "memory_str_replace":
                after = self._replace(call)
        if call.outcome == "applied":
            self._text = after

    def _read(self, call: Call) -> None:
        # What surrounds the file in a result is not known, so only its bullets are trusted.
        if call.result and (bullets := _BULLET.findall(call.reply)):
            self._text = "\n".join(bullets)
            for item in self._items(self._text):
                entry = self.ledger.sight(item, call.message.path, call.message.time)
                entry.uses.append((call.result.id, "read"))

    def _replace(self, call: Call) -> str:
        old, new = (as_text(call.arguments.get(name)) for name in ("old_str", "new_str"))
        if old and old in self._text:
            before, after = self._text, self._text.replace(old, new, 1)
            self._change(call, self._items(before), self._items(after))
            return after
        before, after = old, new
        if new.strip() and self._final.count(new) == 1:
            head, _, tail = self._final.partition(new)
            head = head.rpartition("\n")[2]
            tail = "" if new.endswith("\n") else tail.partition("\n")[0]
            before, after = head + old + tail, head + new + tail
        before, after = (_FRONT_MATTER_FIELD.sub("", text) for text in (before, after))
        if call.outcome == "applied":
            # The call worked, so the file held this, although no chat showed it.
            for item in self._items(before):
                self.ledger.sight(item, call.message.path, call.message.time)
        self._change(call, self._items(before), self._items(after))
        return f"{self._text.rstrip()}\n{after}"

    def _change(self, call: Call, before: list[Item], after: list[Item]) -> None:
        """Log the lines that differ. A line that a rewrite carries over was not written by it."""
        had, has = ({wording(item.text) for item in items} for items in (before, after))
        dropped = [item for item in before if wording(item.text) not in has]
        added = [item for item in after if wording(item.text) not in had]
        ledger, first = self.ledger, len(self.ledger.steps)
        if len(dropped) == len(added) == 1:
            step = ledger.add(call.message, call.outcome, added[0], ledger.find(dropped[0].text))
            step.action = "replace"
        else:
            for item in dropped:
                ledger.remove(call.message, call.outcome, item.text, ledger.find(item.text))
            for item in added:
                ledger.add(call.message, call.outcome, item)
        if call.message.undone:
            for step in ledger.steps[first:]:
                step.remark = "Written on a branch that was then abandoned."

    def _items(self, text: str) -> list[Item]:
        return read_memory_file(text, self._path).items
