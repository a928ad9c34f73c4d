"""Facts and dates that their own source, which the export has, does not give."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from memlens.analysis.corpus import Budget
from memlens.analysis.findings.base import RuleEvidence, card, quoted
from memlens.analysis.findings.remarks import bears_out
from memlens.analysis.message_index import ANY_TIME, sought_words
from memlens.analysis.message_sources import ANYWHERE, CLEARLY_ALIKE
from memlens.judging.headed_text import impersonal
from memlens.language.dates import day
from memlens.language.english import is_english
from memlens.language.periods import Lean, may_name_a_time, periods
from memlens.language.sentences import sentences
from memlens.language.words import keywords
from memlens.records import Claim, Finding, Message

# A document with this share of a fact's words may well say it.
SHARE_OF_WORDS = 1 / 3
MOST_SENTENCES = 200
MAY_SUPPORT = 0.3
# Messages on each side of a source that may give its date.
NEARBY = 6
# A message's time is in UTC, and its speaker's day is not.
SLACK = timedelta(days=1)
# From this chance on, a remark may hint at its date: "at Christmas", "when I turned thirty".
HINTS = 0.7
_HINTS_AT_A_DATE = "User mentions a date, season or holiday."
_LEANS: tuple[Lean, ...] = ("past", "future")
_FACTS = Budget(100, "Facts that the models did not compare with their own document")
_DATES = Budget(50, "Dates that the reader did not look for in their source")


def facts(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus, cited = evidence.corpus, evidence.cited
    documents: dict[tuple[str | None, str], list[Message]] = defaultdict(list)
    named = {name for own in cited.values() for name in own.whole}
    for message in corpus.records.messages if named else ():
        for name in named.intersection((message.id, message.session)):
            documents[message.owner, name].append(message)
    known: dict[str, frozenset[str]] = {}

    def document_of(claim: Claim) -> list[Message]:
        names = cited[claim.id].whole if claim.id in cited else []
        return [message for name in names for message in documents[claim.owner, name]]

    def is_unsaid(claim: Claim) -> bool:
        if not (document := document_of(claim)) or evidence.trails[claim.id].confirmed:
            return False
        words = sought_words(corpus, claim)
        for message in (message for message in document if message.id not in known):
            known[message.id] = frozenset(keywords(message.text))
        shared = {word for message in document for word in words & known[message.id]}
        is_rare = len(words) >= 2 and len(shared) < SHARE_OF_WORDS * len(words)
        return is_rare and not _may_say(evidence, claim, document, bool(shared))

    for claims in evidence.statements(lambda claim: bool(document_of(claim))):
        # One document that does say it is enough.
        if all(map(is_unsaid, claims)):
            opening = document_of(claims[0])[0].text
            which = (
                "None of the conversations or documents" if claims[1:] else "Nothing in the text"
            )
            headline = f"{quoted(claims[0].text)} is not in the source that is given for it"
            detail = (
                f"{which} that it was drawn from was found to say this, so it may be made up. "
                f"{'The first' if claims[1:] else 'That text'} begins: {quoted(opening, 160)}"
            )
            yield from card("unsourced", "medium", claims, headline, detail)


def _may_say(evidence: RuleEvidence, claim: Claim, document: list[Message], shares: bool) -> bool:
    """Whether the document may say it in other words, or another conversation does."""
    corpus, words = evidence.corpus, sought_words(evidence.corpus, claim)
    # A service is shown earlier conversations too.
    elsewhere = evidence.archive.search(words, lambda m: m.owner == claim.owner, ANY_TIME, ANYWHERE)
    text = "\n".join(message.text for message in document)
    # A few words do not show their language.
    is_translated = len(text.split()) > 3 and is_english(text[:2000]) != is_english(claim.text)
    if elsewhere or is_translated:
        return True
    said = sentences(text)
    is_readable = len(said) <= MOST_SENTENCES and is_english(claim.text)
    if not (is_readable and (models := corpus.models_within(_FACTS))):
        return shares or len(words) < 3
    fact = impersonal(claim.text, corpus.people)
    likeness = models.likeness([(fact, sentence) for sentence in said])
    closest = [sentence for _, sentence in sorted(zip(likeness, said, strict=True))[-3:]]
    return (
        max(likeness, default=1) >= CLEARLY_ALIKE
        or max(bears_out(models, closest, fact)) >= MAY_SUPPORT
    )


def dates(evidence: RuleEvidence) -> Iterator[Finding]:
    def is_dated(claim: Claim) -> bool:
        trail, view = evidence.trails[claim.id], claim.view
        # With no time of its own, a date in it may only say when it was noted.
        is_timed = claim.time_basis == "logged" or trail.basis != "inferred"
        is_timed |= claim.id in evidence.cited
        is_ours = trail.origin == "user" and is_timed and not view.authored
        return is_ours and bool(claim.event_time or may_name_a_time(claim.text))

    for claims in evidence.statements(is_dated):
        claim, trail = claims[0], evidence.trails[claims[0].id]
        said = evidence.corpus.messages.get(trail.evidence or "")
        if said and said.time and (date := _invented_date(evidence, claim, said, said.time)):
            source = "likely source" if trail.basis == "inferred" else "source"
            headline = f"{quoted(claim.text)} has a date that its source does not give: {date}"
            passage = quoted(trail.passage or said.text, 200)
            detail = f"Its {source} is what you said on {day(said.time)}: {passage}"
            yield from card("unsourced", "medium", claims, headline, detail)


def _invented_date(
    evidence: RuleEvidence, claim: Claim, said: Message, when: datetime
) -> str | None:
    """The date in a claim that nothing said around its source states or implies."""
    corpus, archive = evidence.corpus, evidence.archive
    # "Tomorrow" in a memory is no date of its own, so only what has a year or a number counts.
    named = {
        claim.text[period.start : period.end]: (period.first, period.last)
        for period in periods(claim.text, when)
        if any(map(str.isdecimal, claim.text[period.start : period.end]))
    }
    if claim.event_time and not may_name_a_time(claim.text):
        named = {day(claim.event_time): (claim.event_time, claim.event_time)}
    words = sought_words(corpus, claim)
    near = [said, *archive.said_before(said, NEARBY), *archive.said_after(said, NEARBY)]
    alike = archive.search(words, lambda m: m.owner == said.owner, ANY_TIME, SHARE_OF_WORDS)
    # The assistant repeats what it remembers, so only its words from before the save count.
    saved = max(when, claim.written_at or when)
    heard = [
        message
        for message in (*near, *(match.message for match in alike))
        if message.speaker != "assistant" or (message.time or saved) <= saved
    ]
    stated = [(when, when), (saved, saved)] + [
        (period.first, period.last)
        for message in heard
        for lean in _LEANS
        for period in periods(message.text[:20_000], message.time or when, lean)
    ]
    spoken = " ".join(message.text for message in heard)
    for date, (first, last) in named.items():
        is_stated = any(first - SLACK <= end and start <= last + SLACK for start, end in stated)
        # A year alone, or a date in figures, is a time that `periods` does not place.
        is_in_words = date in spoken or (first.year != when.year and str(first.year) in spoken)
        if not (is_stated or is_in_words or _may_imply(evidence, claim, said, when)):
            return date
    return None


def _may_imply(evidence: RuleEvidence, claim: Claim, said: Message, when: datetime) -> bool:
    """Whether a source has other words from which a date could be worked out."""
    rest = evidence.trails[claim.id].passage or said.text
    for period in reversed(list(periods(rest, when, "past"))):
        if not period.exact and "ago" in rest[period.start : period.end]:
            # "Two years ago" is no exact count.
            return True
        rest = rest[: period.start] + rest[period.end :]
    if not (left := keywords(rest) - keywords(claim.text)):
        return False
    if may_name_a_time(rest) or any(word[0].isdecimal() for word in left) or not is_english(rest):
        return True
    models = evidence.corpus.models_within(_DATES)
    return not models or bears_out(models, [rest], _HINTS_AT_A_DATE)[0] >= HINTS
