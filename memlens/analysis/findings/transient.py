"""What was true for a moment, and loads in every session for ever."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from statistics import fmean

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

# The least chances of being passing: for an entry alone, for one that is dated, for a section's
# entries on average, and for an entry in such a section.
ALONE, DATED, SECTION, IN_A_SECTION = 0.95, 0.75, 0.65, 0.4
FEWEST_IN_A_SECTION = 3
# A status this recent may still hold.
FRESH = timedelta(days=7)
# In characters: passing entries that take less room are a trifle.
WORTH_MOVING = 150
NAMED_SECTIONS = 4
_ANY_DAY = datetime(2001, 1, 1)


def transient(evidence: RuleEvidence, reported: set[str]) -> Iterator[Finding]:
    """A card for each file. `reported` are entries with a more exact finding."""
    corpus = evidence.corpus
    empty = list(_empty_headings(corpus, reported))
    reported = reported | {finding.claim for finding in empty}
    sections: dict[tuple[str, tuple[str, ...]], list[Claim]] = defaultdict(list)
    for claim in corpus.progress.each(corpus.records.claims):
        if corpus.is_in_prompt(claim) and not claim.mark and APPROVED_RULE not in claim.text:
            sections[claim.path, _headings(corpus, claim)].append(claim)
    passing: dict[str, list[Claim]] = defaultdict(list)
    adrift: dict[str, list[Claim]] = defaultdict(list)
    for (path, _), claims in sections.items():
        is_passing = _is_passing_section(corpus, claims)
        for claim in (claim for claim in claims if claim.id not in reported):
            if _is_adrift(corpus, claim):
                is_log = is_passing and not last_day(claim.text, _ANY_DAY)
                (passing if is_log else adrift)[path].append(claim)
            elif _is_passing(corpus, claim, is_passing):
                passing[path].append(claim)
    for claims in passing.values():
        yield from _passing_card(corpus, claims)
    for claims in adrift.values():
        yield from _adrift_card(claims)
    yield from empty


def _is_passing_section(corpus: Corpus, section: list[Claim]) -> bool:
    """A terse line says little alone, so its neighbours count too."""
    chances = [corpus.sorts[claim.id].passing for claim in section if claim.id in corpus.sorts]
    is_section = bool(_headings(corpus, section[0])) and len(chances) >= FEWEST_IN_A_SECTION
    return is_section and fmean(chances) >= SECTION


def _is_passing(corpus: Corpus, claim: Claim, in_passing_section: bool) -> bool:
    # Instructions quote statuses as examples, so a lone line there is let be.
    if claim.id not in corpus.sorts or (claim.view.authored and not in_passing_section):
        return False
    # An index line that says what its file covers reads like a log.
    if claim.view.mirrors and claim.line and corpus.sorts[claim.id].status < DATED:
        return False
    sort, when = corpus.sorts[claim.id], _date(corpus, claim)
    if sort.passing < (IN_A_SECTION if in_passing_section else DATED if when else ALONE):
        return False
    if sort.log > sort.status + sort.plan:
        return True
    if when and corpus.last_day:
        return corpus.last_day - when > FRESH
    # An open task with no date may well be meant.
    return sort.plan < 0.5


def _is_adrift(corpus: Corpus, claim: Claim) -> bool:
    """Whether it plans for "tomorrow", and a session is not told when it was written."""
    if claim.view.authored or not (claim.line and relative_time(claim.text)):
        return False
    if any(map(find_date, (claim.text, *corpus.headed(claim).titles))):
        return False
    if sort := corpus.sorts.get(claim.id):
        return sort.passing >= SECTION
    return bool(last_day(claim.text, _ANY_DAY)) and not corpus.is_instruction(claim)


def _date(corpus: Corpus, claim: Claim) -> datetime | None:
    return find_date(claim.text) or section_day(corpus, claim) or claim.written_at


def _headings(corpus: Corpus, claim: Claim) -> tuple[str, ...]:
    return corpus.outlines.position(claim.path, claim.line).headings


def _passing_card(corpus: Corpus, claims: list[Claim]) -> Iterator[Finding]:
    headline = f"{quoted(claims[0].text, 80)} seems to be a passing status or a work log"
    if claims[1:]:
        headline = f"{len(claims):,} entries in {claims[0].path} seem to be statuses and work logs"
    length = sum(len(claim.text) for claim in claims)
    detail = (
        "What was true at one moment loads in every session, as if it still were. "
        f"That is {count(length, 'character')}"
    )
    under = Counter(title for claim in claims for title in _headings(corpus, claim)[-1:])
    if claims[1:] and under:
        names = [quoted(plain(title), 40) for title, _ in under.most_common(NAMED_SECTIONS)]
        others = [count(len(under) - len(names), "other heading")] * (len(under) > len(names))
        detail += f", under {listed([*names, *others])}"
    if dates := list(filter(None, (_date(corpus, claim) for claim in claims))):
        detail += f", going back to {day(min(dates))}"
    severity: Severity = "medium" if length >= WORTH_MOVING else "low"
    return card("transient", severity, claims, headline, f"{detail}.")


def _adrift_card(claims: list[Claim]) -> Iterator[Finding]:
    others = f" and {count(len(claims) - 1, 'other')} give" if claims[1:] else " gives"
    headline = f"{quoted(claims[0].text, 80)}{others} no date to count from"
    detail = (
        f"The assistant reads “{relative_time(claims[0].text)}” afresh in every session, so that "
        "time never passes. Write the date, or remove the entry."
    )
    return card("transient", "medium", claims, headline, detail)


def _empty_headings(corpus: Corpus, reported: set[str]) -> Iterator[Finding]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for claim in corpus.records.claims:
        is_label = claim.native_id and claim.text.endswith((":", "："))
        if (claim.mark == "debris" or is_label) and corpus.is_in_prompt(claim):
            by_path[claim.path] += [claim] * (claim.id not in reported)
    for path, claims in by_path.items():
        if claims:
            headline = f"{len(claims):,} headings in {path} have nothing under them"
            if not claims[1:]:
                headline = f"The heading {quoted(claims[0].text, 80)} has nothing under it"
            detail = "An empty heading loads in every session, and tells the assistant nothing."
            yield from card("transient", "low", claims, headline, detail)
