"""Works out which agent uses which workspace, and so whose each memory and message is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of
from memlens.records import Claim

from .recognise import AGENT_FILE, is_workspace
from .settings import SETTINGS_NAMES, Settings, read_settings

_ABSOLUTE = re.compile(r"/|[A-Za-z]:\\")


@dataclass(slots=True, eq=False)
class Workspace:
    root: str
    settings: Settings = field(default_factory=Settings)
    agent: str | None = None
    owner: str | None = None
    # Where it lay on its own machine, if a database says, and whether its first run is over.
    folder: str = ""
    set_up: bool = False
    # The start files that its state marks as written by someone other than the owner.
    untrusted: set[str] = field(default_factory=set)
    # The start files that are links, each with whether it is known to lead out of the workspace.
    links: dict[str, bool] = field(default_factory=dict)
    # Its agent runs on the Codex harness.
    on_codex: bool = False
    # By each file's path within the workspace, in lower case.
    paths: dict[str, str] = field(default_factory=dict)
    # Start files that OpenClaw passes over for the case of their names.
    miscased: list[str] = field(default_factory=list)
    # By the file's path in the export.
    claims: dict[str, list[Claim]] = field(default_factory=dict)

    _by_name: dict[str, list[str]] = field(default_factory=dict)

    def add(self, inner: str, path: str) -> None:
        self.paths[inner] = path
        self._by_name.setdefault(name_of(inner), []).append(inner)

    def session_settings(self) -> dict[str, str]:
        own, release = self.settings.of(self.agent), self.settings.release
        folder = own.workspace if _ABSOLUTE.match(own.workspace) else self.folder
        known = {
            "release": ".".join(map(str, release or ())),
            "folder": folder.rstrip("\\/"),
            "untrusted": " ".join(sorted(self.untrusted)),
            "links": " ".join(self.links),
            "links_out": " ".join(name for name, leads_out in self.links.items() if leads_out),
            "codex": "yes" if self.on_codex else "",
            "set_up": "yes" if self.set_up else "",
        }
        return own.session | {name: value for name, value in known.items() if value}

    def locate(self, cited: str) -> str | None:
        """A file by its path, or by its name if a note has since been moved to an archive."""
        cited = cited.lower()
        if cited in self.paths or not cited.startswith("memory/"):
            return self.paths.get(cited)
        moved = (
            self.paths[inner]
            for inner in self._by_name.get(name_of(cited), [])
            if inner.startswith(folder_of(cited)) and "/dreaming/" not in inner
        )
        return next(moved, None)


@dataclass(slots=True, eq=False)
class Agent:
    home: str
    name: str
    workspace: Workspace | None = None
    owner: str | None = None


class Roster:
    """The workspaces and agents of an export."""

    def __init__(self, out: Collector, roots: list[str], logs: list[str]) -> None:
        self.workspaces = [Workspace(root) for root in roots if is_workspace(out.export, root)]
        near = [*roots, *(folder_of(root[:-1]) for root in roots)]
        near += [f"{folder}.openclaw/" for folder in near]
        settings = {
            home: read_settings(out, path)
            for home in sorted(set(near))
            if (path := out.export.find(*(home + name for name in SETTINGS_NAMES)))
        }
        names = {_agent_key(path) for path in logs if AGENT_FILE.fullmatch(path)}
        names |= {
            (home, name)
            for home, own in settings.items()
            for name in (*own.agents, own.default_agent)
        }
        self._agents = {key: Agent(*key) for key in sorted(names)}
        for workspace in self.workspaces:
            above = [home for home in settings if workspace.root.startswith(home)]
            if homes := above or (list(settings) if len(settings) == 1 else []):
                workspace.settings = settings[max(homes, key=len)]
        for agent in self._agents.values():
            self._settle(agent, settings.get(agent.home, Settings()))
        # By state folder, the workspace inside it that an agent really uses.
        self.nested = {
            agent.home: agent.workspace
            for agent in reversed(self._agents.values())
            if agent.home in settings and agent.workspace
            if agent.workspace.root.startswith(agent.home) and agent.workspace.root != agent.home
            if not any(w.agent and w.root == agent.home for w in self.workspaces)
        }
        self.workspaces = [w for w in self.workspaces if w.root not in self.nested]
        self._name_owners({_agent_key(path) for path in logs})

    def agent_of(self, path: str) -> Agent:
        """The agent whose transcript or database this is."""
        sole = self.workspaces[0] if len(self.workspaces) == 1 else None
        unplaced = Agent("", "main", sole, sole.owner if sole else None)
        return self._agents.get(_agent_key(path), unplaced)

    def at(self, folder: str, home: str = "") -> Workspace | None:
        """The workspace that was at this path on its own machine: the one that ends most alike."""
        parts = re.split(r"[\\/]+", folder.rstrip("\\/"))[::-1]

        def likeness(workspace: Workspace) -> tuple[int, bool, int]:
            pairs = zip(parts, workspace.root.rstrip("/").split("/")[::-1], strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1] != "", pairs)))
            return shared, workspace.root.startswith(home), -len(workspace.root)

        best = max(self.workspaces, key=likeness, default=None)
        return best if best and likeness(best)[0] else None

    def _settle(self, agent: Agent, settings: Settings) -> None:
        is_default = agent.name == settings.default_agent
        usual = [
            f"workspace-{agent.name}/",
            f"workspace/{agent.name}/",
            f"agents/{agent.name}/workspace/",
            f"agents/{agent.name}/",
            *(["workspace/", ""] if is_default else []),
        ]
        by_root = {workspace.root: workspace for workspace in self.workspaces}
        candidates = [self.at(settings.of(agent.name).workspace, agent.home)]
        candidates += [by_root.get(agent.home + folder) for folder in usual]
        if len(self.workspaces) == 1 and (is_default or len(self._agents) == 1):
            candidates += self.workspaces
        agent.workspace = next(filter(None, candidates), None)
        if agent.workspace and (is_default or not agent.workspace.agent):
            agent.workspace.agent = agent.name

    def _name_owners(self, with_logs: set[tuple[str, str]]) -> None:
        homeless = [a for key, a in self._agents.items() if not a.workspace and key in with_logs]
        if len(self.workspaces) + len(homeless) < 2:
            return
        taken = Counter([*(w.agent for w in self.workspaces), *(a.name for a in homeless)])
        for workspace in self.workspaces:
            by_agent = workspace.agent if taken[workspace.agent] == 1 else None
            folder = workspace.root.rstrip("/") or "top level"
            workspace.owner = by_agent or (f"{folder}/" if folder in taken else folder)
        for agent in self._agents.values():
            own = agent.name if taken[agent.name] == 1 else f"{agent.home}agents/{agent.name}"
            agent.owner = agent.workspace.owner if agent.workspace else own


def _agent_key(path: str) -> tuple[str, str]:
    match = AGENT_FILE.fullmatch(path)
    return (match["home"], match["agent"]) if match else ("", "")
