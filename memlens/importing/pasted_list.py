"""The list of memories that a person pastes beside an export of chats."""

import io
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import fields
from typing import IO

from memlens.errors import MemlensError
from memlens.importing.pipeline import read_paths
from memlens.language.secrets import DOT
from memlens.reading.masking import known_in, mask_repeats, masked
from memlens.records import Claim, Records
from memlens.runtime.progress import silent
from memlens.runtime.scratch import scratch_folder
from memlens.store import catalog

PASTED_FILE = "pasted memories.txt"


def check(text: str) -> str:
    if not text.strip():
        raise MemlensError("Paste at least one memory first.")
    return text


def as_upload(text: str) -> list[tuple[str, IO[bytes]]]:
    return [(PASTED_FILE, io.BytesIO(text.encode("utf-8", "replace")))]


def paste(records: Records, text: str) -> None:
    from memlens.importing.uploads import save_uploads

    with scratch_folder() as scratch:
        paths = save_uploads(as_upload(_share_masks(records, text)), scratch)
        _merge(records, read_paths(paths, "plain", silent))


def carry_over(records: Records, name: str) -> Callable[[], bool] | None:
    """Add the stored snapshot's list to a new import, and return a test that it is unchanged."""
    if not records.messages or any(file.path == PASTED_FILE for file in records.files):
        return None
    if kept := _stored(name):
        text, claims = kept
        records.claims += map(copy, claims)
        paste(records, text)
    before = _contents(kept)
    return lambda: _contents(_stored(name)) in (before, None)


def _contents(kept: tuple[str, list[Claim]] | None) -> tuple[str, list[str]] | None:
    return kept and (kept[0], [claim.id for claim in kept[1]])


def _stored(name: str) -> tuple[str, list[Claim]] | None:
    """The list in the snapshot of this name, and its claims, with those of earlier lists."""
    with suppress(MemlensError):
        snapshot = catalog.open_snapshot(name)
        for file in snapshot.rows("SELECT text FROM files WHERE path = ?", [PASTED_FILE]):
            return file["text"], snapshot.claims_in_file(PASTED_FILE)
    return None


def _share_masks(records: Records, text: str) -> str:
    """Mask the list's secrets in the records, and return the list with theirs masked."""
    mask_repeats(records, known_in(text))
    return masked(text, like=" ".join(m.text for m in records.messages if DOT in m.text))


def _merge(records: Records, pasted: Records) -> None:
    """Make `pasted` the current list. What only an earlier list held stays, as history."""
    listed = {claim.text for claim in pasted.claims}
    dropped = [c for c in records.claims if c.path == PASTED_FILE and c.text not in listed]
    for claim in dropped:
        claim.status, claim.reach, claim.note = "historical", "stored", "Only in an earlier list."
        claim.line = claim.end_line = None
    pasted.claims += dropped
    pasted.views = [view for view in pasted.views if view not in records.views]
    for table in fields(records):
        rows = getattr(records, table.name)
        rows[:] = [row for row in rows if getattr(row, "path", None) != PASTED_FILE]
        rows += getattr(pasted, table.name)
    records.update_claims_views()
