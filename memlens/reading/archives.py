"""Lists the files in an archive, within limits, without trusting their names or sizes."""

import gzip
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO, Self
from uuid import uuid4

from memlens.errors import DamagedFileError, cannot_save
from memlens.reading import members
from memlens.reading.limits import MB, Allowance
from memlens.reading.members import Member
from memlens.records.packing import storable

_BREAKS = (EOFError, LZMAError, tarfile.TarError, zlib.error)
READ_ERRORS = (*_BREAKS, OSError, NotImplementedError, UnicodeError, zipfile.BadZipFile)
_TAR_NAMES = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)


def unwrap(listed: list[Member], meaningful: frozenset[str]) -> str | None:
    """Take off the folders that only wrap the rest, and return the innermost one's name."""
    real = [member for member in listed if not (member.damaged or members.is_litter(member.path))]
    wrapper = None
    while len(tops := {member.path.partition("/")[0] for member in real}) == 1:
        top = tops.pop()
        if top.lower() in meaningful or any(member.path == top for member in real):
            break
        for member in listed:
            member.path = member.path.removeprefix(f"{top}/")
        wrapper = top
    return wrapper


class _TarEntry(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        entry = super().frombuf(buf, encoding, errors)
        # tarfile would hold a name in memory, whatever length it claims.
        if entry.size < 0 or (entry.type in (*_TAR_NAMES, b"X") and entry.size > MB):
            raise tarfile.ReadError("impossible size")
        return entry


@dataclass(frozen=True, slots=True)
class Archive:
    path: Path
    name: str
    scratch: Path
    allowance: Allowance

    def listed(self, cleanup: ExitStack) -> list[Member]:
        if self.name.lower().endswith(members.OTHER_ARCHIVES):
            raise DamagedFileError(f"{self.name} is no zip or tar archive. Unpack it first.")
        try:
            return list(self._entries(cleanup))
        except (*READ_ERRORS, ValueError, RecursionError) as error:
            cause = "it is damaged or incomplete. Download or export it again"
            cause = (isinstance(error, OSError) and error.strerror) or cause
            problem = f"{self.name} cannot be opened as a zip or tar archive: {cause}."
            raise DamagedFileError(problem) from error

    def _entries(self, cleanup: ExitStack) -> Iterator[Member]:
        try:
            archive = cleanup.enter_context(tarfile.open(self.path, tarinfo=_TarEntry))  # noqa: SIM115
        except tarfile.ReadError:
            is_gzip = members.signature(self.path).startswith(members.GZIP)
            if is_gzip and not self.name.lower().endswith((".tar.gz", ".tgz")):
                return self._gzipped()
            return self._zipped(cleanup.enter_context(zipfile.ZipFile(self.path)))
        return self._tarred(archive)

    def _zipped(self, archive: zipfile.ZipFile) -> Iterator[Member]:
        entries = [
            entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))
        ]
        self.allowance.take(self.name, sum(entry.file_size for entry in entries), len(entries))
        for entry in entries:
            member = _named(_zip_name(entry), stat.S_ISLNK(entry.external_attr >> 16))
            if not member.reason:
                member.reason = _obstacle(entry)
                member.damaged = bool(member.reason)
            if not member.reason:
                member.size, member.open = entry.file_size, partial(archive.open, entry)
            yield member

    def _tarred(self, archive: tarfile.TarFile) -> Iterator[Member]:
        try:
            for entry in archive:
                self.allowance.take(self.name, max(0, entry.size))
                if entry.isdir():
                    continue
                member = _named(entry.name, entry.issym() or entry.islnk())
                if not member.reason and entry.isfile() and (source := archive.extractfile(entry)):
                    member = self._unpacked(source, member.path, is_counted=True)
                elif not member.reason:
                    member = members.skipped(member.path, "not a file")
                yield member
            # tarfile stops at a bad header without a word, and before the checksum at the end.
            while rest := archive.fileobj.read(MB):
                self.allowance.take(self.name, len(rest), files=0)
                if rest.strip(b"\0"):
                    raise tarfile.ReadError("more follows its last file")
        except (*_BREAKS, OSError):
            reason = "The archive breaks off or is damaged, so files may be missing or garbled."
            yield Member(self.name, reason=reason, damaged=True)

    def _gzipped(self) -> Iterator[Member]:
        member = _named(PurePosixPath(self.name).stem, is_link=False)
        with gzip.open(self.path) as source:
            yield member if member.reason else self._unpacked(source, member.path, is_counted=False)

    def _unpacked(self, source: IO[bytes] | gzip.GzipFile, name: str, is_counted: bool) -> Member:
        """Unpack a file to the scratch folder, since only a zip can be read out of order."""

        def chunks() -> Iterator[bytes]:
            while chunk := source.read(MB):
                self.allowance.take(self.name, 0 if is_counted else len(chunk), files=0)
                yield chunk

        save(chunks(), copy := self.scratch / uuid4().hex)
        return members.of_file(copy, name)


def save(chunks: Iterable[bytes], target: Path) -> None:
    """Write chunks to a file. A full disk is no fault of the export's, and stops the import."""
    try:
        with target.open("wb") as copy:
            copy.writelines(chunks)
    except OSError as error:
        # Without a number, it comes from unpacking damaged data.
        if error.errno is None:
            raise
        raise cannot_save(target.parent, error) from error


def _named(name: str, is_link: bool) -> Member:
    """A member with a safe name, and a reason if it must not be read."""
    path = PurePosixPath(storable(name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0].endswith(":"):
        return Member(str(path), reason="Its path leads outside the archive.", damaged=True)
    if not members.TOOL_FOLDERS.isdisjoint(path.parts[:-1]):
        return Member(str(path), reason="In a folder of program files.")
    if member := members.refused(str(path)):
        return member
    return members.skipped(str(path), "link") if is_link else Member(str(path))


def _obstacle(entry: zipfile.ZipInfo) -> str | None:
    if entry.flag_bits & 1:
        return "Locked with a password. Unpack it first."
    # With other methods, zipfile cannot stop a few bytes from filling the memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "Compressed by a method that memlens does not read. Unpack it first."
    return None


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """An entry's name, as UTF-8 if it can be: many zip tools leave out the flag that says so."""
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename
