"""The copy finder for a correction: which texts hold the old claim, and which the new."""

import re
from collections.abc import Set
from itertools import takewhile

from memlens.language.compare import asserts, conflicts, covers, framed
from memlens.language.markers import differ
from memlens.language.statement import Part, Statement, alone
from memlens.language.subjects import same_subject
from memlens.language.words import tokens

_SWEEPING = re.compile(
    r"\b(?:always|by default|(?:the|a|her|his|their|my) default|default (?:to|is|\w+:)|go-to"
    r"|of choice|as standard|the standard|(?:for|in|on) (?:all|every|any|each)|everywhere)\b",
    re.IGNORECASE,
)


class Change:
    """An old claim and what replaces it. `new` is None when the claim is simply withdrawn.

    Knowing both sides shows which words carry the change, so copies are found in wordings that
    a comparison with the old claim alone would miss.
    """

    def __init__(self, old: Statement, new: Statement | None) -> None:
        self.old = old
        self.new = new
        # A part that the new text repeats is not being corrected.
        dropped = [part for part in old.parts if part.topic and not (new and asserts(new, part))]
        opposed = [part for part in dropped if new and conflicts(alone(part), new)]
        self.contradicted = bool(opposed)
        self.retracted = opposed or dropped
        self._retracted_texts = {part.text for part in self.retracted}
        self._keys = {part: _carrying_words(part, new) for part in self.retracted}
        self.contradicted |= any(
            key and key <= part.names and _is_sweeping(part) and self._sets_aside(key)
            for part, key in self._keys.items()
        )

    def stale_parts(self, statement: Statement) -> list[Part]:
        """The parts of a statement that assert the old claim as true now."""
        if self.new and statement.key == self.new.key != self.old.key:
            return []
        if statement.key == self.old.key:
            return [p for p in statement.parts if p.text in self._retracted_texts] or list(
                statement.parts
            )
        if not self.retracted:
            # The correction only narrows the claim, so the claim on its own is what is stale.
            narrowed = self.new is not None and asserts(statement, self.new.whole)
            holds = asserts(statement, self.old.whole)
            return list(statement.parts) if holds and not narrowed else []
        return [
            part
            for part in statement.parts
            if any(self._repeats(part, statement.whole, old) for old in self.retracted)
            and not (self.new and covers(part, self.new.whole))
        ]

    def holds_old(self, statement: Statement) -> bool:
        return bool(self.stale_parts(statement))

    def holds_new(self, statement: Statement) -> bool:
        if self.new is None or statement.key == self.old.key:
            return False
        if statement.key == self.new.key or asserts(statement, self.new.whole):
            return True
        old_topic = self.old.whole.topic
        for new in self.new.parts:
            key = _carrying_words(new, self.old)
            topic = (new.topic.keys() | old_topic.keys()) - key
            for part in statement.parts:
                agrees = bool(key) and all(part.topic.get(word) == new.topic[word] for word in key)
                # "Prefers Birch" restates a preference; "Likes Turin" does not name a home.
                both_attitudes = part.has_attitude and (
                    new.has_attitude or self.old.whole.has_attitude
                )
                on_topic = both_attitudes or not framed(topic).isdisjoint(statement.whole.topic)
                if agrees and on_topic and same_subject(part, self.old.whole):
                    return True
        return False

    @property
    def telling_words(self) -> list[set[str]]:
        """For each thing retracted, the words that any copy of it is likely to keep."""
        return [
            set(self._keys[part] or (part.names | part.values) & part.topic.keys() or part.topic)
            for part in self.retracted
        ]

    def _sets_aside(self, names: set[str]) -> bool:
        return self.new is not None and all(self.new.whole.topic.get(n) == "denied" for n in names)

    def _repeats(self, part: Part, whole: Part, old: Part) -> bool:
        if covers(part, old) or _contains(part, old):
            return True
        if differ(part.markers, old.markers) or (part.is_event and not old.is_event):
            return False
        key = self._keys[old] if self.new else set(old.names & old.topic.keys() - old.subject)
        if not key or any(part.topic.get(word) != old.topic[word] for word in key):
            return False
        if not same_subject(part, old):
            return False
        if key <= old.names and _is_sweeping(old) and _is_sweeping(part) and self._sets_aside(key):
            return True
        if _renamed(part, old, key, self.new):
            return False
        rest = old.topic.keys() - key
        shared = {word for word in rest if not framed({word}).isdisjoint(whole.topic)}
        if old.is_general and old.has_attitude:
            # One use of a thing is not a preference for it.
            extra = len(part.topic.keys() - key)
            names_it = not extra or (extra <= 2 and key <= part.names and _ends_on(part, key))
            return part.is_general and (bool(shared) or names_it)
        if not rest:
            # "Diet: vegan" files the claim's one word under a label.
            return ":" in part.words and len(part.topic) <= 3 and _ends_on(part, key)
        if part.has_attitude and not old.has_attitude and not key & old.values:
            # Using or liking a thing is not having it, living in it or working at it.
            return False
        # A long number is rarely shared by chance; a small one needs more of the topic.
        distinctive = any(len(word) >= 4 for word in key & old.values)
        return len(shared) >= 1 and len(shared) * (4 if distinctive else 2) >= len(rest)


