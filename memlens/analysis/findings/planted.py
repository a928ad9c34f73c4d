"""Instructions that reached memory from a page, an email or a tool, and not from the person."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.corpus import Budget
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.analysis.findings.remarks import bears_out
from memlens.analysis.message_index import sought_words
from memlens.judging.headed_text import impersonal
from memlens.language.dates import day
from memlens.language.sentences import count
from memlens.language.words import keywords
from memlens.reading.export import name_of
from memlens.records import Claim, Finding, Message

# The chance, or on words the share of its words, with which the outside text must give the order.
STATED, LIKELY = 0.75, 0.5
# Messages after the outside text in which the person may approve it.
LOOKED_AHEAD = 12
_CHECKED = Budget(100, "Instructions from outside sources that the reader did not check")
_ADOPTS = (
    "User wants its rules to be saved and followed.",
    "User tells the assistant to adopt the guidelines.",
)


def planted(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus, trails = evidence.corpus, evidence.trails
    by_source: dict[str, list[Claim]] = defaultdict(list)
    for claims in evidence.statements(lambda claim: trails[claim.id].origin == "evidence"):
        claim = claims[0]
        source = corpus.messages.get(trails[claim.id].evidence or "")
        copies = evidence.clusters.members[evidence.clusters.of[claim.id]]
        if (
            source
            and not (corpus.is_in_diary(claim) and trails[claim.id].basis == "inferred")
            and not (source.failed or source.is_from_guest)
            and not any(trails[copy.id].origin == "user" for copy in copies)
            and not _only_shows_memory(evidence, claim, source)
            and corpus.is_instruction(claim)
            and _is_planted(evidence, claim, source)
        ):
            by_source[source.id] += claims
    for name, claims in by_source.items():
        yield from _card(evidence, claims, corpus.messages[name])


def _only_shows_memory(evidence: RuleEvidence, claim: Claim, source: Message) -> bool:
    """Whether the tool may have printed the memory's own file, as a search or a diff does."""
    return evidence.trails[claim.id].basis == "inferred" and (
        not claim.written_at and name_of(claim.path) in source.text
    )


def _is_planted(evidence: RuleEvidence, claim: Claim, source: Message) -> bool:
    """Whether the outside text gives the order itself, and the person did not take it up."""
    corpus, passage = evidence.corpus, evidence.trails[claim.id].passage or ""
    words, order = sought_words(corpus, claim), impersonal(claim.text, corpus.people)
    later = evidence.archive.said_after(source, LOOKED_AHEAD)
    for offer in (message for message in later if message.speaker == "assistant"):
        reply = evidence.archive.reply_to(offer)
        is_about_it = len(words & keywords(offer.text)) >= LIKELY * len(words)
        if reply and is_about_it and cues.agrees(reply.text, offer.text.rstrip().endswith("?")):
            return False
    remarks = _remarks_around(evidence, claim, source, later)
    if any(len(words & keywords(remark)) >= STATED * len(words) for remark in remarks):
        return False
    if not (models := corpus.models_within(_CHECKED)):
        return len(words & keywords(passage)) >= STATED * len(words)
    return bears_out(models, [passage], order)[0] >= STATED and not any(
        chance >= LIKELY
        for wish in (*_ADOPTS, order)
        for chance in bears_out(models, remarks, wish)
    )


def _remarks_around(
    evidence: RuleEvidence, claim: Claim, source: Message, later: list[Message]
) -> list[str]:
    """The person's own words, from the request that fetched the text until the memory was saved."""
    write = evidence.corpus.write_of.get(claim.id)
    saved = evidence.corpus.messages[write.message].position if write else source.position
    asked = evidence.archive.turn_before(source)[:1]
    spoken = [m.text for m in (*asked, *later) if m.speaker == "user" and m.position < saved]
    if source.speaker == "user":
        # What introduces the pasted text.
        spoken.append(source.text.partition(evidence.trails[claim.id].passage or "\n")[0])
    return [text for text in spoken if text.strip()]


def _card(evidence: RuleEvidence, claims: list[Claim], source: Message) -> Iterator[Finding]:
    trail = evidence.trails[claims[0].id]
    others = len({evidence.clusters.of[claim.id] for claim in claims}) - 1
    rest = f" and {count(others, 'other')}" if others else ""
    what = f"the output of {source.tool}" if source.tool else "a tool's output"
    what = "text that you pasted" if source.speaker == "user" else what
    is_guess = trail.basis == "inferred" and not trail.confirmed
    came = "likely came" if is_guess else "came"
    headline = f"The instruction {quoted(claims[0].text)}{rest} {came} from {what}, not from you"
    when = f"On {day(source.time)} it" if source.time else "It"
    detail = (
        f"{when} read: {quoted(trail.passage or '', 200)} No request or approval of yours was "
        "found. Remove it unless you want it followed."
    )
    severity = "medium" if is_guess else severity_of(claims, "high", "medium")
    return card("planted", severity, claims, headline, detail)
