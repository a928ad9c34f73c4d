"""The workspace files as past sessions were really sent them, from OpenClaw's trace of each run."""

import re
from collections.abc import Iterator
from typing import Any

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.database import Database
from memlens.reading.decode import as_mapping, as_text, parse_json
from memlens.reading.streams import json_lines
from memlens.records import Prompt

from .layout import OPENCLAW, START_FILES
from .logs import rows_of
from .transcripts import time_of
from .workspaces import Agent

TRACE_FILE = re.compile(r".*\.trajectory\.jsonl")
_EVENT = "context.compiled"
_VIEWS = {view.kept_in: view for view in START_FILES}
_END = re.compile(
    r"\n<!-- (?:/openclaw:|OPENCLAW_CACHE_BOUNDARY)|\n## (?:Silent Replies|Runtime)\n"
)


class Traces:
    """Only the workspace files are kept. The rest of a trace can quote the settings."""

    def __init__(self, out: Collector) -> None:
        self._out = out
        self._latest: dict[tuple[str | None, str], dict[str, str]] = {}

    def read_table(self, agent: Agent, database: Database) -> None:
        for row in rows_of(database, "trajectory_runtime_events"):
            if _EVENT in (text := as_text(row.get("event_json"))):
                try:
                    self._add(agent, as_mapping(parse_json(text)))
                except DamagedFileError:
                    continue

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
        if files == self._latest.get((agent.owner, session)):
            return
        self._latest[agent.owner, session] = files
        self._out.records.prompts += [
            Prompt(
                session=session,
                owner=agent.owner,
                layout=OPENCLAW.name,
                view=_VIEWS[name].name,
                time=time_of(event.get("ts")),
                text=text,
            )
            for name, text in files.items()
        ]


def _files_in(prompt: str, folder: str) -> Iterator[tuple[str, str]]:
    names = "|".join(map(re.escape, _VIEWS))
    _, *pieces = re.split(rf"\n## {re.escape(folder)}[\\/]({names})\n", prompt)
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if not (text := _END.split(rest)[0].strip()).startswith("[MISSING]"):
            yield name, text
