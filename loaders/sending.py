"""What loaders share in saying how their memory reaches a session."""

import codecs
import re
from collections.abc import Iterable, Sequence

from memlens.language.sentences import listed
from memlens.language.spans import Lines, is_given, merged, overlap
from memlens.prompting import Block, Fill, Source
from memlens.reading.collector import Collector
from memlens.records import Claim, File, Setting, View

_SAMPLE_BYTES = 1 << 16


def send_as_written(out: Collector, file: File, view: View) -> Source:
    """Mark a file whose own text goes into a prompt, so that its snapshot can rebuild that."""
    with out.export.stream(file.path) as stream:
        start = stream.read(_SAMPLE_BYTES)
    file.view, file.owner = view.name, view.owner
    file.crlf = start.count(b"\r\n") * 2 > start.count(b"\n")
    file.byte_order_mark = start.startswith(codecs.BOM_UTF8)
    return Source(view, file.path, file.text or "", file.crlf, file.byte_order_mark)


def send_standing_files(out: Collector, layout: str) -> None:
    records = out.records
    views = {(v.name, v.owner): v for v in records.views if v.layout == layout}
    homes = {p.path: views[p.view, p.owner] for p in records.passages if p.layout == layout}
    homes |= {claim.path: claim.view for claim in records.claims if claim.layout == layout}
    for path, view in homes.items():
        if view.reach == "standing" and (file := out.files.get(path)) and file.text is not None:
            send_as_written(out, file, view)


def keep_settings(out: Collector, layout: str, owner: str | None, **values: object) -> None:
    out.records.settings += [
        Setting(layout=layout, owner=owner, name=name, value=str(value))
        for name, value in values.items()
        if value is not None
    ]


def mark_cut(block: Block, claims: Iterable[Claim]) -> None:
    """Lower the reach of the claims that a block leaves out, and say why."""
    lines, kept = Lines(block.source.text), merged(block.kept)
    for claim in claims if block.reason else ():
        if claim.reach != "standing" or not claim.line:
            continue
        span = lines.locate(claim.text, claim.line, claim.end_line)
        if (sent := overlap(span, kept)) < span[1] - span[0]:
            claim.reach = "standing" if is_given(span, kept) else block.otherwise
            partly = "Only part of this is sent." if sent else ""
            claim.note = " ".join(filter(None, (block.reason, partly, claim.note)))


def report_full(out: Collector, name: str, fills: Sequence[Fill], claims: Sequence[Claim]) -> None:
    """Report a budget that is nearly full or exceeded, unless a `cut` finding will say so."""
    tight = sorted((fill for fill in fills if fill.is_tight), key=lambda fill: -fill.share)
    if tight and not any(claim.reach == "cut" for claim in claims):
        detail = f"It holds {listed([fill.figures for fill in tight])}. {tight[0].consequence}"
        out.report(
            list(claims[-1:]), "over-budget", "medium", f"{name} is {tight[0].state}", detail
        )


def release_of(version: str) -> tuple[int, ...] | None:
    match = re.match(r"(\d{1,4})\.(\d{1,3})\.(\d{1,3})", version)
    return tuple(map(int, match.groups())) if match else None


def as_on_disk(source: Source) -> str:
    text = source.text.replace("\n", "\r\n") if source.crlf else source.text
    return "\ufeff" * source.byte_order_mark + text


def plain_length(text: str) -> int:
    """The length that a piece of `as_on_disk` has in its source's text."""
    return len(text.removeprefix("\ufeff")) - text.count("\r")


def first_units(text: str, units: int) -> str:
    """The start of a text, measured in UTF-16 as JavaScript does, without half a character."""
    return text.encode("utf-16-le", "replace")[: 2 * max(0, units)].decode("utf-16-le", "ignore")


def last_units(text: str, units: int) -> str:
    encoded = text.encode("utf-16-le", "replace")
    return encoded[max(0, len(encoded) - 2 * units) :].decode("utf-16-le", "ignore")
