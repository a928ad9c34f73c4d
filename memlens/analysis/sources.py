"""Each claim's direct source: cited first, then logged, then inferred."""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import datetime

from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.citations import CheckedCitations
from memlens.analysis.clusters import Clusters
from memlens.analysis.corpus import Corpus, share_owner
from memlens.analysis.dating import could_precede, is_dated_by_day, is_on_its_day
from memlens.analysis.message_sources import CLEAR_IN_TURN, MessageSources
from memlens.analysis.witness import support
from memlens.language.compare import either_has_the_words, may_disagree, same_subject
from memlens.records import Claim, Link

REWORDED_OVERLAP = 0.6
COPIES_TRIED = 50
READ_AHEAD = 25
_STAGES = ("note", "memory", "derived")


def find_sources(
    corpus: Corpus,
    archive: MessageArchive,
    clusters: Clusters,
    cited: dict[str, CheckedCitations],
) -> dict[str, list[Link]]:
    finder = _SourceFinder(corpus, archive, clusters)
    confirmed = dict(corpus.decisions.confirmed("source"))
    sources = {}
    for claim in finder.in_turn(cited):
        own = cited.get(claim.id)
        if claim.id in confirmed:
            sources[claim.id] = finder.confirmed(claim, confirmed[claim.id])
        elif own and (own.links or own.absent or own.dead_end == "line"):
            sources[claim.id] = own.links
        elif own and own.sessions:
            sources[claim.id] = finder.source_in(claim, own.sessions)
        else:
            sources[claim.id] = finder.source(claim)
    return {name: sources[name] for name in corpus.claims}


