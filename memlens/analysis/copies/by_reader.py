"""Asks the reader which side of a correction an entry holds."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlens.analysis.copies.by_words import other_subject
from memlens.analysis.copies.nearness import likeness, pieces
from memlens.judging.headed_text import LONGEST, HeadedText, shown, size
from memlens.judging.local_models import Models
from memlens.judging.questions import Related
from memlens.language.sentences import sentences
from memlens.records import Claim

if TYPE_CHECKING:
    from memlens.analysis.copies.finder import CopyFinder

# The least chances for an entry to be called a copy, and to be asked about.
SURE, WORTH_ASKING = 0.7, 0.08
# And for a fix to offer to replace it whole.
NOTHING_BESIDES = 0.9
# So many entries, the most exposed first, are compared by meaning, besides those that share words.
MOST_COMPARED = 2_000
LEAST_LIKENESS, FOR_THE_VALUE, LIKE_A_SIDE = 0.15, 0.3, 0.6
# In bytes that the reader is given, of memories and of other lines: about three seconds' work.
MOST_READ, MOST_BARE_READ = 7_000, 1_200
_PIECES_READ = 3


class SideChances(NamedTuple):
    """The chances that an entry still carries the old claim, and that it gives the correction."""

    old: float
    new: float
    # The chance that it says the old claim and nothing besides.
    only: float


class ByReader:
    def __init__(self, finder: "CopyFinder", models: Models) -> None:
        self._finder, self._models = finder, models
        titles = (finder.about,) if finder.about else ()
        self._claim, self._correction = (
            shown(HeadedText(_changed(side, other), titles), finder.people) if side else ""
            for side, other in (
                (finder.claim, finder.correction),
                (finder.correction, finder.claim),
            )
        )
        self._whole_claim = shown(HeadedText(finder.claim, titles), finder.people)
        # How near each text that was compared is to the claim, and to the nearer of the sides.
        self.to_the_claim: dict[str, float] = {}
        self.alike: dict[str, float] = {}
        self._gists: dict[str, str] = {}
        self._sides: dict[HeadedText, SideChances] = {}

    @cached_property
    def likeliest(self) -> list[Claim]:
        """The memories that were read."""
        pool = [*self._finder.sharing_words, *self._finder.texts.held.exposed[:MOST_COMPARED]]
        return self.read_likeliest(pool, MOST_READ)

    @cached_property
    def shortlist(self) -> list[Claim]:
        """The memories that were read, and all that repeat a side word for word."""
        sharing, is_corrected = self._finder.sharing_words, self._finder.is_corrected
        return [*self.likeliest, *(m for m in sharing if self._repeats(m) or is_corrected(m))]

    def read_likeliest(self, pool: Sequence[Claim], budget: int) -> list[Claim]:
        finder = self._finder
        old, new = (
            likeness(self._models, finder.people, side, (m.text for m in pool)) if side else {}
            for side in (finder.claim, finder.correction)
        )
        self.to_the_claim |= old
        self.alike |= {text: max(own, new.get(text, own)) for text, own in old.items()}
        promise = {
            m: self.alike.get(m.text, 0.0) + FOR_THE_VALUE * finder.value.is_in(m.text)
            for m in dict.fromkeys(pool)
        }
        likely = [memory for memory in promise if promise[memory] >= LEAST_LIKENESS]
        chosen: dict[HeadedText, list[Claim]] = {}
        for memory in sorted(likely, key=lambda m: (not m.may_reach) - promise[m]):
            if budget <= 0 and size(memory.text) > LONGEST and memory.text not in self._gists:
                continue
            if (headed := self._headed(memory)) in chosen:
                chosen[headed].append(memory)
            elif budget > 0:
                chosen[headed] = [memory]
                budget -= size(shown(headed, finder.people) + self._claim)
        self._read(chosen)
        return [memory for same in chosen.values() for memory in same]

    def sides(self, memory: Claim) -> SideChances:
        self._read([headed := self._headed(memory)])
        return self._sides[headed]

    def seems_old(self, memory: Claim) -> bool:
        if self._repeats(memory):
            return True
        return not self._finder.is_corrected(memory) and self.sides(memory).old >= SURE

    def doubt(self, memory: Claim) -> str | None:
        finder, headed = self._finder, self._headed(memory)
        if finder.subjects.lead_about_another(memory):
            return "It may go on about someone whom an earlier line names."
        if self._repeats(memory):
            why = other_subject(finder, memory, []) if headed.titles or headed.about else None
            if not headed.titles or headed not in self._sides:
                return why
            is_sure = self._sides[headed].old >= (SURE if why else WORTH_ASKING)
            return None if is_sure else why or "Under its heading, it may mean something else."
        # Changing the entry would leave the heading as it is.
        is_above = finder.value.is_in(" ".join(headed.titles)) and not finder.value.is_in(
            headed.text
        )
        return "What it stands under has the old value." if is_above else None

    def says_nothing_besides(self, memory: Claim) -> bool:
        """Whether a memory says only the old claim. A name or number of its own is more."""
        own, claim = self._finder.read(memory).whole, self._finder.change.old.whole
        is_whole = self._claim == self._whole_claim and size(memory.text) <= LONGEST
        adds = (own.names | own.values) - claim.stems
        return is_whole and not adds and self.sides(memory).only >= NOTHING_BESIDES

    def holds_new(self, memory: Claim) -> bool:
        return not self._repeats(memory) and self.sides(memory).new >= SURE

    def _repeats(self, memory: Claim) -> bool:
        return self._finder.subjects.says_only(memory, self._finder.claim)

    def _headed(self, memory: Claim) -> HeadedText:
        """A memory as the reader gets it. A long one is cut to its likeliest sentences."""
        headed = self._finder.texts.outlines.headed(memory)
        # A day's date changes nothing, and would make each of a thousand copies a new question.
        headed = headed._replace(titles=tuple(t for t in headed.titles if any(map(str.isalpha, t))))
        if size(headed.text) > LONGEST and headed.text not in self._gists:
            self._gists[headed.text] = self._gist(headed.text)
        return headed._replace(text=self._gists.get(headed.text, headed.text))

    def _gist(self, text: str) -> str:
        finder, own = self._finder, pieces(text)
        alike = likeness(self._models, finder.people, finder.claim, own)
        promise = {
            piece: alike.get(piece, 0) + FOR_THE_VALUE * finder.value.is_in(piece) for piece in own
        }
        best = sorted(promise, key=promise.__getitem__)
        # The opening may say whom the rest is about.
        return " ".join(piece for piece in promise if piece in (own[0], *best[-_PIECES_READ:]))

    def _read(self, headed_texts: Iterable[HeadedText]) -> None:
        texts = {e: shown(e, self._finder.people) for e in headed_texts if e not in self._sides}
        old = self._models.read(Related, [(text, self._claim) for text in texts.values()])
        # What has nothing to do with the claim can still be the correction, if it is like it.
        again = [
            text
            for (headed, text), chances in zip(texts.items(), old, strict=True)
            if self._correction
            if chances.compatible < 1 - WORTH_ASKING
            or self.alike.get(headed.text, 1.0) >= LIKE_A_SIDE
        ]
        read = self._models.read(Related, [(text, self._correction) for text in again])
        new = dict(zip(again, read, strict=True))
        for (headed, text), chances in zip(texts.items(), old, strict=True):
            self._sides[headed] = _weighed(chances, new.get(text))


def _weighed(old: Related, new: Related | None) -> SideChances:
    """Combines the readings against both sides. A part of the claim is stale only if it changes."""
    if new is None:
        return SideChances(old.carries + old.less / 2, 0.0, old.same)
    # An entry that seems to carry both sides is neither for sure, and so is asked about.
    carries = old.carries * (1 - new.carries / 2) + old.less * new.conflict
    return SideChances(
        carries, new.overlaps * (1 - old.carries / 2) - new.less * old.less, old.same
    )


def _changed(side: str, other: str) -> str:
    """The sentences of one side that the other does not repeat."""
    kept = set(sentences(other))
    return " ".join(sentence for sentence in sentences(side) if sentence not in kept) or side
