"""Decides which message a claim came from, or declines to."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import islice
from typing import NamedTuple

from memlens.analysis import cues
from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.corpus import ASSISTANT, Corpus
from memlens.analysis.dating import is_dated_by_day, is_on_its_day, latest_time, trusted_date
from memlens.analysis.likelihood import SoughtClaim, highest_likelihood, likelihood
from memlens.analysis.message_index import sought_words, until
from memlens.analysis.ranking import Ranker
from memlens.analysis.shortlist import SourceShortlist, share_effort
from memlens.analysis.witness import Witnesses, guess_among, strength
from memlens.judging.headed_text import LONGEST, HeadedText
from memlens.language.compare import may_disagree
from memlens.language.statement import read
from memlens.language.voice import first_person
from memlens.records import Basis, Claim, Link, Message

# Shares of a claim's words, weighted by rarity, that a passage must hold.
ANYWHERE = 0.45
IN_A_SHORT_WINDOW = 0.22
CLEAR_IN_TURN = 0.35
RESTATED = 0.7
# On words alone, a message with less is never likely enough.
WORTH_READING = 0.15
# Likeness in meaning: for the few messages before a write, and for a chat that the vendor names.
ALIKE, CLEARLY_ALIKE = 0.25, 0.45
# With nothing but wording to go by, what the assistant's passage must hold, or be like. It talks
# about the same things for months, and a wrong link would put words in its mouth.
PLAINLY_SAID, PLAINLY_ALIKE = 0.5, 0.65
RECENT = 10
SAME_CALL = timedelta(minutes=1)
# A window of at most this many messages leaves little room for a chance match.
SHORT_WINDOW = 60


class LeastLikelihood(NamedTuple):
    """The least likelihood for a link. On a memory's own day there are fewer chance matches."""

    undated: float
    on_its_day: float
    despite_its_day: float


ON_WORDS, WITH_MODELS = LeastLikelihood(0.13, 0.06, 0.5), LeastLikelihood(0.35, 0.07, 0.7)


