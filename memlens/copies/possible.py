"""The text that may hold an old claim, and that only the person can settle."""

from collections.abc import Iterable
from typing import NamedTuple

from memlens.copies.finder import CopyFinder
from memlens.copies.nearness import likeness
from memlens.copies.texts import BARE_LINE
from memlens.language.words import keywords, normalise
from memlens.memories import Memory

# So many entries, the most exposed first, are compared by meaning. All are searched for the value.
MOST_COMPARED = 5_000
NEAREST, LEAST_LIKENESS = 12, 0.45
# With no more hits than this, even a small number is worth a look wherever it stands.
FEW = 10
MOST_OF_ITS_WORDS = 0.6


class Possible(NamedTuple):
    # Why each is asked about, the likeliest copy first.
    reasons: dict[Memory, str]
    # Entries that no model compared with the claim, though there were few enough to.
    uncompared: list[Memory]
    # How many more were searched for the value alone.
    beyond: int


def possible_copies(finder: CopyFinder, entries: list[Memory]) -> Possible:
    """`entries` can reach an answer, and are no sure copies. Those that the person has ruled on
    are ranked with the rest, so that settling one never brings up the next."""
    open_ = [entry for entry in entries if not finder.is_corrected(entry)]
    shortlisted = set(finder.shortlist)
    doubted = {
        entry: why
        for entry in open_
        if entry in shortlisted and finder.seems_old(entry)
        if (why := finder.doubt(entry) or "It tells of the old claim as an event.")
    }
    holding = _holding(finder, open_)
    sharing = _sharing_words(finder, (entry for entry in open_ if entry in shortlisted))
    compared = list(dict.fromkeys([*doubted, *holding, *sharing, *open_]))[:MOST_COMPARED]
    alike = {}
    if finder.models:
        alike = likeness(finder.models, finder.cast, finder.claim, (m.text for m in compared))
    rest = [m for m in compared if m not in holding and alike.get(m.text, 0) >= LEAST_LIKENESS]
    rest = [entry for entry in rest if not finder.holds_new(entry)]
    nearest = sorted({entry.text for entry in rest}, key=lambda text: (-alike[text], text))[
        :NEAREST
    ]
    reasons = {entry: "It is close in meaning." for entry in rest if entry.text in nearest}
    reasons |= {m: "It has most of the claim's words." for m in sharing if not finder.holds_new(m)}
    reasons |= holding | doubted
    words = keywords(finder.claim)

    def promise(entry: Memory) -> float:
        shared = len(words & keywords(entry.text)) / max(1, len(words))
        return alike.get(entry.text, shared) + (entry in holding) / 2 + (entry in doubted) / 4

    best_first = sorted(reasons, key=promise, reverse=True)
    uncompared = [m for m in (compared if finder.models else open_) if m.text not in alike]
    return Possible({m: reasons[m] for m in best_first}, uncompared, len(open_) - len(compared))


def _holding(finder: CopyFinder, entries: list[Memory]) -> dict[Memory, str]:
    """Those that have the old value, if only in a link or a comment."""
    value, texts = finder.value, finder.texts
    (telling, slight), found, faint = value.patterns(), {}, {}
    for entry in entries:
        text = normalise(entry.text)
        if entry.line and entry.kind != BARE_LINE:
            text += f"\n{normalise(texts.markup_of(entry))}"
        if hit := telling.search(text):
            found[entry] = f"It has “{hit[0]}”."
        elif hit := slight.search(text):
            faint[entry] = f"It has “{hit[0]}”."
    for entry, why in faint.items():
        around = " ".join([entry.text, *texts.titles(entry)])
        if len(faint) <= FEW or not value.other_words.isdisjoint(keywords(around)):
            found[entry] = why
    return found


def _sharing_words(finder: CopyFinder, entries: Iterable[Memory]) -> list[Memory]:
    index, words = finder.texts.held.index, keywords(finder.claim) - finder.cast.person
    return [entry for entry in entries if index.coverage(words, entry.words) >= MOST_OF_ITS_WORDS]
