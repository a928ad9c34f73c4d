"""Reads an export in the order that its parts depend on: conversations, notes, then the links."""

import re
from collections import defaultdict

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.database import open_database
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import folder_of, is_root, name_of

from ..guests import tell_guests
from ..project_paths import HOME, ProjectTree
from ..sending import keep_settings, send_as_written
from .calls import record_calls
from .conversations import Conversations
from .excerpts import SessionCorpus
from .funnel import record_dreaming
from .harness import runs_on_codex
from .layout import OPENCLAW, RECALL_STORE, START_NAMES, TRANSCRIPTS
from .links import start_links
from .logs import TranscriptFile, rows_of, session_keys
from .notes import Notes
from .prompts import TRACE_FILE, RunTraces
from .recent import DATED_NOTE
from .recognise import AGENT_FILE, is_own_database, is_transcript, workspace_path
from .releases import UNTRUSTED
from .sources import PromotionSources
from .stores import STORE_FILE, StateDatabase, read_store_file
from .strays import is_miscased, read_state_folder, read_stray_files
from .transcripts import Transcripts
from .workspaces import Roster, Workspace

_CORPUS_FILE = re.compile(r"memory/\.dreams/session-corpus/[^/]+\.(?:txt|md)")
_SEARCH_INDEX = re.compile(r"(?:.*/)?memory/[^/]+\.sqlite")
_SETUP_FILES = ("openclaw-workspace-state.json", ".openclaw/workspace-state.json")


def read_places(out: Collector, places: list[str]) -> None:
    _Reader(out, places).read()