class MessageSources:
    def __init__(self, corpus: Corpus, archive: MessageArchive) -> None:
        self._corpus = corpus
        self.archive = archive
        self._shortlist = SourceShortlist(corpus, archive)
        self.possible = self._shortlist.possible
        self.ranker = Ranker(archive, corpus.judge.models) if corpus.judge.models else None
        self._witnesses = Witnesses(archive, self.ranker.passages if self.ranker else None)
        claims = corpus.records.claims if archive.testimony else []
        self._searched, self._for_models = share_effort(corpus, claims)
        self._ahead: dict[str, list[PassageMatch]] = {}

    def is_slow(self, claim: Claim) -> bool:
        return claim.id in (self._for_models if self.ranker else self._searched)

    def read_ahead(self, claims: Iterable[Claim]) -> None:
        """Has the models read for these claims at once, before `anywhere` is asked of each."""
        if self.ranker and self.archive.is_large:
            ranked = list(filter(self._is_ranked, claims))
            self._ahead = {claim.id: self.candidates(claim) for claim in ranked}
            self.ranker.read_ahead(
                [(self.sought(claim), self._ahead[claim.id]) for claim in ranked]
            )

    def in_writing_turn(self, claim: Claim) -> PassageMatch | None:
        """Support from the turn that a logged write answered."""
        write = self._corpus.write_of.get(claim.id)
        if not write:
            return None
        turn = self.archive.turn_before(self._corpus.messages[write.message])
        matches = self._witnesses.matches(
            self.sought(claim), list(filter(self.possible(claim), turn))
        )
        telling = [match for match in matches if self._is_telling(claim, match)]
        return guess_among(matches) or self._best(claim, telling, or_contrary=True)

    def earlier_in_chat(self, claim: Claim) -> PassageMatch | None:
        """Support from the few turns before a logged write."""
        write = self._corpus.write_of.get(claim.id)
        if not write:
            return None
        said = self.archive.said_before(self._corpus.messages[write.message], RECENT)
        matches = self._witnesses.matches(
            self.sought(claim), list(filter(self.possible(claim), said))
        )
        near = [m for m in matches if (m.likeness or 0) >= ALIKE or m.coverage >= CLEAR_IN_TURN]
        return self._best(claim, near, or_contrary=True)

    def in_sessions(self, claim: Claim, sessions: list[str]) -> PassageMatch | None:
        words = self._words(claim)
        latest = (
            message for name in sessions[::-1] for message in reversed(self.archive.said_in(name))
        )
        # A service stamps a call's messages after its memories, so the limit is generous.
        dated = replace(claim, written_at=claim.written_at and claim.written_at + SAME_CALL)
        said = list(islice(filter(self.possible(dated), latest), SHORT_WINDOW * 10))[::-1]
        matches = [self.archive.match(words, message) for message in said]
        enough = IN_A_SHORT_WINDOW if len(said) <= SHORT_WINDOW else ANYWHERE
        matches = [m for m in matches if m.coverage >= enough and not _is_chance(m, len(words))]
        if not matches and claim.id in self._for_models and len(said) <= SHORT_WINDOW:
            compared = self._witnesses.matches(self.sought(claim), said)
            matches = [match for match in compared if (match.likeness or 0) >= CLEARLY_ALIKE]
        return self._best(claim, matches, or_contrary=True)

    def anywhere(self, claim: Claim) -> PassageMatch | None:
        match = self._likeliest_anywhere(claim)
        if not match or match.message.speaker != "assistant" or is_on_its_day(claim, match.message):
            return match
        is_plain = match.coverage >= PLAINLY_SAID or (match.likeness or 0) >= PLAINLY_ALIKE
        return match if is_plain else None

    def in_another_profile(self, claim: Claim) -> PassageMatch | None:
        """Where the person said nearly this to a profile that should be kept apart from it."""
        words = self._words(claim)
        if len(words) < 3 or claim.id not in self._searched:
            return None
        window = until(latest_time(trusted_date(claim)))
        allowed = partial(self._shortlist.is_in_another_profile, claim)
        matches = self.archive.search(words, allowed, window, RESTATED, (True,))
        return self._best(claim, [match for match in matches if match.coverage >= RESTATED])

    def _likeliest_anywhere(self, claim: Claim) -> PassageMatch | None:
        if not self.archive.testimony:
            return None
        matches = self._ahead.pop(claim.id, None) or self.candidates(claim)
        if not (matches or claim.id in self._for_models):
            return self._in_window(claim) if not is_dated_by_day(claim) else None
        least = WITH_MODELS if self._is_ranked(claim) else ON_WORDS
        if not is_dated_by_day(claim):
            # A handful of messages leaves as little room for chance as one day's do.
            few = least is WITH_MODELS and len(self.archive.testimony) <= SHORT_WINDOW
            enough = least.on_its_day if few else least.undated
            return self._likeliest(claim, claim, matches, enough) or self._in_window(claim)
        undated = replace(claim, written_at=None)
        return self._likeliest(claim, claim, matches, least.on_its_day) or self._likeliest(
            claim, undated, matches, least.despite_its_day
        )

    def _is_ranked(self, claim: Claim) -> bool:
        return claim.id in self._for_models and not claim.view.authored

    def _likeliest(
        self, claim: Claim, dated: Claim, matches: list[PassageMatch], least: float
    ) -> PassageMatch | None:
        sought = self.sought(dated)
        if self.ranker and self._is_ranked(claim):
            scored = self.ranker.rank(sought, matches, self.possible(trusted_date(claim)))
        else:
            matches = [
                match
                for match in matches
                if self._may_be(claim, match)
                and highest_likelihood(self.archive, sought, match) >= least
            ]
            scored = [replace(m, likelihood=likelihood(self.archive, sought, m)) for m in matches]
        return self._best(claim, [match for match in scored if (match.likelihood or 0) >= least])

    def sought(self, claim: Claim) -> SoughtClaim:
        statement, own = self._corpus.statements[claim.id], self._corpus.is_about_assistant(claim)
        names = {ASSISTANT} if own else self._corpus.people.person
        spoken = first_person(claim.text, names) if claim.id in self._for_models else ""
        return SoughtClaim(claim, statement, self._words(claim), own, spoken)

    def candidates(self, claim: Claim) -> list[PassageMatch]:
        if claim.id not in self._searched:
            return self._shortlist.quick_matches(claim)
        any_will_do = claim.id in self._for_models and not self.archive.is_large
        return self._shortlist.all_matches(claim, 0.0 if any_will_do else WORTH_READING)

    def _in_window(self, claim: Claim) -> PassageMatch | None:
        """The best of the few messages from when a memory first appeared. A weak match will do."""
        if not (near := self._shortlist.where_it_appeared(claim, SHORT_WINDOW)):
            return None
        return self._best(claim, [match for match in near if match.coverage >= IN_A_SHORT_WINDOW])

    def links(
        self, claim: Claim, best: PassageMatch, basis: Basis, alone: bool = False
    ) -> list[Link]:
        """The best source, then another of the person's messages if it supplies missing words."""
        if confirmation := self._confirmation(claim, best):
            agreed = PassageMatch(confirmation, confirmation.text, best.words, best.coverage)
            first = _link(claim, agreed, "inferred", 1)
            first.note = "You confirmed what the assistant had just said."
            return [first, _link(claim, best, "inferred", 2)]
        if alone or claim.id not in self._searched:
            return [_link(claim, best, basis, 1)]
        adding = [
            match
            for match in self._shortlist.by_the_person(claim, WORTH_READING)
            if match.words - best.words
            if len(match.words) >= 2 and match.coverage >= IN_A_SHORT_WINDOW
        ]
        second = max(adding, key=lambda match: match.coverage, default=None)
        others = [second] if second and second.message is not best.message else []
        return [_link(claim, best, basis, 1), *(_link(claim, m, "inferred", 2) for m in others)]

    def _confirmation(self, claim: Claim, match: PassageMatch) -> Message | None:
        """The person's reply that confirms a match, unless the claim is about the assistant."""
        if self._corpus.is_about_assistant(claim):
            return None
        return self._witnesses.confirmation(match, self.possible(claim))

    def link_to(self, claim: Claim, message: Message) -> Link:
        [match] = self._witnesses.matches(self.sought(claim), [message])
        return _link(claim, match, "inferred", 1)

    def _words(self, claim: Claim) -> frozenset[str]:
        return sought_words(self._corpus, claim)

    def _may_be(self, claim: Claim, match: PassageMatch) -> bool:
        spoken, several = match.message.speaker == "user", len(match.words) >= 2
        if claim.view.authored:
            # An assistant that follows a written rule is not its source.
            return match.coverage >= RESTATED and spoken and several
        return several or (spoken and len(self._words(claim)) == 1)

    def _is_telling(self, claim: Claim, match: PassageMatch) -> bool:
        """Whether a match in the writing turn is enough. One rare word of the person's is."""
        clear = match.coverage >= CLEAR_IN_TURN or (match.likeness or 0) >= ALIKE
        if clear or not match.message.opens_turn:
            return clear
        whole = self._corpus.statements[claim.id].whole
        rare = max(3, len(self.archive.testimony) // 20)
        return any(
            word in whole.names | whole.values or self.archive.index.frequency(word) <= rare
            for word in match.words
        )

    def _best(
        self, claim: Claim, matches: list[PassageMatch], or_contrary: bool = False
    ) -> PassageMatch | None:
        """The strongest match that does not say otherwise.

        With `or_contrary`, the turn is known to be the source, so misheard words count too.
        """
        statement = self._corpus.statements[claim.id]
        # On what it did itself, the assistant is the first witness.
        own_doing = self._corpus.is_about_assistant(claim)
        ranked = sorted(matches, key=lambda m: (-strength(m, own_doing), m.message.position))
        for match in ranked:
            asked = match.message.speaker == "assistant" and cues.is_question(match.passage)
            if asked and not (own_doing or self._confirmation(claim, match)):
                continue
            said = match.passage[:LONGEST]
            is_suspect = may_disagree(statement.whole, read(said, self._corpus.people).whole)
            if not (is_suspect and self._corpus.disagrees(claim, HeadedText(said))):
                return self._witnesses.first(self.sought(claim), match, self.possible(claim))
        return next((m for m in ranked if or_contrary and m.message.speaker == "user"), None)


def _is_chance(match: PassageMatch, words: int) -> bool:
    """Whether a match is just one word of the assistant's or a tool's, which means nothing."""
    return not match.message.opens_turn and len(match.words) == 1 < words


def _link(claim: Claim, match: PassageMatch, basis: Basis, rank: int) -> Link:
    return Link(
        src=claim.id,
        dst=match.message.id,
        kind="source",
        basis=basis,
        score=round(match.coverage if match.likelihood is None else match.likelihood, 3),
        rank=rank,
        passage=match.passage,
    )
