"""MEMORY.md and USER.md as they are on disk, and what Hermes withholds or refuses of them."""

import re
from collections.abc import Iterator

from memlens.language.sentences import shorten
from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.reading.decode import Decoded
from memlens.records import Claim, File, View

from ..sending import keep_settings, report_full, send_as_written
from .layout import ENTRY_DELIMITER, HERMES
from .opening import memory_fill
from .screening import suspicions

_LOOSE_DELIMITER = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)


def read_entries(out: Collector, file: File, view: View) -> dict[str, list[Claim]]:
    """The file's claims, by the entry that Hermes keeps them in."""
    decoded = out.text(file)
    send_as_written(out, file, view)
    entries: dict[str, list[Claim]] = {}
    repeats: dict[Claim, list[Claim]] = {}
    for line, entry in _split(decoded.text, re.compile(ENTRY_DELIMITER), 1):
        claims = _claims_in(out, file.path, view, line, entry)
        if entries.setdefault(entry, claims) is not claims:
            for kept, repeat in zip(entries[entry], claims, strict=False):
                repeat.reach = "stored"
                repeat.note = f"A repeat of line {kept.line}, which Hermes drops as it loads."
                repeats.setdefault(kept, []).append(repeat)
    _report_repeats(out, repeats)
    if view.reach == "standing":
        _check_placeholders(out, file, decoded, entries)
        _check_budget(out, file, view, entries)
    return entries


def check_encodings(out: Collector, paths: list[str]) -> None:
    """Withhold both memory files if either is not UTF-8, since Hermes loads them in one step."""
    read = [path for path in paths if out.files[path].outcome == "read"]
    for path in read:
        decoded = out.export.decoded(path)
        if decoded.encoding != "utf-8" or decoded.doubtful_line:
            claims = [c for c in out.records.claims if c.path in read and c.reach == "standing"]
            detail = f"{path} is not UTF-8, so Hermes loads neither memory file. Save it as UTF-8."
            _withhold(out, claims, "Hermes cannot read its memory", detail)
            keep_settings(out, HERMES.name, out.files[path].owner, undecodable=path)
            for unread in read:
                out.files[unread].reach = "stored"


def _split(text: str, delimiter: re.Pattern[str], line: int) -> Iterator[tuple[int, str]]:
    start = 0
    for end, resume in [*(match.span() for match in delimiter.finditer(text)), (len(text), 0)]:
        piece = text[start:end]
        if piece.strip():
            yield line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), piece.strip()
        line, start = line + text.count("\n", start, resume), resume


def _claims_in(out: Collector, path: str, view: View, line: int, entry: str) -> list[Claim]:
    pieces = list(_split(entry, _LOOSE_DELIMITER, line))
    claims = [claim for at, piece in pieces for claim in _piece_claims(out, path, view, at, piece)]
    if len(claims) > 1:
        cause = "A § line has stray spaces" if len(pieces) > 1 else "No § line separates them"
        out.warn(
            path,
            line,
            f"Hermes treats these {len(claims)} memories as one entry, so one replace would "
            f"erase them all. {cause}.",
        )
    return claims


def _piece_claims(out: Collector, path: str, view: View, line: int, text: str) -> list[Claim]:
    blocks = parse(text, line).blocks if "\n" in text or text.startswith(("- ", "* ")) else []
    if len(blocks) > 1 or any(block.kind == "item" or block.heading for block in blocks):
        return [claim for block in blocks for claim in out.block(view, path, block)]
    return [out.claim(view, path, text, line=line, end_line=line + text.count("\n"))]


def _report_repeats(out: Collector, repeats: dict[Claim, list[Claim]]) -> None:
    for kept, others in repeats.items():
        headline = f"“{shorten(kept.text, 110)}” is stored {len(others) + 1} times"
        detail = (
            "Hermes sends it once, but if only one copy is edited, it sends both wordings. Keep "
            f"the one on line {kept.line}."
        )
        out.report([kept, *others], "duplicate", "low", headline, detail, kept)


def _check_placeholders(
    out: Collector, file: File, decoded: Decoded, entries: dict[str, list[Claim]]
) -> None:
    for number, (entry, held) in enumerate(entries.items()):
        if number == 0 and decoded.byte_order_mark and decoded.encoding == "utf-8":
            cause = "The file starts with a byte-order mark; save it as UTF-8 without one."
        elif advice := suspicions(entry):
            cause = next(iter(advice.values()))
        else:
            continue
        detail = f"Hermes takes this entry for an injection and sends a placeholder. {cause}"
        _withhold(out, held, f"Hermes withholds an entry of {file.path}", detail)


def _check_budget(out: Collector, file: File, view: View, entries: dict[str, list[Claim]]) -> None:
    if view.budget:
        claims = [claim for held in entries.values() for claim in held]
        report_full(out, file.path, [memory_fill(entries, view.budget)], claims)


def _withhold(out: Collector, claims: list[Claim], headline: str, detail: str) -> None:
    for claim in claims:
        claim.reach = "stored"
    out.report(claims, "withheld", "high", headline, detail)
