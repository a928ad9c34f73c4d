"""The list of memories that a person pastes beside an export of chats."""

import io
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import fields

from memlens.errors import MemlensError, NotAnExportError
from memlens.importing.pipeline import read_paths
from memlens.language.secrets import DOT
from memlens.reading.masking import known_in, mask_repeats, masked
from memlens.records import PASTE_BREAK, Claim, Records
from memlens.records import PASTED_FILE as PASTED_FILE
from memlens.runtime.progress import silent
from memlens.runtime.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.manifest import PastedList


def check(text: str) -> str:
    if not text.strip():
        raise MemlensError("Paste at least one memory first.")
    return text


def read(text: str) -> Records:
    """A list that holds at least one memory."""
    if not (pasted := _read(check(text))).claims:
        raise MemlensError("No memory was found in that. Paste one memory a line.")
    return pasted


def paste(records: Records, text: str, replace: bool) -> PastedList:
    """Add to the list, or replace it, and return the list as it was."""
    # First, so that the list as it was holds none of the new text's secrets.
    pasted = read(_share_masks(records, text))
    own = [claim for claim in records.claims if claim.path == PASTED_FILE]
    before = PastedList(_text_in(records), [claim.id for claim in own if not claim.line])
    if before.text and not replace:
        added = _without(pasted, {claim.statement for claim in own if claim.line})
        pasted = _read(before.text.rstrip() + PASTE_BREAK + added)
    _merge(records, pasted)
    return before


def restore(records: Records, before: PastedList) -> None:
    """Take the last paste back. What it alone held is not kept as history."""
    records.claims[:] = [
        claim for claim in records.claims if claim.path != PASTED_FILE or claim.id in before.retired
    ]
    _merge(records, _read(before.text) if before.text else Records())
    if all(file.layout != "plain" for file in records.files):
        records.views[:] = [view for view in records.views if view.layout != "plain"]


def carry_over(records: Records, name: str) -> Callable[[], bool] | None:
    """Add the stored snapshot's list to a new import, and return a test that it is unchanged."""
    if any(file.path == PASTED_FILE for file in records.files):
        return None
    if kept := _stored(name):
        text, claims = kept
        records.claims += map(copy, claims)
        _merge(records, _read(_share_masks(records, text)))
    before = _contents(kept)
    return lambda: _contents(_stored(name)) in (before, None)


def _read(text: str) -> Records:
    from memlens.importing.uploads import save_uploads

    upload = PASTED_FILE, io.BytesIO(text.encode("utf-8", "replace"))
    with scratch_folder() as scratch, suppress(NotAnExportError):
        return read_paths(save_uploads([upload], scratch), "plain", silent)
    return Records()


def _text_in(records: Records) -> str:
    return next((file.text or "" for file in records.files if file.path == PASTED_FILE), "")


def _without(pasted: Records, listed: set[str]) -> str:
    """A paste's text, less the lines of the memories that are listed already."""
    repeats = [claim for claim in pasted.claims if claim.statement in listed]
    if len(repeats) == len(pasted.claims):
        raise MemlensError("The list holds all of that already.")
    spans = (range(c.line or 0, (c.end_line or c.line or 0) + 1) for c in repeats)
    taken = {number for span in spans for number in span}
    lines = enumerate(_text_in(pasted).split("\n"), start=1)
    return "\n".join(line for number, line in lines if number not in taken)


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
    texts = [*(m.text for m in records.messages if DOT in m.text), _text_in(records)]
    return masked(text, like=" ".join(texts))


def _merge(records: Records, pasted: Records) -> None:
    """Make `pasted` the current list. What only an earlier list held stays, as history."""
    listed = {claim.text for claim in pasted.claims}
    dropped = [c for c in records.claims if c.path == PASTED_FILE and c.text not in listed]
    for claim in dropped:
        claim.status, claim.reach, claim.note = "historical", "stored", "Only in an earlier list."
        claim.line = claim.end_line = None
    pasted.claims += dropped
    known = {view.key for view in records.views}
    pasted.views = [view for view in pasted.views if view.key not in known]
    for table in fields(records):
        rows = getattr(records, table.name)
        rows[:] = [row for row in rows if getattr(row, "path", None) != PASTED_FILE]
        rows += getattr(pasted, table.name)
    records.update_claims_views()
