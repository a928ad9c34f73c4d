"""The messages that could be a claim's source, going by their words, times and owners."""

from collections.abc import Callable
from itertools import islice

from memlens.analysis.archive import MessageArchive, PassageMatch
from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.dating import (
    is_dated_by_day,
    is_on_its_day,
    its_day,
    latest_time,
    trusted_date,
)
from memlens.analysis.message_index import Window, seconds, sought_words, until
from memlens.language.english import is_english
from memlens.records import Claim, Message

CLOSE_MATCHES = 3
MOST_SEARCHED, MOST_RANKED, MOST_STANDING_RANKED = 3_000, 500, 2_000
_AT_A_GLANCE = "Memories for which only a source in nearly the same words was sought"
_BY_WORDS = "Memories whose source was sought by words alone"


def share_effort(corpus: Corpus, claims: list[Claim]) -> tuple[set[str], set[str]]:
    """The ids of the claims that get a full search, and of those among them that get the models."""
    searched = corpus.most_exposed(claims, Budget(MOST_SEARCHED, _AT_A_GLANCE))
    if not corpus.judge.models:
        return {claim.id for claim in searched}, set()
    readable = [claim for claim in corpus.progress.each(searched) if is_english(claim.text)]
    standing = sum(claim.reach == "standing" for claim in readable)
    most = max(MOST_RANKED, min(standing, MOST_STANDING_RANKED))
    ranked = corpus.most_exposed(readable, Budget(most, _BY_WORDS))
    corpus.note_limit(len(claims) - len(searched), _BY_WORDS)
    return {claim.id for claim in searched}, {claim.id for claim in ranked}


class SourceShortlist:
    def __init__(self, corpus: Corpus, archive: MessageArchive) -> None:
        self._corpus = corpus
        self._archive = archive

    def all_matches(self, claim: Claim, least: float) -> list[PassageMatch]:
        """Matches from all the messages that hold at least this share of a claim's words."""
        trusted, words = trusted_date(claim), sought_words(self._corpus, claim)
        possible = self.possible(trusted)
        matches = self._search(words, possible, self._window(trusted), least)
        if is_dated_by_day(claim):
            matches += self._search(
                words,
                lambda m: bool(is_on_its_day(claim, m)) and possible(m),
                its_day(claim),
                least,
            )
        return list({match.message.id: match for match in matches}.values())

    def _search(
        self,
        words: frozenset[str],
        allowed: Callable[[Message], bool],
        window: Window,
        least: float,
    ) -> list[PassageMatch]:
        """Searches the archive. A large one skips what holds under half of the person's best."""
        if self._archive.is_large:
            half = self._archive.messages.best_share(words, window) / 2
            if close := self._archive.search(words, allowed, window, max(least, half)):
                return close
        return self._archive.search(words, allowed, window, least)

    def quick_matches(self, claim: Claim) -> list[PassageMatch]:
        words = sought_words(self._corpus, claim)
        if not (close := self._archive.messages.holding_most(words)):
            return []
        possible = filter(self.possible(trusted_date(claim)), close)
        return [self._archive.match(words, message) for message in islice(possible, CLOSE_MATCHES)]

    def by_the_person(self, claim: Claim, least: float) -> list[PassageMatch]:
        words, window = sought_words(self._corpus, claim), self._window(claim)
        return self._archive.search(words, self.possible(claim), window, least, (True,))

    def where_it_appeared(self, claim: Claim, most: int) -> list[PassageMatch]:
        """Matches from the time in which a memory first appeared, if that has few messages."""
        if not claim.written_after:
            return []
        window = seconds(claim.written_after), self._window(claim)[1]
        possible = filter(self.possible(claim), self._archive.messages.during(window))
        few = {message.id for message in islice(possible, most + 1)}
        if len(few) > most:
            return []
        words = sought_words(self._corpus, claim)
        return self._archive.search(words, lambda message: message.id in few, window, 0.0)

    def possible(self, claim: Claim) -> Callable[[Message], bool]:
        """A test of whether a message can be the source: not later, nor from another profile."""
        write = self._corpus.write_of.get(claim.id)
        call = self._corpus.messages[write.message] if write else None
        limit = latest_time(claim)

        def possible(message: Message) -> bool:
            if self._corpus.decisions.rejects("source", claim.id, message.id):
                return False
            if call and (message.owner, message.session) == (call.owner, call.session):
                return message.position < call.position
            late = bool(limit and message.time and message.time > limit)
            layout = self._corpus.layout_of.get(message.path)
            return not (late or message.private) and self._corpus.can_feed(
                layout, message.owner, claim
            )

        return possible

    def is_in_another_profile(self, claim: Claim, message: Message) -> bool:
        corpus = self._corpus
        return (
            not (share_owner(message.owner, claim.owner) or message.private)
            and corpus.layout_of.get(message.path) == claim.layout
            and not corpus.decisions.rejects("source", claim.id, message.id)
        )

    def _window(self, claim: Claim) -> Window:
        """When a source can be from. Any time for a logged write, which its position places."""
        return until(None if claim.id in self._corpus.write_of else latest_time(claim))
