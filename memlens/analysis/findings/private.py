"""Memory that holds a secret or a personal number.

Both were masked on import, and a mask's keyed letters tell one from another, so the rules go by the
masks. No finding quotes the memory, or holds a mask.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from memlens.analysis.findings.base import RuleEvidence, by_reach, card
from memlens.language.secrets import DOT, MASK, is_personal, opens_a_private_key
from memlens.language.sentences import count
from memlens.records import Claim, Finding, Severity, stable_id

# In characters. A shorter value is nearly always an example: in a skill, and in any other notes.
SHORTEST_KEY, SHORTEST_PASSWORD = 24, 8
# So many likely examples share a card.
MANY_EXAMPLES = 3
_STILL_HELD = "It is masked here, but your assistant still holds it"


def secrets(evidence: RuleEvidence) -> Iterator[Finding]:
    holders = _holders(evidence, personal=False)
    examples = {mask: claims for mask, claims in holders.items() if _may_be_example(mask, claims)}
    for mask, claims in holders.items():
        if mask not in examples:
            what, advice = (
                "What looks like a password or a key",
                "Remove it, and change the secret.",
            )
            yield from _card("secret", "high", what, mask, claims, advice)
        elif len(examples) < MANY_EXAMPLES:
            what, advice = (
                "A password, or an example of one,",
                "If it is real, remove it and change it.",
            )
            yield from _card("secret", "low", what, mask, claims, advice)
    if len(examples) >= MANY_EXAMPLES:
        claims = list(dict.fromkeys(chain.from_iterable(examples.values())))
        headline = f"{len(examples)} short values in notes or skills may be passwords, or examples"
        detail = "They are masked here, but not in the files. Remove and change any that is real."
        yield from card("secret", "low", claims, headline, detail)


def _may_be_example(mask: str, claims: list[Claim]) -> bool:
    return bool(MASK.fullmatch(mask)) and all(
        claim.reach != "standing"
        and len(mask) < (SHORTEST_KEY if claim.view.authored else _shortest_in_notes(claim))
        for claim in claims
    )


def _shortest_in_notes(claim: Claim) -> int:
    return SHORTEST_PASSWORD if claim.line else 0


def personal_data(evidence: RuleEvidence) -> Iterator[Finding]:
    for mask, claims in _holders(evidence, personal=True).items():
        what, advice = (
            "A card, bank or identity number",
            "Remove it, unless the assistant needs it.",
        )
        yield from _card("personal-data", "high", what, mask, claims, advice)


def _holders(evidence: RuleEvidence, personal: bool) -> dict[str, list[Claim]]:
    """The claims that hold each secret, by its mask, or by its file if it is a private key."""
    claims = evidence.corpus.records.claims
    with_keys = {claim.path for claim in claims if opens_a_private_key(claim.text)}
    holders: dict[str, dict[str, Claim]] = defaultdict(dict)
    for claim in evidence.corpus.progress.each(claims):
        is_opening = opens_a_private_key(claim.text)
        if is_opening and not personal:
            holders[claim.path][claim.id] = claim
        for mask in _masks(claim):
            # Each line of a private key has a mask of its own.
            is_key_line = is_opening or (claim.path in with_keys and mask == claim.text)
            if is_personal(mask) == personal:
                holders[claim.path if is_key_line else mask][claim.id] = claim
    return {mask: by_reach(list(own.values())) for mask, own in holders.items()}


def _masks(claim: Claim) -> list[str]:
    return list(dict.fromkeys(MASK.findall(claim.text))) if DOT in claim.text else []


def _card(
    rule: str, severity: Severity, what: str, mask: str, claims: list[Claim], advice: str
) -> Iterator[Finding]:
    first, beside = claims[0], _masks(claims[0])
    number = beside.index(mask) + 1 if mask in beside else 0
    which = f" (no. {number} of {len(beside)} there)" if number and beside[1:] else ""
    others = f", and in {count(len(claims) - 1, 'other place')}" if claims[1:] else ""
    headline = f"{what} is stored in {first.place}{which}{others}"
    is_sent = any(claim.may_reach for claim in claims)
    detail = f"{_STILL_HELD}{', and can send it to the model' * is_sent}. {advice}"
    for finding in card(rule, severity, claims, headline, detail):
        yield replace(finding, card=stable_id("card", finding.card, number))
