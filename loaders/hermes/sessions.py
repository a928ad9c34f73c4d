"""Sessions and their rows, as stored in state.db or written by `hermes sessions export`."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.database import Database, open_database
from memlens.reading.decode import as_budget, as_list, as_mapping, as_text, json_in, parse_json
from memlens.reading.export import name_of
from memlens.reading.streams import json_lines
from memlens.records import File

from ..guests import Sender
from .homes import Home
from .layout import SESSIONS

Row = dict[str, Any]


@dataclass(slots=True)
class StoredSession:
    id: str
    path: str
    line: int | None = None
    started: datetime | None = None
    parent: str | None = None
    prompt: str = ""
    # A subagent or a scheduled job: nobody typed its user turns.
    unattended: bool = False
    sender: Sender = field(default_factory=Sender)
    chat_type: str = ""
    rows: list[Row] = field(default_factory=list)


@dataclass(slots=True)
class Archive:
    sessions: list[StoredSession] = field(default_factory=list)
    # The database's version, or 0.
    schema: int = 0
    # Hermes has run its deletion of old sessions, and messages are gone.
    is_pruned: bool = False


def read_sessions(out: Collector, home: Home) -> Archive:
    """Every session, oldest first. The database wins over an export, which omits compacted rows."""
    archive = Archive()
    sessions: dict[str, StoredSession] = {}
    for path in (*home.state_databases, *home.session_exports):
        in_file: dict[str, StoredSession] = {}
        with out.reading(path, SESSIONS) as file:
            if path in home.state_databases:
                _read_database(out, path, in_file, archive)
            else:
                _read_export(out, file, in_file)
        rows = (row for session in in_file.values() for row in session.rows)
        file.chars = sum(len(as_text(row.get("content"))) for row in rows)
        sessions = in_file | sessions
    # Older releases kept a file for each session, and a backup may have dropped the database.
    for path in [] if sessions else _side_copies(out, home):
        with out.reading(path, SESSIONS) as file:
            session = _read_side_copy(out, path)
            file.chars = sum(len(as_text(row.get("content"))) for row in session.rows)
            sessions.setdefault(session.id, session)
    archive.sessions = sorted(
        sessions.values(), key=lambda session: session.started or datetime.min
    )
    return archive


def _side_copies(out: Collector, home: Home) -> list[str]:
    """The files of single sessions, with .jsonl first since only those date each message."""
    paths = out.export.under(f"{home.root}sessions/")
    lines = [path for path in paths if path.endswith(".jsonl")]
    return lines + [path for path in paths if re.fullmatch(r"session_.*\.json", name_of(path))]


def _read_side_copy(out: Collector, path: str) -> StoredSession:
    name = name_of(path).rpartition(".")[0].removeprefix("session_")
    if path.endswith(".json"):
        saved = as_mapping(parse_json(out.export.decoded(path).text))
        fields = saved | {"id": name, "source": saved.get("platform")}
        session = _session(fields | {"started_at": saved.get("session_start")}, path, None)
        rows = as_list(saved.get("messages"))
    else:

        def damaged(line: int, error: DamagedFileError) -> None:
            out.warn(path, line, f"This message was left out. {error}")

        rows = [row for _, row in json_lines(out.export, path, damaged)]
        started = to_utc(as_mapping(rows[0]).get("timestamp")) if rows else None
        session = StoredSession(name, path, started=started)
    session.unattended |= name.startswith("cron_")
    session.rows = [r for r in map(as_mapping, rows) if r.get("role") not in (None, "session_meta")]
    return session


def _read_database(
    out: Collector, path: str, sessions: dict[str, StoredSession], archive: Archive
) -> None:
    with open_database(out.export, path) as database:
        prompts = {}
        if database.has("system_prompts"):
            prompts = {
                row.get("hash"): row.get("prompt") for row in database.rows("system_prompts")
            }
        for row in database.rows("sessions"):
            row["system_prompt"] = row.get("system_prompt") or prompts.get(
                row.get("system_prompt_hash")
            )
            sessions[str(row.get("id"))] = _session(row, path, None)
        for row in database.rows("messages"):
            name = str(row.get("session_id"))
            if name not in sessions:
                sessions[name] = StoredSession(name, path, started=to_utc(row.get("timestamp")))
            sessions[name].rows.append(row)
        for row in _rows_if_any(database, "schema_version"):
            archive.schema = max(archive.schema, as_budget(row.get("version")) or 0)
        archive.is_pruned |= _is_pruned(database, sum(len(s.rows) for s in sessions.values()))


def _is_pruned(database: Database, messages: int) -> bool:
    # Hermes records each sweep, even one that deletes nothing.
    keys = (row.get("key") for row in _rows_if_any(database, "state_meta"))
    return "last_auto_prune" in keys and any(
        row.get("name") == "messages" and (as_budget(row.get("seq")) or 0) > messages
        for row in _rows_if_any(database, "sqlite_sequence")
    )


def _rows_if_any(database: Database, table: str) -> list[Row]:
    return list(database.rows(table)) if database.has(table) else []


def _read_export(out: Collector, file: File, sessions: dict[str, StoredSession]) -> None:
    def left_out(line: int, error: DamagedFileError) -> None:
        out.warn(file.path, line, f"This session was left out. {error}")

    for number, value in json_lines(out.export, file.path, left_out):
        if "id" in (row := as_mapping(value)) and isinstance(row.get("messages"), list):
            session = sessions[str(row["id"])] = _session(row, file.path, number)
            session.rows = [as_mapping(message) for message in row["messages"]]
        else:
            left_out(number, DamagedFileError("It has no id or no messages."))
    if not sessions:
        raise DamagedFileError("None of its lines is a readable session.")


def _session(row: Row, path: str, line: int | None) -> StoredSession:
    delegated = "_delegate_from" in str(row.get("model_config"))
    origin = as_mapping(json_in(row.get("origin_json")))
    chat_type = as_text(row.get("chat_type") or origin.get("chat_type"))
    user, name = str(row.get("user_id") or ""), as_text(origin.get("user_name"))
    return StoredSession(
        id=str(row.get("id")),
        path=path,
        line=line,
        started=to_utc(row.get("started_at")),
        parent=as_text(row.get("parent_session_id")) or None,
        prompt=as_text(row.get("system_prompt")),
        unattended=delegated or row.get("source") in ("cron", "subagent", "webhook"),
        sender=Sender(user, name, as_text(row.get("source")), chat_type not in ("", "dm")),
        chat_type=chat_type,
    )
