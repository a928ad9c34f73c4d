"""Parses the file tools and the injected snapshots into the history of one memory file."""

import re
from collections.abc import Iterator

from memlens.reading.decode import as_text
from memlens.reading.tags import parts

from ..history import Wording, chat_history, loose_key
from .notes import read_memory_file
from .traces import Call, InjectedMemory

_SECTIONS = re.compile(r"<(profile|preferences)>")
_BULLET = re.compile(r"^ *[-*] .+", re.MULTILINE)
_FRONT_MATTER_FIELD = re.compile(r"^(---|(name|description|sources|aliases):.*)$", re.MULTILINE)


def files_in(snapshot: InjectedMemory) -> Iterator[tuple[str, str]]:
    """The path and text of each file that a snapshot holds whole. A missing one says nothing."""
    for part in parts(snapshot.message.text, _SECTIONS):
        if part.tag:
            yield f"/{part.tag}.md", part.inner


class FileHistory:
    def __init__(self, path: str, final: str) -> None:
        self.history = chat_history()
        self._path = path
        # The file as exported, which can show the whole of a line that a call quotes in part.
        self._final = final
        # As much of the file as the chats have shown so far.
        self._text = ""

    def observe(self, snapshot: InjectedMemory, text: str) -> None:
        message, self._text = snapshot.message, text
        for entry in self.history.observe(self._wordings(text), message.time, message.path):
            entry.uses.append((message.id, "sent"))

    def apply(self, call: Call) -> None:
        content = as_text(call.arguments.get("content"))
        held = [entry.wording for entry in self.history.present_in_order()]
        after = self._text
        match call.tool:
            case "memory_read":
                self._read(call)
                return
            case "memory_write":
                after = content
                self._change(call, held, self._wordings(content))
            case "memory_append":
                after = f"{self._text.rstrip()}\n{content}"
                self._change(call, [], self._wordings(content))
            case "memory_delete":
                after = ""
                self._change(call, held, [])
                if not held:
                    self.history.apply(call.change("remove", self._path))
            case "memory_str_replace":
                after = self._replace(call)
        if call.outcome == "applied":
            self._text = after

    def _read(self, call: Call) -> None:
        # What surrounds the file in a result is not known, so only its bullets are trusted.
        if call.result and (bullets := _BULLET.findall(call.reply)):
            self._text = "\n".join(bullets)
            for wording in self._wordings(self._text):
                entry = self.history.sight(wording, call.message.time, call.message.path)
                entry.uses.append((call.result.id, "read"))

    def _replace(self, call: Call) -> str:
        old, new = (as_text(call.arguments.get(name)) for name in ("old_str", "new_str"))
        if old and old in self._text:
            before, after = self._text, self._text.replace(old, new, 1)
            self._change(call, self._wordings(before), self._wordings(after))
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
            for wording in self._wordings(before):
                self.history.sight(wording, call.message.time, call.message.path)
        self._change(call, self._wordings(before), self._wordings(after))
        return f"{self._text.rstrip()}\n{after}"

    def _change(self, call: Call, before: list[Wording], after: list[Wording]) -> None:
        """Log the lines that differ. A line that a rewrite carries over was not written by it."""
        had, has = (
            {loose_key(wording.text) for wording in wordings} for wordings in (before, after)
        )
        dropped = [wording for wording in before if loose_key(wording.text) not in has]
        added = [wording for wording in after if loose_key(wording.text) not in had]
        history = self.history
        remark = "Written on a branch that was then abandoned." if call.message.undone else None
        if len(dropped) == len(added) == 1:
            change = call.change("replace", added[0].text, remark)
            history.apply(change, added[0], history.find(dropped[0].text))
            return
        for wording in dropped:
            history.apply(call.change("remove", wording.text), old=history.find(wording.text))
        for wording in added:
            history.apply(call.change("add", wording.text, remark), wording)

    def _wordings(self, text: str) -> list[Wording]:
        return read_memory_file(text, self._path).wordings
