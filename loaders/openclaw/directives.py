"""USER.md: the person's name, and the comments that date its entries and retire them."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from memlens.language.dates import find_date
from memlens.language.words import keywords
from memlens.reading.blocks import Block
from memlens.reading.collector import Collector
from memlens.records import Claim

_OBSERVED = re.compile(r"\s*observed:([^|]*)\| *status: *(\w+).*", re.DOTALL | re.IGNORECASE)
_NAME = re.compile(r"^(?:- )?\**(What to call \w+|Name)\**:\** *([^\W\d_][\w'-]*)", re.M)


def person_in(text: str) -> str | None:
    names = sorted(_NAME.findall(text), key=lambda field: field[0] == "Name")
    return names[0][1] if names else None


def apply_comments(out: Collector, blocks: list[Block], claims: list[Claim]) -> None:
    entries = []
    written = [block for block in blocks if block.kind != "comment"]
    starts, claims = [block.line for block in blocks], sorted(claims, key=_line)
    for comment in blocks:
        if comment.kind != "comment" or not (stamp := _OBSERVED.fullmatch(comment.text)):
            continue
        at = bisect_left(written, comment.line, key=lambda block: block.end_line)
        entry = written[at] if at < len(written) else None
        # Another comment in between is the entry's own.
        if not entry or bisect_right(starts, comment.line) < bisect_left(starts, entry.line):
            continue
        last = max(block.end_line for block in (entry, *entry.children))
        own = claims[
            bisect_left(claims, entry.line, key=_line) : bisect_right(claims, last, key=_line)
        ]
        for claim in own:
            if observed := find_date(stamp[1]):
                claim.written_at, claim.time_basis = observed, "day"
            if stamp[2].lower() == "superseded":
                claim.status, claim.reach, claim.mark = "superseded", "stored", "retired"
                claim.note = "USER.md keeps it under a comment that marks it as superseded."
        entries += own[:1]
    _link_replacements(out, entries)


def _line(claim: Claim) -> int:
    return claim.line or 0


def _link_replacements(out: Collector, entries: list[Claim]) -> None:
    """Link each retired entry to its replacement: a later neighbour on the same subject."""
    neighbours = [*pairwise(entries), *pairwise(entries[::-1])]
    for old, new in sorted(neighbours, key=lambda pair: -_shared_words(*pair)):
        later = old.written_at and new.written_at and new.written_at > old.written_at
        if old.mark == "retired" and later and _shared_words(old, new):
            old.mark = None
            out.cite(new, "supersedes", old.id)


def _shared_words(old: Claim, new: Claim) -> int:
    # Every entry opens with one of a few imperatives, which says nothing of its subject.
    return len((keywords(old.text) & keywords(new.text)) - keywords("always never prefer use"))
