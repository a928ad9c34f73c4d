"""What the loaders of chat downloads share: the handling of everything but the messages."""

import re
from collections.abc import Iterable

from memlens.language.sentences import count
from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.records import File, View

ATTACHMENT = "An attachment of a chat, and not memory."
ACCOUNT = "An account or billing file, so it was not opened."
_DESCRIBES_EXPORT = re.compile(r"(readme|about)\.(md|txt)", re.IGNORECASE)
_MEMORY_LIST = re.compile(
    r"(.*[ _-])?(memory|memories|saved[ _-]?info)\.(txt|md|[ct]sv|jsonl?|ndjson)", re.IGNORECASE
)


def skip_files(out: Collector, paths: Iterable[str], reason: str, layout: str) -> None:
    """Keep a vendor's other files from being read as notes, unless the person named them."""
    for path in paths:
        if path not in out.export.loose:
            out.skip(path, reason, layout)


def skip_descriptions(out: Collector) -> None:
    for path in out.export.paths:
        if _DESCRIBES_EXPORT.fullmatch(name_of(path)) and path not in out.export.loose:
            out.skip(path, "It describes the export, and is not memory.")


def is_memory_list(path: str) -> bool:
    """Whether a file is named like pasted memories, which people save in an unpacked export."""
    return bool(_MEMORY_LIST.fullmatch(name_of(path)))


def warn_of_odd_records(out: Collector, path: str, number: int, record: str) -> None:
    if number:
        left_out = count(number, record)
        out.warn(path, None, f"Left out {left_out} of a shape that memlens does not know.")


def report_empty(out: Collector, file: File, reason: str) -> None:
    """Skip a file with a warning. If nothing else is read, the import fails with this reason."""
    file.outcome, file.reason = "skipped", reason
    out.warn(file.path, None, reason)


def add_instructions(out: Collector, view: View, path: str, text: str, context: str) -> None:
    """Store instructions typed into a box, which the export holds inside other data."""
    first_claim, first_passage = len(out.records.claims), len(out.records.passages)
    for block in parse(text).blocks:
        out.block(view, path, block, context=context)
    # Their lines count from the start of the box, and are not lines of the file.
    for claim in out.records.claims[first_claim:]:
        claim.line = claim.end_line = None
    for passage in out.records.passages[first_passage:]:
        passage.line = passage.end_line = None
