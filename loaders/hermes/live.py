"""Runs Hermes through its own command, on a copy of a home with settings written here."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from memlens.errors import AnswerError, MemlensError
from memlens.reading.export import Export
from memlens.vendor.live.copying import choose
from memlens.vendor.live.programs import confined, find_program, run
from memlens.vendor.live.target import KEY_VARIABLE, Bench, Reply, Target, Turns, model_key

from ..hindsight.banks import Bank, Server
from . import live_home
from .homes import describe, find_roots
from .layout import ENTRY_DELIMITER, HERMES, HOLOGRAPHIC

# Naming no toolset would turn on the defaults, which include a shell.
TOOLSETS = "memory,session_search,skills"
_LITTER = ("*.lock", ".termux*")
_INSTALL = "Install it with: pip install hermes-agent."


class _Driver:
    def __init__(self, bench: Bench, provider: str | None = None) -> None:
        self.bench, self._provider = bench, provider
        self._program = find_program(bench, HERMES.name, "hermes", _INSTALL)
        self._server = Server(bench) if bench.options.service else None

    def copy(self, export: Export, owner: str | None) -> "_Home":
        homes = {home.owner: home.root for home in describe(export, find_roots(export))}
        root = choose(homes, owner or "default", "Hermes home")
        own = live_home.memory_settings(export, root)
        provider = self._chosen_provider(export, root, own["memory"].get("provider"))
        home = self._home(own, provider)
        live_home.copy_memory(self.bench, export, root, home.folder, provider)
        if not self._server:
            return home
        self.bench.note(
            "Hermes recalls from Hindsight by itself only from a session's second turn. Each "
            "question opens a session, so the model reaches the bank through Hermes's tools."
        )
        recall = live_home.recall_settings(export, root)
        return replace(home, bank=self._server.copy(export, None), recall=recall)

    def holding(self, facts: Sequence[str]) -> "_Home":
        home = self._home({"memory": {}}, "")
        (home.folder / "memories").mkdir()
        (home.folder / "memories/MEMORY.md").write_text(
            ENTRY_DELIMITER.join(facts), encoding="utf-8"
        )
        return home

    def hermes(self, folder: Path, *arguments: str) -> str:
        (folder / ".no-bundled-skills").touch()
        own = {
            "HERMES_HOME": str(folder),
            "HERMES_DUMP_REQUESTS": "1",
            # No setting turns off its check for updates, but on Termux it makes none.
            "TERMUX_VERSION": "1",
            KEY_VARIABLE: model_key(),
        }
        with self.bench.scratch.passing_folder() as empty:
            command = [*self._program, *arguments]
            return run(self.bench, "Hermes", command, confined(empty, own), empty)

    def _chosen_provider(self, export: Export, root: str, named: str | None) -> str:
        if self._server:
            return "hindsight"
        if self.bench.options.bank or self.bench.options.refresh or named == "hindsight":
            raise MemlensError("To run Hermes with Hindsight, give its address with --service.")
        if named is None and export.find(f"{root}{live_home.FACTS}"):
            named = HOLOGRAPHIC.name
        if self._provider or named == HOLOGRAPHIC.name:
            return HOLOGRAPHIC.name
        if named:
            self.bench.note(f"Hermes ran without its provider “{named}”, so that was not tested.")
        return ""

    def _home(self, own: dict[str, Any], provider: str) -> "_Home":
        settings = live_home.settings(own, provider, self.bench.options)
        return _Home(self, self.bench.scratch.folder(), settings, {})


@dataclass(frozen=True)
class _Home:
    driver: _Driver
    folder: Path
    settings: dict[str, Any]
    recall: dict[str, Any]
    bank: Bank | None = None

    def tell(self, message: str) -> str:
        if not self.bank:
            return self._chat(self.folder, message, None).text
        with self.bank.taking_in():
            documents = self.bank.document_count()
            reply = self._chat(
                self.folder, message, self.bank, self.recall.get("auto_retain", True)
            )
            if self.recall.get("auto_retain", True):
                self.bank.wait_for_document(documents, live_home.NOTHING_RETAINED)
        return reply.text

    def ask(self, question: str, earlier: Turns) -> Reply:
        # Hermes may write to memory in any session, so each has its own copy.
        with self.driver.bench.scratch.passing_folder() as session:
            self._copy_to(session)
            bank = self.bank.clone() if self.bank else None
            return self._chat(session, question, bank, earlier=earlier)

    def export(self, folder: Path) -> None:
        self._copy_to(folder)
        own = {key: value for key, value in self.settings.items() if key != "model"}
        (folder / "config.yaml").write_text(yaml.safe_dump(own), encoding="utf-8")
        if self.bank:
            self.bank.export(folder)

    def _copy_to(self, folder: Path) -> None:
        for name in live_home.CARRIED:
            if (source := self.folder / name).is_dir():
                shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns(*_LITTER))
            elif source.is_file():
                shutil.copyfile(source, folder / name)

    def _chat(
        self,
        folder: Path,
        message: str,
        bank: Bank | None,
        retain: bool = False,
        earlier: Turns = (),
    ) -> Reply:
        (folder / "config.yaml").write_text(yaml.safe_dump(self.settings), encoding="utf-8")
        if provider := self.settings["memory"]["provider"]:
            live_home.add_plugin(folder, provider)
        if bank:
            live_home.connect(folder, self.recall | {"auto_retain": retain}, bank)
        resumed = []
        if earlier:
            if not (folder / live_home.STATE).exists():
                self.driver.hermes(folder, "sessions", "list")
            resumed = ["--resume", live_home.add_conversation(folder, earlier)]
        # Unlike --oneshot, this can resume a conversation, and fails when the server does.
        chat = ("chat", "--quiet", "--toolsets", TOOLSETS, f"--query={message}", *resumed)
        text = self.driver.hermes(folder, *chat)
        if not (request := live_home.last_request(folder, provider)):
            raise AnswerError(f"Hermes asked no model. It said: {text[-300:]}")
        return Reply(text, request)


HERMES_TARGET = Target(
    name=HERMES.name,
    title=HERMES.title,
    start=_Driver,
    needs=("base_url", "model"),
    takes=("program", "service", "bank", "refresh"),
)
HOLOGRAPHIC_TARGET = Target(
    name=HOLOGRAPHIC.name,
    title="Hermes with Holographic",
    start=partial(_Driver, provider=HOLOGRAPHIC.name),
    needs=("base_url", "model"),
    takes=("program",),
)
