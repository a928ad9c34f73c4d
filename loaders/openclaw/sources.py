"""Follows each promotion to what it was made from, and reports those made from machine output."""

import re

from memlens.language.sentences import count, shorten
from memlens.reading.collector import Collector
from memlens.records import Claim, Message

from .conversations import Conversations
from .dreams import is_dream_output
from .layout import view_of
from .notes import Notes
from .promotions import Promotion
from .speech import is_diary_prompt, parts_of
from .wording import letters
from .workspaces import Workspace

# So many letters in common are no accident, even away from the cited lines.
TELLING_LETTERS = 16
DREAM_OUTPUT = "dreaming's own output"
BARE_HEADING = "a heading, without what stood under it"
_HEADING = re.compile(r"#{1,6} [^:.]{1,80}")
OWN_PROMPT = "text that OpenClaw itself put in a conversation"


class PromotionSources:
    def __init__(
        self, out: Collector, talk: Conversations, workspace: Workspace, notes: Notes
    ) -> None:
        self._out = out
        self._talk = talk
        self._workspace = workspace
        self._notes = notes

    def cite(self, sessions: dict[str, list[str]]) -> None:
        """Cite each promotion's source, and the `sessions` that OpenClaw recorded for its key."""
        junk: dict[tuple[str, str], list[Claim]] = {}
        for promotion, claim in self._notes.promotions:
            if made_from := self._follow(promotion, claim):
                if not promotion.recalls:
                    junk.setdefault((claim.path, made_from), []).append(claim)
                continue
            if _HEADING.fullmatch(promotion.snippet):
                junk.setdefault((claim.path, BARE_HEADING), []).append(claim)
            for session in (name for key in promotion.keys for name in sessions.get(key, [])):
                self._out.cite(claim, "session", session)
        for (path, made_from), claims in junk.items():
            self._report(path, made_from, claims)

    def _follow(self, promotion: Promotion, claim: Claim) -> str | None:
        """Cite a promotion's source. If that is machine output, say which kind."""
        path = self._workspace.locate(promotion.source or "")
        if messages := self._messages(promotion, path):
            spoken = [message for message in messages if message.speaker != "system"]
            for message in spoken or messages:
                self._out.cite(claim, "message", message.id, speaker=message.speaker)
            if any(map(self._talk.is_dream, messages)):
                return DREAM_OUTPUT
            return None if spoken else OWN_PROMPT
        parts = self._parts(promotion, claim, path)
        if made_from := self._machine_output(promotion, path, bool(parts)):
            # Without a citation, a search would credit the person with any words that it quotes.
            self._out.cite(claim, "claim", promotion.place if promotion.source else made_from)
        elif promotion.role and not parts:
            quote = {"speaker": promotion.role, "quote": promotion.text}
            self._out.cite(claim, "message", promotion.place if promotion.source else "", **quote)
        elif parts and [letters(part.text) for part in parts] != [letters(claim.text)]:
            for part in parts:
                self._out.cite(claim, "claim", part.id, line=part.line, end_line=part.end_line)
        elif promotion.source:
            first, last = promotion.source_lines
            target = path or self._workspace.root + promotion.source
            self._out.cite(claim, "file", target, line=first, end_line=last, verbatim=bool(parts))
        return made_from

    def _messages(self, promotion: Promotion, path: str | None) -> list[Message]:
        """The messages that a snippet quotes: on the cited lines, or wherever they have moved."""
        own, (first, last) = letters(promotion.text), promotion.source_lines
        quoted = self._talk.quoted.get(path or "", [])
        there = [turn.message for turn in quoted if turn.line <= last and turn.end_line >= first]
        if promotion.score is None and there:
            # A consolidated entry is reworded, so only its citation can be followed.
            return there
        matching = [message for message in there if _overlap(own, letters(message.text))]
        if matching or len(own) < TELLING_LETTERS:
            return matching
        return [turn.message for turn in quoted if own in letters(turn.message.text)][:1]

    def _parts(self, promotion: Promotion, claim: Claim, path: str | None) -> list[Claim]:
        """The claims that a snippet was joined from, such as the two in "Today: a; b"."""
        own, (first, last) = letters(promotion.text), promotion.source_lines
        others = [
            other for other in self._workspace.claims.get(path or "", []) if other is not claim
        ]
        there = [
            part
            for part in others
            if (part.line or 0) <= last and (part.end_line or 0) >= first
            if _overlap(own, letters(part.text))
        ]
        moved = [
            part
            for part in others
            if len(said := letters(part.text)) >= TELLING_LETTERS and said in own
            if all(part.text != other.text for other in there)
        ]
        return [*there, *moved]

    def _machine_output(
        self, promotion: Promotion, path: str | None, has_parts: bool
    ) -> str | None:
        source = view_of(promotion.source or "")
        if (source and source.role == "dreams") or is_dream_output(promotion.snippet):
            return DREAM_OUTPUT
        if is_diary_prompt(promotion.text):
            return DREAM_OUTPUT
        if [speaker for speaker, _ in parts_of("user", promotion.text)] == ["system"]:
            return OWN_PROMPT
        # A report that is rewritten shifts the notes below it, so its lines alone prove nothing.
        fenced = any(promotion.source_lines[0] in s for s in self._notes.dreamt.get(path or "", []))
        return DREAM_OUTPUT if fenced and not has_parts else None

    def _report(self, path: str, made_from: str, claims: list[Claim]) -> None:
        subject = f"“{shorten(claims[0].text, 80)}” was"
        if len(claims) > 1:
            subject = f"{count(len(claims), 'memory', 'memories')} in {path} were"
        why = "A heading alone tells the assistant nothing."
        if made_from != BARE_HEADING:
            why = (
                "You did not say this, and no recall of it is recorded. Dreaming counted its own "
                "passes over the text as use."
            )
        loads = any(claim.reach in ("standing", "cut") for claim in claims)
        self._out.report(
            claims,
            "junk",
            "medium" if loads else "low",
            f"{subject} promoted from {made_from}",
            f"{why} Delete the bullet and the marker above it.",
        )


def _overlap(snippet: str, source: str) -> bool:
    """True if one holds the other, or the snippet was cut off part way through the source."""
    return source in snippet or snippet in source or source[:TELLING_LETTERS] in snippet
