"""The text that may hold an old claim, and that only the person can settle."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memlens.copies.finder import CopyFinder
from memlens.copies.nearness import likeness
from memlens.copies.texts import BARE_LINE
from memlens.copies.values import is_long_number, units
from memlens.language.secrets import MASK
from memlens.language.words import keywords, normalise
from memlens.masking import masked
from memlens.memories import Memory

# So many entries, the most exposed first, are compared by meaning. All are searched for the value.
MOST_COMPARED = 5_000
NEAREST, LEAST_LIKENESS = 12, 0.35
# A heading or a line of code asserts little, and a long number has few other wordings.
FOR_A_BARE_LINE, FOR_A_LONG_NUMBER = 0.45, 0.6
# With no more hits than this, even a small number is worth a look wherever it stands.
FEW = 10
MOST_OF_ITS_WORDS = 0.6
_SMALL = re.compile(r"\d{1,3}")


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
    shortlisted = set(finder.shortlist)
    open_ = [m for m in entries if not (m in shortlisted and finder.is_only_the_correction(m))]
    doubted = {
        entry: why
        for entry in open_
        if entry in shortlisted and finder.seems_old(entry)
        if (why := finder.doubt(entry) or "It seems to say the old claim.")
    }
    holding = _holding(finder, open_)
    sharing = _sharing_words(finder, (entry for entry in open_ if entry in shortlisted))
    compared = list(dict.fromkeys([*doubted, *holding, *sharing, *open_]))[:MOST_COMPARED]
    alike = _likeness(finder, compared)
    rest = [m for m in compared if m not in holding and _is_near(finder, m, alike.get(m.text, 0))]
    rest = [entry for entry in rest if not finder.holds_new(entry)]
    nearest = sorted({m.text for m in rest}, key=lambda text: (-alike[text], text))[:NEAREST]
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


def _likeness(finder: CopyFinder, entries: list[Memory]) -> dict[str, float]:
    """To the claim or the correction, whichever is nearer."""
    found: dict[str, float] = {}
    for side in filter(None, (finder.claim, finder.correction)):
        texts = (entry.text for entry in entries)
        alike = likeness(finder.models, finder.cast, side, texts) if finder.models else {}
        found |= {text: max(own, found.get(text, own)) for text, own in alike.items()}
    return found


def _is_near(finder: CopyFinder, entry: Memory, alike: float) -> bool:
    if finder.value.is_long_number:
        return alike >= FOR_A_LONG_NUMBER and not _has_another_number(finder, entry)
    return alike >= (FOR_A_BARE_LINE if entry.kind == BARE_LINE else LEAST_LIKENESS)


def _has_another_number(finder: CopyFinder, entry: Memory) -> bool:
    return finder.value.is_long_number and any(map(is_long_number, units(entry.text)))


def _holding(finder: CopyFinder, entries: list[Memory]) -> dict[Memory, str]:
    """Those that have the old value, if only in a link or a comment."""
    value, texts = finder.value, finder.texts
    (telling, slight), found, faint = value.patterns(), {}, {}
    for entry in entries:
        text = normalise(entry.text)
        if entry.line and entry.kind != BARE_LINE:
            text += f"\n{normalise(texts.markup_of(entry))}"
        # A short secret is masked only where it has its label.
        text = masked(text, like=finder.claim) if MASK.search(finder.claim) else text
        if hit := telling.search(text):
            found[entry] = f"It has “{hit[0]}”."
        elif hit := slight.search(text):
            faint[entry] = hit[0]
    for entry, spelling in faint.items():
        around = " ".join([entry.text, *texts.titles(entry)])
        is_rare = len(faint) <= FEW and (spelling in value.terms or not _SMALL.fullmatch(spelling))
        if is_rare or not value.other_words.isdisjoint(keywords(around)):
            found[entry] = f"It has “{spelling}”."
    return found


def _sharing_words(finder: CopyFinder, entries: Iterable[Memory]) -> list[Memory]:
    index, words = finder.texts.held.index, keywords(finder.claim) - finder.cast.person
    sharing = (m for m in entries if index.coverage(words, m.words) >= MOST_OF_ITS_WORDS)
    return [entry for entry in sharing if not _has_another_number(finder, entry)]
