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
from .releases import FILES_READ_APART, Rules
from .screening import suspicions

_LOOSE_DELIMITER = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)


def read_entries(out: Collector, file: File, view: View, rules: Rules) -> dict[str, list[Claim]]:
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
        _check_placeholders(out, file, decoded, entries, rules)
        _check_budget(out, file, view, entries)
    return entries


def check_encodings(out: Collector, paths: list[str], rules: Rules) -> None:
    """Withhold a file that is not UTF-8, and the other too where Hermes loads them in one step."""
    read = [path for path in paths if out.files[path].outcome == "read"]
    decoded = {path: out.export.decoded(path) for path in read}
    undecodable = [p for p in read if decoded[p].encoding != "utf-8" or decoded[p].doubtful_line]
    is_apart = rules.release >= FILES_READ_APART
    for path in undecodable:
        lost = [path] if is_apart else read
        claims = [c for c in out.records.claims if c.path in lost and c.reach == "standing"]
        loss = "does not load it" if is_apart else "loads neither memory file"
        detail = f"{path} is not UTF-8, so Hermes {loss}. Save it as UTF-8."
        _withhold(out, claims, "Hermes cannot read its memory", detail, rules)
        for unread in lost:
            out.files[unread].reach = "stored"
    if undecodable:
        keep_settings(
            out, HERMES.name, out.files[read[0]].owner, undecodable="\n".join(undecodable)
        )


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
    out: Collector, file: File, decoded: Decoded, entries: dict[str, list[Claim]], rules: Rules
) -> None:
    has_mark = decoded.byte_order_mark and decoded.encoding == "utf-8"
    for number, (entry, held) in enumerate(entries.items()):
        if number == 0 and has_mark and rules.release < FILES_READ_APART:
            cause = "The file starts with a byte-order mark; save it as UTF-8 without one."
        elif advice := suspicions(entry, rules.release):
            cause = next(iter(advice.values()))
        else:
            continue
        detail = f"Hermes takes this entry for an injection and sends a placeholder. {cause}"
        _withhold(out, held, f"Hermes withholds an entry of {file.path}", detail, rules)


def _check_budget(out: Collector, file: File, view: View, entries: dict[str, list[Claim]]) -> None:
    if view.budget:
        claims = [claim for held in entries.values() for claim in held]
        report_full(out, file.path, [memory_fill(entries, view.budget)], claims)


def _withhold(
    out: Collector, claims: list[Claim], headline: str, detail: str, rules: Rules
) -> None:
    for claim in claims:
        claim.reach = "stored"
    out.report(
        claims, "withheld", "high", headline, f"{detail} {rules.remark}" if rules.doubt else detail
    )
