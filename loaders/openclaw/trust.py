"""Which files OpenClaw on this computer would stop trusting after an outside edit.

It records the hash of each memory file that its agent writes. If the file no longer has that hash
at the agent's next write, it becomes untrusted, and no later write makes it trusted again.
"""

import hashlib
import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from memlens.reading.decode import as_mapping, as_text, json_in

# The files that get such a record, by their paths in a workspace.
RECORDED = r"MEMORY\.md|memory\.md|(?:users/[\w-]+/)?USER\.md|memory/(?!dreaming/|\.dreams/).*\.md"
_DATABASE = "state/openclaw.sqlite"
# A plug-in and a namespace of plugin_state_entries.
LOCKS = "memory-core", "short-term-locks"
_ORIGINS = "core:memory-artifact-provenance", "workspace-files"


def distrusts(file: Path) -> str | None:
    for workspace, name in names_of(file):
        for database in state_databases(workspace):
            try:
                if record := _trusted_record(database, workspace, name):
                    agent = re.match(r"agent:([\w-]+):", as_text(record.get("sessionKey")))
                    return (
                        f"OpenClaw's agent{f' “{agent[1]}”' if agent else ''} last wrote {name}. "
                        f"After an outside edit OpenClaw would {_harm(name)}, so memlens does not "
                        "write it."
                    )
            except (sqlite3.Error, OSError) as error:
                return (
                    f"{database} cannot be read ({error}). After an outside edit of {name} "
                    f"OpenClaw might {_harm(name)}, so memlens does not write it."
                )
    return None


def names_of(file: Path) -> list[tuple[Path, str]]:
    """Each folder that may be the file's workspace, with the name that it would be recorded by."""
    names = ((folder, file.relative_to(folder).as_posix()) for folder in file.parents)
    return [(folder, name) for folder, name in names if re.fullmatch(RECORDED, name)]


def state_databases(workspace: Path) -> list[Path]:
    """Every state database that can be found, since a workspace does not name its own."""
    folders = [workspace, *workspace.parents, *_named_by("OPENCLAW_STATE_DIR")]
    for home in (Path.home(), *_named_by("OPENCLAW_HOME"), *workspace.parents):
        folders += [*home.glob(".openclaw*"), home / ".clawdbot"]
    folders += workspace.parent.glob("*/")
    return sorted({(folder / _DATABASE).resolve() for folder in folders if _may_hold_one(folder)})


def serves(database: Path, workspace: Path) -> bool:
    """Whether a database is the workspace's. If it is unreadable, `distrusts` stops the change."""
    with suppress(sqlite3.Error, OSError), _reading(database) as connection:
        is_locked = workspace_key(workspace) in entries(connection, *LOCKS)
        if is_locked or is_beside(database, workspace):
            return True
        known = "SELECT 1 FROM workspace_setup_state WHERE workspace_key = ?"
        return bool(connection.execute(known, [workspace_key(workspace)]).fetchone())
    return False


def workspace_key(workspace: Path) -> str:
    spelt = os.path.normcase(workspace).replace("\\", "/")
    return hashlib.sha256(os.fsencode(spelt)).hexdigest()


def is_beside(database: Path, workspace: Path) -> bool:
    """Whether the workspace is in the database's state folder, whatever a container calls it."""
    return workspace.is_relative_to(database.parents[1])


def entries(
    connection: sqlite3.Connection, plugin: str, namespace: str
) -> dict[str, dict[str, Any]]:
    """A plug-in's state entries, by key. An early release has no such table."""
    if not connection.execute("PRAGMA table_info(plugin_state_entries)").fetchall():
        return {}
    rows = connection.execute(
        "SELECT entry_key, value_json FROM plugin_state_entries "
        "WHERE plugin_id = ? AND namespace = ?",
        [plugin, namespace],
    )
    return {key: as_mapping(json_in(value)) for key, value in rows}


def _trusted_record(database: Path, workspace: Path, name: str) -> dict[str, Any] | None:
    """The record by which OpenClaw trusts the file as it is now, if there is one."""
    with _reading(database) as connection:
        records = entries(connection, *_ORIGINS).values()
    trusted = name, "agent", hashlib.sha256((workspace / name).read_bytes()).hexdigest()
    own = (
        record
        for record in records
        if tuple(map(record.get, ("relativePath", "originClass", "fileHash"))) == trusted
        if record.get("workspaceKey") == workspace_key(workspace) or is_beside(database, workspace)
    )
    return next(own, None)


def _reading(database: Path) -> closing[sqlite3.Connection]:
    # Without a log the database is at rest, and opening it in any other way would leave one.
    mode = "mode=ro" if Path(f"{database}-wal").exists() else "immutable=1"
    return closing(sqlite3.connect(f"{database.as_uri()}?{mode}", uri=True))


def _harm(name: str) -> str:
    if name.startswith("memory/"):
        return "come to distrust it, and never promote its notes"
    return "come to distrust it, and leave it out of every session"


def _named_by(variable: str) -> list[Path]:
    value = os.environ.get(variable, "").strip()
    return [Path(os.path.expanduser(value))] if value else []  # noqa: PTH111  (it never raises)


def _may_hold_one(folder: Path) -> bool:
    try:
        return (folder / _DATABASE).exists()
    except PermissionError:
        return "openclaw" in folder.name or os.path.exists(folder / "openclaw.json")  # noqa: PTH110
