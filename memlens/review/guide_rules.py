"""The guide's rules. Only the person moves one to `approved`."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from memlens.errors import MemlensError
from memlens.language.secrets import has_secret
from memlens.records import Origin
from memlens.records.conclusions import APPROVED_RULE
from memlens.review.imports import Sighting, digest
from memlens.review.storage import Event, StoredList, now, one_line

RuleState = Literal["draft", "approved", "retired"]
LONGEST_RULE = 400
# As the assistant reads them.
ORIGINS: dict[Origin, str] = {
    "user": "the user said this",
    "evidence": "outside evidence shows this",
    "assistant": "the assistant inferred this",
    "unknown": "source not recorded",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleEvidence:
    text: str
    place: str
    # The record at the end of its trail. Evidence that shares one is one origin.
    source: str | None = None
    passage: str = ""


@dataclass(slots=True, kw_only=True)
class GuideRule:
    id: str = field(default_factory=lambda: f"rule-{secrets.token_hex(4)}")
    text: str
    state: RuleState = "draft"
    origin: Origin
    # The origin was matched by wording, not cited or logged.
    likely: bool = False
    # Where it applies. Empty means everywhere.
    scope: str = ""
    revisit: str = ""
    evidence: list[RuleEvidence] = field(default_factory=list)
    # Why it needs a careful look before it is approved.
    caution: str | None = None
    approved_at: datetime | None = None
    # What it rests on: a review's decision, or memories of one assistant in these wordings.
    review: str | None = None
    wordings: list[str] = field(default_factory=list)
    owner: str | None = None
    seen: Sighting | None = None
    checked: str = ""
    # The doubts that the person has been shown, so that each sends it back only once.
    doubts: list[str] = field(default_factory=list)
    history: list[Event] = field(default_factory=list)

    @property
    def origins(self) -> int:
        return len({evidence.source for evidence in self.evidence if evidence.source})

    @property
    def scoped_text(self) -> str:
        return self.text + (f" (Applies to: {self.scope.rstrip('.')}.)" if self.scope else "")

    @property
    def label(self) -> str:
        label = ORIGINS[self.origin]
        return f"probably {label}" if self.likely and self.origin != "unknown" else label

    @property
    def line(self) -> str:
        """Exactly what the assistant is given."""
        return f"{APPROVED_RULE}{self.label}): {self.scoped_text}"

    def record(self, what: str) -> None:
        self.history.append(Event(now(), what))


GUIDE = StoredList("guide", "rule", GuideRule)


def write_rule(text: str, scope: str = "", revisit: str = "") -> GuideRule:
    """Adds a draft in the person's own words."""
    rule = GuideRule(text=_checked(text), origin="user", scope=_checked(scope, may_be_empty=True))
    rule.revisit = one_line(revisit) or "When you change your mind."
    rule.evidence = [RuleEvidence(text=rule.text, place="Written by you", source=rule.id)]
    rule.record("Written by you.")
    with GUIDE.changing() as rules:
        _refuse_repeat(rule, rules)
        rules.append(rule)
    return rule


def edit_rule(
    name: str, text: str | None = None, scope: str | None = None, revisit: str | None = None
) -> GuideRule:
    """Changes a rule. If the assistant would read it differently, it needs a new approval."""
    with GUIDE.changing() as rules:
        rule = GUIDE.pick(rules, name)
        before = rule.scoped_text
        rule.text = rule.text if text is None else _checked(text)
        rule.scope = rule.scope if scope is None else _checked(scope, may_be_empty=True)
        if rule.scoped_text != before:
            _refuse_repeat(rule, rules)
            rule.state = "draft"
            rule.record(f"Edited. It read: {before}")
        if revisit is not None and one_line(revisit) != rule.revisit:
            rule.revisit = one_line(revisit)
            rule.record("Edited the reason to revisit it.")
    return rule


def approve(name: str, as_read: str) -> GuideRule:
    """Approves a rule, if its line is still `as_read`, the one that the person was shown."""
    with GUIDE.changing() as rules:
        rule = GUIDE.pick(rules, name)
        if rule.line != as_read:
            raise MemlensError("This rule has changed since you read it. Read it again.")
        if rule.state != "approved":
            _refuse_repeat(rule, rules)
            rule.state, rule.caution, rule.approved_at = "approved", None, now()
            rule.record("Approved.")
    return rule


def retire(name: str) -> GuideRule:
    return _move(name, "retired", "Retired.")


def restore(name: str) -> GuideRule:
    return _move(name, "draft", "Made a draft again.")


def remove_rule(name: str) -> None:
    with GUIDE.changing() as rules:
        rules.remove(GUIDE.pick(rules, name))


def _move(name: str, state: RuleState, event: str) -> GuideRule:
    with GUIDE.changing() as rules:
        rule = GUIDE.pick(rules, name)
        if rule.state != state:
            rule.state = state
            rule.record(event)
    return rule


def _checked(typed: str, may_be_empty: bool = False) -> str:
    text = one_line(typed)
    if not (text or may_be_empty):
        raise MemlensError("Write the rule first.")
    if len(text) > LONGEST_RULE:
        raise MemlensError(f"Keep it within {LONGEST_RULE} characters. This has {len(text):,}.")
    if has_secret(text):
        raise MemlensError("That looks like a password or a key, which a guide must not hold.")
    return text


def _refuse_repeat(rule: GuideRule, rules: list[GuideRule]) -> None:
    for other in rules:
        is_same = digest(other.text) == digest(rule.text) and other.scope == rule.scope
        if is_same and other is not rule and other.state != "retired":
            raise MemlensError("The guide already has that rule.")
