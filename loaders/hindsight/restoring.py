"""Finds a bank's zip in an export, and makes it safe to restore."""

import re
from pathlib import Path

from memlens.errors import MemlensError
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import Export, folder_of, name_of
from memlens.vendor.live.copying import choose, copy_files
from memlens.vendor.live.masked_files import pack_zip
from memlens.vendor.live.target import Bench

from .files import ARCHIVES, WEBHOOKS

_ARCHIVE = re.compile(ARCHIVES, re.IGNORECASE)


def repack(bench: Bench, export: Export, owner: str | None) -> Path:
    """The bank's zip, masked, and without webhooks, whose addresses an export must not choose."""
    export.open_inner_archives([path for path in export.paths if _ARCHIVE.fullmatch(name_of(path))])
    manifests = {
        p: as_mapping(export.json(p)) for p in export.paths if name_of(p) == "manifest.json"
    }
    roots = {
        as_text(manifest.get("source_bank_id")): folder_of(path)
        for path, manifest in manifests.items()
        if manifest.get("archive_type") == "bank"
    }
    if not roots:
        raise MemlensError("This export holds no bank's zip. Add it, or name a bank with --bank.")
    root = choose(roots, owner, "bank")
    with bench.scratch.passing_folder() as folder:
        copy_files(bench, export, root, folder, lambda path: name_of(path).lower() != WEBHOOKS)
        pack_zip(folder, archive := bench.scratch.folder() / "bank.zip")
    return archive
