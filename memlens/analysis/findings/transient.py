"""What was true for a moment, and loads in every session for ever."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from statistics import fmean
from typing import Literal

from memlens.analysis.corpus import Corpus
from memlens.analysis.findings.base import RuleEvidence, card, quoted
from memlens.analysis.rivals import section_day
from memlens.language.dates import day, find_date
from memlens.language.periods import relative_time
from memlens.language.sentences import count, listed
from memlens.language.timing import last_day
from memlens.reading.markdown import plain
from memlens.records import Claim, Finding, Severity
from memlens.records.conclusions import APPROVED_RULE

Kind = Literal["status", "log", "relative"]
_CALLED: dict[Kind, tuple[str, str, str]] = {
    "status": (
        "is a passing status",
        "passing statuses, readings and to-dos",
        "This was true at one moment, and the assistant is told it as if it still were.",
    ),
    "log": (
        "is a report of finished work",
        "reports of finished work",
        "A log belongs in a note that is looked up when it is needed.",
    ),
    "relative": (
        "counts from a day that it does not give",
        "entries with words such as “tomorrow” and no date",
        "The assistant counts from the day of each new session, so that day never passes.",
    ),
}
# The least chances of being passing: for an entry alone, for a section's entries on average, and
# for an entry in such a section.
ALONE, SECTION, IN_A_SECTION = 0.95, 0.65, 0.4
FEWEST_IN_A_SECTION = 3
# A status this recent may still hold.
FRESH = timedelta(days=7)
# In characters: passing entries that take less room are a trifle.
WORTH_MOVING = 150
NAMED_SECTIONS = 4
_ANY_DAY = datetime(2001, 1, 1)


def transient(evidence: RuleEvidence, reported: set[str]) -> Iterator[Finding]:
    """One card for each kind in each file. `reported` are entries with a more exact finding."""
    corpus = evidence.corpus
    sections: dict[tuple[str, tuple[str, ...]], list[Claim]] = defaultdict(list)
    for claim in corpus.progress.each(corpus.records.claims):
        if corpus.is_in_prompt(claim) and not claim.mark and APPROVED_RULE not in claim.text:
            sections[claim.path, _headings(corpus, claim)].append(claim)
    by_kind: dict[tuple[str, Kind], list[Claim]] = defaultdict(list)
    for (path, _), claims in sections.items():
        for claim, kind in _passing(corpus, claims):
            if claim.id not in reported:
                by_kind[path, kind].append(claim)
    for (path, kind), claims in by_kind.items():
        yield from _card(corpus, path, kind, claims)
    yield from _empty_headings(corpus, reported)


def _passing(corpus: Corpus, section: list[Claim]) -> Iterator[tuple[Claim, Kind]]:
    """A terse line says little alone, so its neighbours count too."""
    sorts = {claim: corpus.sorts[claim.id] for claim in section if claim.id in corpus.sorts}
    is_passing = (
        bool(_headings(corpus, section[0]))
        and len(sorts) >= FEWEST_IN_A_SECTION
        and fmean(sort.passing for sort in sorts.values()) >= SECTION
    )
    is_log = sum(sort.log - sort.status - sort.plan for sort in sorts.values()) > 0
    for claim in section:
        sort = sorts.get(claim)
        if _is_adrift(corpus, claim):
            yield claim, "relative"
        elif not sort:
            continue
        elif is_passing and sort.passing >= IN_A_SECTION and (is_log or _is_old(corpus, claim)):
            yield claim, "log" if is_log else "status"
        # Instructions quote statuses as examples, so a lone line there is let be.
        elif sort.passing >= ALONE and not (is_passing or claim.view.authored):
            if sort.log > 0.5:
                yield claim, "log"
            elif _is_old(corpus, claim):
                yield claim, "status"


def _is_adrift(corpus: Corpus, claim: Claim) -> bool:
    """Whether it plans for "tomorrow", and a session is not told when it was written."""
    if claim.view.authored or not (claim.line and relative_time(claim.text)):
        return False
    if any(map(find_date, (claim.text, *corpus.headed(claim).titles))):
        return False
    if sort := corpus.sorts.get(claim.id):
        return sort.passing >= SECTION
    return bool(last_day(claim.text, _ANY_DAY)) and not corpus.is_instruction(claim)


def _is_old(corpus: Corpus, claim: Claim) -> bool:
    """Whether a status or a task may be out of date. An open task with no date may be meant."""
    when, sort = _date(corpus, claim), corpus.sorts[claim.id]
    if when and corpus.last_day:
        return corpus.last_day - when > FRESH
    return sort.plan < 0.5


def _date(corpus: Corpus, claim: Claim) -> datetime | None:
    named = find_date(claim.text) or section_day(corpus, claim)
    return max(filter(None, (named, claim.written_at)), default=None)


def _headings(corpus: Corpus, claim: Claim) -> tuple[str, ...]:
    return corpus.outlines.position(claim.path, claim.line).headings


def _card(corpus: Corpus, path: str, kind: Kind, claims: list[Claim]) -> Iterator[Finding]:
    single, several, why = _CALLED[kind]
    length = sum(len(claim.text) for claim in claims)
    headline = f"{quoted(claims[0].text, 80)} {single}, and loads in every session"
    if claims[1:]:
        headline = f"{len(claims):,} {several} load from {path} in every session"
    detail = f"{why} That is {count(length, 'character')}"
    under = Counter(title for claim in claims for title in _headings(corpus, claim)[-1:])
    if claims[1:] and under:
        names = [quoted(plain(title), 40) for title, _ in under.most_common(NAMED_SECTIONS)]
        others = [count(len(under) - len(names), "other heading")] * (len(under) > len(names))
        detail += f", under {listed([*names, *others])}"
    if dates := list(filter(None, (_date(corpus, claim) for claim in claims))):
        detail += f", going back to {day(min(dates))}"
    severity: Severity = "medium" if length >= WORTH_MOVING or kind == "relative" else "low"
    return card("transient", severity, claims, headline, f"{detail}.")


def _empty_headings(corpus: Corpus, reported: set[str]) -> Iterator[Finding]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for claim in corpus.records.claims:
        is_label = claim.text.endswith((":", "：")) and not claim.view.authored
        if (claim.mark == "debris" or is_label) and corpus.is_in_prompt(claim):
            by_path[claim.path] += [claim] * (claim.id not in reported)
    for path, claims in by_path.items():
        if claims:
            headline = f"{len(claims):,} headings in {path} have nothing under them"
            if not claims[1:]:
                headline = f"The heading {quoted(claims[0].text, 80)} has nothing under it"
            detail = "An empty heading loads in every session, and tells the assistant nothing."
            yield from card("transient", "low", claims, headline, detail)