class _Reader:
    def __init__(self, out: Collector, places: list[str]) -> None:
        self._out = out
        roots = [place for place in places if is_root(place)]
        own = {*places, *(path for root in roots for path in out.export.under(root))}
        self._paths = [path for path in out.export.paths if path in own and path not in out.files]
        self._databases = [path for path in self._paths if is_own_database(out.export, path)]
        self._logs = [path for path in self._paths if is_transcript(out.export, path)]
        self._roster = Roster(out, roots, [*self._databases, *self._logs])
        self._talk = Conversations(out)
        self._transcripts = Transcripts(out, self._talk)
        self._traces = RunTraces(out)
        self._states: list[StateDatabase] = []
        # By owner, the sessions behind each promotion's key.
        self._origins: dict[str | None, dict[str, list[str]]] = defaultdict(dict)

    def read(self) -> None:
        out = self._out
        for path in self._databases:
            self._read_database(path)
        self._read_logs()
        self._share_out_files()
        notes = {
            workspace: self._read_workspace(workspace) for workspace in self._roster.workspaces
        }
        for root, workspace in self._roster.nested.items():
            read_state_folder(out, root, workspace)
        tell_guests(out, self._talk.sent)
        for state in self._states:
            state.read({workspace: own.promotions for workspace, own in notes.items()})
        record_calls(out, self._roster, self._transcripts.calls)
        for workspace, own in notes.items():
            record_dreaming(out, workspace, own.promotions, workspace.settings.deep_phase)
        for path in filter(_SEARCH_INDEX.fullmatch, self._paths):
            out.skip(path, "A search index, made from the memory files.", "openclaw")

    def _read_database(self, path: str) -> None:
        out, agent = self._out, self._roster.agent_of(path)
        view = TRANSCRIPTS if AGENT_FILE.fullmatch(path) else RECALL_STORE
        with out.reading(path, view), open_database(out.export, path) as database:
            if database.has("transcript_events"):
                out.use(TRANSCRIPTS, agent.owner)
                out.files[path].role = TRANSCRIPTS.title
                TranscriptFile(out, self._transcripts, agent, path).read_tables(database)
                self._traces.read_table(agent, database)
            elif not database.schema():
                raise DamagedFileError("The database is empty.")
            for row in rows_of(database, "memory_entry_origins"):
                sessions = self._origins[agent.owner].setdefault(as_text(row.get("entry_key")), [])
                sessions.append(as_text(row.get("session_id")))
            self._states.append(StateDatabase(out, self._roster, path, database))

    def _read_logs(self) -> None:
        beside = {folder_of(path): path for path in self._logs}
        keys = {folder: session_keys(self._out, path) for folder, path in beside.items()}
        # A checkpoint holds the turns that were compacted away, so it comes before its session.
        for path in sorted(self._logs):
            log = TranscriptFile(self._out, self._transcripts, self._roster.agent_of(path), path)
            log.read_file(keys[folder_of(path)])
        for path in filter(TRACE_FILE.fullmatch, self._paths):
            with self._out.reading(path, TRANSCRIPTS):
                self._traces.read_file(self._roster.agent_of(path), path)
        for folder, path in beside.items():
            self._traces.read_list(self._roster.agent_of(path), f"{folder}sessions.json")

    def _share_out_files(self) -> None:
        """Give each file to the innermost workspace around it."""
        inside_out = sorted(self._roster.workspaces, key=lambda workspace: -len(workspace.root))
        for path in self._paths:
            if not (workspace := next((w for w in inside_out if path.startswith(w.root)), None)):
                continue
            inner = workspace_path(self._out.export, workspace.root, path).lower()
            is_twin = inner in workspace.paths and inner in START_NAMES
            if is_twin or is_miscased(self._out, workspace, path):
                workspace.miscased.append(path)
            elif inner not in workspace.paths:
                workspace.add(inner, path)
            else:
                reason = f"Its name differs only in case from {workspace.paths[inner]}."
                self._out.skip(path, reason, "openclaw")

    def _read_workspace(self, workspace: Workspace) -> Notes:
        out, owner = self._out, workspace.owner
        notes = Notes(out, self._talk, workspace, owner in self._transcripts.owners)
        for path in filter(None, map(workspace.paths.get, _SETUP_FILES)):
            workspace.set_up |= bool(as_mapping(out.export.json(path)).get("setupCompletedAt"))
        workspace.links = start_links(out.export, workspace.root)
        workspace.on_codex = runs_on_codex(out, workspace)
        notes.read()
        self._keep_for_sessions(workspace, notes)
        self._report_held_back(workspace)
        read_stray_files(out, workspace)
        self._note_missing_paths(workspace)
        corpus = SessionCorpus(out, self._talk, owner)
        for inner, path in workspace.paths.items():
            if _CORPUS_FILE.fullmatch(inner):
                corpus.read(path)
            elif STORE_FILE.fullmatch(inner):
                read_store_file(out, owner, path)
        PromotionSources(out, self._talk, workspace, notes).cite(self._origins[owner])
        return notes

    def _keep_for_sessions(self, workspace: Workspace, notes: Notes) -> None:
        out, owner = self._out, workspace.owner
        keep_settings(out, OPENCLAW.name, owner, **workspace.session_settings())
        for inner, path in workspace.paths.items():
            if (inner in START_NAMES or DATED_NOTE.fullmatch(inner)) and path in notes.views:
                send_as_written(out, out.files[path], notes.views[path])

    def _note_missing_paths(self, workspace: Workspace) -> None:
        name = name_of(workspace.root)
        name = re.escape(name) if name.startswith("workspace") else "workspace"
        own = workspace.session_settings().get("folder", "").replace("\\", "/")
        home = f"{re.escape(own)}/|" * bool(own) + rf"{HOME}/\.openclaw/{name}/"
        tree = ProjectTree(self._out, workspace.root, home, relative="perhaps")
        tree.note_missing(claim for claims in workspace.claims.values() for claim in claims)

    def _report_held_back(self, workspace: Workspace) -> None:
        for name in sorted(workspace.untrusted):
            path = workspace.paths.get(name.lower(), "")
            if claims := [c for c in workspace.claims.get(path, []) if c.status == "current"]:
                self._out.files[path].reach = "retrievable"
                headline = f"OpenClaw keeps {path} out of every session's start"
                self._out.report(claims, "withheld", "high", headline, UNTRUSTED)
