"""Puts masks in place of secrets, and secrets back in place of masks. See docs/privacy.md."""

import hmac
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from pathlib import Path
from secrets import token_hex
from typing import Any, get_type_hints

from memlens.language import secrets
from memlens.language.secrets import Found, find_secrets
from memlens.language.secrets.masks import DOT, LONGEST_TAG, MASK, PERSONAL, TAG_LETTERS
from memlens.language.spans import Lines, Span, merged, overlap
from memlens.records import Claim, File, Passage, Records
from memlens.records.packing import text_column
from memlens.runtime import home
from memlens.runtime.parallel import in_parallel
from memlens.runtime.progress import Progress, silent

# A secret's repeats are looked for by its first characters, so that one cut short is found too.
HEAD = 8
MOST_FOLLOWED = 500
SHORTEST_KNOWN, SURE_LENGTH, LONG = 4, 6, 16
ROWS_AT_A_TIME = 5_000
# These name things. Every other field that holds a string is masked, in every table.
_NAMES = {
    *("id", "native_id", "path", "session", "layout", "view", "owner"),
    *("claim", "old_claim", "card", "related"),
}


# Secrets, each with whether it is a personal number.
Secrets = dict[str, bool]


def masked(text: str, like: str = "") -> str:
    """The text at the same length, less its secrets and those that are masked in `like`."""
    return _with_masks(text, find_secrets(text) | dict(_under(set(MASK.findall(like)), text)))


def secrets_in(*texts: str) -> list[str]:
    return [text[start:end] for text in texts for start, end in sorted(find_secrets(text))]


def known_in(text: str, heading: str | None = None) -> Secrets:
    return _known(text, find_secrets(text, heading))


def masker(known: Secrets) -> Callable[[str, str | None], str]:
    """Masks a text under its heading, and in it every repeat of these secrets."""
    repeats = _Repeats(known, len(known))
    return lambda text, heading: _with_masks(text, repeats.find(text) | find_secrets(text, heading))


def mask_records(records: Records, progress: Progress = silent) -> None:
    """Mask all that was read from an export, before any of it is analysed or stored."""
    known: Secrets = {}
    by_path = defaultdict(list)
    rows: list[Claim | Passage] = [*records.claims, *records.passages]
    for row in rows:
        by_path[row.path].append(row)
    for file in records.files:
        if file.text:
            known |= _mask_file(file, file.text, by_path[file.path])
    read = {file.path for file in records.files if file.text}
    for row in rows:
        if row.path not in read:
            known |= _mask_field(row, "text", _in_statement(row))
    for row, name in _matching(records, secrets.cue(), progress):
        if not (name == "text" and isinstance(row, File | Claim | Passage)):
            known |= _mask_field(row, name, find_secrets(getattr(row, name)))
    mask_repeats(records, known, progress)


def mask_repeats(records: Records, known: Secrets, progress: Progress = silent) -> None:
    """Mask these secrets wherever they stand with no label to give them away."""
    repeats = _Repeats(known, MOST_FOLLOWED)
    for row, name in _matching(records, repeats.cue, progress) if repeats.cue else ():
        _mask_field(row, name, repeats.find(getattr(row, name)))


def hidden_in(shown: str, original: str) -> list[str] | None:
    """The secrets under a text's masks. None if it is not `original`, masked."""
    masks = list(MASK.finditer(shown))
    hidden = {
        mask.span(): secrets.is_personal(mask[0])
        for mask in masks
        if mask[0] != original[slice(*mask.span())]
    }
    if _with_masks(original, hidden) != shown:
        return None
    # What reads as a mask in the original is the person's own text, and stands for itself.
    return [original[slice(*mask.span())] for mask in masks]


def unmasked(text: str, known: Iterable[str]) -> str | None:
    """The text with its secrets back. None unless each mask fits exactly one `known` secret."""
    by_mask = defaultdict(set)
    for secret in known:
        for mask in [secret] if MASK.fullmatch(secret) else _masks(secret):
            by_mask[mask].add(secret)
    if any(len(by_mask[mask]) != 1 for mask in MASK.findall(text)):
        return None
    return MASK.sub(lambda match: min(by_mask[match[0]]), text)


def _known(text: str, spans: Found) -> Secrets:
    return {text[start:end]: is_personal for (start, end), is_personal in spans.items()}


def _mask_field(row: object, name: str, spans: Found) -> Secrets:
    text = getattr(row, name)
    if spans:
        setattr(row, name, _with_masks(text, spans))
    return _known(text, spans)


def _mask_file(file: File, text: str, rows: Sequence[Claim | Passage]) -> Secrets:
    """Mask a file and its statements alike, since each shows labels that the other lacks."""
    lines, in_file = Lines(text), find_secrets(text)
    spans = sorted(in_file)
    known: Secrets = {}
    for row in rows:
        start, end = lines.region(row.line, row.end_line) if row.line else (0, 0)
        own = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
        shared = _known(text, {span: in_file[span] for span in own})
        in_row = _in_statement(row)
        if not (shared or in_row):
            continue
        # A fix needs the same masks in both, so where they differ the file's reading stands.
        if theirs := _whole_words(shared, row.text, 0, len(row.text)):
            in_row = theirs | {span: in_row[span] for span in in_row if not overlap(span, theirs)}
        for span, kind in _whole_words(_known(row.text, in_row), text, start, end).items():
            in_file.setdefault(span, kind)
        known |= _mask_field(row, "text", in_row)
    return known | _mask_field(file, "text", in_file)


