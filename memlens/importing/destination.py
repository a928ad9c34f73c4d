"""Decides whether an import is a new export or a later version of a stored one."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Literal

from memlens.errors import MemlensError
from memlens.importing import pasted_list
from memlens.importing.pipeline import Destination
from memlens.language.statement import find_people
from memlens.reading.members import ARCHIVE_SUFFIXES
from memlens.records import PASTED_FILE, Claim, Records, View
from memlens.store import catalog
from memlens.store.drafts import layouts_of
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot

MESSAGES_COMPARED = 500

# How an import stands to a stored export: it has most of that and is no older; it has some of it;
# it has none of it; or it is plainly another assistant's or another person's.
Likeness = Literal["same", "related", "unrelated", "other"]


def as_told(records: Records, name: str, sources: list[str]) -> Destination:
    """Replace whatever has the name. It is kept as an earlier version if it had these sources."""
    last = catalog.find(name)
    is_again = bool(last and _is_same_place(last, sources) and not last.version_of)
    unchanged = pasted_list.carry_over(records, name) if records.messages else None
    return Destination(
        name, sources, True, unchanged, "later version" if is_again else "other export"
    )


def named(records: Records, name: str, sources: list[str]) -> Destination:
    """A new export, or a later version of the one with this name, unless that is not its own."""
    if not catalog.exists(name):
        return Destination(name, sources, replace=False)
    stored = catalog.open_snapshot(name)
    if stored.manifest.version_of:
        raise MemlensError(f"“{name}” is an earlier version, which does not change.")
    alike = _likeness(records, stored)
    if alike == "other" or (alike == "unrelated" and not _is_same_place(stored.manifest, sources)):
        raise MemlensError(
            f"This looks like another assistant's or person's export than “{name}”, so nothing "
            "was changed. Import it under another name."
        )
    return later_version(records, stored, sources)


def recognised(records: Records, name: str, sources: list[str]) -> Destination:
    """A later version of the export that this surely is, or else a new one with a name like it."""
    layouts, is_download = set(layouts_of(records)), _is_download(sources)
    for last in sorted(catalog.list_exports(), key=lambda last: not _is_same_place(last, sources)):
        is_there = _is_same_place(last, sources)
        if is_there or (is_download and _is_download(last.sources) and layouts & {*last.layouts}):
            # One that is damaged stays as it is.
            with suppress(MemlensError):
                alike = _likeness(records, stored := catalog.open_snapshot(last.name))
                if alike == "same" or (is_there and alike != "other"):
                    return later_version(records, stored, sources)
    return Destination(name, sources, replace=False)


def _is_download(sources: list[str]) -> bool:
    """Whether it is an upload or an archive, and so no place that a fix could write to."""
    return all(source.lower().endswith(ARCHIVE_SUFFIXES) for source in sources)


def _is_same_place(last: Manifest, sources: list[str]) -> bool:
    return bool(sources) and last.sources == sources


def later_version(records: Records, stored: Snapshot, sources: list[str]) -> Destination:
    last = stored.manifest
    # A list that was the whole export is not beside it.
    if any(file.path != PASTED_FILE for file in stored.files()):
        pasted_list.carry_over(records, last.name)
    return Destination(
        last.name, sources, True, partial(catalog.is_unchanged, last), "later version"
    )


def _likeness(records: Records, stored: Snapshot) -> Likeness:
    vendors = [set(names) - {"plain"} for names in (layouts_of(records), stored.layouts)]
    if _differ(*vendors):
        return "other"
    chats = _share_of_chats(records, stored)
    views = stored.views()
    claims = [claim for claim in stored.claims(views) if claim.mark != "unsaved"]
    people = _names(records.claims, records.views), _names(claims, views)
    owners = ({view.owner or "" for view in own} - {""} for own in (records.views, views))
    if chats < 0.5 and (_differ(*people) or _differ(*owners)):
        return "other"
    new, old = _own_words(records.claims), _own_words(claims)
    memories = len(new & old) / len(old) if old else 0.0
    if not (chats or memories):
        return "other" if records.messages and stored.manifest.messages else "unrelated"
    has_most = chats >= 0.5 if stored.manifest.messages else memories > 0.5
    is_sure = has_most and vendors[0] >= vendors[1] and not _is_older(records, stored)
    return "same" if is_sure else "related"


def _differ(first: set[str], second: set[str]) -> bool:
    return bool(first and second and first.isdisjoint(second))


def _share_of_chats(records: Records, stored: Snapshot) -> float:
    """The share of the stored messages that the import has too."""
    rows = stored.rows("SELECT id, text FROM messages ORDER BY id LIMIT ?", [MESSAGES_COMPARED])
    said = {row["id"]: row["text"] for row in rows}
    return sum(said.get(m.id) == m.text for m in records.messages) / max(1, len(said))


def _is_older(records: Records, stored: Snapshot) -> bool:
    [row] = stored.rows('SELECT max("time") AS last FROM messages')
    last = max((message.time for message in records.messages if message.time), default=datetime.min)
    return bool(row["last"] and last < row["last"])


def _names(claims: list[Claim], views: Iterable[View]) -> set[str]:
    about_person = (c.text for c in claims if c.view.about_person and c.status == "current")
    return set(find_people(about_person, (), filter(None, (v.person for v in views))).person)


def _own_words(claims: list[Claim]) -> set[str]:
    """Instructions count only where there is nothing else, as strangers share stock ones."""
    learned = {c.text for c in claims if not c.view.authored and c.path != PASTED_FILE}
    return learned or {claim.text for claim in claims}