class _SourceFinder:
    def __init__(self, corpus: Corpus, archive: MessageArchive, clusters: Clusters) -> None:
        self._corpus = corpus
        self._clusters = clusters
        self._messages = MessageSources(corpus, archive)
        self._feeders: dict[tuple[str, str, str | None], list[Claim]] = {}
        self._oldest: dict[str, Claim] = {}

    def in_turn(self, cited: Container[str]) -> Iterator[Claim]:
        """Every claim. Those that take longest come first, and fill most of the step's share."""
        claims, progress = self._corpus.records.claims, self._corpus.progress
        slow = [claim for claim in claims if self._messages.is_slow(claim)]
        rest = [claim for claim in claims if not self._messages.is_slow(claim)]
        share = len(slow) / max(1.0, len(slow) + len(rest) / 30)
        for batch in progress.batches(slow, READ_AHEAD, share):
            unplaced = (c for c in batch if c.id not in cited and c.id not in self._corpus.write_of)
            self._messages.read_ahead(c for c in unplaced if not self._earlier_copy(c))
            yield from progress.each(batch)
        yield from progress.each(rest, 1)

    def source(self, claim: Claim) -> list[Link]:
        in_turn = self._messages.in_writing_turn(claim)
        original = self._earlier_copy(claim)
        best = in_turn
        guessed = in_turn is not None and in_turn.message.speaker == "assistant"
        if not in_turn or (in_turn.coverage < CLEAR_IN_TURN and not guessed):
            if original and not in_turn:
                return self._said_again(claim) or [_from_claim(claim, original, 1.0)]
            in_chat = self._messages.earlier_in_chat(claim)
            is_clear = in_chat and support(in_chat) >= CLEAR_IN_TURN
            best = (in_chat if is_clear else self._messages.anywhere(claim)) or in_chat or in_turn
        if best is None:
            return self._reworded(claim) or self._from_another_profile(claim)
        if original and _repeats(best, original):
            return [_from_claim(claim, original, 1.0)]
        logged = in_turn is not None and best.message is in_turn.message
        return self._messages.links(claim, best, "logged" if logged else "inferred")

    def confirmed(self, claim: Claim, source: str) -> list[Link]:
        if source in self._corpus.claims:
            return [_from_claim(claim, self._corpus.claims[source], 1.0)]
        links = self.source(claim)
        agreeing = [replace(link, rank=1) for link in links if link.dst == source]
        return agreeing or [self._messages.link_to(claim, self._corpus.messages[source])]

    def source_in(self, claim: Claim, sessions: list[str]) -> list[Link]:
        """A claim's source within the conversations that the vendor names."""
        if in_turn := self._messages.in_writing_turn(claim):
            return self._messages.links(claim, in_turn, "logged")
        best = self._messages.in_sessions(claim, sessions)
        links = self._messages.links(claim, best, "inferred", alone=True) if best else []
        for link in links:
            link.note = link.note or "The export points to this conversation, but not the passage."
        return links

    def _from_another_profile(self, claim: Claim) -> list[Link]:
        """Links to what another profile heard or logged, for a claim with no source of its own."""
        corpus, view = self._corpus, claim.view
        # Where chats are missing, its own source is more likely among those.
        if not claim.owner or view.authored or view.partial_history or claim.id in corpus.write_of:
            return []
        for copy in self._clusters.members[self._clusters.of[claim.id]][:COPIES_TRIED]:
            if (
                copy.id in corpus.write_of
                and (copy.text, copy.layout) == (claim.text, claim.layout)
                and not share_owner(copy.owner, claim.owner)
                and could_precede(copy, claim)
                and not corpus.decisions.rejects("source", claim.id, copy.id)
            ):
                link, owner = _from_claim(claim, copy, 1.0), copy.owner
                break
        else:
            if not (match := self._messages.in_another_profile(claim)):
                return []
            link, owner = self._messages.link_to(claim, match.message), match.message.owner
        link.note = f"That was in another profile, {owner}. This memory is in {claim.owner}."
        return [link]

    def _said_again(self, claim: Claim) -> list[Link]:
        """Links to where a copy was said again at first hand on its day, which is new evidence."""
        match = self._messages.anywhere(claim) if is_dated_by_day(claim) else None
        if not (match and is_on_its_day(claim, match.message)):
            return []
        witness = "assistant" if self._corpus.is_about_assistant(claim) else "user"
        return (
            self._messages.links(claim, match, "inferred")
            if match.message.speaker == witness
            else []
        )

    def _age(self, claim: Claim) -> tuple[int, bool, datetime]:
        """A sort key in the order that memory flows: notes to derived views, older to newer."""
        view = claim.view
        return _STAGES.index(view.stage), view.mirrors, claim.written_at or datetime.max

    def _earlier_copy(self, claim: Claim) -> Claim | None:
        for member in self._oldest_copies(claim):
            if self._age(member) >= self._age(claim):
                break
            rejected = self._corpus.decisions.rejects("source", claim.id, member.id)
            if rejected or self._written_together(member, claim):
                continue
            # Within one list, the same thing in other words was more likely said twice than copied.
            is_peer = member.view is claim.view
            ours, theirs = (self._corpus.statements[side.id].whole for side in (claim, member))
            if is_peer and not either_has_the_words(ours, theirs):
                continue
            if could_precede(member, claim):
                return member
        return None

    def _oldest_copies(self, claim: Claim) -> list[Claim]:
        key = self._clusters.of[claim.id], claim.layout, claim.owner
        if len(members := self._clusters.members[key[0]]) == 1:
            return []
        if key not in self._feeders:
            heard = (
                member
                for member in members
                if self._corpus.can_feed(member.layout, member.owner, claim)
            )
            self._feeders[key] = sorted(heard, key=self._age)[:COPIES_TRIED]
        return self._feeders[key]

    def _written_together(self, first: Claim, second: Claim) -> bool:
        """Whether one call wrote both, so that neither is the source of the other."""
        ours, theirs = (self._corpus.write_of.get(claim.id) for claim in (first, second))
        return bool(ours and theirs and ours.message == theirs.message)

    def _reworded(self, claim: Claim) -> list[Link]:
        words, statement = self._corpus.words(claim), self._corpus.statements[claim.id]
        if len(words) < 3 or self._age(claim)[0] == 0:
            return []
        for twins, overlap in self._corpus.similar(words, 8):
            if overlap < REWORDED_OVERLAP:
                break
            if twins[0].id not in self._oldest:
                self._oldest[twins[0].id] = min(twins, key=self._age)
            note = self._oldest[twins[0].id]
            other = self._corpus.statements[note.id]
            if (
                self._age(note)[0] < self._age(claim)[0]
                and could_precede(note, claim)
                and self._corpus.can_feed(note.layout, note.owner, claim)
                and same_subject(statement.whole, other.whole)
                and not may_disagree(statement.whole, other.whole)
                and not self._corpus.decisions.rejects("source", claim.id, note.id)
            ):
                return [_from_claim(claim, note, overlap)]
        return []


def _repeats(match: PassageMatch, original: Claim) -> bool:
    """Whether the assistant only repeated what it had stored, which adds no evidence."""
    said, stored = match.message.time, original.written_at
    return match.message.speaker == "assistant" and bool(said and stored and stored < said)


def _from_claim(claim: Claim, source: Claim, score: float) -> Link:
    return Link(
        src=claim.id, dst=source.id, kind="source", basis="inferred", score=round(score, 3), rank=1
    )
