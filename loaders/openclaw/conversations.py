"""One record of each message, though transcripts, session notes and the corpus all repeat it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.records import Message, Speaker

from ..guests import Sender
from .senders import sender_of
from .speech import is_diary_prompt, parts_of
from .wording import letters

# Copies of a message share this many letters, however early they were cut.
_OPENING, _OPENING_OF_INJECTED = 24, 8
_UNATTENDED = re.compile(r":(?:subagent|cron):")


@dataclass(frozen=True, slots=True)
class SessionName:
    owner: str | None
    name: str
    # OpenClaw's own key, which says what started the session.
    key: str = ""


@dataclass(frozen=True, slots=True)
class Quoted:
    """A message as it stands on some lines of a file."""

    message: Message
    line: int
    end_line: int


class Conversations:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self.quoted: dict[str, list[Quoted]] = defaultdict(list)
        self.sent: list[tuple[Message, Sender]] = []
        self._dreams: set[tuple[str | None, str]] = set()
        self._dreamt: set[str] = set()
        # Each message's letters and where it was read, by its session and opening.
        self._known: dict[tuple[object, ...], list[tuple[str, str, Message]]] = defaultdict(list)

    def is_dream(self, message: Message) -> bool:
        """True for the prompt that asks for a diary entry, and for the entry."""
        return message.id in self._dreamt

    def add_turn(
        self,
        session: SessionName,
        path: str,
        role: str,
        text: str,
        stored: dict[str, Any] | None = None,
        **fields: Any,
    ) -> list[Message]:
        messages = [
            self._add(session, path, path, speaker, said, **fields)
            for speaker, said in self._parts(session, role, text)
        ]
        for message in messages:
            self._note_sender(session, message, text, stored or {})
        return messages

    def add_excerpt(
        self,
        session: SessionName,
        path: str,
        lines: tuple[int, int],
        role: str,
        text: str,
        *,
        source: str,
        cut_short: bool = False,
    ) -> Message | None:
        """Add a turn copied out of `source`, unless another source already gave it."""
        message = None
        for speaker, said in self._parts(session, role, text):
            own = letters(said)
            # A flattened excerpt of injected text is split less finely than the whole.
            by_opening = cut_short or speaker == "system"
            copies = (
                message
                for other, origin, message in self._known[_key(session, speaker, own)]
                if origin != source and (other.startswith(own) if by_opening else other == own)
            )
            message = next(copies, None) or self._add(
                session, path, source, speaker, said, line=lines[0]
            )
            self.quoted[path].append(Quoted(message, *lines))
            self._note_sender(session, message, text, {})
        return message

    def _note_sender(
        self, session: SessionName, message: Message, turn: str, stored: dict[str, Any]
    ) -> None:
        if message.speaker == "user" and (
            sender := sender_of(session.name, session.key, turn, stored)
        ):
            self.sent.append((message, sender))

    def _parts(self, session: SessionName, role: str, text: str) -> list[tuple[Speaker, str]]:
        if role == "user" and is_diary_prompt(text):
            self._dreams.add((session.owner, session.name))
        if role == "system" or (role == "user" and _UNATTENDED.search(session.key)):
            return [("system", text.strip())] if text.strip() else []
        parts = parts_of(role, text)
        if any(speaker == "user" for speaker, _ in parts):
            self._dreams.discard((session.owner, session.name))
        return parts

    def _add(
        self,
        session: SessionName,
        path: str,
        source: str,
        speaker: Speaker,
        text: str,
        **fields: Any,
    ) -> Message:
        message = self._out.message(
            path, session.name, speaker, text, owner=session.owner, **fields
        )
        named = "dreaming-narrative" in session.name + session.key
        if named or (session.owner, session.name) in self._dreams:
            # The diary is written from memory, so it is no evidence for it.
            message.from_memory = True
            self._dreamt.add(message.id)
        own = letters(text)
        self._known[_key(session, speaker, own)].append((own, source, message))
        return message


def session_name(file: str) -> str:
    """The session that a transcript belongs to, whatever a reset or a checkpoint renamed it to."""
    return re.split(r"\.jsonl|\.checkpoint\.|-topic-", name_of(file))[0]


def _key(session: SessionName, speaker: Speaker, own: str) -> tuple[object, ...]:
    return (
        session.owner,
        session.name,
        speaker,
        own[: _OPENING_OF_INJECTED if speaker == "system" else _OPENING],
    )
