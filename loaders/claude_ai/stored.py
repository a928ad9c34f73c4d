"""What the export holds outright: each member's memory, the projects and the members' names."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.streams import json_items

from .layout import PROJECT_INSTRUCTIONS, SUMMARY
from .notes import memory_path

_MEMORY_FIELDS = {"account_uuid", "conversations_memory", "project_memories", "memory_files"}


@dataclass(frozen=True, slots=True)
class ExportedText:
    # The export's file that holds it.
    path: str
    text: str
    updated: datetime | None = None


@dataclass(slots=True)
class ExportedMemory:
    """One member's memory."""

    # By project; the main summary is under None.
    summaries: dict[str | None, ExportedText] = field(default_factory=dict)
    files: dict[str, ExportedText] = field(default_factory=dict)
    # Where the memory files are listed. Only then does a missing one count as deleted.
    listed_in: str | None = None


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    creator: str
    is_private: bool
    instructions: ExportedText


def read_memories(out: Collector, paths: list[str]) -> dict[str, ExportedMemory]:
    accounts: dict[str, ExportedMemory] = {}
    for path in paths:
        with out.reading(path, SUMMARY):
            has_unknown_rows = False
            for record in map(as_mapping, json_items(out.export, path)):
                if _MEMORY_FIELDS.isdisjoint(record):
                    has_unknown_rows = True
                    continue
                # A split export names each member's file after the account.
                unnamed = PurePosixPath(path).stem if len(paths) > 1 else ""
                name = as_text(record.get("account_uuid")) or unnamed
                _merge(out, accounts.setdefault(name, ExportedMemory()), path, record)
            if has_unknown_rows:
                raise DamagedFileError("Some of its memory has a shape that memlens does not know.")
    return accounts


def _merge(out: Collector, stored: ExportedMemory, path: str, record: dict[str, Any]) -> None:
    shapes = {"conversations_memory": str, "project_memories": dict, "memory_files": list}
    for key, shape in shapes.items():
        if record.get(key) and not isinstance(record[key], shape):
            out.warn(
                path, None, f"“{key}” has a shape that memlens does not know, and was left out."
            )
    summaries = {None: record.get("conversations_memory")} | as_mapping(
        record.get("project_memories")
    )
    for project, text in summaries.items():
        if as_text(text).strip():
            first = stored.summaries.setdefault(project, ExportedText(path, as_text(text)))
            if first.text != text:
                problem = f"Left out a summary that differs from the one in {first.path}."
                out.warn(path, None, f"{problem} Import each export on its own.")
    if isinstance(record.get("memory_files"), list):
        stored.listed_in = path
    for row in map(as_mapping, as_list(record.get("memory_files"))):
        name = memory_path(row.get("path"))
        file = ExportedText(path, as_text(row.get("content")), to_utc(row.get("updated_at")))
        other = stored.files.setdefault(name, file)
        if (file.updated or datetime.min) > (other.updated or datetime.min):
            stored.files[name] = file


def read_projects(out: Collector, paths: list[str]) -> dict[str, Project]:
    """The projects by id. Their documents are uploads, not memory, and are left out."""
    projects: dict[str, Project] = {}
    for path in paths:
        with out.reading(path, PROJECT_INSTRUCTIONS):
            for row in map(as_mapping, json_items(out.export, path)):
                # The starter project is Anthropic's own tutorial.
                text = "" if row.get("is_starter_project") else as_text(row.get("prompt_template"))
                projects[as_text(row.get("uuid")) or f"{path}#{len(projects)}"] = Project(
                    name=as_text(row.get("name")) or "Unnamed project",
                    creator=as_text(as_mapping(row.get("creator")).get("uuid")),
                    is_private=row.get("is_private") is not False,
                    instructions=ExportedText(path, text, to_utc(row.get("updated_at"))),
                )
    return projects


def read_names(out: Collector, paths: list[str]) -> dict[str, str]:
    """The members' names, and nothing else of their accounts."""
    return {
        as_text(user.get("uuid")): name
        for path in paths
        for user in map(as_mapping, as_list(out.export.json(path)))
        # An account without a name can have its email address in that place.
        if (name := as_text(user.get("full_name")).strip()) and "@" not in name
    }
