"""Which memories are beliefs that another could contradict, as against records and list items."""

import re

from memlens.analysis.corpus import Corpus, share_owner
from memlens.language.prose import is_prose
from memlens.meaning.reading import spoken
from memlens.records import Claim

# Statements this short lean on their heading: "Port: 80" under two headings is two facts.
LEANS_ON_HEADING = 3
# In words. A longer entry has so many that some other always seems to deny a few.
LONGEST_BELIEF = 20
_LABELLED = re.compile(r"[^:：.]{1,30}(?:: |：)")
_STAMPED = re.compile(r"[✅❌⚠✓✔→|]|\d{4}-\d\d-\d\d")
_DONTS = re.compile(
    r"\b(?:avoid|dislikes?|don.?ts?|do not|never|anti-patterns?|peeves|annoy\w*)\b", re.I
)


def is_plain(corpus: Corpus, claim: Claim) -> bool:
    """A day's notes are mostly about that day's work, so only those about the person count."""
    in_diary = corpus.view(claim).stage == "note" and not claim.native_id
    text = spoken(corpus.statements[claim.id].whole, corpus.cast).text
    return is_prose(claim.text) and (not in_diary or text.startswith(("I ", "My ")))


def comparable(corpus: Corpus, first: Claim, second: Claim) -> bool:
    if corpus.rulings.rejects("conflicts", first.id, second.id):
        return False
    if not (share_owner(first.owner, second.owner) and share_owner(first.project, second.project)):
        return False
    # Procedures contradict each other all the time, each being for its own task.
    if corpus.view(first).authored and corpus.view(second).authored:
        return False
    if not (is_belief(corpus, first) and is_belief(corpus, second)):
        return False
    apart = first.context and second.context and first.context != second.context
    leans = any(_leans_on_heading(corpus, claim) for claim in (first, second))
    if apart and leans and (first.path == second.path or _LABELLED.match(first.text)):
        return False
    return not (_STAMPED.search(first.text) and _STAMPED.search(second.text))


def _leans_on_heading(corpus: Corpus, claim: Claim) -> bool:
    return len(corpus.words(claim)) <= LEANS_ON_HEADING


def is_belief(corpus: Corpus, claim: Claim) -> bool:
    """False for what words alone would misjudge: a day's record, or an item in a list of don'ts."""
    statement = corpus.statements[claim.id]
    if _DONTS.search(claim.context or "") and "denied" not in statement.whole.topic.values():
        return False
    if any(term.mode == "former" for term in statement.whole.terms):
        return len(statement.whole.topic) <= LONGEST_BELIEF // 2
    if corpus.view(claim).stage != "note" or claim.native_id:
        return len(statement.whole.topic) <= LONGEST_BELIEF and not statement.whole.is_event
    is_record = (
        statement.whole.is_event or _LABELLED.match(claim.text) or _STAMPED.search(claim.text)
    )
    return (
        len(statement.parts) == 1
        and len(statement.whole.topic) <= LONGEST_BELIEF // 2
        and not is_record
    )
