"""The workspace files as past sessions were really sent them, from OpenClaw's trace of each run."""

import re
from collections.abc import Iterator
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.database import Database
from memlens.reading.decode import as_list, as_mapping, as_text, json_in
from memlens.reading.streams import json_lines
from memlens.records import Prompt

from .layout import OPENCLAW, START_FILES
from .logs import rows_of
from .workspaces import Agent

TRACE_FILE = re.compile(r".*\.trajectory\.jsonl")
_EVENT = "context.compiled"
_REPORT = "systemPromptReport"
_VIEWS = {view.kept_in: view for view in START_FILES}
# A file has no end marker, so these are the sections that can follow the last one.
_END = re.compile(
    r"\n<!-- (?:/openclaw:|OPENCLAW_CACHE_BOUNDARY)|\n## (?:Silent Replies|Runtime)\n"
    r"|\n## Messaging\n- Reply in current session"
)


class RunTraces:
    """Keeps the workspace files that each run was sent. The rest can quote the settings."""

    def __init__(self, out: Collector) -> None:
        self._out = out
        self._latest: dict[tuple[str | None, str], dict[str, str]] = {}

    def read_table(self, agent: Agent, database: Database) -> None:
        for event in _documents(database, "trajectory_runtime_events", "event_json", _EVENT):
            self._add(agent, event)
        for entry in _documents(database, "session_nodes", "entry_json", _REPORT):
            self._add_sizes(agent, as_mapping(entry.get(_REPORT)))

    def read_list(self, agent: Agent, path: str) -> None:
        listing = self._out.export.find(path)
        for entry in as_mapping(self._out.export.json(listing) if listing else None).values():
            self._add_sizes(agent, as_mapping(as_mapping(entry).get(_REPORT)))

    def read_file(self, agent: Agent, path: str) -> None:
        for _, event in json_lines(self._out.export, path, lambda _line, _error: None):
            self._add(agent, as_mapping(event))

    def _add(self, agent: Agent, event: dict[str, Any]) -> None:
        folder, session = as_text(event.get("workspaceDir")), as_text(event.get("sessionId"))
        if event.get("type") != _EVENT or not folder:
            return
        if agent.workspace:
            agent.workspace.folder = folder
        files = dict(_files_in(as_text(as_mapping(event.get("data")).get("systemPrompt")), folder))
        if not files or files == self._latest.get((agent.owner, session)):
            return
        self._latest[agent.owner, session] = files
        self._out.records.prompts += [
            Prompt(
                session=session,
                owner=agent.owner,
                layout=OPENCLAW.name,
                view=_VIEWS[name].name,
                time=to_utc(event.get("ts")),
                text=text,
            )
            for name, text in files.items()
        ]

    def _add_sizes(self, agent: Agent, report: dict[str, Any]) -> None:
        """Record the file sizes of a session's latest prompt, if its trace dropped the text."""
        session = as_text(report.get("sessionId"))
        if not session or (agent.owner, session) in self._latest:
            return
        for file in map(as_mapping, as_list(report.get("injectedWorkspaceFiles"))):
            sizes = file.get("injectedChars"), file.get("rawChars")
            view = _VIEWS.get(as_text(file.get("name")))
            if view and all(type(size) is int and 0 <= size < 10**9 for size in sizes) and sizes[1]:
                self._out.records.prompts.append(
                    Prompt(
                        session=session,
                        owner=agent.owner,
                        layout=OPENCLAW.name,
                        view=view.name,
                        time=to_utc(report.get("generatedAt")),
                        text="",
                        sent_chars=sizes[0],
                        file_chars=sizes[1],
                    )
                )


def _documents(database: Database, table: str, column: str, word: str) -> Iterator[dict[str, Any]]:
    """The JSON in a column, where it has this word. A damaged record is only a lost detail."""
    for row in rows_of(database, table):
        if word in (text := as_text(row.get(column))):
            yield as_mapping(json_in(text))


def _files_in(prompt: str, folder: str) -> Iterator[tuple[str, str]]:
    names = "|".join(map(re.escape, _VIEWS))
    _, *pieces = re.split(rf"\n## {re.escape(folder)}[\\/]({names})\n", prompt)
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if not (text := _END.split(rest)[0].strip()).startswith("[MISSING]"):
            yield name, text
