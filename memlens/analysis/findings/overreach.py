"""Memory that says more than its source. Only the reader can tell."""

from collections.abc import Iterator
from itertools import compress
from typing import Literal, NamedTuple

from memlens.analysis import cues
from memlens.analysis.findings.base import RuleEvidence, card, quoted
from memlens.analysis.findings.wrong_person import wrong_person
from memlens.judging.headed_text import LONGEST, HeadedText, impersonal, size
from memlens.judging.local_models import Models
from memlens.judging.questions import Support, averaged, for_support
from memlens.language.words import keywords
from memlens.records import Claim, Finding

COPIES_JUDGED, MOST_READ = 50, 250
# The least chances that a source supports only something narrower: to say so, and to be firm.
LIKELY, SURE = 0.5, 0.9

_UNREAD = "Memories that the reader did not check for overreach"

Shortfall = Literal["narrower", "maybe narrower", "denied"]
# Each completes "Its source ...".
_WORDINGS: dict[Shortfall, str] = {
    "narrower": "supports only something narrower",
    "maybe narrower": "seems to support only something narrower",
    "denied": "says otherwise",
}


class _SupportQuestion(NamedTuple):
    # The whole message if it is short, and then the passage.
    remarks: tuple[str, ...]
    memory: str


def overreach(evidence: RuleEvidence) -> Iterator[Finding]:
    misplaced = list(wrong_person(evidence))
    yield from misplaced
    if not (models := evidence.corpus.judge.models):
        return
    reported = {finding.claim for finding in misplaced}
    statements = list(
        evidence.statements(
            lambda c: evidence.trails[c.id].origin == "user" and c.id not in reported
        )
    )
    judged = [c for own in statements for c in own[:COPIES_JUDGED] if _has_a_remark(evidence, c)]
    shortfalls = _shortfalls(evidence, models, judged)
    for claims in statements:
        origins = {evidence.trails[claim.id].evidence for claim in claims[:COPIES_JUDGED]}
        short = {evidence.trails[claim.id].evidence for claim in claims if shortfalls.get(claim.id)}
        claims.sort(key=lambda claim: not shortfalls.get(claim.id))
        # One source that does support the claim is enough.
        if origins == short and (first := shortfalls[claims[0].id]):
            yield from _card(evidence, claims, first)


def _card(evidence: RuleEvidence, claims: list[Claim], shortfall: Shortfall) -> Iterator[Finding]:
    trail, is_sure = evidence.trails[claims[0].id], shortfall != "maybe narrower"
    source = "likely source" if trail.basis == "inferred" and not trail.confirmed else "source"
    headline = f"{quoted(claims[0].text)} {'says' if is_sure else 'may say'} more than you did"
    detail = f"Its {source} {_WORDINGS[shortfall]}: {quoted(trail.passage or '', 200)}"
    return card("overreach", "medium" if is_sure else "low", claims, headline, detail)


def _has_a_remark(evidence: RuleEvidence, claim: Claim) -> bool:
    """Whether there is a source to read: not the same words, nor a bare "yes"."""
    passage, corpus = evidence.trails[claim.id].passage, evidence.corpus
    if not passage or claim.view.authored or claim.view.from_work or corpus.is_event(claim):
        return False
    if evidence.trails[claim.id].basis == "inferred" and len(keywords(passage)) < 2:
        # One word can resemble anything.
        return False
    if (write := corpus.write_of.get(claim.id)) and any(
        message.failed and not message.from_memory
        for message in evidence.archive.turn_before(corpus.messages[write.message])
    ):
        # It tells what happened when the assistant tried, and not what the person asked for.
        return False
    is_verbatim = passage.strip().rstrip(".") == claim.text.rstrip(".")
    return not (is_verbatim or cues.agrees(passage[:1000], was_asked=True))


def _shortfalls(
    evidence: RuleEvidence, models: Models, claims: list[Claim]
) -> dict[str, Shortfall | None]:
    corpus, trails = evidence.corpus, evidence.trails

    def remarks(claim: Claim) -> tuple[str, ...]:
        """A short message whole, then its passage: a limit in one sentence may bind another."""
        trail = trails[claim.id]
        message, passage = corpus.messages.get(trail.evidence or ""), trail.passage or ""
        whole = message.text if message and size(message.text) <= LONGEST else passage
        return tuple(dict.fromkeys(" ".join(text[:LONGEST].split()) for text in (whole, passage)))

    asked = {
        claim.id: _SupportQuestion(remarks(claim), impersonal(claim.text, corpus.people))
        for claim in corpus.progress.each(claims)
        if size(claim.text) <= LONGEST // 2
    }
    distinct = list(dict.fromkeys(asked.values()))
    corpus.note_limit(len(distinct) - MOST_READ, _UNREAD)
    support = _support(models, distinct[:MOST_READ])
    unsupported = [source for source in support if support[source].none >= 0.5]
    pairs = [(HeadedText(source.remarks[-1]), HeadedText(source.memory)) for source in unsupported]
    denied = set(compress(unsupported, corpus.judge.conflicts(pairs, SURE)))

    def shortfall(claim: Claim) -> Shortfall | None:
        chances, is_guess = support[asked[claim.id]], trails[claim.id].basis == "inferred"
        if asked[claim.id] in denied:
            return "denied"
        # An agent's diary is mostly about its work, which may only happen to resemble a remark.
        if chances.narrower >= SURE and not (is_guess and corpus.is_in_diary(claim)):
            return "narrower"
        # A source that was guessed, and says none of it, is more likely the wrong source.
        is_unsaid = chances.none >= SURE and not is_guess
        return "maybe narrower" if is_unsaid or chances.narrower >= LIKELY else None

    return {claim.id: shortfall(claim) for claim in claims if asked.get(claim.id) in support}


def _support(models: Models, sources: list[_SupportQuestion]) -> dict[_SupportQuestion, Support]:
    """How far each source supports its memory. If it falls short, the passage is read alone too."""

    def read(some: list[_SupportQuestion], which: int) -> dict[_SupportQuestion, Support]:
        texts = [for_support(source.remarks[which], source.memory) for source in some]
        return dict(zip(some, models.read(Support, texts), strict=True))

    support = read(sources, 0)
    for source, alone in read(
        [source for source in sources if support[source].full < 0.5], -1
    ).items():
        support[source] = averaged(support[source], alone)
    return support
