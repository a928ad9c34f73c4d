"""Puts masks in place of secrets, and secrets back in place of masks. See docs/privacy.md."""

import hmac
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from pathlib import Path
from secrets import token_hex
from typing import Any, get_type_hints

from filelock import FileLock

from memlens import home
from memlens.language import secrets
from memlens.language.secrets import DOT, LONGEST_TAG, MASK, SHORTEST_TAG, TAG_LETTERS
from memlens.packing import text_column
from memlens.parallel import in_parallel
from memlens.progress import Progress, silent
from memlens.prompting import Span
from memlens.records import Records
from memlens.spans import merged

# A secret's repeats are looked for by its first characters, so that one cut short is found too.
HEAD = 8
MOST_FOLLOWED = 500
SURE_LENGTH = 6
ROWS_AT_A_TIME = 5_000
# These name things. Every other field that holds a string is masked, in every table.
_NAMES = {
    *("id", "native_id", "path", "session", "layout", "view", "owner"),
    *("claim", "old_claim", "card", "related"),
}


def masked(text: str, like: str = "") -> str:
    """The text at the same length, less its secrets and those that are masked in `like`."""
    return _with_masks(text, [*secrets.find_secrets(text), *_under(set(MASK.findall(like)), text)])


def secrets_in(*texts: str) -> list[str]:
    return [text[start:end] for text in texts for start, end in secrets.find_secrets(text)]


def mask_records(records: Records, progress: Progress = silent) -> None:
    """Mask all that was read from an export, before any of it is analysed or stored."""
    known: dict[str, None] = {}
    for claim in records.claims:
        if bare := secrets.bare_secret(claim.text, claim.context):
            known[claim.text[slice(*bare)]] = None
            claim.text = _with_masks(claim.text, [bare])
    for row, name in _matching(records, secrets.CUE, progress):
        text = getattr(row, name)
        spans = secrets.find_secrets(text)
        known |= dict.fromkeys(text[start:end] for start, end in spans)
        setattr(row, name, _with_masks(text, spans))
    mask_repeats(records, known, progress)


def mask_repeats(records: Records, known: Iterable[str], progress: Progress = silent) -> None:
    """Mask these secrets wherever they stand with no label to give them away."""
    by_head = defaultdict(list)
    for secret in list(filter(_is_telling, known))[:MOST_FOLLOWED]:
        by_head[secret[:HEAD]].append(secret)
    heads = re.compile("|".join(map(re.escape, by_head)))
    for row, name in _matching(records, heads.pattern, progress) if by_head else ():
        text = getattr(row, name)
        found = {secret for head in set(heads.findall(text)) for secret in by_head[head]}
        setattr(row, name, _with_masks(text, list(_repeats(text, found))))


def hidden_in(shown: str, original: str) -> list[str] | None:
    """The secrets under a text's masks. None if it is not `original`, masked."""
    spans = [found.span() for found in MASK.finditer(shown)]
    hidden = [(start, end) for start, end in spans if shown[start:end] != original[start:end]]
    if _with_masks(original, hidden) != shown:
        return None
    # What reads as a mask in the original is the person's own text, and stands for itself.
    return [original[start:end] for start, end in spans]


def unmasked(text: str, known: Iterable[str]) -> str | None:
    """None if a mask stands for none of the `known` secrets, or for more than one."""
    by_mask = defaultdict(set)
    for secret in known:
        by_mask[secret if MASK.fullmatch(secret) else _mask(secret)].add(secret)
    if any(len(by_mask[mask]) != 1 for mask in MASK.findall(text)):
        return None
    return MASK.sub(lambda found: min(by_mask[found[0]]), text)


def _under(masks: set[str], text: str) -> Iterator[Span]:
    """Where the text holds what these masks stand for."""
    for length in set(map(len, masks)):
        for piece in re.finditer(rf"(?<!\w)(?=([^\s{DOT}].{{{length - 1}}})(?!\w))", text):
            # A short mask has too few letters to tell its secret from every short word.
            may_be = length >= SURE_LENGTH or re.fullmatch(r"\w*\d\w*", piece[1])
            if may_be and _mask(piece[1]) in masks:
                yield piece.span(1)


def _with_masks(text: str, spans: list[Span]) -> str:
    pieces, at = [], 0
    for start, end in merged(spans):
        pieces += [text[at:start], _mask(text[start:end])]
        at = end
    return "".join([*pieces, text[at:]])


def _mask(secret: str) -> str:
    # The digest is keyed, so that a short secret cannot be guessed from its tag in a report.
    message = secret.lstrip(DOT).encode("utf-8", "replace")
    digest = hmac.digest(_tag_key(home.folder("masks") / "key"), message, "sha256")
    letters = max(SHORTEST_TAG, min(len(secret) - 1, LONGEST_TAG))
    tag = "".join(TAG_LETTERS[byte % len(TAG_LETTERS)] for byte in digest[:letters])
    return tag.rjust(len(secret), DOT)


@cache
def _tag_key(path: Path) -> bytes:
    with FileLock(f"{path}.lock"):
        if not path.exists():
            home.write_atomically(path, token_hex())
        return path.read_bytes()


def _is_telling(secret: str) -> bool:
    """Elsewhere, a PIN or a password such as "postgres" is likelier to be a number or a word."""
    is_odd = re.search(r"\d", secret) and not secret.isdecimal()
    return len(secret) >= (HEAD if is_odd else secrets.SHORTEST_KEY)


def _repeats(text: str, known: Iterable[str]) -> Iterator[Span]:
    for secret in known:
        yield from (found.span() for found in re.finditer(re.escape(secret), text))
        cut_short = re.finditer(rf"{re.escape(secret[:HEAD])}.{{0,100}}?(?=…|\.\.\.)", text)
        yield from (found.span() for found in cut_short if secret.startswith(found[0]))


def _matching(records: Records, pattern: str, progress: Progress) -> Iterator[tuple[Any, str]]:
    """Each row and field whose text matches, found by RE2: Python's `re` is many times slower."""
    import pyarrow.compute as pc

    def scan(batch: tuple[list[Any], str]) -> list[tuple[Any, str]]:
        rows, name = batch
        hits = pc.match_substring_regex(text_column(rows, name), pattern)
        return [(rows[number], name) for number in pc.indices_nonzero(hits).to_pylist()]

    # Memory's secrets come before those of conversations, should there be too many to follow.
    tables = sorted((table.name for table in fields(records)), key="messages".__eq__)
    batches = (
        (rows[at : at + ROWS_AT_A_TIME], name)
        for rows in (getattr(records, table) for table in tables if table != "views")
        for name in (_text_fields(type(rows[0])) if rows else ())
        if any(map(attrgetter(name), rows))
        for at in range(0, len(rows), ROWS_AT_A_TIME)
    )
    for found in in_parallel(scan, batches):
        progress("Masking passwords and keys", 1.0)
        yield from found


def _text_fields(row_type: type) -> Sequence[str]:
    hints = get_type_hints(row_type).items()
    return [name for name, hint in hints if hint in (str, str | None) and name not in _NAMES]
