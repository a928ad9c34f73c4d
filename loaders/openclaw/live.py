"""Runs OpenClaw through its own command, on a copy of a workspace with settings written here."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import json5

from memlens.errors import AnswerError, MemlensError
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import Export, is_root, name_of
from memlens.vendor.live.copying import choose, copy_files
from memlens.vendor.live.programs import confined, find_program, run
from memlens.vendor.live.target import (
    KEY_VARIABLE,
    Bench,
    Reply,
    Target,
    Turns,
    model_key,
    with_earlier,
)

from .layout import OPENCLAW
from .recognise import assume_places, find_places, is_workspace
from .settings import SETTINGS_NAMES

# Earlier releases refuse the settings that turn off telemetry and catalogue downloads.
OLDEST = (2026, 9)
_INSTALL = "Install it with: npm install --global openclaw."
_TOOLS = ["read", "write", "edit", "memory_search", "memory_get"]
_BUDGETS = ("bootstrapMaxChars", "bootstrapTotalMaxChars")
_SWITCHES = "OFFLINE NO_AUTO_UPDATE NO_RESPAWN DISABLE_BONJOUR SKIP_CHANNELS SKIP_CANVAS_HOST"
_QUIET = {f"OPENCLAW_{name}": "1" for name in _SWITCHES.split()} | {
    "CI": "1",
    "PI_OFFLINE": "1",
    "npm_config_offline": "true",
}


class _Driver:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._program = find_program(bench, OPENCLAW.name, "openclaw", _INSTALL)
        self._compiled = bench.scratch.folder()
        self._budgets: dict[str, int] = {}
        version = re.search(r"(\d{4})\.(\d+)\.\d+", self._run(bench.scratch.folder(), "--version"))
        if not version or (int(version[1]), int(version[2])) < OLDEST:
            raise MemlensError(f"This needs OpenClaw {OLDEST[0]}.{OLDEST[1]} or later. {_INSTALL}")
        self._version = version[0]

    def copy(self, export: Export, owner: str | None) -> "_Workspace":
        places = find_places(export) or assume_places(export)
        roots = (root for root in places if is_root(root) and is_workspace(export, root))
        named = {
            name_of(root).removeprefix("workspace").lstrip("-") or "main": root for root in roots
        }
        root = choose(named, owner or "main", "OpenClaw workspace")
        self._budgets = _budgets(export)
        workspace = _Workspace(self, self.bench.scratch.folder())
        # Hooks and extensions are code that would run, and a skill can name a program to install.
        copy_files(self.bench, export, root, workspace.folder, _is_memory)
        self.bench.note("Memory search ran on words alone, and OpenClaw did not dream.")
        return workspace

    def holding(self, facts: Sequence[str]) -> "_Workspace":
        workspace = _Workspace(self, self.bench.scratch.folder())
        text = "".join(f"- {fact}\n" for fact in facts)
        (workspace.folder / "MEMORY.md").write_text(text, encoding="utf-8")
        return workspace

    def chat(self, workspace: Path, message: str) -> str:
        with self.bench.scratch.passing_folder() as state:
            (state / "openclaw.json").write_text(json.dumps(self._settings(workspace)), "utf-8")
            session = ("--session-key", "agent:main:main")
            printed = self._run(
                state, "agent", "--local", *session, f"--message={message}", "--json"
            )
        try:
            reply = as_mapping(json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0])
        except ValueError as error:
            raise AnswerError(f"OpenClaw gave no reply. It said: {printed[-300:]}") from error
        parts = list(map(as_mapping, as_list(reply.get("payloads"))))
        text = "\n".join(as_text(part.get("text")) for part in parts)
        meta = as_mapping(reply.get("meta"))
        if meta.get("error") or meta.get("aborted") or any(part.get("isError") for part in parts):
            raise AnswerError(f"OpenClaw failed: {text[:300]}")
        return text

    def shown_settings(self) -> dict[str, Any]:
        """The settings that decide what a session is given."""
        meta = {"lastTouchedVersion": self._version}
        return {"meta": meta, "agents": {"defaults": self._budgets}}

    def _settings(self, workspace: Path) -> dict[str, Any]:
        options = self.bench.options
        model = {"id": options.model, "name": options.model, "maxTokens": 2048}
        server = {"baseUrl": options.base_url, "apiKey": f"${{{KEY_VARIABLE}}}", "models": [model]}
        agent = {"workspace": str(workspace), "model": {"primary": f"local/{options.model}"}}
        return self.shown_settings() | {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "models": {
                "mode": "replace",
                "catalogRefresh": {"enabled": False},
                "providers": {"local": server | {"api": "openai-completions"}},
            },
            "agents": {"defaults": self._budgets | agent | {"skipBootstrap": True}},
            # By default it has a shell, and memory search sends notes to an embedding service.
            "tools": {"allow": _TOOLS, "fs": {"workspaceOnly": True}, "toolSearch": False},
            "memory": {"search": {"provider": "none"}},
            "plugins": {"allow": ["memory-core"]},
        }

    def _run(self, state: Path, *arguments: str) -> str:
        own = {"OPENCLAW_STATE_DIR": str(state), "NODE_COMPILE_CACHE": str(self._compiled)}
        with self.bench.scratch.passing_folder() as empty:
            environment = confined(empty, _QUIET | own | {KEY_VARIABLE: model_key()})
            return run(self.bench, "OpenClaw", [*self._program, *arguments], environment, empty)


@dataclass(frozen=True)
class _Workspace:
    driver: _Driver
    folder: Path

    def tell(self, message: str) -> str:
        return self.driver.chat(self.folder, message)

    def ask(self, question: str, earlier: Turns) -> Reply:
        bench = self.driver.bench
        with bench.scratch.passing_folder() as session:
            shutil.copytree(self.folder, session, symlinks=True, dirs_exist_ok=True)
            return Reply(self.driver.chat(session, with_earlier(question, earlier, bench)))

    def export(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder / "workspace", symlinks=True)
        (folder / "openclaw.json").write_text(json.dumps(self.driver.shown_settings()), "utf-8")


def _is_memory(path: str) -> bool:
    return path.lower().endswith(".md") and ("/" not in path or path.startswith("memory/"))


def _budgets(export: Export) -> dict[str, int]:
    for path in (path for path in export.paths if name_of(path) in SETTINGS_NAMES):
        try:
            agents = as_mapping(as_mapping(json5.loads(export.decoded(path).text)).get("agents"))
        except (ValueError, RecursionError):
            continue
        own = as_mapping(agents.get("defaults"))
        return {name: own[name] for name in _BUDGETS if type(own.get(name)) is int}
    return {}


TARGET = Target(
    name=OPENCLAW.name,
    title=OPENCLAW.title,
    start=_Driver,
    needs=("base_url", "model"),
    takes=("program",),
)