def _in_statement(row: Claim | Passage) -> Found:
    return find_secrets(row.text, row.context if isinstance(row, Claim) else None)


def _whole_words(known: Secrets, text: str, start: int, end: int) -> Found:
    return {
        match.span(): is_personal
        for secret, is_personal in known.items()
        for match in re.compile(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])").finditer(
            text, start, end
        )
    }


def _under(masks: set[str], text: str) -> Iterator[tuple[Span, bool]]:
    """Where the text holds what these masks stand for."""
    for length in {len(mask) for mask in masks if len(mask) >= SHORTEST_KNOWN}:
        for piece in re.finditer(rf"(?<!\w)(?=([^\s{DOT}].{{{length - 1}}})(?!\w))", text):
            # A short mask has too few letters to tell its secret from every short word.
            if length >= SURE_LENGTH or re.fullmatch(r"\w*\d\w*", piece[1]):
                for mask in masks.intersection(_masks(piece[1])):
                    yield piece.span(1), secrets.is_personal(mask)


def _with_masks(text: str, spans: Mapping[Span, bool]) -> str:
    pieces, at = [], 0
    for start, end in merged(spans):
        pieces += [text[at:start], _masks(text[start:end])[spans.get((start, end), False)]]
        at = end
    return "".join([*pieces, text[at:]])


def _masks(secret: str) -> tuple[str, str]:
    """A text's two masks: as a secret, and as a personal number."""
    # The digest is keyed, so that a short secret cannot be guessed from its tag in a report.
    message = secret.lstrip(DOT).encode("utf-8", "replace")
    digest = hmac.digest(_tag_key(home.folder("masks") / "key"), message, "sha256")
    letters = min(len(secret) - 1, LONGEST_TAG)
    tag = "".join(TAG_LETTERS[byte % len(TAG_LETTERS)] for byte in digest[:letters])
    mask = tag.rjust(len(secret), DOT)
    return mask, mask[:-1] + PERSONAL


@cache
def _tag_key(path: Path) -> bytes:
    return home.lasting_secret(path, token_hex).encode()


class _Repeats:
    def __init__(self, known: Secrets, most: int) -> None:
        self._known = known
        self._followed = list(filter(self._is_distinctive, known))[:most]
        heads = [re.escape(secret[:HEAD]) for secret in self._followed]
        self.cue, self._heads = "|".join(heads), secrets.pattern_set(heads)

    def find(self, text: str) -> Found:
        spans = {}
        for number in self._heads.Match(text.encode("utf-8", "replace")) or ():
            secret = self._followed[number]
            whole = re.finditer(re.escape(secret), text)
            cut_short = re.finditer(rf"{re.escape(secret[:HEAD])}.{{0,100}}?(?=…|\.\.\.)", text)
            for match in (*whole, *cut_short):
                if secret.startswith(match[0]):
                    spans[match.span()] = self._known[secret]
        return spans

    def _is_distinctive(self, secret: str) -> bool:
        """Whether it is odd enough to mask without a label, unlike a PIN or "postgres"."""
        is_odd = re.search(r"\d|\w[!@#$%&*]", secret) and not secret.isdecimal()
        return len(secret) >= (HEAD if is_odd or self._known[secret] else LONG)


def _matching(records: Records, pattern: str, progress: Progress) -> Iterator[tuple[Any, str]]:
    """Each row and field whose text matches an RE2 pattern."""
    import pyarrow as pa
    import pyarrow.compute as pc

    # Arrow's own RE2 would build its states anew for each batch, and has too little room for them.
    search = secrets.compiled(pattern).search
    nothing, line_break = (pa.scalar(text, pa.large_string()) for text in ("", "\n"))

    def scan(batch: tuple[list[Any], str]) -> list[tuple[Any, str]]:
        rows, name = batch
        lines = pc.binary_join_element_wise(
            text_column(rows, name), nothing, line_break, null_handling="replace"
        )
        _, offsets, data = lines.buffers()
        starts, text = memoryview(offsets).cast("q")[: len(rows) + 1], memoryview(data).cast("B")
        hits, after = [], 0
        while hit := search(text, starts[after], starts[-1]):
            after = bisect_right(starts, hit.start())
            hits.append((rows[after - 1], name))
        return hits

    # Memory's secrets come before those of conversations, should there be too many to follow.
    tables = sorted((table.name for table in fields(records)), key="messages".__eq__)
    batches = (
        (rows[at : at + ROWS_AT_A_TIME], name)
        for rows in (getattr(records, table) for table in tables if table != "views")
        for name in (_text_fields(type(rows[0])) if rows else ())
        if any(map(attrgetter(name), rows))
        for at in range(0, len(rows), ROWS_AT_A_TIME)
    )
    for matched in in_parallel(scan, batches):
        progress("Masking passwords and keys", 1.0)
        yield from matched


def _text_fields(row_type: type) -> Sequence[str]:
    hints = get_type_hints(row_type).items()
    return [name for name, hint in hints if hint in (str, str | None) and name not in _NAMES]
