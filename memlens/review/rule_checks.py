"""Sends a rule back for review when its evidence is corrected or disappears."""

from memlens.review.cases import cases
from memlens.review.drafting import rule_text_of
from memlens.review.following import current_reviews, in_force, new_doubt, what_became_of
from memlens.review.guide_rules import GUIDE, GuideRule
from memlens.review.imports import Imports, sighting
from memlens.review.reviews import DECISIONS, FIXING, Review
from memlens.store.snapshot import Snapshot

_GONE, _UNSOURCED = "gone", "source gone"


def current_rules(at_hand: Snapshot | None = None) -> list[GuideRule]:
    """Every rule, checked against every review and import."""
    reviews, imports = current_reviews(at_hand), Imports(at_hand)
    with GUIDE.changing() as rules:
        for rule in rules:
            for review in reviews:
                _check_review(rule, review)
            if rule.seen:
                for snapshot in imports.after(rule.seen, rule.checked):
                    _check_import(rule, snapshot)
                rule.checked = max(rule.checked, imports.newest)
    return rules


def _check_review(rule: GuideRule, review: Review) -> None:
    if not review.decision:
        return
    decided, name = DECISIONS[review.decision].lower(), f"{review.id} {review.decided_at}"
    if review.id == rule.review:
        if rule_text_of(review) != rule.evidence[0].text:
            _send_back_once(rule, name, f"You have changed the decision behind it, to: {decided}.")
        # A claim that returns, or is due, is no reason to doubt its correction.
        elif review.reopened and not review.held:
            _send_back_once(rule, f"{name} reopened", f"Its review was reopened. {review.reopened}")
    elif review.decision in (*FIXING, "ask") and {*review.wordings} & {*rule.wordings}:
        _send_back_once(rule, name, f"You reviewed the memory behind it, and decided: {decided}.")


def _check_import(rule: GuideRule, snapshot: Snapshot) -> None:
    lead, rule.seen = f"In the import “{snapshot.name}”,", sighting(snapshot)
    copies = in_force(snapshot, rule.wordings, rule.owner)
    if not copies:
        fate = what_became_of(snapshot, rule.evidence[0].text, rule.wordings, rule.owner)
        _send_back_once(rule, _GONE, f"{lead} the memory behind it {fate}")
        return
    rule.doubts = [doubt for doubt in rule.doubts if doubt != _GONE]
    for case in dict.fromkeys(map(cases(snapshot).of, copies)):
        if doubt := new_doubt(case, rule.doubts):
            _send_back(rule, f"{lead} the memory behind it is contradicted. {doubt}")
            rule.doubts += case.findings
    # An export without conversations cannot show that one was deleted.
    is_untraced = all(copy.origin == "unknown" for copy in copies)
    if rule.origins and is_untraced and snapshot.manifest.messages:
        _send_back_once(rule, _UNSOURCED, f"{lead} its source can no longer be found.")


def _send_back_once(rule: GuideRule, doubt: str, reason: str) -> None:
    if doubt not in rule.doubts:
        rule.doubts.append(doubt)
        _send_back(rule, reason)


def _send_back(rule: GuideRule, reason: str) -> None:
    rule.caution = reason
    if rule.state == "approved":
        rule.state = "draft"
        rule.record(f"Sent back for review. {reason}")
