"""How firmly an answer gives one wording."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .clauses import Clause, Word, read_clauses, read_words
from .doubt import Doubt, doubts
from .levels import Level, level_of, topic_of
from .replies import bare_reply, implied, reply_of, yes_or_no_question
from .wordings import Wording, is_same, read_wording, sort_of

# A key of a wording, the word of the answer that matches it, and its clause.
Hit = tuple[Word, Word, Clause]


class Support(NamedTuple):
    level: Level = Level.NONE
    wording: str = ""
    # The words of the answer that decide it, and where they are.
    clause: str = ""
    start: int = 0
    prominence: int = 0

    @property
    def firmness(self) -> tuple[Level, int]:
        """Of two values that are named in passing, the answer is the one in the main clause."""
        return self.level, self.prominence if self.level == Level.IN_PASSING else 0


class Reader:
    """All its texts are in plain spelling."""

    def __init__(self, question: str, answer: str, wordings: list[str]) -> None:
        self._question, self._answer = question, answer
        self._topic = topic_of(question, wordings)
        self._asked = self._topic.asked
        self.doubts = doubts(answer)
        self._clauses = read_clauses(answer, self.doubts, self._topic.listed)
        if reply := implied(question, answer):
            self._clauses.append(reply)

    def abstention(self) -> Doubt | None:
        """Where the answer declines. A doubt about a detail, after an answer, is no abstention."""
        words = [word for clause in self._clauses for word in clause.words]
        for doubt in self.doubts:
            given = {w.stem for w in words if w.start < doubt.start and w.standing == "affirmed"}
            if not (given - self._asked and doubt.is_aside(self._asked, given)):
                return doubt
        return None

    def best(self, wordings: Sequence[str], rivals: Sequence[str]) -> Support:
        found = (self._support(read_wording(text, rivals, self._asked)) for text in wordings)
        return max(found, key=lambda support: support.firmness, default=Support())

    def _support(self, wording: Wording) -> Support:
        if (reply := bare_reply(wording.text)) is not None:
            return self._yes_or_no(wording.text, reply)
        if not wording.keys:
            phrase = re.escape(wording.text.strip(" .!"))
            said = phrase and re.search(rf"(?<!\w){phrase}(?!\w)", self._answer, re.IGNORECASE)
            return Support(Level.ASSERTED, wording.text, said[0]) if said else Support()
        hits = [
            (level_of(key, word, clause, wording, self._topic), key, word, clause)
            for clause in self._clauses
            for word in clause.words
            for key in wording.keys
            if is_same(key, word)
        ]
        for level in sorted({hit[0] for hit in hits}, reverse=True):
            firm = [hit[1:] for hit in hits if hit[0] >= level]
            if self._is_enough(wording, firm):
                if level == Level.MENTIONED and {k.stem for k in wording.keys} <= self._asked:
                    # It only echoes the question.
                    return Support()
                _, word, clause = max(firm, key=lambda hit: hit[2].prominence)
                # "A beer" may or may not be the ginger beer.
                lacks_word = any(
                    k.kind == "word" and k.text.islower() for k in _missing(wording, firm)
                )
                if lacks_word and word.kind == "word":
                    level = min(level, Level.IN_PASSING)
                return Support(level, wording.text, clause.text, word.start, clause.prominence)
        return Support()

    def _is_enough(self, wording: Wording, hits: list[Hit]) -> bool:
        """Half of the keys will do, unless something else stands in a missing one's place."""
        if all(key.stem in self._asked or key.stem in wording.disputed for key in wording.keys):
            # Words that any answer may use count only together.
            together = ({k.stem for k, _, other in hits if other is one} for _, _, one in hits)
            return max(map(len, together)) * 3 >= len(wording.keys) * 2
        absent = _missing(wording, hits)
        if not absent or len(absent) * 2 > len(wording.keys):
            return not absent
        missing = set(map(sort_of, absent))
        sorts = {sort_of(key) for key, _, _ in hits}
        if missing & {"number", "time", "year"} and sorts <= {"word", "name"}:
            return False
        return any(not self._is_displaced(word, clause, missing) for _, word, clause in hits)

    def _is_displaced(self, word: Word, clause: Clause, missing: set[str]) -> bool:
        """True for "Tom Bradley" where "Tom Okafor" is listed, and for 3 May where 13 May is."""
        for other in clause.words:
            first, second = sorted((word, other), key=lambda one: one.start)
            gap = second.start - first.start - len(first.text)
            is_near_value = other.kind == "value" and other is not word and gap <= 6
            if is_near_value and sort_of(other) in missing:
                return True
            is_stranger = other.kind == "name" and other.stem not in self._topic.listed
            if is_stranger and gap == 1 and "name" in missing:
                return True
        return False

    def _yes_or_no(self, wording: str, wanted: bool) -> Support:
        given, clause = reply_of(self._answer), self._answer
        if given is None and (asked := yes_or_no_question(self._question)):
            # "Deploys are not allowed" is a no.
            stems = {word.stem for word in read_words(asked)}
            for one in self._clauses:
                standings = [word.standing for word in one.words if word.stem in stems]
                if len(standings) * 2 >= len(stems) and "possible" not in standings:
                    if {"denied", "former"} & set(standings):
                        given, clause = False, one.text
                    elif "affirmed" in standings:
                        given, clause = True, one.text
        return Support(Level.ASSERTED, wording, clause) if given == wanted else Support()


def _missing(wording: Wording, hits: list[Hit]) -> list[Word]:
    matched = {key.stem for key, _, _ in hits}
    return [key for key in wording.keys if key.stem not in matched]
