"""Memory that says more than its source."""

from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.rules.base import Evidence, card, quoted
from memlens.analysis.shortfalls import ENTAILED, Shortfall, by_its_phrases, is_trait
from memlens.language import scope
from memlens.language.compare import conflicts
from memlens.language.prose import is_prose
from memlens.language.statement import Statement, read
from memlens.language.tongues import is_english
from memlens.language.voice import first_person
from memlens.language.words import keywords
from memlens.meaning import standing
from memlens.meaning.judge import Judge
from memlens.records import Claim, Finding

# In words. A longer entry is a digest of many turns, which no one passage supports.
LONGEST = 16
DETAILED = 6
COPIES_JUDGED, MOST_JUDGED = 50, 400
# In characters. In a message this short, a limit in one sentence may hold for a request in another.
ONE_THOUGHT = 240
LIKELY, LIKELY_FOR_A_FACT = 0.55, 0.7

_UNJUDGED = "Memories that were checked for overreach by words alone"
_NOT_LASTING = Shortfall("does not seem to say that this holds in general", "what it says")
_OTHERWISE = Shortfall("says otherwise", "the opposite")


def overreach(evidence: Evidence) -> Iterator[Finding]:
    for claims in evidence.statements(lambda claim: evidence.trails[claim.id].origin == "user"):
        found = {claim.id: _shortfall(evidence, claim) for claim in claims[:COPIES_JUDGED]}
        origins = {evidence.trails[name].evidence for name in found}
        short = {evidence.trails[name].evidence for name, shortfall in found.items() if shortfall}
        # One source that does support the claim is enough.
        claims.sort(key=lambda claim: not found.get(claim.id))
        if origins == short and (first := found[claims[0].id]):
            trail = evidence.trails[claims[0].id]
            source = (
                "likely source" if trail.basis == "inferred" and not trail.confirmed else "source"
            )
            is_shown = first is not _NOT_LASTING
            headline = (
                f"{quoted(claims[0].text)} {'says' if is_shown else 'may say'} more than you did"
            )
            detail = (
                f"Its {source} {first.source}: {quoted(trail.passage or '', 200)} "
                f"That supports only {first.supports}."
            )
            yield from card("overreach", "medium" if is_shown else "low", claims, headline, detail)


def _shortfall(evidence: Evidence, claim: Claim) -> Shortfall | None:
    """How the source falls short, if the claim states it more firmly or more widely."""
    trail, corpus = evidence.trails[claim.id], evidence.corpus
    stored, view = corpus.statements[claim.id], corpus.view(claim)
    passage = (trail.passage or "")[:1000]
    if not passage or view.authored or corpus.is_event(claim) or len(stored.whole.topic) > LONGEST:
        return None
    if not is_prose(claim.text) or cues.agrees(passage, was_asked=True):
        return None
    # An agent's notes are mostly about its work, and those only happen to resemble a remark.
    is_personal = view.about_person or stored.whole.has_attitude or is_trait(stored)
    is_working_note = view.stage == "note" and not claim.native_id
    if is_working_note and trail.basis == "inferred" and not is_personal:
        return None
    guessed = trail.basis == "inferred" and claim.id not in corpus.write_of
    if (guessed and not _fits(stored, passage)) or _is_mostly_unsaid(stored, passage):
        return None
    if not (is_english(passage) and is_english(claim.text)):
        return None
    said, judge = read(passage, corpus.cast), corpus.judge
    if judge.models and not corpus.affords(MOST_JUDGED, _UNJUDGED):
        judge = Judge(None, corpus.cast)
    denied = _says_otherwise(stored, said) and _is_contradicted(judge, stored, passage)
    if denied or _has_ended(stored, said):
        return _OTHERWISE
    if scope.KEEPS_A_LIMIT.search(claim.text) or stored.whole.is_event:
        return None
    message = corpus.messages.get(trail.evidence or "")
    whole = message.text if message and len(message.text) <= ONE_THOUGHT else passage
    shown = by_its_phrases(judge, stored, passage, whole)
    is_standing = stored.whole.is_general or is_trait(stored)
    if not (judge.models and (shown or is_standing or not guessed)):
        return shown
    source = standing.Said(claim.text, passage, whole, bool(shown))
    # With no phrase to point at, only a rule or a trait is judged on the balance of signs alone.
    least = LIKELY if shown or is_standing else LIKELY_FOR_A_FACT
    is_overstated = standing.is_overstated(judge.models, judge.cast, source, least)
    return (shown or _NOT_LASTING) if is_overstated else None


def _is_mostly_unsaid(stored: Statement, passage: str) -> bool:
    """A detailed note that a remark merely prompted was not drawn from that remark."""
    words = stored.whole.topic.keys()
    return (
        len(words) > DETAILED
        and not is_trait(stored)
        and len(words & keywords(passage)) * 2 < len(words)
    )


def _fits(stored: Statement, passage: str) -> bool:
    """A loose match for a technical note is more likely a wrong source than an overreach."""
    words = stored.whole.topic.keys()
    is_close = len(words) >= 2 and len(words & keywords(passage)) * 3 >= len(words) * 2
    is_limited = len(words) >= 2 and scope.limit_of(passage, stored.whole.text) is not None
    return is_close or is_limited or stored.whole.is_general or is_trait(stored)


def _is_contradicted(judge: Judge, stored: Statement, passage: str) -> bool:
    models, memory = judge.models, first_person(stored.whole.text, judge.cast.person)
    return not models or models.entailment([(passage, memory)])[0].contradicts >= ENTAILED


def _has_ended(stored: Statement, said: Statement) -> bool:
    return _stances(stored, said) == {"former"} and not stored.whole.is_event


def _stances(stored: Statement, said: Statement) -> set[str]:
    """How the source takes the words that the claim asserts."""
    asserted = stored.whole.topic
    return {term.mode for term in said.whole.terms if asserted.get(term.stem) == "affirmed"}


def _says_otherwise(stored: Statement, said: Statement) -> bool:
    ours, theirs = stored.whole, said.whole
    rejects = ours.has_attitude or "denied" in ours.topic.values()
    focus = any(term.focus and ours.topic.get(term.stem) == "affirmed" for term in theirs.terms)
    return conflicts(stored, said) or (
        _stances(stored, said) == {"denied"} and focus and not rejects
    )
