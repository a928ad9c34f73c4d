"""What the searches for losses are given, and what they return."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.holders import Holders, Shortlist, Wanted, holders
from memlens.analysis.losses.requests import MAY_ASK, to_forget
from memlens.analysis.revisions import Revision
from memlens.judging.headed_text import HeadedText
from memlens.language.bulk import matching
from memlens.language.words import keywords
from memlens.records import Claim, Link, Message, View, Write, stable_id
from memlens.records.conclusions import FailedCorrection, Lost

Cause = Literal[FailedCorrection, "requested", "vanished", "removed", "rewritten"]

MOST_READ = 60
LASTING = 0.5
# A memory with this share of a text's words may be that text, shortened or merged.
NEARLY = 0.4
_KINDS = Budget(40, "Lost memories that the reader did not check for being worth keeping")


@dataclass(slots=True)
class Missing:
    lost: Lost
    cause: Cause
    # The claim that its finding names. None if the loss is not sure enough to be one.
    claim: Claim | None = None
    attempts: int = 1
    # The person had asked for it to be remembered.
    asked: bool = False
    # If it would have corrected a memory that is still in force.
    revision: Revision | None = None


class Log:
    """An export's memory, with the turns in which it was changed."""

    def __init__(self, corpus: Corpus, links: list[Link]) -> None:
        self.corpus, self.records, self.links = corpus, corpus.records, links
        self.views = {view.key: view for view in self.records.views}
        # The memory files that the export holds whole, even if they are empty.
        self.sent = {(f.layout, f.view, f.owner) for f in self.records.files if f.view}
        self.has_memory = bool(self.records.claims) or any(
            not view.authored and view.key in self.sent for view in self.records.views
        )
        self.current = [claim for claim in self.records.claims if claim.status == "current"]
        self._shortlist = Shortlist(self.current)

    def holders(self, wanted: Iterable[Wanted], among: list[Claim]) -> dict[Wanted, Holders]:
        return holders(wanted, among, self.corpus.judge, MOST_READ)

    def resembling(self, text: str, owner: str | None) -> list[Claim]:
        """The current memories that may hold a text in other words."""
        words = keywords(text)
        return [
            memory
            for memory, _ in self._shortlist.near(text, 8)
            if share_owner(owner, memory.owner)
            if len(words & keywords(memory.statement)) >= NEARLY * len(words)
        ]

    def is_lasting(self, text: str) -> bool | None:
        """None without the reader, which alone can tell."""
        if not self.corpus.models_within(_KINDS):
            return None
        return self.corpus.judge.kinds([HeadedText(text)])[0].lasting >= LASTING

    def owner_of(self, write: Write) -> str | None:
        message = self.corpus.messages.get(write.message)
        return message.owner if message else write.owner

    def view_of(self, write: Write) -> View | None:
        keys = ((write.layout, write.view, owner) for owner in (self.owner_of(write), None))
        return next(filter(None, map(self.views.get, keys)), None)

    def around(self, message: Message) -> tuple[list[Message], int]:
        """A message's conversation, and its place there."""
        session = self._sessions[message.owner, message.session]
        return session, bisect_left(session, message.position, key=lambda m: m.position)

    def turn_of(self, write: Write) -> Message | None:
        """What the person last said before a write."""
        if not (message := self.corpus.messages.get(write.message)):
            return None
        session, at = self.around(message)
        return next(
            (session[n] for n in range(at - 1, -1, -1) if session[n].speaker == "user"), None
        )

    @cached_property
    def listed(self) -> set[tuple[str, str, str | None]]:
        """The views whose memories are in the export itself, and not rebuilt from its chats."""
        chats = {message.path for message in self.records.messages}
        paths = {file.path for file in self.records.files} - chats
        return {claim.view.key for claim in self.current if claim.path in paths}

    @cached_property
    def writes_in_turn(self) -> dict[str, list[Write]]:
        writes = defaultdict(list)
        for write in self.corpus.progress.each(self.records.writes):
            if turn := self.turn_of(write):
                writes[turn.id].append(write)
        return writes

    @cached_property
    def may_ask(self) -> list[Message]:
        """The person's messages that may ask to remember or to forget."""
        spoken = [
            m for m in self.records.messages if m.speaker == "user" and not (m.undone or m.private)
        ]
        cued = matching(MAY_ASK, (message.text for message in spoken))
        return [message for message, is_cued in zip(spoken, cued, strict=True) if is_cued]

    def was_unwanted(self, text: str, since: datetime | None) -> bool:
        """Whether the person went on to ask for something like it to be forgotten."""
        words = keywords(text)
        return any(
            words & about and not (since and time and time < since)
            for about, time in self._to_forget
        )

    @cached_property
    def _to_forget(self) -> list[tuple[set[str], datetime | None]]:
        return [(keywords(about), m.time) for m in self.may_ask for _, about in to_forget(m.text)]

    @cached_property
    def _sessions(self) -> dict[tuple[str | None, str], list[Message]]:
        sessions = defaultdict(list)
        for message in sorted(self.records.messages, key=lambda message: message.position):
            sessions[message.owner, message.session].append(message)
        return sessions


def unsaved_claim(view: View, path: str, lost: Lost) -> Claim:
    """Stands for words that memory lacks, so that a finding can name them."""
    return Claim(
        id=stable_id("claim", "unsaved", *view.key, lost.kind, lost.text),
        view=view,
        path=path,
        text=lost.text,
        status="historical",
        reach="stored",
        mark="unsaved",
        written_at=lost.time,
        time_basis="logged" if lost.time else None,
        note=lost.why,
    )


def place_of(message: Message) -> str:
    line = f", line {message.line}" if message.line else ""
    chat = f"“{message.title}”" if message.title else f"session {message.session}"
    return f"{message.path}{line}, {chat}"
