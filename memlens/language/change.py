"""What a correction changes in a claim's words, and which texts have the old or new words."""

from collections.abc import Hashable
from difflib import SequenceMatcher
from itertools import pairwise

from memlens.language.compare import conflicts, openings, wording
from memlens.language.statement import Part, Statement


class Change:
    """An old claim and what replaces it. `new` is None when the claim is simply withdrawn."""

    def __init__(self, old: Statement, new: Statement | None) -> None:
        self.old, self.new = old, new
        # A sentence that the new text repeats is not being corrected.
        kept = set(map(wording, new.parts)) if new else set()
        self.retracted = [part for part in old.parts if part.topic and wording(part) not in kept]
        self._old_wordings = set(map(wording, self.retracted or old.parts))
        self._new_wordings = kept - set(map(wording, old.parts))

    @property
    def is_plain(self) -> bool:
        """Whether the new text is the old one, negated or with one stretch replaced."""
        if not self.new:
            return False
        edits = SequenceMatcher(None, self.old.whole.gist, self.new.whole.gist).get_opcodes()
        changed = [edit[0] for edit in edits if edit[0] != "equal"]
        return (changed == ["replace"] and len(edits) > 1) or conflicts(self.old, self.new)

    def stale_parts(self, statement: Statement) -> list[Part]:
        """The sentences that open with a retracted one."""
        stale = (part for part in statement.parts if _opens_with(part, self._old_wordings))
        # A correction can open with the old claim, in order to narrow it.
        return [part for part in stale if statement.key == self.old.key or not self._is_new(part)]

    def holds_old(self, statement: Statement) -> bool:
        return bool(self.stale_parts(statement))

    def holds_new(self, statement: Statement) -> bool:
        if self.new is None or statement.key == self.old.key:
            return False
        return statement.key == self.new.key or any(map(self._is_new, statement.parts))

    def _is_new(self, part: Part) -> bool:
        return _opens_with(part, self._new_wordings)

    def is_touched_on(self, statement: Statement) -> bool:
        """Whether a statement has the words that set one side apart.

        If that side has other words too, the statement needs one of them.
        """
        own = statement.whole.stems
        sides = [(self.old, self.new), *([(self.new, self.old)] if self.new else [])]
        return any(
            (words := _telling(part, other)) <= own
            and (words == part.stems or own & part.stems - words)
            for side, other in sides
            for part in side.parts
            if part.topic
        )

    @property
    def telling_words(self) -> list[frozenset[str]]:
        """For each thing retracted, the words that any copy of it is likely to keep."""
        return [_telling(part, self.new) for part in self.retracted]


def _telling(part: Part, other: Statement | None) -> frozenset[str]:
    kept = other.whole.stems - (other.whole.denied ^ part.denied) if other else frozenset()
    # A name that opens the claim may show itself as one only on the other side.
    names = (part.names | part.stems & (other.whole.names if other else set())) - part.subject
    gone = part.stems - kept
    # A correction that shortens "Tool Cedar" to "Cedar" is about Cedar, and not about tools.
    shortened = (b for a, b in pairwise(part.topic) if a in gone & names and b in names - gone)
    likeliest = (
        gone & part.values,
        frozenset(shortened),
        gone & names,
        gone if len(gone) <= 2 else gone & part.subject,
        names | part.values,
    )
    return next(filter(None, likeliest), part.stems)


def _opens_with(part: Part, wordings: set[Hashable]) -> bool:
    return not wordings.isdisjoint(openings(part))
