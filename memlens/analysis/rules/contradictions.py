"""Memory that disagrees with a correction, or with itself."""

from collections.abc import Iterator
from datetime import datetime

from memlens.analysis.corrections import Correction
from memlens.analysis.rules.base import Evidence, by_reach, card, quoted, severity_of
from memlens.language.dates import day
from memlens.language.sentences import count, listed
from memlens.records import Claim, Finding, Severity

_AUTHORITY = ("assistant", "unknown", "evidence", "user")


def stale_copies(evidence: Evidence) -> Iterator[Finding]:
    reported: set[str] = set()
    found = evidence.corrections.found
    for correction in sorted(
        found, key=lambda c: (c.definite, c.time or datetime.min), reverse=True
    ):
        survivors = by_reach([claim for claim in correction.survivors if claim.id not in reported])
        if not survivors:
            continue
        reported.update(claim.id for claim in survivors)
        # A dated note is expected to keep what was true on its day.
        only_notes = all(evidence.corpus.view(claim).stage == "note" for claim in survivors)
        severity: Severity = "high" if correction.definite and not only_notes else "medium"
        verb = "corrected" if correction.definite else "replaced" if correction.new else "removed"
        copies = count(len(survivors), "copy survives", "copies survive")
        headline = f"{quoted(correction.old.text)} was {verb}, but {copies}"
        detail = _what_happened(evidence, correction, survivors)
        yield from card("stale-copy", severity, survivors, headline, detail, correction.new)


def _what_happened(evidence: Evidence, correction: Correction, survivors: list[Claim]) -> str:
    when = f"On {day(correction.time)} it" if correction.time else "It"
    if correction.new:
        event = f"{when} was replaced by {quoted(correction.new.text, 160)}"
    else:
        event = f"{when} was taken out of {correction.old.path}."
    places = listed(sorted({evidence.corpus.view(claim).title for claim in survivors}))
    return f"{event} The old version is still in {places}."


def conflicts(evidence: Evidence) -> Iterator[Finding]:
    stale = {claim.id for found in evidence.corrections.found for claim in found.survivors}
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
        if all(evidence.corpus.view(claim).stage == "note" for claim in claims):
            severity = "low"
        verb = "disagree" if conflict.evident else "seem to disagree"
        headline = (
            f"Two memories {verb}: {quoted(older[0].text, 70)} and {quoted(newer[0].text, 70)}"
        )
        likelier, detail = _likelier(evidence, newer, older, conflict.dated)
        if older[0].writer and newer[0].writer and older[0].writer != newer[0].writer:
            detail += f" The first is by {older[0].writer}, and the second by {newer[0].writer}."
        yield from card("conflict", severity, claims, headline, detail, likelier)


def _likelier(
    evidence: Evidence, newer: list[Claim], older: list[Claim], dated: bool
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


def _authority(evidence: Evidence, claims: list[Claim]) -> int:
    return max(_AUTHORITY.index(evidence.trails[claim.id].origin) for claim in claims)
