"""Reads claude-mem's database: prompts as conversations, and each text of the rest as a memory."""

from collections import defaultdict
from typing import Any

from memlens.language.dates import to_utc
from memlens.prompting import PROJECTS
from memlens.reading.collector import Collector
from memlens.reading.database import Database, open_database
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.reading.export import folder_of, is_root
from memlens.records import View

from ..sending import keep_settings
from . import layout
from .files import SETTINGS
from .opening import LIMIT, Window, sent_at_start, window_of
from .rows import COLUMNS, OBSERVATIONS, SUMMARIES, Cell, Row, epoch_of, project_of, texts_in

# What a summary says of its own session, and so cannot go out of date.
_EVENTS = ("request", "investigated", "completed", "next_steps")
_NO_ROOM = f"Left out of a session's start, which would be over {LIMIT:,} characters."
_FILTERED = "A session never starts with it, since it has no type or no concept that is sent."


def read_places(out: Collector, places: list[str]) -> None:
    paths = [place for place in places if not is_root(place)]
    for path in paths:
        window = window_of(_settings(out, path))
        with out.reading(path, layout.TITLES), open_database(out.export, path) as database:
            _Reader(out, path, database, is_alone=not paths[1:]).read(window)


def _settings(out: Collector, database: str) -> dict[str, Any]:
    path = out.export.find(folder_of(database) + SETTINGS)
    if not (path and '"CLAUDE_MEM_' in out.export.peek(path)):
        return {}
    with out.reading(path, layout.TITLES) as file:
        file.role, file.reach = "Settings", None
        # Its text is not kept, since it holds keys.
        settings = as_mapping(parse_json(out.export.decoded(path).text))
        return as_mapping(settings.get("env")) or settings
    return {}


class _Reader:
    def __init__(self, out: Collector, path: str, database: Database, is_alone: bool) -> None:
        self.out, self.path, self.database, self.is_alone = out, path, database, is_alone
        sessions = self._rows("sdk_sessions")
        # The observing model has a session of its own for each of the person's.
        self.sessions = {row.get("memory_session_id"): _session_of(row) for row in sessions}
        self.project_by_session = {_session_of(row): project_of(row) for row in sessions}
        self.projects: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for table in COLUMNS:
            for row in self._rows(table):
                self.projects[project_of(row)][table].append(row)
                if session := self.sessions.get(row.get("memory_session_id")):
                    self.project_by_session[session] = project_of(row)

    def read(self, window: Window) -> None:
        self._read_conversations()
        for project, tables in self.projects.items():
            owner = self._owner(project)
            keep_settings(self.out, layout.CLAUDE_MEM.name, owner, **{PROJECTS: project})
            sent, crowded = sent_at_start(tables[OBSERVATIONS], tables[SUMMARIES], window)
            for table, rows in tables.items():
                for row in rows:
                    for cell, text in texts_in(table, row):
                        is_filtered = cell.column == "title" and not window.admits(row)
                        note = _NO_ROOM if cell in crowded else _FILTERED if is_filtered else None
                        self._add(row, cell, text, cell in sent, note)

    def _owner(self, project: str) -> str | None:
        """Each project's sessions start differently, so each is an owner if there are several."""
        if not self.is_alone:
            return f"{project} ({self.path})"
        return project or "no project" if len(self.projects) > 1 else None

    def _rows(self, table: str) -> list[Row]:
        rows: list[Row] = list(self.database.rows(table)) if self.database.has(table) else []
        return sorted(rows, key=epoch_of)

    def _read_conversations(self) -> None:
        for row in sorted(self._rows("user_prompts") + self._rows("tool_uses"), key=epoch_of):
            is_prompt, session = "prompt_text" in row, _session_of(row)
            text = as_text(row.get("prompt_text" if is_prompt else "tool_response"))
            project = self.project_by_session.get(session)
            if text.strip():
                self.out.message(
                    self.path,
                    session or "no session",
                    "user" if is_prompt else "tool",
                    text,
                    native_id=str(row.get("id")),
                    time=to_utc(row.get("created_at")),
                    owner=None if project is None else self._owner(project),
                    tool=as_text(row.get("tool_name")) or None,
                )

    def _add(self, row: Row, cell: Cell, text: str, is_sent: bool, note: str | None) -> None:
        time = to_utc(row.get("created_at"))
        is_title = cell.column == "title"
        claim = self.out.claim(
            self.out.use(_view_of(cell), self._owner(project_of(row))),
            self.path,
            text,
            native_id=cell.id,
            reach="standing" if is_sent else "retrievable",
            kind=as_text(row.get("type")) or None if is_title else cell.column.replace("_", " "),
            mark="event" if cell.column in _EVENTS else None,
            project=project_of(row) or None,
            written_at=time,
            time_basis="logged" if time else None,
            note=note,
        )
        # The observer mostly reads tool output, so the prompt before it may not be its source.
        if session := self.sessions.get(row.get("memory_session_id")):
            self.out.cite(claim, "session", session)


def _view_of(cell: Cell) -> View:
    if cell.table == SUMMARIES:
        return layout.SUMMARIES
    return layout.TITLES if cell.column == "title" else layout.DETAILS


def _session_of(row: Row) -> str:
    return as_text(row.get("content_session_id"))
