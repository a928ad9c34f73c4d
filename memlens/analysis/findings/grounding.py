"""Memory whose source is missing, gone, or only the assistant."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.language.sentences import count
from memlens.language.words import keywords
from memlens.records import Claim, Finding
from memlens.records.conclusions import APPROVED_RULE

# In messages.
LOOKED_WITHIN = 3


def assistant_only(evidence: RuleEvidence) -> Iterator[Finding]:
    def by_assistant(claim: Claim) -> bool:
        if evidence.trails[claim.id].origin != "assistant":
            return False
        copies = evidence.clusters.members[evidence.clusters.of[claim.id]]
        return (
            not evidence.corpus.is_about_assistant(claim)
            and _is_doubtful(evidence, claim)
            and not claim.view.authored
            and not any(evidence.trails[c.id].origin in ("user", "evidence") for c in copies[:50])
        )

    for claims in evidence.statements(by_assistant):
        passage = evidence.trails[claims[0].id].passage
        headline = f"{quoted(claims[0].text)} rests only on the assistant's word"
        detail = "Nothing from you or from outside was found to support it."
        if passage:
            detail += f" The assistant said: {quoted(passage, 200)}"
        severity = severity_of(claims, "medium", "low")
        yield from card("assistant-only", severity, claims, headline, detail)


def _is_doubtful(evidence: RuleEvidence, claim: Claim) -> bool:
    trail, view = evidence.trails[claim.id], claim.view
    words, passage = evidence.corpus.words(claim), trail.passage or ""
    says_it = len(words & keywords(passage)) >= min(len(words), max(3, len(words) / 2))
    hedged = says_it and bool(cues.HEDGE.search(passage)) and not cues.HEDGE.search(claim.text)
    said = evidence.corpus.messages.get(trail.evidence or "")
    earlier = evidence.archive.said_before(said, LOOKED_WITHIN) if said else []
    if any(message.speaker == "tool" for message in earlier):
        # After a look at a tool's output, only an outright guess is the assistant's own.
        return hedged and view.stage != "note" and bool(cues.GUESS.search(passage))
    if view.stage == "note" and evidence.corpus.statements[claim.id].whole.is_event:
        return False
    # A diary of the assistant's work is in its own words by design. And where conversations are
    # missing, the person may have said it in one of those, unless the vendor names the source.
    named = claim.id in evidence.cited or trail.basis != "inferred"
    plainly_its_own = view.stage != "note" and (named or not view.partial_history)
    return hedged or trail.end == "quote" or plainly_its_own


def unsourced(evidence: RuleEvidence) -> Iterator[Finding]:
    # Without conversations, a missing source says nothing about the memory.
    with_messages = {m.owner for m in evidence.corpus.records.messages if not m.from_memory}

    def lacks_source(claim: Claim) -> bool:
        return (
            (claim.owner in with_messages or (claim.owner is None and bool(with_messages)))
            and evidence.trails[claim.id].end == "none"
            and not claim.view.authored
            and not claim.view.partial_history
            and APPROVED_RULE not in claim.text
        )

    by_path: dict[str, list[Claim]] = defaultdict(list)
    for copies in evidence.statements(lacks_source):
        by_path[copies[0].path] += copies
    for path, claims in by_path.items():
        others = len({evidence.clusters.of[claim.id] for claim in claims}) - 1
        rest = f" and {count(others, 'other')} in {path}" if others else ""
        headline = f"No source was found for {quoted(claims[0].text)}{rest}"
        detail = (
            "No conversation here that memory could learn from shares enough words, and no write "
            "was logged. The source may be a missing chat, a background process or a hand edit."
        )
        yield from card("unsourced", "low", claims, headline, detail)


def broken_references(evidence: RuleEvidence) -> Iterator[Finding]:
    by_problem: dict[str, list[Claim]] = defaultdict(list)
    for name, cited in evidence.cited.items():
        if cited.broken and evidence.corpus.claims[name].status == "current":
            by_problem[cited.broken[0]].append(evidence.corpus.claims[name])
    # A copy that cites nothing itself has lost the same source.
    uncited: dict[tuple[str, str | None], list[Claim]] = defaultdict(list)
    for copy in evidence.corpus.records.claims if by_problem else ():
        trail = evidence.trails[copy.id]
        if copy.id not in evidence.cited and copy.is_in_force and trail.end != "message":
            uncited[evidence.clusters.of[copy.id], trail.evidence].append(copy)
    for claims in by_problem.values():
        lost = dict.fromkeys(filter(None, (evidence.trails[claim.id].evidence for claim in claims)))
        cluster = evidence.clusters.of[claims[0].id]
        claims += [copy for source in lost for copy in uncited.get((cluster, source), [])]
    for problem, claims in by_problem.items():
        others = f" and {count(len(claims) - 1, 'other')}" if len(claims) > 1 else ""
        headline = f"The cited source is gone or changed for {quoted(claims[0].text)}{others}"
        view = claims[0].view
        # A conclusion goes on shaping answers after what it was drawn from has gone.
        concluded = view.stage == "derived" and not view.mirrors and claims[0].is_in_force
        yield from card(
            "broken-reference", "medium" if concluded else "low", claims, headline, problem
        )
