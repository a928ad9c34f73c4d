"""Finds the entries that surely hold an old claim, and those that hold its correction."""

from collections.abc import Callable
from functools import cached_property

from memlens.analysis.copies.by_reader import ByReader
from memlens.analysis.copies.by_words import ByWords
from memlens.analysis.copies.subjects import Subjects
from memlens.analysis.copies.texts import BARE_LINE, Texts
from memlens.analysis.copies.values import OldValue
from memlens.judging.local_models import Models
from memlens.language.change import Change
from memlens.language.sentences import shorten
from memlens.language.statement import Statement, read
from memlens.language.words import keywords
from memlens.reading.markdown import plain
from memlens.records import Claim
from memlens.store.inventory import by_exposure

# How a day's note is marked, which stays as the record of what was believed then.
OUTDATED, CORRECTED_LATER = "Outdated:", "Corrected later:"
# For each side, so many of the wordings that share most words with it are looked at.
BY_WORDS = 100

# Whether the person calls a memory a copy. None if they have not said.
CopyDecision = Callable[[Claim], bool | None]


class CopyFinder:
    def __init__(
        self,
        texts: Texts,
        claim: str,
        correction: str,
        models: Models | None,
        origin: Claim | None = None,
        decision: CopyDecision = lambda _memory: None,
        about: str | None = None,
    ) -> None:
        """`origin` is the memory that the export shows to have been corrected, if there is one.
        `about` is the title that the claim stands under, if it is not about the person."""
        self.texts, self.claim, self.correction = texts, claim, correction
        self.models, self.decision, self._origin = models, decision, origin
        self.people = people = texts.held.people
        self.about = origin.about if origin else about
        about = origin.about if origin else None
        new = read(correction, people, about) if correction else None
        self.change = Change(read(claim, people, about), new)
        self.value = OldValue(self.change, claim, correction, people)
        self.subjects = Subjects(texts, self.change.old, self._own_titles())
        self.reader = ByReader(self, models) if models else None
        self._judge = self.reader or ByWords(self)

    @cached_property
    def shortlist(self) -> list[Claim]:
        """The memories that may hold either side. For the rest, only the person can say so."""
        return by_exposure(list(dict.fromkeys(self._judge.shortlist)))

    @cached_property
    def sharing_words(self) -> list[Claim]:
        wordings = [self.claim, self.correction]
        for side in filter(None, (self.claim, self.correction)):
            wordings += self._sharing_words(side)
        return [m for text in dict.fromkeys(wordings) for m in self.texts.worded.get(text, ())]

    def shared(self, text: str) -> float:
        """The share of the claim's words that a text has."""
        words = keywords(self.claim)
        return len(words & keywords(text)) / max(1, len(words))

    def copies(self) -> list[Claim]:
        """The export's own memories that hold the old claim and can reach an answer."""
        return [memory for memory in self.shortlist if self.is_stale(memory)]

    def is_stale(self, memory: Claim) -> bool:
        """Whether a memory holds the old claim and can reach an answer.

        A record of what happened stays true, unless it is what is being corrected.
        """
        if not (memory.may_reach and self.holds_old(memory)):
            return False
        itself = not self.correction or self.change.old.whole.is_event or self.decision(memory)
        is_record = memory.mark == "event" and self.read(memory).whole.is_event
        return bool(itself) or not is_record

    def holds_old(self, memory: Claim) -> bool:
        if self.is_corrected(memory):
            return False
        if (decided := self.decision(memory)) is not None:
            return decided
        return self.seems_old(memory) and not self.doubt(memory)

    def seems_old(self, memory: Claim) -> bool:
        return memory.mark != BARE_LINE and self._judge.seems_old(memory)

    def doubt(self, memory: Claim) -> str | None:
        """Why an entry that seems to hold the old claim may not."""
        if memory is self._origin:
            return None
        return self.elsewhere(memory) or self._judge.doubt(memory)

    def elsewhere(self, memory: Claim) -> str | None:
        """Why a memory's place shows that it may not be what the claim is about."""
        # The reader can tell whether an entry that names the subject is about it.
        is_named = self.reader and keywords(self.about or "") <= keywords(memory.text)
        if self.about and not (is_named or self.is_under_its_title(memory)):
            return f"The claim is about “{shorten(self.about, 60)}”, and this may not be."
        if self._origin and len({memory.project, self._origin.project} - {None}) > 1:
            return "It belongs to another project."
        return None

    def is_corrected(self, memory: Claim) -> bool:
        """Whether a memory is the correction word for word, or a note that a fix has marked."""
        if not self.correction or self.subjects.says_only(memory, self.claim):
            return False
        old, _, new = memory.text.rpartition(CORRECTED_LATER)
        is_marked = OUTDATED in old and self.subjects.reads_as(new, self.correction)
        return is_marked or self.subjects.says_only(memory, self.correction)

    def is_under_its_title(self, memory: Claim) -> bool:
        """Whether a memory stands under the claim's subject. Always, if that is the person."""
        if not self.about:
            return True
        above = (*self.texts.titles(memory), *self.texts.file_titles(memory))
        said = [*above, *self.texts.earlier_lines(memory, 12), self.texts.position(memory).lead]
        wanted = keywords(self.about)
        is_named = any(wanted <= keywords(title) for title in above)
        return is_named or any(self.about == plain(line) for line in said if line not in above)

    def _own_titles(self) -> list[str]:
        if not (origin := self._origin):
            return [self.about] if self.about else []
        return [*self.texts.titles(origin), *self.texts.file_titles(origin)]

    def is_only_the_correction(self, memory: Claim) -> bool:
        """Whether a memory is the correction, perhaps reworded, with no word of its own."""
        if self.is_corrected(memory):
            return True
        if not (self.change.new and self.holds_new(memory)) or self.seems_old(memory):
            return False
        new, own = self.change.new.whole, self.read(memory).whole
        value = keywords(" ".join(self.value.terms)) & keywords(memory.text)
        is_alike = value - own.denied == value & new.stems - new.denied
        return is_alike and own.stems <= new.stems | self.change.old.whole.stems

    def holds_new(self, memory: Claim) -> bool:
        if not self.correction or memory.mark == BARE_LINE:
            return False
        if not self.is_under_its_title(memory):
            return False
        if self.subjects.reversing_title(memory, self.correction):
            return False
        is_verbatim = self.is_corrected(memory) and not self.subjects.other_title(memory)
        return is_verbatim or self._judge.holds_new(memory)

    def _sharing_words(self, side: str) -> list[str]:
        """The distinct texts that share most words with one side."""
        held = self.texts.held
        hits = held.index.search(keywords(side), BY_WORDS * 50, effort=50_000)
        return list(dict.fromkeys(held.memories[number].text for number, _ in hits))[:BY_WORDS]

    def read(self, memory: Claim) -> Statement:
        return read(self.value.respelled(memory.text), self.people, memory.about)
