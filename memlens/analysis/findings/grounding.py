"""Memory whose source is missing, gone, or only the assistant."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from memlens.analysis import cues
from memlens.analysis.citations import CheckedCitations
from memlens.analysis.corpus import share_owner
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.language.sentences import count
from memlens.language.statement import gives_own_name
from memlens.language.words import keywords
from memlens.records import Claim, Finding
from memlens.records.conclusions import APPROVED_RULE

# In messages.
LOOKED_WITHIN = 3
_BEYOND_THE_CHATS = (
    "Memories whose source could not be checked, as the chats here may not cover them"
)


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
            is_guess = evidence.trails[claims[0].id].basis == "inferred"
            lead = "Its likely source is the assistant's" if is_guess else "The assistant said"
            detail += f" {lead}: {quoted(passage, 200)}"
        severity = severity_of(claims, "medium", "low")
        yield from card("assistant-only", severity, claims, headline, detail)


def _is_doubtful(evidence: RuleEvidence, claim: Claim) -> bool:
    trail, view = evidence.trails[claim.id], claim.view
    words, passage = evidence.corpus.words(claim), trail.passage or ""
    # A diary and its day's talk are about the same things, so they share many words by chance.
    share = 2 / 3 if view.stage == "note" and trail.basis == "inferred" else 1 / 2
    says_it = len(words & keywords(passage)) >= min(len(words), max(3, len(words) * share))
    if evidence.cited.get(claim.id, CheckedCitations()).dead_end == "file":
        # Its real source is the missing file, which may well have quoted the person.
        return False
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

    is_covered = _coverage(evidence)
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for copies in evidence.statements(lacks_source):
        if covered := list(filter(is_covered, copies)):
            by_path[covered[0].path] += covered
        else:
            evidence.corpus.note_limit(1, _BEYOND_THE_CHATS)
    for path, claims in by_path.items():
        others = len({evidence.clusters.of[claim.id] for claim in claims}) - 1
        rest = f" and {count(others, 'other')} in {path}" if others else ""
        headline = f"No source was found for {quoted(claims[0].text)}{rest}"
        detail = (
            "No conversation here that memory could learn from shares enough words, and no write "
            "was logged. The source may be a missing chat, a background process or a hand edit."
        )
        yield from card("unsourced", "low", claims, headline, detail)


def _coverage(evidence: RuleEvidence) -> Callable[[Claim], bool]:
    """A test of whether the export's conversations ought to hold a claim's source."""
    corpus = evidence.corpus
    logged = {corpus.claims[name].view.key for name in corpus.write_of}
    held = Counter(claim.view.key for claim in corpus.records.claims)
    traced = Counter(
        claim.view.key for claim in corpus.records.claims if evidence.trails[claim.id].end != "none"
    )
    days = {message.time.date() for message in evidence.archive.testimony if message.time}

    def is_covered(claim: Claim) -> bool:
        view = claim.view.key
        # It was seen to appear between two sessions.
        if claim.written_after:
            return True
        # What was in a memory when its log began is simply older, and a name comes from set-up.
        is_older = view in logged or gives_own_name(claim.text) or claim.time_basis == "first-seen"
        if claim.written_at and claim.time_basis in ("logged", "day"):
            is_older = claim.written_at.date() not in days
        return not is_older and traced[view] * 2 >= held[view]

    return is_covered


def from_another_profile(evidence: RuleEvidence) -> Iterator[Finding]:
    def heard_by(claim: Claim) -> str | None:
        trail = evidence.trails[claim.id]
        said = evidence.corpus.messages.get(trail.evidence or "")
        is_ours = not said or trail.basis != "inferred" or share_owner(said.owner, claim.owner)
        return said.owner if said and not is_ours else None

    by_route: dict[tuple[str | None, str | None, bool], list[Claim]] = defaultdict(list)
    for claims in evidence.statements(lambda claim: bool(heard_by(claim))):
        copies = evidence.clusters.members[evidence.clusters.of[claims[0].id]]
        owners = {copy.owner for copy in copies if copy.is_in_force}
        for claim in claims:
            by_route[heard_by(claim), claim.owner, heard_by(claim) in owners].append(claim)
    for (source, owner, is_copy), claims in by_route.items():
        others = f" and {count(len(claims) - 1, 'other')}" if claims[1:] else ""
        headline = (
            f"{quoted(claims[0].text)}{others} in the profile {owner} likely came from "
            f"a conversation in {source}"
        )
        detail = f"No source was found in {owner}."
        if passage := evidence.trails[claims[0].id].passage:
            detail += f" This was said in {source}: {quoted(passage, 200)}"
        if is_copy:
            detail += " Both profiles remember it, so it may have been copied on purpose."
        yield from card("unsourced", "low" if is_copy else "medium", claims, headline, detail)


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
