"""Reads exports as far as their records, without analysis or a store."""

import io
import tarfile
import zipfile
from functools import cache
from pathlib import Path

from memlens.importing.dispatch import meaningful_folders, read_export
from memlens.reading.export import open_paths
from memlens.reading.members import Member
from memlens.runtime.progress import silent
from tests.support.helpers import DATA, SAMPLES

VENDORS = sorted(path.name for path in SAMPLES.iterdir() if path.is_dir())
EXPORTS = {name: SAMPLES / name for name in VENDORS} | {
    "hermes-sessions": DATA / "hermes" / "sessions.jsonl",
    "hindsight-replies": DATA / "hindsight" / "replies.zip",
    "openclaw-databases": DATA / "openclaw",
}


def read(*paths):
    with open_paths([Path(path) for path in paths], meaningful_folders()) as export:
        return read_export(export, None, silent)


def read_files(files):
    """Read files that are held in memory, by path."""
    with open_paths([], meaningful_folders()) as export:
        for path, data in files.items():
            data = data if isinstance(data, bytes) else data.encode()
            export.add("", [Member(path, len(data), lambda data=data: io.BytesIO(data))])
        return read_export(export, None, silent)


@cache
def files_of(name):
    """An export's files, with its archives unpacked."""
    with open_paths([EXPORTS[name]], meaningful_folders()) as export:
        export.open_inner_archives([p for p in export.paths if p.endswith((".zip", ".ovpack"))])
        files = {}
        for path in export.paths:
            with export.stream(path) as stream:
                files[path.replace(".zip/", "/").replace(".ovpack/", "/")] = stream.read()
    return {path: data for path, data in files.items() if "scenarios/" not in path}


def meaning(records):
    """What was read, whatever the files were called."""
    claims = [(c.layout, c.view, c.text, c.status, c.reach, c.written_at) for c in records.claims]
    messages = [(one.speaker, one.text, one.time) for one in records.messages]
    writes = [(write.action, write.outcome, write.text) for write in records.writes]
    return sorted(map(str, [*claims, *messages, *writes]))


def said(records):
    return [claim.text for claim in records.claims]


def problems(records):
    return "\n".join(map(str, records.warnings))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files):
    """A file's content can be a TarInfo, for an entry that is no file."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            entry = content if isinstance(content, tarfile.TarInfo) else tarfile.TarInfo()
            entry.name, entry.size = name, 0 if entry is content else len(content)
            archive.addfile(entry, None if entry is content else io.BytesIO(content))
    return packed.getvalue()
