"""Finds the entries that surely hold an old claim, and those that hold its correction."""

from collections.abc import Callable
from functools import cached_property

from memlens.copies.nearness import likeness
from memlens.copies.subjects import Subjects
from memlens.copies.texts import BARE_LINE, Texts
from memlens.copies.values import OldValue
from memlens.language.change import Change
from memlens.language.lexicon import PRONOUNS
from memlens.language.sentences import shorten
from memlens.language.statement import Part, Statement, read
from memlens.language.tongues import is_english
from memlens.language.words import keywords
from memlens.meaning.changes import SURE, reworded_copies
from memlens.meaning.judge import LONGEST, Judge
from memlens.meaning.models import Models
from memlens.memories import Memory, by_exposure
from memlens.reading.markdown import plain

# How a day's note is marked, which stays as the record of what was believed then.
OUTDATED, CORRECTED_LATER = "Outdated:", "Corrected later:"
# Memories that are read closely: those that share most words, and the nearest of the most exposed.
BY_WORDS, EXPOSED, NEAREST = 100, 600, 16
LEAST_LIKENESS = 0.3
# A word in front of the claim changes nothing, as in "daily standup", if the two are this alike
# and the claim has this chance of implying the longer one.
SAME_THING, IMPLIED = 0.8, 0.1

_MAY_BE_ANOTHER = "It is worded like the old claim, but may be about someone or something else."

# Whether the person calls a memory a copy. None if they have not said.
Ruling = Callable[[Memory], bool | None]


