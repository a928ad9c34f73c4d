"""What a correction changes in a claim's words, and which texts have either side's."""

from difflib import SequenceMatcher

from memlens.language.compare import asserts, conflicts, same_subject
from memlens.language.markers import differ
from memlens.language.statement import Part, Statement


class Change:
    """An old claim and what replaces it. `new` is None when the claim is simply withdrawn."""

    def __init__(self, old: Statement, new: Statement | None) -> None:
        self.old, self.new = old, new
        # A sentence that the new text repeats is not being corrected.
        self.retracted = [p for p in old.parts if p.topic and not (new and asserts(new, p))]

    @property
    def is_plain(self) -> bool:
        """The new text is the old one, negated or with one stretch in place of another."""
        if not self.new:
            return False
        edits = SequenceMatcher(None, self.old.whole.gist, self.new.whole.gist).get_opcodes()
        changed = [edit[0] for edit in edits if edit[0] != "equal"]
        return (changed == ["replace"] and len(edits) > 1) or conflicts(self.old, self.new)

    def stale_parts(self, statement: Statement) -> list[Part]:
        """The sentences that open with a retracted one."""
        if self.new and statement.key != self.old.key and asserts(statement, self.new.whole):
            kept = [own for own in statement.parts if not asserts(self.new, own)]
            return _opening_with(kept, self.retracted)
        return _opening_with(list(statement.parts), self.retracted or list(self.old.parts))

    def holds_old(self, statement: Statement) -> bool:
        return bool(self.stale_parts(statement))

    def holds_new(self, statement: Statement) -> bool:
        if self.new is None or statement.key == self.old.key:
            return False
        added = [part for part in self.new.parts if not asserts(self.old, part)]
        return statement.key == self.new.key or bool(_opening_with(list(statement.parts), added))

    def is_touched_on(self, statement: Statement) -> bool:
        """It has the words that set one side apart, and another of that side's if there are any."""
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
    gone, names = part.stems - kept, part.names - part.subject
    likeliest = gone & part.values, gone & names, gone if len(gone) <= 2 else None
    return next(filter(None, (*likeliest, names | part.values)), part.stems)


def _opening_with(parts: list[Part], openings: list[Part]) -> list[Part]:
    return [part for part in parts if any(_opens_with(part, one) for one in openings)]


def _opens_with(part: Part, opening: Part) -> bool:
    """True of "Lives in Oslo with a dog", but not of "Prefers French wine" for "Prefers French"."""
    length = len(opening.gist)
    if not opening.topic or part.gist[:length] != opening.gist or "?" in part.gist[length:]:
        return False
    following = (
        part.tokens[part.tokens.index(part.said[length - 1]) + 1 :][:1]
        if part.said[length:]
        else ()
    )
    ends_there = all(token.kind in ("function", "mark") for token in following)
    return ends_there and same_subject(part, opening) and not differ(part.markers, opening.markers)
