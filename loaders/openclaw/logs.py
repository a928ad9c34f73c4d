"""Opens the files and tables in which OpenClaw keeps transcripts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import IO, Any

import zstandard

from memlens.errors import DamagedFileError
from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.database import Database
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.reading.export import folder_of
from memlens.reading.limits import LARGEST_TEXT, MB
from memlens.reading.streams import text_lines

from .conversations import SessionName, session_name
from .layout import TRANSCRIPTS
from .transcripts import Transcripts
from .workspaces import Agent

# An entry's line, if it has one, and its JSON text or zstd bytes.
StoredEntry = tuple[int | None, object]


class TranscriptFile:
    """One file that holds transcripts."""

    def __init__(self, out: Collector, transcripts: Transcripts, agent: Agent, path: str) -> None:
        self._out = out
        self._transcripts = transcripts
        self._agent = agent
        self._path = path
        self._damaged: list[int | None] = []

    def read_file(self, keys: dict[str, str]) -> None:
        export, path = self._out.export, self._path
        with self._out.reading(path, self._out.use(TRANSCRIPTS, self._agent.owner)):
            if path.endswith(".zst"):
                with export.stream(path) as stream:
                    lines: Iterable[str] = _unpacked(stream).split("\n")
            else:
                lines = text_lines(export, path)
            self._read_session(session_name(path), keys, enumerate(lines, start=1))
        self._report_damage()

    def read_tables(self, database: Database) -> None:
        """Read the transcript tables, and no others: those hold credentials."""
        keys = {
            as_text(row.get("session_id")): as_text(row.get("session_key"))
            for table in ("session_windows", "session_transcript_archives")
            for row in rows_of(database, table)
        }
        for row in rows_of(database, "session_transcript_archives"):
            blob = row.get("archive_blob")
            try:
                packed = row.get("encoding") == "zstd"
                text = _text(blob) if packed else bytes(blob or b"").decode("utf-8", "replace")
            except (DamagedFileError, TypeError):
                self._damaged.append(None)
            else:
                entries = ((None, line) for line in text.split("\n"))
                self._read_session(as_text(row.get("session_id")), keys, entries)
        events = sorted(rows_of(database, "transcript_events"), key=_place)
        for row in events:
            entry = (None, row.get("event_json") or row.get("event_zstd"))
            self._read_session(as_text(row.get("session_id")), keys, [entry])
        if cold := sum(1 for _ in rows_of(database, "session_transcript_cold_archives")):
            problem = f"OpenClaw has moved {count(cold, 'session')} to cold storage, unread here."
            self._out.warn(self._path, None, problem)
        self._report_damage()

    def _read_session(
        self, name: str, keys: dict[str, str], entries: Iterable[StoredEntry]
    ) -> None:
        session = SessionName(self._agent.owner, name, keys.get(name, ""))
        for line, stored in entries:
            if isinstance(stored, str) and not stored.strip():
                continue
            try:
                entry = as_mapping(parse_json(_text(stored)))
            except DamagedFileError:
                entry = {}
            if not entry:
                self._damaged.append(line)
            elif entry.get("type") != "session":
                self._transcripts.add(self._agent, session, self._path, line, entry)
            elif ".checkpoint." not in self._path:
                # A checkpoint has an id of its own, but repeats the session that it is named for.
                session = replace(session, name=as_text(entry.get("id")) or name)

    def _report_damage(self) -> None:
        if self._damaged:
            lost = count(len(self._damaged), "damaged entry", "damaged entries")
            self._out.warn(self._path, self._damaged[0], f"Left out {lost}; the rest was read.")


def session_keys(out: Collector, transcript: str) -> dict[str, str]:
    """The key of each session, from the list beside its transcript."""
    path = out.export.find(f"{folder_of(transcript)}sessions.json")
    listed = as_mapping(out.export.json(path)) if path else {}
    if path:
        out.skip(path, "A list of sessions, used only to tell who started each.", "openclaw")
    return {as_text(as_mapping(row).get("sessionId")): key for key, row in listed.items()}


def rows_of(database: Database, table: str) -> Iterator[dict[str, Any]]:
    """A table's rows. Releases add tables as they need them, so a missing one has none."""
    return database.rows(table) if database.has(table) else iter(())


def _place(row: dict[str, Any]) -> tuple[str, int]:
    seq = row.get("seq")
    return as_text(row.get("session_id")), seq if isinstance(seq, int) else 0


def _text(stored: object) -> str:
    return _unpacked(BytesIO(stored)) if isinstance(stored, bytes) else as_text(stored)


def _unpacked(stream: IO[bytes]) -> str:
    try:
        reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
        data = bytearray()
        while len(data) <= LARGEST_TEXT and (chunk := reader.read(1 << 16)):
            data += chunk
    except zstandard.ZstdError as error:
        raise DamagedFileError("Its compressed text is damaged.") from error
    if len(data) > LARGEST_TEXT:
        raise DamagedFileError(f"It unpacks to more than the limit of {LARGEST_TEXT // MB} MB.")
    return data.decode("utf-8", "replace")
