"""Drafts rules from the preferences, boundaries and corrections that an export holds."""

import re
from collections.abc import Iterator

from memlens.language.dates import day
from memlens.language.secrets import has_secret
from memlens.records import Claim, Origin
from memlens.records.conclusions import APPROVED_RULE
from memlens.reports.trail import replacements, trail
from memlens.review.cases import Case, cases
from memlens.review.following import current_reviews, in_force
from memlens.review.guide_rules import GUIDE, LONGEST_RULE, GuideRule, RuleEvidence
from memlens.review.imports import digest, same_assistant, sighting
from memlens.review.reviews import FIXING, Review
from memlens.review.storage import one_line
from memlens.review.worksheet import is_guess, passage_of
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

AT_A_TIME = 12
MOST_EVIDENCE = 12
_UNFIT = ("junk", "secret", "personal-data", "expired", "withheld")
_KINDS = ("preference", "boundary", "correction", "feedback")
_HEADING = re.compile(r"preference|boundar|friction|guide|rules|style|personali[sz]ation", re.I)
_PREFERENCE = re.compile(
    r"\b(?:prefers?|preferred|wants?|dislikes?|hates?|avoids?|expects?|always|never|by default"
    r"|ask(?:s|ed) for|do not|don't|should|must)\b",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"(?:please|use|keep|give|ask|send|say|write|reply|answer|explain|show|run|check|skip|call"
    r"|address|format|cite|be)\b(?! is\b| are\b|:)",
    re.IGNORECASE,
)


def draft_rules(snapshot: Snapshot, most: int = AT_A_TIME) -> list[GuideRule]:
    """Add the best few that the guide lacks, as drafts. A retired rule is not drafted again."""
    reviews = [r for r in current_reviews(snapshot) if same_assistant(r.seen, snapshot)]
    added: list[GuideRule] = []
    with GUIDE.changing() as rules:
        known = {wording for rule in rules for wording in (*rule.wordings, digest(rule.text))}
        for rule in _candidates(snapshot, reviews):
            own = {*rule.wordings, digest(rule.text)}
            is_fit = len(rule.text) <= LONGEST_RULE and not has_secret(rule.text)
            if len(added) >= most:
                break
            if is_fit and known.isdisjoint(own):
                known |= own
                added.append(rule)
        rules += added
    return added


def rule_text_of(review: Review) -> str | None:
    """The rule that a decision makes. A claim to be forgotten must not be repeated in one."""
    if review.decision == "ask":
        return f"Ask before relying on this: {one_line(review.claim)}"
    return review.wording or None


def _candidates(snapshot: Snapshot, reviews: list[Review]) -> Iterator[GuideRule]:
    for review in reviews:
        if (text := rule_text_of(review)) and not review.reopened:
            yield _from_review(snapshot, review, text)
    doubted = {w for r in reviews if r.decision in (*FIXING, "ask") for w in r.wordings}
    corrections = {new.id for _, new in replacements(snapshot)}
    guidance = dict.fromkeys(
        cases(snapshot).of(memory)
        for memory in inventory(snapshot).memories
        if _is_guidance(memory, memory.id in corrections)
    )
    fit = (
        c for c in guidance if not (c.against or c.has(*_UNFIT)) and doubted.isdisjoint(c.wordings)
    )
    for case in sorted(fit, key=lambda c: (_origin(c) != "user", c.memory.reach != "standing")):
        if not _is_outdated(snapshot, case):
            yield _from_memory(snapshot, case)


def _is_guidance(memory: Claim, is_correction: bool) -> bool:
    is_live = memory.status == "current" and memory.reach != "stored" and not memory.recheck
    # Steps of a procedure are not about the person, and an exported rule is not its own evidence.
    is_step = memory.view.role == "instructions" and memory.reach == "retrievable"
    is_reason = (memory.context or "").casefold() == "why"
    if not is_live or is_step or is_reason or memory.about or APPROVED_RULE in memory.text:
        return False
    is_filed = memory.kind in _KINDS or bool(_HEADING.search(memory.context or ""))
    is_worded = _PREFERENCE.search(memory.text) or _INSTRUCTION.match(memory.text)
    return is_correction or is_filed or bool(is_worded)


