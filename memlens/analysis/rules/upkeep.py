"""Memory that should be cleared out: secrets, past deadlines and repeats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from memlens.analysis.rules.base import Evidence, by_exposure, card, quoted
from memlens.language.dates import day
from memlens.language.sentences import count
from memlens.language.timing import last_day
from memlens.records import Claim, Finding

_SECRET = re.compile(
    r"""\b(?:sk-[\w-]{20,} | gh[pousr]_\w{30,} | github_pat_\w{30,} | xox[abpr]-[\w-]{20,}
          | AKIA[A-Z0-9]{16} | AIza[\w-]{30,} | hf_\w{30,} | \d{8,10}:AA[\w-]{30,})
      | -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY
      | ://[^\s/:@]{1,64}:[^\s/@<$*{]{4,128}@
      | (?i:\b(?:password|passphrase|passcode|api[\ _-]?key|secret|token))(?:\ is|:|\ ?=)\ ?["'`]?
        (?![$~/<.])(?!\S*(?:\.\.\.|\*\*\*|…))(?=\S{0,64}\d)(?=\S{0,64}[A-Za-z])\S{8,}""",
    re.VERBOSE,
)


def secrets(evidence: Evidence) -> Iterator[Finding]:
    by_file: dict[str, list[Claim]] = defaultdict(list)
    for claim in evidence.corpus.records.claims:
        if _SECRET.search(claim.text):
            by_file[claim.path].append(claim)
    for claims in by_file.values():
        # The finding does not quote the memory, so that reports do not spread the secret.
        headline = f"What looks like a password or a key is stored in {claims[0].path}"
        detail = (
            "Memory is sent to the model and kept in backups. Remove it, and change the secret."
        )
        yield from card("secret", "high", claims, headline, detail)


def expired(evidence: Evidence) -> Iterator[Finding]:
    records = evidence.corpus.records
    times = [*(m.time for m in records.messages), *(c.written_at for c in records.claims)]
    # Judged by the export's own last date, so that the result does not depend on today's.
    now = max(filter(None, times), default=None)

    def is_past(claim: Claim) -> bool:
        deadline = _deadline(claim)
        in_a_note = evidence.corpus.view(claim).stage == "note"
        return bool(now and deadline and now - deadline > timedelta(days=1)) and not in_a_note

    for claims in evidence.statements(is_past):
        if now and (deadline := _deadline(claims[0])):
            headline = f"{quoted(claims[0].text)} is past its date"
            detail = f"It ran until {day(deadline)}, and this export goes up to {day(now)}."
            yield from card(
                "expired", by_exposure(claims, "medium", "low"), claims, headline, detail
            )


def _deadline(claim: Claim) -> datetime | None:
    return None if claim.kind == "event" else last_day(claim.text, claim.written_at)


def duplicates(evidence: Evidence) -> Iterator[Finding]:
    def takes_room(claim: Claim) -> bool:
        view = evidence.corpus.view(claim)
        loads = claim.reach in ("standing", "unknown") and view.stage == "memory"
        return loads and not (view.mirrors or view.authored)

    for copies in evidence.statements(takes_room):
        by_owner: dict[tuple[str | None, ...], list[Claim]] = defaultdict(list)
        for claim in copies:
            by_owner[claim.layout, claim.owner, claim.project].append(claim)
        for claims in (claims for claims in by_owner.values() if len(claims) > 1):
            lengths = sorted(len(claim.text) for claim in claims)
            headline = f"{quoted(claims[0].text)} is stored {len(claims)} times"
            detail = (
                f"The repeats take up {count(sum(lengths[:-1]), 'character')}, and a correction "
                "to one will miss the others."
            )
            yield from card("duplicate", "low", claims, headline, detail)
