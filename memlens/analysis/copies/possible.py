"""The text that may hold an old claim, and that only the person can settle."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memlens.analysis.copies.by_reader import MOST_BARE_READ, MOST_COMPARED, WORTH_ASKING, ByReader
from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.texts import BARE_LINE
from memlens.analysis.copies.values import is_long_number, units
from memlens.language.secrets import MASK
from memlens.language.words import keywords, normalise
from memlens.reading.masking import masked
from memlens.records import Claim

# The reader can be sure and wrong, so it is not alone in dismissing an entry that is this alike.
ALL_BUT_THE_SAME = 0.75
# Among many entries that are less alike than this, some get a small chance by accident.
RELATED, IF_UNRELATED = 0.3, 0.4
ON_THE_TOPIC = 0.5
# With no more hits than this, even a small number is worth a look wherever it stands.
FEW = 10
MOST_OF_ITS_WORDS = 0.6
_SMALL = re.compile(r"\d{1,3}")

Reasons = dict[Claim, str]


class PossibleCopies(NamedTuple):
    # Why each is asked about, the likeliest copy first.
    reasons: Reasons
    # Entries that no model compared with the claim, though there were few enough to.
    uncompared: list[Claim]
    # How many more were searched for the value alone.
    beyond: int


def possible_copies(finder: CopyFinder, entries: list[Claim]) -> PossibleCopies:
    """The entries to ask about, among those that can reach an answer and are no sure copies.

    Those already decided are ranked with the rest, so settling one never brings up the next.
    """
    shortlisted = set(finder.shortlist)
    open_ = [m for m in entries if not (m in shortlisted and finder.is_only_the_correction(m))]
    doubted = {
        entry: finder.doubt(entry) or "It seems to say the old claim."
        for entry in open_
        if entry in shortlisted and finder.seems_old(entry)
    }
    holding, commonplace = _holding(finder, open_)
    if finder.reader:
        return _by_the_reader(finder, finder.reader, open_, holding | doubted, commonplace)
    holding |= commonplace
    sharing = _sharing_words(finder, (entry for entry in open_ if entry in shortlisted))
    reasons = {m: "It has most of the claim's words." for m in sharing if not finder.holds_new(m)}
    reasons |= holding | doubted

    def promise(entry: Claim) -> float:
        return finder.shared(entry.text) + (entry in holding) / 2 + (entry in doubted) / 4

    return PossibleCopies(
        {m: reasons[m] for m in sorted(reasons, key=promise, reverse=True)}, open_, 0
    )


def _by_the_reader(
    finder: CopyFinder, reader: ByReader, entries: list[Claim], literal: Reasons, faint: Reasons
) -> PossibleCopies:
    """Ranks by the reader. `literal` are always asked about, and `faint` if on the topic."""
    bare = [entry for entry in entries if entry.mark == BARE_LINE]
    pool = [
        *(line for line in bare if line in literal or line in faint),
        *bare[: MOST_COMPARED // 2],
    ]
    read = {*reader.likeliest, *reader.read_likeliest(pool, MOST_BARE_READ)}
    chances = {entry: reader.sides(entry).old for entry in entries if entry in read}
    reasons = {
        entry: "It may imply the old claim."
        for entry, chance in chances.items()
        if chance >= (WORTH_ASKING if reader.alike.get(entry.text, 1) >= RELATED else IF_UNRELATED)
    }
    for entry in (m for m in chances if m not in reasons and not finder.holds_new(m)):
        if reader.to_the_claim.get(entry.text, 0) >= ALL_BUT_THE_SAME:
            reasons[entry] = "It is close in meaning."
    reasons |= {m: why for m, why in faint.items() if reader.alike.get(m.text, 1) >= ON_THE_TOPIC}
    reasons |= literal
    best_first = sorted(reasons, key=lambda entry: chances.get(entry, WORTH_ASKING), reverse=True)
    left = [entry for entry in entries if entry.text not in reader.alike]
    # One of the first that is left is in a language for which no model could be had.
    first = {*finder.texts.held.exposed[:MOST_COMPARED], *pool}
    uncompared = [entry for entry in left if entry in first]
    return PossibleCopies(
        {m: reasons[m] for m in best_first}, uncompared, len(left) - len(uncompared)
    )


def _has_another_number(finder: CopyFinder, entry: Claim) -> bool:
    return finder.value.is_long_number and any(map(is_long_number, units(entry.text)))


def _holding(finder: CopyFinder, entries: list[Claim]) -> tuple[Reasons, Reasons]:
    """The entries that have the old value, if only in a link or a comment.

    Second come those with a spelling of it that is common here, beside another word of the claim.
    """
    value, texts = finder.value, finder.texts
    (telling, slight), holding, faint = value.patterns, {}, {}
    common: Reasons = {}
    has_a_name = bool(finder.reader) and not all(term.islower() for term in value.terms)
    kept = keywords(finder.correction) & keywords(" ".join(filter(str.islower, value.terms)))

    def is_topic(word: str) -> bool:
        """Beside a name or a number, a plain word that the correction keeps is not the value."""
        return has_a_name and word.isalpha() and not kept.isdisjoint(keywords(word))

    for entry in entries:
        text = normalise(entry.text)
        if entry.line and entry.mark != BARE_LINE:
            text += f"\n{normalise(texts.markup_of(entry))}"
        # A short secret is masked only where it has its label.
        text = masked(text, like=finder.claim) if MASK.search(finder.claim) else text
        if hit := next((match for match in telling.finditer(text) if not is_topic(match[0])), None):
            holding[entry] = f"It has “{hit[0]}”."
        elif hit := slight.search(text):
            faint[entry] = hit[0]
    for entry, spelling in faint.items():
        around = " ".join([entry.text, *texts.titles(entry)])
        is_rare = len(faint) <= FEW and (spelling in value.terms or not _SMALL.fullmatch(spelling))
        if is_rare or not value.other_words.isdisjoint(keywords(around)):
            (holding if len(faint) <= FEW else common)[entry] = f"It has “{spelling}”."
    return holding, common


def _sharing_words(finder: CopyFinder, entries: Iterable[Claim]) -> list[Claim]:
    index, words = finder.texts.held.index, keywords(finder.claim) - finder.people.person
    sharing = (
        m for m in entries if index.coverage(words, keywords(m.statement)) >= MOST_OF_ITS_WORDS
    )
    return [entry for entry in sharing if not _has_another_number(finder, entry)]
