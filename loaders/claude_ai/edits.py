"""Parses `memory_user_edits` into the history of the numbered list that steers the summary."""

import re

from memlens.reading.decode import as_text

from ..history import HistoryEntry, Wording, chat_history
from .traces import Call

EXCLUSION = re.compile(
    r"(?:exclude|forget|(?:do not|don['’]t|never) (?:remember|mention|store|include))\b"
    r"(?: (?:any|all))?(?: (?:information|details|anything|mentions?))?(?: (?:about|of|that))? ",
    re.IGNORECASE,
)
_ROW = re.compile(r"^ *(\d{1,6})\. +(.+)", re.MULTILINE)
_NUMBER = re.compile(r"#(\d{1,6})")
_NO_EDITS = re.compile(r"no (memory )?edits", re.IGNORECASE)


class EditList:
    def __init__(self) -> None:
        self.history = chat_history()
        # The list's lines, as far as the chats show them.
        self._lines: dict[int, HistoryEntry] = {}

    def apply(self, call: Call) -> None:
        number = str(call.arguments.get("line_number"))
        line = int(number) if number.isdecimal() else 0
        match call.arguments.get("command"):
            case "view":
                self._view(call)
            case "add":
                self._add(call)
            case "replace":
                self._replace(call, line)
            case "remove":
                self._remove(call, line)

    def _view(self, call: Call) -> None:
        rows = _ROW.findall(call.reply)
        if call.result and (rows or _NO_EDITS.search(call.reply)):
            wordings = [_wording(text) for _, text in rows]
            entries = self.history.observe(wordings, call.message.time, call.message.path)
            self._lines = {int(row[0]): entry for row, entry in zip(rows, entries, strict=True)}
            for entry in entries:
                entry.uses.append((call.result.id, "read"))

    def _add(self, call: Call) -> None:
        if not (wording := _wording(call.arguments.get("control"))).text:
            return
        new = self.history.apply(call.change("add", wording.text), wording).new
        if new and (number := _NUMBER.search(call.reply)):
            if int(number[1]) <= max(self._lines, default=0):
                # Lines were deleted in Settings, so the earlier numbers no longer hold.
                self._lines.clear()
            self._lines[int(number[1])] = new

    def _replace(self, call: Call, line: int) -> None:
        if not (wording := _wording(call.arguments.get("replacement"))).text:
            return
        old = self._lines.get(line)
        new = self.history.apply(call.change("replace", wording.text), wording, old).new
        if new and call.outcome == "applied":
            self._doubt_unplaced(line, new)
            self._lines[line] = new

    def _remove(self, call: Call, line: int) -> None:
        old = self._lines.get(line)
        self.history.apply(call.change("remove", old.wording.text if old else None), old=old)
        if call.outcome == "applied" and line:
            self._doubt_unplaced(line, None)
            self._lines = {n - (n > line): entry for n, entry in self._lines.items() if n != line}

    def _doubt_unplaced(self, line: int, new: HistoryEntry | None) -> None:
        """After an edit of an unknown line, doubt each entry whose own number is unknown."""
        if line not in self._lines:
            for entry in self.history.present - {new, *self._lines.values()}:
                entry.doubt = "A later edit changed a line by its number, which may be this one."


def _wording(text: object) -> Wording:
    words = " ".join(as_text(text).split())
    return Wording(words, kind="exclusion" if EXCLUSION.match(words) else None)
