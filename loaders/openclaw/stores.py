"""Dreaming's counters and events, kept as JSON text, and its copies of an earlier MEMORY.md."""

import hashlib
import json
import re
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.database import Database
from memlens.reading.decode import as_mapping, as_text, json_in, parse_json
from memlens.reading.export import name_of
from memlens.reading.streams import json_lines
from memlens.records import Claim

from .layout import EARLIER_MEMORY, MEMORY, RECALL_STORE, USER
from .logs import rows_of
from .promotions import Promotion, take_promotions
from .statements import statements_in
from .wording import letters
from .workspaces import Roster, Workspace

STORE_FILE = re.compile(
    r"memory/\.dreams/(short-term-recall\.json|phase-signals\.json|events\.jsonl)(\.migrated.*)?"
)
_EVENTS = "memory-host.events"
_ORIGINS = "core:memory-artifact-provenance"
_BACKUPS = "dreaming-memory-backups"
# The kind of passage, by file name or by namespace.
_KINDS = {
    "short-term-recall.json": "recall entry",
    "short-term-recall": "recall entry",
    "phase-signals.json": "phase signal",
    "short-term-phase-signals": "phase signal",
    "events.jsonl": "memory event",
    _EVENTS: "memory event",
}


def read_store_file(out: Collector, owner: str | None, path: str) -> None:
    name, migrated, _ = name_of(path).lower().partition(".migrated")
    # A migrated file stopped being updated, so its counters must not be taken for today's.
    kind = f"migrated {_KINDS[name]}" if migrated else _KINDS[name]
    with out.reading(path, out.use(RECALL_STORE, owner)):
        if name.endswith(".jsonl"):
            damaged: list[int] = []
            for line, event in json_lines(out.export, path, lambda n, _: damaged.append(n)):
                _keep(out, owner, path, kind, as_mapping(event), line)
            if damaged:
                out.warn(path, damaged[0], f"Left out {count(len(damaged), 'damaged line')}.")
            return
        entries = as_mapping(parse_json(out.export.decoded(path).text)).get("entries")
        if not isinstance(entries, dict):
            raise DamagedFileError("Expected an object with “entries”.")
        for key, entry in entries.items():
            _keep(out, owner, path, kind, {"key": key} | as_mapping(entry))


class StateDatabase:
    """The rows of state/openclaw.sqlite that the memory plug-in wrote. No other is kept."""

    def __init__(self, out: Collector, roster: Roster, path: str, database: Database) -> None:
        self._out = out
        self._roster = roster
        self._path = path
        self._rows: list[tuple[str, str, dict[str, Any]]] = []
        _read_setup(roster, database)
        damaged = 0
        for row in rows_of(database, "plugin_state_entries"):
            if row.get("plugin_id") == "memory-core" and row.get("namespace") in (
                *_KINDS,
                _BACKUPS,
            ):
                try:
                    value = as_mapping(parse_json(as_text(row.get("value_json"))))
                    self._rows.append((row["namespace"], as_text(row.get("entry_key")), value))
                except DamagedFileError:
                    damaged += 1
        if damaged:
            out.warn(path, None, f"Left out {count(damaged, 'damaged row')}; the rest was read.")

    def read(self, promotions: dict[Workspace, list[tuple[Promotion, Claim]]]) -> None:
        folders = {as_text(value.get("workspaceDir")) for _, _, value in self._rows} - {""}
        folders |= {w.settings.of(w.agent).workspace for w in self._roster.workspaces} - {""}
        hashed = {_hash(folder): folder for folder in folders}
        earlier: dict[Workspace, list[str]] = {}
        for namespace, key, value in self._rows:
            # An event names its workspace only by the hash that opens its key.
            prefix = key.partition(":")[0]
            named = (folder for digest, folder in hashed.items() if digest.startswith(prefix))
            workspace = self._workspace(as_text(value.get("workspaceDir")) or next(named, ""))
            owner, inner = workspace.owner if workspace else None, as_mapping(value.get("value"))
            if namespace == _EVENTS:
                _keep(
                    self._out, owner, self._path, _KINDS[namespace], as_mapping(value.get("event"))
                )
            elif namespace != _BACKUPS:
                entry = {"key": value.get("key"), "workspaceDir": value.get("workspaceDir")} | inner
                _keep(self._out, owner, self._path, _KINDS[namespace], entry)
            elif workspace:
                earlier.setdefault(workspace, []).append(as_text(inner.get("content")))
        for workspace, copies in earlier.items():
            self._read_earlier(workspace, copies, promotions.get(workspace, []))

    def _workspace(self, folder: str) -> Workspace | None:
        workspaces = self._roster.workspaces
        return self._roster.at(folder) or (workspaces[0] if len(workspaces) == 1 else None)

    def _read_earlier(
        self, workspace: Workspace, copies: list[str], current: list[tuple[Promotion, Claim]]
    ) -> None:
        """Keep what the copies say and MEMORY.md no longer does."""
        view = self._out.use(EARLIER_MEMORY, workspace.owner)
        now = workspace.claims.get(workspace.paths.get("memory.md", ""), [])
        known = {letters(claim.text) for claim in now}
        heirs = {promotion.lineage: claim for promotion, claim in current if promotion.lineage}
        for copy in copies:
            lines = copy.split("\n")
            entries = [(bullet.text, bullet.lineage) for bullet in take_promotions(lines)]
            others = statements_in(MEMORY, MEMORY.kept_in, "\n".join(lines))
            entries += [(text, None) for text in others]
            for text, lineage in entries:
                if not text or letters(text) in known:
                    continue
                known.add(letters(text))
                note = "It was in MEMORY.md before dreaming rewrote the file."
                old = self._out.claim(view, self._path, text, status="superseded", note=note)
                if lineage in heirs:
                    self._out.cite(heirs[lineage], "supersedes", old.id)


def _read_setup(roster: Roster, database: Database) -> None:
    """Note where each workspace lay, if its first run is over, and its distrusted files."""
    for row in rows_of(database, "workspace_setup_state"):
        if workspace := roster.at(folder := as_text(row.get("workspace_path"))):
            workspace.folder, workspace.set_up = folder, bool(row.get("setup_completed_at"))
    by_key = {_hash(w.session_settings().get("folder", "")): w for w in roster.workspaces}
    for row in rows_of(database, "plugin_state_entries"):
        if row.get("plugin_id") == _ORIGINS:
            origin = as_mapping(json_in(row.get("value_json")))
            workspace = by_key.get(as_text(origin.get("workspaceKey")))
            is_start_file = origin.get("relativePath") in (MEMORY.kept_in, USER.kept_in)
            if workspace and is_start_file and origin.get("originClass") == "untrusted":
                workspace.untrusted.add(origin["relativePath"])


def _hash(folder: str) -> str:
    # OpenClaw spells a Windows path in lower case, with forward slashes.
    spelt = folder.replace("\\", "/").lower() if "\\" in folder else folder
    return hashlib.sha256(spelt.encode("utf-8", "replace")).hexdigest()


def _keep(
    out: Collector,
    owner: str | None,
    path: str,
    kind: str,
    entry: dict[str, Any],
    line: int | None = None,
) -> None:
    text = json.dumps(entry, ensure_ascii=False)
    out.passage(out.use(RECALL_STORE, owner), path, text, kind, line, line)
