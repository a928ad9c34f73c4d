"""Memory that should be cleared out: past deadlines and repeats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.language.dates import day, find_date
from memlens.language.sentences import count
from memlens.language.timing import last_day
from memlens.language.words import keywords
from memlens.records import Claim, Finding
from memlens.records.conclusions import APPROVED_RULE

# In an undated memory, a day with no year is taken as past only if it went by this recently.
RECENTLY = timedelta(days=90)
# A statement that is a small part of a longer one is not a repeat of it.
SHARE_OF_REPEAT = 0.6
WORDINGS_TRIED = 20
_READ = Budget(60, "Repeats under different headings that were not compared")
_PATH = re.compile(r"(?<![\w.~/-])[\w.~-]*/[\w./~-]+", re.ASCII)
_OVER = re.compile(r"\b(?:completed|done|archived?|history|past)\b|已完成|归档|完了|완료", re.I)


def expired(evidence: RuleEvidence) -> Iterator[Finding]:
    records = evidence.corpus.records
    times = [*(m.time for m in records.messages), *(c.written_at for c in records.claims)]
    # Judged by the export's own last date, so that the result does not depend on today's.
    now = max(filter(None, times), default=None)

    def is_past(claim: Claim) -> bool:
        # A day's note is history, and shows its date to whoever reads it.
        if not now or (claim.view.stage == "note" and claim.written_at):
            return False
        deadline = _deadline(claim, now)
        return bool(deadline and now - deadline > timedelta(days=1))

    for claims in evidence.statements(is_past):
        if now and (deadline := _deadline(claims[0], now)):
            headline = f"{quoted(claims[0].text)} is past its date"
            detail = f"Its last day was {day(deadline)}, and this export goes up to {day(now)}."
            yield from card(
                "expired", severity_of(claims, "medium", "low"), claims, headline, detail
            )


def _deadline(claim: Claim, now: datetime) -> datetime | None:
    if claim.mark == "event" or _OVER.search(claim.context or ""):
        return None
    if (known := last_day(claim.text, claim.written_at)) or claim.written_at:
        return known
    recent = last_day(claim.text, now - RECENTLY)
    return recent if recent and recent == find_date(claim.text, recent.year) else None


def duplicates(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus = evidence.corpus

    def takes_room(claim: Claim) -> bool:
        view = claim.view
        loads = claim.reach in ("standing", "unknown") and view.stage == "memory"
        return loads and not (view.mirrors or view.authored or APPROVED_RULE in claim.text)

    for copies in evidence.statements(takes_room, copies=2):
        by_owner: dict[tuple[str | None, ...], list[Claim]] = defaultdict(list)
        for claim in copies:
            by_owner[claim.layout, claim.owner, claim.project].append(claim)
        for claims in (repeats for own in by_owner.values() for repeats in _repeats(corpus, own)):
            lengths = sorted(len(claim.text) for claim in claims)
            headline = f"{quoted(claims[0].text)} is stored {len(claims)} times"
            detail = (
                f"The repeats take up {count(sum(lengths[:-1]), 'character')}, and a correction "
                "to one will miss the others."
            )
            yield from card("duplicate", "low", claims, headline, detail)


def _repeats(corpus: Corpus, copies: list[Claim]) -> list[list[Claim]]:
    groups: list[list[Claim]] = []
    for claim in copies:
        alike = (group for group in groups[:WORDINGS_TRIED] if _is_repeat(group[0], claim))
        if group := next(
            (group for group in alike if _share_a_subject(corpus, group[0], claim)), None
        ):
            group.append(claim)
        else:
            groups.append([claim])
    return [group for group in groups if len(group) > 1]


def _share_a_subject(corpus: Corpus, first: Claim, second: Claim) -> bool:
    """Whether two repeats are about one subject. Under two headings, the reader decides."""
    ours, theirs = corpus.headed(first), corpus.headed(second)
    if not corpus.judge.models or ours.titles == theirs.titles:
        return True
    return corpus.affords(_READ) and corpus.judge.relations([(ours, theirs)]) == ["same"]


def _is_repeat(first: Claim, second: Claim) -> bool:
    # Two statements about one file or address share all its words, and may say different things.
    ours, theirs = (keywords(_PATH.sub(" ", claim.text)) for claim in (first, second))
    longer = max(len(ours), len(theirs))
    # "Status: active" under two headings says two things.
    is_fragment = longer <= 3 and not re.search(r"\w[.。]$", first.text)
    apart = first.context and second.context and first.context != second.context
    differ = ours - theirs and theirs - ours
    if is_fragment and (differ or (apart and first.path == second.path)):
        return False
    return len(ours & theirs) >= SHARE_OF_REPEAT * longer
