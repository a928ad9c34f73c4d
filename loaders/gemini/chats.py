"""Turns activity records and Workspace conversations into messages."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import name_of
from memlens.reading.streams import json_items
from memlens.records import Speaker, stable_id

from ..chats.downloads import warn_of_odd_records
from .activity import Activity
from .titles import Titles, is_event


class Exchanges:
    """The exchanges of all activity files. Each Takeout repeats what earlier ones held."""

    def __init__(self, out: Collector) -> None:
        self._out = out
        self._first_seen_in: dict[tuple[object, str], str] = {}
        self._exchanges: list[tuple[str, Activity, str | None]] = []

    def add(self, path: str, newest_first: list[Activity]) -> None:
        titles = Titles(newest_first)
        if not titles.understood and not all(map(is_event, newest_first)):
            self._out.warn(
                path,
                None,
                "The words that Google puts before a prompt in this language are not known. "
                "They stay in each prompt, and records without an answer are not counted as yours.",
            )
        for record in reversed(newest_first):
            when = record.time.replace(microsecond=0) if record.time else record.chat
            key = (when, " ".join(record.title.split()))
            is_new = self._first_seen_in.setdefault(key, path) == path
            if is_new and (record.answer or not is_event(record)):
                self._exchanges.append((path, record, titles.prompt(record)))

    def store(self) -> None:
        if all(record.time for _, record, _ in self._exchanges):
            self._exchanges.sort(key=lambda exchange: exchange[1].time or datetime.min)
        for path, record, prompt in self._exchanges:
            # Without a chat's id, nothing shows that two exchanges belong together.
            session = record.chat or stable_id("exchange", record.time, record.title)
            said: list[tuple[Speaker, str]] = [
                ("system", record.title) if prompt is None else ("user", prompt),
                ("assistant", record.answer),
            ]
            for speaker, text in said:
                if text:
                    self._out.message(
                        path, session, speaker, text, time=record.time, line=record.line
                    )


def read_workspace_chat(out: Collector, path: str) -> None:
    session, odd = name_of(path).rpartition(".")[0], 0
    for entry in map(as_mapping, json_items(out.export, path, "conversation_turns")):
        speaker: Speaker
        if turn := as_mapping(entry.get("user_turn")):
            speaker, text = "user", as_text(turn.get("prompt"))
        # Despite its name, this is Gemini's answer.
        elif turn := as_mapping(entry.get("system_turn")):
            speaker, text = "assistant", "\n\n".join(filter(None, _answer_parts(turn)))
        else:
            odd += 1
            continue
        if text.strip():
            time = to_utc(turn.get("turn_last_modified"))
            out.message(path, session, speaker, text.strip(), time=time)
    warn_of_odd_records(out, path, odd, "turn")


def _answer_parts(turn: dict[str, Any]) -> Iterator[str]:
    for part in map(as_mapping, as_list(turn.get("text"))):
        yield from (as_text(part.get(key)) for key in ("preamble", "data", "description"))