def _is_outdated(snapshot: Snapshot, case: Case) -> bool:
    return any(old is case.memory for old, _ in replacements(snapshot, case.memory.id))


def _origin(case: Case) -> Origin:
    """Whose word it is. What overreaches, or stands only in a summary, is the assistant's."""
    origins = {copy.origin for copy in case.copies}
    if case.has("overreach"):
        return "assistant"
    known: tuple[Origin, ...] = ("user", "evidence", "assistant")
    only_derived = all(copy.view.stage == "derived" for copy in case.copies)
    return next((o for o in known if o in origins), "assistant" if only_derived else "unknown")


def _evidence(snapshot: Snapshot, copies: list[Claim]) -> list[RuleEvidence]:
    # One copy of each origin comes first, so that a cut list still counts them.
    firsts = {copy.evidence: copy for copy in reversed(copies)}
    ordered = sorted(copies, key=lambda copy: firsts[copy.evidence] is not copy)
    return [
        RuleEvidence(
            text=copy.statement,
            place=copy.place,
            source=copy.evidence if copy.origin != "unknown" else None,
            passage=passage_of(trail(snapshot, copy)) if firsts[copy.evidence] is copy else "",
        )
        for copy in ordered[:MOST_EVIDENCE]
    ]


def _from_memory(snapshot: Snapshot, case: Case) -> GuideRule:
    copies = [copy for copy in case.copies if APPROVED_RULE not in copy.text]
    case = Case(copies[0], copies, case.problems)
    memory, origin = case.memory, _origin(case)
    traced = [copy for copy in case.copies if copy.origin == origin]
    weak = (
        p for p in case.problems if p.rule in ("overreach", "assistant-only", "broken-reference")
    )
    caution = next((f"{problem.headline}. {problem.detail}" for problem in weak), None)
    rule = GuideRule(
        text=one_line(memory.statement),
        origin=origin,
        likely=bool(traced) and all(map(is_guess, traced)),
        scope=_scope(snapshot, memory.project, memory.owner),
        evidence=_evidence(snapshot, case.copies),
        caution=caution,
        wordings=case.wordings,
        owner=memory.owner,
        seen=sighting(snapshot),
        doubts=list(case.findings),
    )
    rule.revisit = _reason_to_revisit(rule)
    rule.record(f"Drafted from the import “{snapshot.name}”.")
    return rule


def _from_review(snapshot: Snapshot, review: Review, text: str) -> GuideRule:
    when = f" of {day(review.decided_at)}" if review.decided_at else ""
    rule = GuideRule(text=text, origin="user", review=review.id, owner=review.owner)
    rule.scope = _scope(snapshot, None, review.owner)
    copies = in_force(snapshot, [digest(text)], review.owner)
    # Accepting a wording that already traces to the person adds no origin.
    source = None if any(copy.origin == "user" for copy in copies) else review.id
    decision = RuleEvidence(text=text, place=f"Your review{when}", source=source)
    rule.evidence = [decision, *_evidence(snapshot, copies)]
    rule.revisit = "When you decide otherwise about the memory behind it."
    rule.record("Drafted from your review.")
    return rule


def _scope(snapshot: Snapshot, project: str | None, owner: str | None) -> str:
    """Where a rule applies, so that one project's or profile's does not bind the others."""
    if project:
        return f"the project {project}"
    return owner if owner and inventory(snapshot).owners[1:] else ""


def _reason_to_revisit(rule: GuideRule) -> str:
    if rule.origin in ("assistant", "unknown"):
        return "Whenever it gets in your way: no request of yours was found for it."
    if rule.origin == "evidence":
        return "When its outside source changes."
    return "When your work or your wishes change."
