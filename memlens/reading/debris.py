"""Lines that state nothing, in a file that every session is given as it is written."""

from collections.abc import Iterator
from itertools import pairwise

from memlens.language import lexicon
from memlens.language.dates import find_date
from memlens.language.junk import MERGE_MARKER, is_placeholder
from memlens.language.words import tokens
from memlens.reading.blocks import MERGE_OPENS
from memlens.reading.collector import Collector
from memlens.reading.markdown import block_tokens

# In words.
LONGEST_LABEL = 3
_STATING = lexicon.AUXILIARIES | lexicon.NEGATORS | lexicon.PERSONAL_VERBS


def add_debris(out: Collector) -> None:
    """Makes a claim of each such line, so that a finding can point at it."""
    views = {view.key: view for view in out.records.views}
    held = {(claim.path, claim.line) for claim in out.records.claims if claim.reach == "standing"}
    for file in out.files.values():
        view = views.get((file.layout or "", file.view or "", file.owner))
        if not (view and file.text and file.reach == "standing"):
            continue
        lines = file.text.split("\n")
        for line in sorted(set(_debris(file.text, view.authored))):
            if (file.path, line) not in held:
                text = lines[line - 1].strip()
                out.claim(view, file.path, text, line=line, end_line=line, mark="debris")


def _debris(text: str, is_authored: bool) -> Iterator[int]:
    """The numbers of lines with a merge marker, a "rest unchanged" or an empty heading."""
    blocks = [token for token in block_tokens(text) if token.map and not token.level]
    lines = text.split("\n")
    code = {n for t in blocks if t.map and t.type == "fence" for n in range(*t.map)}
    is_merging = bool(MERGE_OPENS.search(text))
    for number, line in enumerate(lines):
        is_marker = is_merging and MERGE_MARKER.fullmatch(line)
        if number not in code and (is_marker or is_placeholder(line)):
            yield number + 1
    # In instructions, `#` also opens comments, and a heading may be the whole rule.
    for token, after in pairwise([*blocks, None] if not is_authored else []):
        is_closed = not after or (token and after.type == "heading_open" and after.tag <= token.tag)
        start = token.map[0] if token and token.map and token.markup.startswith("##") else None
        if start is not None and is_closed and _is_a_label(lines[start]):
            yield start + 1


def _is_a_label(heading: str) -> bool:
    """False for a heading that may state something itself, as "## Marta is vegetarian" does."""
    words = [token.lower for token in tokens(heading) if token.lower[0].isalpha()]
    is_short = len(words) <= LONGEST_LABEL or find_date(heading)
    return bool(is_short) and _STATING.isdisjoint(words) and ": " not in heading