class CopyFinder:
    def __init__(
        self,
        texts: Texts,
        claim: str,
        correction: str,
        models: Models | None,
        origin: Memory | None = None,
        ruling: Ruling = lambda _memory: None,
        about: str | None = None,
    ) -> None:
        """`origin` is the memory that the export shows to have been corrected, if there is one.
        `about` is the title that the claim stands under, if it is not about the person."""
        self.texts, self.claim, self.correction = texts, claim, correction
        self.models, self.ruling, self._origin = models, ruling, origin
        self.cast = cast = texts.held.cast
        self.about = origin.about if origin else about
        about = origin.about if origin else None
        new = read(correction, cast, about) if correction else None
        self.change = Change(read(claim, cast, about), new)
        self.value = OldValue(self.change, claim, correction, cast)
        self.subjects = Subjects(texts, self.change.old, self._own_titles())
        self._parts: dict[tuple[str, str | None], list[Part]] = {}

    @cached_property
    def shortlist(self) -> list[Memory]:
        """The memories that may hold either side. For the rest, only the person can say so."""
        held, wordings = self.texts.held, [self.claim, self.correction]
        for side in filter(None, (self.claim, self.correction)):
            wordings += self._sharing_words(side)
            if self.models and is_english(side):
                wordings += self._nearest(
                    side, [*wordings, *(m.text for m in held.exposed[:EXPOSED])]
                )
        found = (self.texts.worded.get(text, ()) for text in dict.fromkeys(wordings))
        return by_exposure([memory for same in found for memory in same])

    def copies(self) -> list[Memory]:
        """Those that the export's own memories hold, and that can reach an answer."""
        return [memory for memory in self.shortlist if self.is_stale(memory)]

    def is_stale(self, memory: Memory) -> bool:
        """A record of what happened stays true, unless it is what is being corrected."""
        if not (memory.may_reach and self.holds_old(memory)):
            return False
        itself = not self.correction or self.change.old.whole.is_event or self.ruling(memory)
        is_record = memory.kind == "event" and self._read(memory).whole.is_event
        return bool(itself) or not is_record

    def holds_old(self, memory: Memory) -> bool:
        if self.is_corrected(memory):
            return False
        if (ruled := self.ruling(memory)) is not None:
            return ruled
        return self.seems_old(memory) and not self.doubt(memory)

    def seems_old(self, memory: Memory) -> bool:
        if memory.kind == BARE_LINE:
            return False
        is_word_for_word = self.subjects.says_only(memory, self.claim)
        return is_word_for_word or bool(self._stale_parts(memory)) or self._is_reworded(memory)

    def doubt(self, memory: Memory) -> str | None:
        """Why an entry that seems to hold the old claim may not."""
        if memory is self._origin:
            return None
        if title := self.other_subject(memory):
            return title
        if self.subjects.says_only(memory, self.claim) or self._keeps_the_words(memory):
            return None
        # The model takes working in a town for living there.
        if self._is_reworded(memory) and not self.subjects.has_another_verb(memory.text):
            return None
        return "It is worded much like the old claim."

    def other_subject(self, memory: Memory) -> str | None:
        """Why it may be about someone or something else."""
        if title := self.subjects.other_title(memory):
            return f"It stands under “{shorten(title, 60)}”, so it may be about something else."
        if self.about and not self.is_under_its_title(memory):
            return f"The claim is about “{shorten(self.about, 60)}”, and this may not be."
        if self._origin and len({memory.project, self._origin.project} - {None}) > 1:
            return "It belongs to another project."
        text = self.value.respelled(memory.text)
        word = self.subjects.qualifier(text)
        sentences = [part.text for part in self._stale_parts(memory)] or [text]
        if not word and all(openings := [self.subjects.own_subject(memory, s) for s in sentences]):
            word = openings[0]
        if word and (word.lower() in PRONOUNS or not self._is_the_same_thing(text)):
            return _MAY_BE_ANOTHER
        is_anothers = all(self.subjects.goes_on_from_another(text, one) for one in sentences)
        return _MAY_BE_ANOTHER if is_anothers else None

    def is_corrected(self, memory: Memory) -> bool:
        """It is the correction word for word, or a note that a fix has marked."""
        if not self.correction or self.subjects.says_only(memory, self.claim):
            return False
        old, _, new = memory.text.rpartition(CORRECTED_LATER)
        is_marked = OUTDATED in old and self.subjects.reads_as(new, self.correction)
        return is_marked or self.subjects.says_only(memory, self.correction)

    def is_under_its_title(self, memory: Memory) -> bool:
        """True of every memory, unless the claim is about someone else."""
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

    def is_only_the_correction(self, memory: Memory) -> bool:
        """It may be reworded, but has no word of its own, and takes each as the correction does."""
        if self.is_corrected(memory):
            return True
        if not (self.change.new and self.holds_new(memory)) or self.seems_old(memory):
            return False
        new, own = self.change.new.whole, self._read(memory).whole
        value = keywords(" ".join(self.value.terms)) & keywords(memory.text)
        is_alike = all(own.topic.get(word) == new.topic.get(word, "denied") for word in value)
        return is_alike and own.stems <= new.stems | self.change.old.whole.stems

    def holds_new(self, memory: Memory) -> bool:
        if not self.correction or memory.kind == BARE_LINE:
            return False
        if self.subjects.other_title(memory) or not self.is_under_its_title(memory):
            return False
        if self.subjects.reversing_title(memory, self.correction):
            return False
        if self.is_corrected(memory) or self.change.holds_new(self._read(memory)):
            return True
        return (memory.text, memory.about) in self._reworded[1]

    def _keeps_the_words(self, memory: Memory) -> bool:
        """It has every word of the claim, or none of its own in place of one."""
        above = keywords(" ".join(self.texts.titles(memory)))
        whole, parts = self._read(memory).whole, self._stale_parts(memory)
        return bool(parts) and any(
            old.stems <= whole.stems | above or any(part.stems <= old.stems for part in parts)
            for old in self.change.retracted or self.change.old.parts
        )

    def _stale_parts(self, memory: Memory) -> list[Part]:
        if (wording := (memory.text, memory.about)) not in self._parts:
            self._parts[wording] = self.change.stale_parts(self._read(memory))
        return self._parts[wording]

    def _is_reworded(self, memory: Memory) -> bool:
        return (memory.text, memory.about) in self._reworded[0]

    @cached_property
    def _reworded(self) -> tuple[set[tuple[str, str | None]], set[tuple[str, str | None]]]:
        """The wordings in which the models see the old claim, and the correction."""
        if not (self.models and is_english(self.claim)):
            return set(), set()
        judge, change = Judge(self.models, self.cast), self.change
        short = {(m.text, m.about): m for m in self.shortlist if len(m.text) <= LONGEST}

        def nearest(side: str) -> dict[tuple[str, str | None], Statement]:
            near = self._nearest(side, [text for text, _ in short])
            return {key: self._read(memory) for key, memory in short.items() if key[0] in near}

        asked = nearest(self.claim)
        parts = reworded_copies(judge, change, list(asked.values()))
        old = {key for key, own in zip(asked, parts, strict=True) if own}
        if not (change.new and is_english(self.correction)):
            return old, set()
        asked = {k: one for k, one in nearest(self.correction).items() if one.key != change.old.key}
        sure = judge.restatements([(statement, change.new) for statement in asked.values()])
        return old, {key for key, own in zip(asked, sure, strict=True) if own >= SURE}

    def _sharing_words(self, side: str) -> list[str]:
        """Word-for-word copies count once, however many there are."""
        held = self.texts.held
        hits = held.index.search(keywords(side), BY_WORDS * 50, effort=50_000)
        return list(dict.fromkeys(held.memories[number].text for number, _ in hits))[:BY_WORDS]

    def _nearest(self, side: str, texts: list[str]) -> list[str]:
        assert self.models
        english = (text for text in texts if text and len(text) <= LONGEST and is_english(text))
        alike = likeness(self.models, self.cast, side, english)
        best = sorted(alike, key=alike.__getitem__, reverse=True)[:NEAREST]
        return [text for text in best if alike[text] >= LEAST_LIKENESS]

    def _is_the_same_thing(self, text: str) -> bool:
        if not (self.models and is_english(self.claim) and is_english(text)):
            return False
        if likeness(self.models, self.cast, self.claim, [text])[text] < SAME_THING:
            return False
        return self.models.entailment([(self.claim, text[:LONGEST])])[0].entails >= IMPLIED

    def _read(self, memory: Memory) -> Statement:
        return read(self.value.respelled(memory.text), self.cast, memory.about)
