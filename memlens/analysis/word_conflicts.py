"""The conflicts that words alone show, for an analysis without the reader."""

import re

from memlens.analysis.corpus import Corpus
from memlens.language.compare import conflicts, may_oppose
from memlens.records import Claim

CANDIDATES, EFFORT = 8, 600
# Statements this short lean on their heading: "Port: 80" under two headings is two facts.
LEANS_ON_HEADING = 3
# In words. A longer entry has so many that some other always seems to deny a few.
LONGEST_BELIEF = 20
_LABELLED = re.compile(r"[^:：.]{1,30}(?:: |：)")
_STAMPED = re.compile(r"[✅❌⚠✓✔→|]|\d{4}-\d\d-\d\d")
_DONTS = re.compile(
    r"\b(?:avoid|dislikes?|don.?ts?|do not|never|anti-patterns?|peeves|annoy\w*)\b", re.I
)


def by_words(corpus: Corpus, live: dict[int, Claim]) -> list[tuple[Claim, Claim]]:
    """`live` holds one claim for each statement that counts, by its number in the index."""
    beliefs = {number: claim for number, claim in live.items() if _is_belief(corpus, claim)}
    found = set()
    for own, claim in corpus.pace.each(beliefs.items(), 0.9):
        statement = corpus.statements[claim.id]
        if may_oppose(statement):
            # The words that it marks as former lead to the claim that it outdates.
            words = statement.whole.stems | statement.whole.former
            for other, _ in corpus.index.search(words, CANDIDATES, effort=EFFORT):
                if other != own and other in beliefs and clash(corpus, claim, beliefs[other]):
                    found.add((min(own, other), max(own, other)))
    return [(beliefs[one], beliefs[other]) for one, other in sorted(found)]


def clash(corpus: Corpus, first: Claim, second: Claim) -> bool:
    ours, theirs = corpus.words(first), corpus.words(second)
    longer = max(len(ours), len(theirs))
    barely_related = longer > LONGEST_BELIEF // 2 and len(ours & theirs) * 2 < longer
    return (
        not barely_related
        and conflicts(corpus.statements[first.id], corpus.statements[second.id])
        and _can_be_told(corpus, first, second)
    )


def _can_be_told(corpus: Corpus, first: Claim, second: Claim) -> bool:
    if not (_is_belief(corpus, first) and _is_belief(corpus, second)):
        return False
    apart = first.context and second.context and first.context != second.context
    leans = any(len(corpus.words(claim)) <= LEANS_ON_HEADING for claim in (first, second))
    if apart and leans and (first.path == second.path or _LABELLED.match(first.text)):
        return False
    return not (_STAMPED.search(first.text) and _STAMPED.search(second.text))


def _is_belief(corpus: Corpus, claim: Claim) -> bool:
    """False for what words alone would misjudge: a day's record, or an item in a list of don'ts."""
    statement = corpus.statements[claim.id]
    if _DONTS.search(claim.context or "") and "denied" not in statement.whole.topic.values():
        return False
    if any(term.mode == "former" for term in statement.whole.terms):
        return len(statement.whole.topic) <= LONGEST_BELIEF // 2
    if not corpus.is_in_diary(claim):
        return len(statement.whole.topic) <= LONGEST_BELIEF and not statement.whole.is_event
    is_record = (
        statement.whole.is_event or _LABELLED.match(claim.text) or _STAMPED.search(claim.text)
    )
    return (
        len(statement.parts) == 1
        and len(statement.whole.topic) <= LONGEST_BELIEF // 2
        and not is_record
    )
