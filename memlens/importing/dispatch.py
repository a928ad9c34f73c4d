"""Hands an export to the loaders that recognise it."""

import re
from itertools import compress

from memlens.errors import MemlensError, NotAnExportError
from memlens.importing.accounting import (
    account_for_the_rest,
    describe,
    lies_on_top,
    not_an_export,
    note_how_saved,
    report_broken_data,
    skip_unread,
    warn_of_unread_times,
)
from memlens.importing.file_names import respell, restore_paths
from memlens.language.bulk import matching
from memlens.language.dates import unread_times
from memlens.language.periods import TIME_CUE
from memlens.language.timing import event_time
from memlens.loaders import PLAIN_LOADER, layouts, loader_of, loaders, send_standing_files
from memlens.reading import credentials
from memlens.reading.collector import UNEXPECTED_SHAPE, Collector, OnFailure, ignore
from memlens.reading.debris import add_debris
from memlens.reading.export import Export, name_of
from memlens.reading.limits import DEEPEST_ARCHIVE
from memlens.reading.masking import mask_records
from memlens.reading.members import ARCHIVE_SUFFIXES
from memlens.records import Claim, Records
from memlens.runtime.progress import Progress, silent
from memlens.store import choices
from memlens.vendor.loader import Loader

# Each loader that recognises the export, with the places that it will read.
Readers = list[tuple[Loader, list[str]]]


def meaningful_folders() -> frozenset[str]:
    return frozenset(folder for loader in loaders() for folder in loader.folders)


def read_export(
    export: Export, layout: str | None, progress: Progress, on_failure: OnFailure = ignore
) -> Records:
    """Read every layout in the export, or only the one named."""
    out = Collector(export, progress, on_failure)
    out.answers = choices.stored()
    readers = _assumed(out, layout) if layout else _recognised(out)
    vendors = [(loader, places) for loader, places in readers if loader is not PLAIN_LOADER]
    for loader, places in vendors:
        try:
            _read(out, loader, places)
        except UNEXPECTED_SHAPE as error:
            _warn_of_failure(out, loader, places[0], error)
    report_broken_data(out)
    for loader, places in vendors:
        loader.finish(out)
        for own in loader.layouts:
            if own.prompting.whole_files:
                send_standing_files(out, own.name)
        skip_unread(out, loader, places)
    _read(out, PLAIN_LOADER, [""])
    add_debris(out)
    account_for_the_rest(out)
    note_how_saved(out)
    records = out.records
    records.update_claims_views()
    for message in records.messages:
        if message.speaker in ("tool", "system"):
            message.text = credentials.without_keys(message.text)
    records.files = list(out.files.values())
    restore_paths(records, export)
    records.files.sort(key=lambda file: file.path)
    from_vendor = any(file.outcome == "read" and file.layout != "plain" for file in records.files)
    if not (records.claims or records.passages or records.messages or from_vendor):
        raise not_an_export(records)
    mask_records(records, progress)
    _date_events(records.claims, progress)
    return records


def _date_events(claims: list[Claim], progress: Progress) -> None:
    """Give an event time to each claim that the vendor gave none and whose words name a day."""
    undated = [claim for claim in claims if not claim.event_time]
    cued = compress(undated, matching(f"(?i){TIME_CUE}", (claim.text for claim in undated)))
    for number, claim in enumerate(cued):
        if number % 1_000 == 0:
            progress("Reading the dates in the memories", 1.0)
        written = None if claim.time_basis == "first-seen" else claim.written_at
        if period := event_time(claim.text, written):
            claim.event_time = period.first


def _read(out: Collector, loader: Loader, places: list[str]) -> None:
    earlier = len(out.files)
    with unread_times() as unread:
        loader.read(out, places)
    if unread:
        warn_of_unread_times(out, list(out.files)[earlier:], unread)


def _recognised(out: Collector) -> Readers:
    wanted = [re.compile(loader.archives, re.I) for loader in loaders() if loader.archives]
    for depth in range(DEEPEST_ARCHIVE + 1):
        respell(out.export)
        vendors = (loader for loader in loaders() if loader is not PLAIN_LOADER)
        readers = [(loader, places) for loader in vendors if (places := _find(out, loader))]
        # Beside a vendor's export, its other archives are old backups, and would double it.
        inner = [
            path
            for path in out.export.paths
            if path.lower().endswith(ARCHIVE_SUFFIXES)
            if not readers
            or any(pattern.fullmatch(name_of(path)) for pattern in wanted)
            or (depth == 0 and _holds_another_vendor(out, path, readers))
        ]
        if depth == DEEPEST_ARCHIVE or not inner:
            break
        out.export.open_inner_archives(inner)
    for path in inner:
        problem = f"Archives inside archives are opened to a limit of {DEEPEST_ARCHIVE} deep."
        out.skip(path, problem)
        out.warn(path, None, f"{problem} Import this one on its own.")
    return readers


def _holds_another_vendor(out: Collector, path: str, readers: Readers) -> bool:
    if not lies_on_top(out.export, path):
        return False
    others = [
        loader for loader in loaders() if loader is not PLAIN_LOADER and loader not in dict(readers)
    ]
    with out.export.inside(path) as inner:
        respell(inner)
        return any(_find(Collector(inner, silent), loader) for loader in others)


def _find(out: Collector, loader: Loader) -> list[str]:
    try:
        return loader.find(out.export)
    except UNEXPECTED_SHAPE as error:
        _warn_of_failure(out, loader, "", error)
        return []


def _assumed(out: Collector, name: str) -> Readers:
    if not (layout := layouts().get(name)):
        raise MemlensError(f"There is no layout “{name}”. Choose from {', '.join(layouts())}.")
    loader = loader_of(layout)
    places = dict(_recognised(out)).get(loader) or _find(out, loader) or loader.assume(out.export)
    if not places:
        raise NotAnExportError(
            f"This cannot be read as {layout.title}. Found "
            f"{describe(list(out.export.members))}; expected {layout.expects}."
        )
    return [(loader, places)]


def _warn_of_failure(out: Collector, loader: Loader, place: str, error: Exception) -> None:
    out.on_failure(error)
    cause = f"it met data of a shape that it does not know ({type(error).__name__})"
    message = f"The {loader.layouts[0].title} loader stopped early: {cause}."
    out.warn(place or ".", None, message)
