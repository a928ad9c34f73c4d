"""Whether an entry is about what a claim is about, going by where it stands and how it opens.

Each test errs towards doubt, which costs the person a question and never a fact.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from memlens.analysis.copies.texts import Texts
from memlens.analysis.copies.values import units
from memlens.language import lexicon
from memlens.language.compare import same_subject
from memlens.language.statement import DENIALS, Statement, find_people, read
from memlens.language.voice import first_person
from memlens.language.words import keywords, normalise, tokens
from memlens.reading.markdown import plain
from memlens.records import Claim

# Titles that sort memories by topic, and name nobody else. Under any other, a fix asks first.
_TOPICS = keywords(
    """md txt memory memories note notes fact facts profile bio background context info
    information detail details summary overview description general misc miscellaneous other
    important key core basic basics current active long term lasting learned known human person
    personal identity self preference preferences habit habits routine routines schedule calendar
    dates rule rules guideline convention instruction feedback reference decision lesson style
    communication language location home life lifestyle work job career health medical medication
    allergy allergies diet food drink travel hobby hobbies interest interests finance shopping
    delivery thing remember project projects tool tools tooling stack tech technical setup
    environment infrastructure config configuration settings workflow process coding code
    database deployment skill skills workspace index world portrait promoted short pasted guide
    password"""
)
_THIRD_PERSON = frozenset({"he", "she", "they", "him", "his", "her", "their"})
_UNSAID = frozenset({"a", "an", "the"})
# The only words of grammar that a title can have without bearing on what is under it.
_JOINTS = _UNSAID | {"and", "of", "to", "for", "from", "about", "your", "my", "me", "user", "in"}
_INTRODUCES = re.compile(r"([A-Z]\w+)(?: [A-Z]\w+)? (?:is|was) (?:an?|the|my|our|his|her|their) ")
_LINES_READ = 12


class Subjects:
    def __init__(self, texts: Texts, claim: Statement, own_titles: Sequence[str] = ()) -> None:
        """`own_titles` are those that the claim itself stands under."""
        self._texts, self._claim, self._people = texts, claim, texts.held.people
        self._own_titles = {plain(title) for title in own_titles}
        self._known = keywords(" ".join([claim.whole.text, *own_titles])) | _TOPICS
        # Every entry is compared with the same two sentences, and copies repeat each other.
        self._spoken = cache(self._first_person_units)

    def says_only(self, memory: Claim, sentence: str) -> bool:
        """Whether a memory is just this sentence. Its titles may supply the first words."""
        is_it = self.reads_as(memory.text, sentence, self._texts.titles(memory))
        return is_it and not self.reversing_title(memory, sentence)

    def reads_as(self, text: str, sentence: str, titles: tuple[str, ...] = ()) -> bool:
        own, wanted = self._spoken(text), self._spoken(sentence)
        above = {unit.casefold() for title in titles for unit in units(title)}
        missing = wanted[: max(0, len(wanted) - len(own))]
        return bool(own) and [*missing, *own] == wanted and above.issuperset(missing)

    def unknown_title(self, memory: Claim, dates_count: bool = True) -> str | None:
        """A heading, parent or file name that is not known to leave the subject as it is."""
        for title in (*self._texts.titles(memory)[::-1], *self._texts.file_titles(memory)[::-1]):
            if any(
                dates_count or not word[0].isdecimal()
                for word in self._unknown_words(title, memory)
            ):
                return plain(title)
        return self.lead_about_another(memory)

    def other_title(self, memory: Claim) -> str | None:
        """A title that gives reason to think that a memory is about someone or something else."""
        has_no_subject, words = _has_no_subject(memory.text), self._claim.whole.stems
        for title in (*self._texts.titles(memory)[::-1], *self._texts.file_titles(memory)[::-1]):
            unknown = [
                word for word in self._unknown_words(title, memory) if not word[0].isdecimal()
            ]
            # "Tool choice" has a word of the claim and no name, so it only says what the topic is.
            is_topic = "".join(unknown).islower() and keywords(title.replace("_", " ")) & words
            if unknown and ((has_no_subject and not is_topic) or self._names_another(title)):
                return plain(title)
        lead = self.lead_about_another(memory)
        return lead or self.reversing_title(memory, self._claim.whole.text)

    def reversing_title(self, memory: Claim, sentence: str) -> str | None:
        """A title such as "Never", under which a sentence says its opposite."""
        said = {token.lower for token in tokens(sentence)}
        for title in () if said & DENIALS else self._texts.titles(memory):
            if any(token.lower in DENIALS for token in tokens(plain(title[:300]))):
                return plain(title)
        return None

    def goes_on_from_another(self, text: str, sentence: str) -> bool:
        """Whether a sentence has no subject, and its entry has just brought in someone else."""
        before = text.partition(sentence)[0].strip()
        is_label = before.endswith(":") and not keywords(before) <= self._known | self._own_names
        return _has_no_subject(sentence) and (is_label or self._introduces(before))

    def qualifier(self, text: str) -> str | None:
        """A word straight before the claim's first that the claim lacks: "Tom's birthday"."""
        first = next(iter(self._claim.whole.topic), None)
        claim_words = self._claim.whole.words
        read_ = tokens(text[:2000])
        at = next((n for n in range(1, len(read_)) if read_[n].stem == first), 0)
        before = read_[at - 1] if at else None
        if not before or before.lower in claim_words or before.stem in self._own_names:
            return None
        # A pronoun that opens an entry is the person. A later one may be anyone named before it.
        is_pronoun = before.lower in _THIRD_PERSON and at > 1
        is_named = before.kind in ("word", "name") or is_pronoun
        is_joined = re.search(rf"{re.escape(before.text)}(?:'s)? \w", normalise(text))
        return before.text if is_named and is_joined else None

    def own_subject(self, memory: Claim, sentence: str) -> str | None:
        """The word that a sentence opens with, if that may be someone or something else."""
        words = [token for token in tokens(sentence[:2000]) if token.lower not in _UNSAID]
        if not words or any(token.stem in self._own_names for token in words):
            return None
        known = self._known | keywords(" ".join(self._texts.titles(memory)))
        is_verb = words[0].lower in lexicon.PERSONAL_VERBS or not words[0].text.isascii()
        is_own = words[0].kind == "word" and words[0].stem not in known and not is_verb
        # After a label, a claim that names its own subject is still about that.
        label, _, rest = sentence.partition(": ")
        if self.reads_as(rest, self._claim.whole.text) and not _has_no_subject(rest):
            is_own = self._names_another(label)
        return words[0].text if is_own else None

    def _unknown_words(self, title: str, memory: Claim) -> list[str]:
        if plain(title) in self._own_titles:
            return []
        view = memory.view
        known = (
            self._known
            | self._own_names
            | keywords(f"{view.title} {view.kept_in} {view.person or ''}")
        )
        read_ = tokens(f". {plain(title[:300])}".replace("_", " "))
        return [
            token.text or token.lower
            for token in read_
            if token.kind != "mark" and token.stem not in known
            if token.lower not in _JOINTS | self._claim.whole.words
            if len(token.lower) > 1 or not token.lower.isascii()
        ]

    def _names_another(self, title: str) -> bool:
        text = re.sub("[_-]", " ", plain(title[:300]))
        return not same_subject(read(text, self._people).whole, self._claim.whole)

    def lead_about_another(self, memory: Claim) -> str | None:
        """An earlier line of its section that brings in someone whom it may go on about."""
        lead = self._texts.position(memory).lead
        if plain(lead) in self._own_titles or not _has_no_subject(memory.text):
            return None
        if lead and read(lead[:300], self._people).whole.subject - self._claim.whole.subject:
            return plain(lead)
        earlier = self._texts.earlier_lines(memory, _LINES_READ)
        opener = next((line for line in map(plain, earlier) if not _has_no_subject(line)), "")
        # A diary tells of many people, so there any name will do.
        names = {token.stem for token in tokens(opener[:300]) if token.kind == "name"}
        is_in_diary = memory.view.stage == "note" and names - self._known - self._people.person
        is_other = is_in_diary or self._introduces(opener)
        return opener if is_other and opener not in self._own_titles else None

    def _introduces(self, text: str) -> bool:
        named = _INTRODUCES.match(text)
        return bool(named and keywords(named[1]) - self._known - self._people.person - {"name"})

    def _first_person_units(self, text: str) -> list[str]:
        text = " ".join(normalise(text).split()).rstrip(".!。！")
        if text and _THIRD_PERSON.isdisjoint(text.lower().split()):
            text = first_person(text, self._own_names).rstrip(".")
        # After the first word, a capital A is a name: "vitamin A".
        said = enumerate(units(text))
        return [u.casefold() for n, u in said if u.casefold() not in _UNSAID or (n and u == "A")]

    @cached_property
    def _own_names(self) -> frozenset[str]:
        """The first name that the person's profile gives. A later one may be another's."""
        held = self._texts.held
        known = [view.person for view in held.views if view.person]
        own = (m for m in held.memories if m.view.about_person and not m.about)
        for memory in (m for m in own if not keywords(m.text[:60]).isdisjoint(held.people.person)):
            above = " ".join(self._texts.titles(memory) + self._texts.file_titles(memory)[1:])
            is_row = self._texts.as_written(memory).text.startswith("|")
            if (
                keywords(above) <= _TOPICS
                and not is_row
                and find_people([memory.text], [], []).person
            ):
                return find_people([memory.text], [], known).person
        return held.people.person & keywords(" ".join(known))


def _has_no_subject(text: str) -> bool:
    return any(token.lower in lexicon.PERSONAL_VERBS for token in tokens(text[:40])[:1])
