"""Memory that holds a secret or a personal number.

Both were masked on import, so the rules go by the masks. No finding quotes the memory.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from memlens.analysis.findings.base import RuleEvidence, card
from memlens.language.secrets import DOT, MASK, is_personal, opens_a_private_key
from memlens.records import Claim, Finding

_STILL_HELD = (
    "It is masked here, but your assistant's own file still holds it, and sends it to the model."
)


def secrets(evidence: RuleEvidence) -> Iterator[Finding]:
    def holds(text: str) -> bool:
        return opens_a_private_key(text) or not all(map(is_personal, _masks(text)))

    for claims in _by_file(evidence, holds):
        headline = f"What looks like a password or a key is stored in {claims[0].path}"
        detail = f"{_STILL_HELD} Remove it there, and change the secret."
        yield from card("secret", "high", claims, headline, detail)


def personal_data(evidence: RuleEvidence) -> Iterator[Finding]:
    for claims in _by_file(evidence, lambda text: any(map(is_personal, _masks(text)))):
        headline = f"A card, bank or identity number is stored in {claims[0].path}"
        detail = f"{_STILL_HELD} Remove it there, unless the assistant needs it."
        yield from card("personal-data", "high", claims, headline, detail)


def _masks(text: str) -> list[str]:
    return MASK.findall(text) if DOT in text else []


def _by_file(evidence: RuleEvidence, holds: Callable[[str], bool]) -> Iterable[list[Claim]]:
    by_file = defaultdict(list)
    for claim in evidence.corpus.progress.each(evidence.corpus.records.claims):
        if holds(claim.text):
            by_file[claim.path].append(claim)
    return by_file.values()
