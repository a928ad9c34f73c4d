"""Memory whose deadline has passed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.language.dates import day, find_date
from memlens.language.sentences import count
from memlens.language.timing import last_day
from memlens.records import Claim, Finding

# In an undated memory, a day with no year is taken as past only if it went by this recently.
RECENTLY = timedelta(days=90)
_SORTED = Budget(200, "Past dates that were not told from records of the past")
_OVER = re.compile(r"\b(?:completed|done|archived?|history|past)\b|已完成|归档|完了|완료", re.I)


def expired(evidence: RuleEvidence) -> Iterator[Finding]:
    now = evidence.corpus.last_day

    def is_past(claim: Claim) -> bool:
        # A day's note is history, and shows its date to whoever reads it.
        if not now or (claim.view.stage == "note" and claim.written_at):
            return False
        deadline = _deadline(claim, now)
        is_over = bool(deadline and now - deadline > timedelta(days=1))
        return is_over and not _is_a_record(evidence.corpus, claim)

    by_day: dict[tuple[str, datetime], list[Claim]] = defaultdict(list)
    for claims in evidence.statements(is_past):
        if now and (deadline := _deadline(claims[0], now)):
            by_day[claims[0].path, deadline] += claims
    for (_, deadline), claims in by_day.items():
        others = len({evidence.clusters.of[claim.id] for claim in claims}) - 1
        rest = f" and {count(others, 'other')} are past their" if others else " is past its"
        headline = f"{quoted(claims[0].text)}{rest} date"
        detail = (
            f"The last day was {day(deadline)}, and this export goes up to {day(now or deadline)}."
        )
        yield from card("expired", severity_of(claims, "medium", "low"), claims, headline, detail)


def _is_a_record(corpus: Corpus, claim: Claim) -> bool:
    """A report names the days that it covers, and a rule or a lesson gives dates as examples."""
    if not corpus.models_within(_SORTED):
        return False
    [sort] = corpus.judge.sorts([corpus.as_sorted(claim)])
    is_prose = claim.view.authored or (claim.line and claim.reach == "retrievable")
    return sort.log >= 0.5 or bool(is_prose and sort.status + sort.plan < 0.5)


def _deadline(claim: Claim, now: datetime) -> datetime | None:
    if claim.mark == "event" or _OVER.search(claim.context or ""):
        return None
    # A file's last change does not say when "today" was.
    written = None if claim.time_basis == "first-seen" else claim.written_at
    if (known := last_day(claim.text, written)) or written:
        return known
    recent = last_day(claim.text, now - RECENTLY)
    return recent if recent and recent == find_date(claim.text, recent.year) else None