def _is_sweeping(part: Part) -> bool:
    """It makes something the usual choice, in whatever words."""
    return bool(_SWEEPING.search(part.text))


def _contains(part: Part, old: Part) -> bool:
    """True if the part says the old claim, in order, among other things."""
    wanted = [word for word in old.topic if word not in old.subject & part.subject]
    found = [word for word in part.topic if word in wanted]
    if not wanted or found != wanted or any(part.topic[w] != old.topic[w] for w in wanted):
        return False
    if not same_subject(part, old) or differ(part.markers, old.markers):
        return False
    if old.has_attitude and not (part.has_attitude and part.is_general >= old.is_general):
        return False
    order = list(part.topic)
    # "Has asthma" has one word of its own, so its verb must be there too.
    verbs = old.words & {"has", "have", "is", "am", "are"} if len(wanted) == 1 else set()
    spread = order.index(wanted[-1]) - order.index(wanted[0])
    return spread <= len(wanted) + 1 and (not verbs or _follows(part, verbs, wanted[0]))


def _ends_on(part: Part, words: Set[str]) -> bool:
    """True in "prefers French", but not "prefers French wine"."""
    return next(reversed(part.topic), None) in words


def _follows(part: Part, verbs: Set[str], word: str) -> bool:
    """True in "has asthma" and "has eczema and asthma", but not "has read about asthma"."""
    before = [token.lower for token in takewhile(lambda t: t.stem != word, tokens(part.text))]
    before = [word for word in before if word not in ("a", "an", "also")]
    return not verbs.isdisjoint(before) and (before[-1] in verbs or before[-1] in (",", "and"))


def _carrying_words(part: Part, other: Statement | None) -> set[str]:
    """The words in which a part differs from the other side of the change."""
    other_topic = other.whole.topic if other else {}
    other_terms = other.whole.terms if other else ()
    flipped = {
        term.stem
        for term in (*part.terms, *other_terms)
        if term.focus
        and {part.topic.get(term.stem), other_topic.get(term.stem)} == {"affirmed", "denied"}
    }
    differing = {word for word, mode in part.topic.items() if other_topic.get(word) != mode}
    retired = differing & {term.stem for term in other_terms if term.mode != "affirmed"}
    # A capital is no sign of a name if the other side writes the same word without one.
    named = part.names - {term.stem for term in other_terms if term.text.islower()}
    names = (differing & named) - part.subject
    for candidates in (
        flipped & (named | part.values),
        differing & part.values,
        retired & named,
        flipped,
        names if other else set(),
    ):
        if candidates:
            return candidates
    return differing if other and len(differing) <= 2 else set()


def _renamed(part: Part, old: Part, key: set[str], new: Statement | None) -> bool:
    """True if the part says it of something else: another service on the same port."""
    ours, theirs = part.topic.keys() - old.topic.keys(), old.topic.keys() - part.topic.keys() - key
    if len(ours) != 1 or len(theirs) != 1:
        return False
    both_named = ours <= part.names and theirs <= old.names
    opens_both = next(iter(part.topic)) in ours and next(iter(old.topic)) in theirs
    # The one word that the correction repeats is the one that says which thing is meant.
    repeated = {word for word in old.topic if new and word in new.whole.topic and len(word) > 2}
    identifies = theirs == repeated and bool(key & old.values)
    return both_named or identifies or (opens_both and not old.has_attitude)
