"""Memory that disagrees with a correction, or with itself."""

from collections.abc import Iterator

from memlens.analysis.copies.cards import stale_copy_card
from memlens.analysis.corpus import share_owner
from memlens.analysis.findings.base import RuleEvidence, by_reach, card, quoted, severity_of
from memlens.records import Claim, Finding

_AUTHORITY = ("assistant", "unknown", "evidence", "user")


def stale_copies(evidence: RuleEvidence) -> Iterator[Finding]:
    reported: set[str] = set()
    for followed in evidence.corrections.followed:
        correction, survivors = followed.correction, followed.survivors
        if reported.issuperset(memory.id for memory in survivors):
            continue
        reported.update(memory.id for memory in survivors)
        words = stale_copy_card(correction, followed.old, survivors)._asdict()
        for memory in survivors:
            yield Finding(
                rule="stale-copy",
                claim=memory.id,
                card=correction.id,
                related=correction.new,
                **words,
            )


def conflicts(evidence: RuleEvidence) -> Iterator[Finding]:
    stale = evidence.corrections.survivors
    reported: set[str] = set()
    for conflict in evidence.conflicts:
        newer, older = (
            by_reach([claim for claim in side if claim.id not in stale])
            for side in (conflict.newer, conflict.older)
        )
        # A value that changes daily conflicts with each of its earlier values; one card says so.
        if not (newer and older) or {newer[0].id, older[0].id} <= reported:
            continue
        claims = [*older, *newer]
        reported.update(claim.id for claim in claims)
        severity = severity_of(newer, severity_of(older, "high", "medium"), "medium")
        severity = severity if conflict.evident else "medium"
        if all(claim.view.stage == "note" for claim in claims):
            severity = "low"
        verb = "disagree" if conflict.evident else "seem to disagree"
        headline = (
            f"Two memories {verb}: {quoted(older[0].text, 70)} and {quoted(newer[0].text, 70)}"
        )
        likelier, detail = _likelier(evidence, newer, older, conflict.dated)
        if waiting := _unapplied(newer, older) or (not conflict.dated and _unapplied(older, newer)):
            likelier, behind = waiting
            severity = severity_of(behind, "high", "medium") if conflict.evident else "medium"
            verb = "has not" if conflict.evident else "seems not to have"
            headline = f"A correction {verb} reached {behind[0].path}: {quoted(likelier.text, 70)}"
            detail = f"That file still says {quoted(behind[0].text)}"
        if not share_owner(older[0].owner, newer[0].owner):
            severity = "medium"
            detail += " Each is in another agent's profile of you, so they answer differently."
        if older[0].writer and newer[0].writer and older[0].writer != newer[0].writer:
            detail += f" The first is by {older[0].writer}, and the second by {newer[0].writer}."
        yield from card("conflict", severity, claims, headline, detail, likelier)


def _unapplied(ours: list[Claim], theirs: list[Claim]) -> tuple[Claim, list[Claim]] | None:
    """A correction on our side, with the memories on theirs that it was to change."""
    correction = next((claim for claim in ours if claim.mark == "correction"), None)
    behind = [c for c in theirs if c.mark != "correction" and not c.view.authored]
    return (correction, behind) if correction and behind else None


def _likelier(
    evidence: RuleEvidence, newer: list[Claim], older: list[Claim], dated: bool
) -> tuple[Claim, str]:
    """The side to believe, and why. A later guess does not outrank what the person said."""
    ours, theirs = (_authority(evidence, side) for side in (newer, older))
    guessed = min(ours, theirs) == _AUTHORITY.index("assistant")
    if (
        ours != theirs
        and max(ours, theirs) > _AUTHORITY.index("unknown")
        and (guessed or not dated)
    ):
        best = newer[0] if ours > theirs else older[0]
        source = "you" if _AUTHORITY[max(ours, theirs)] == "user" else "outside evidence"
        other = "rests on the assistant's word" if guessed else "does not"
        return best, f"{quoted(best.text)} traces back to {source} and the other {other}."
    if dated:
        text = quoted(newer[0].text)
        return newer[0], f"{text} was written later, so it is likely the current one."
    return newer[0], "The export does not show which is newer."


def _authority(evidence: RuleEvidence, claims: list[Claim]) -> int:
    return max(_AUTHORITY.index(evidence.trails[claim.id].origin) for claim in claims)
