"""The Bots' names, and the projects that each has joined."""

import re
from collections import Counter, defaultdict
from typing import Any

from memlens.language.sentences import listed
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import File

from .shards import Shard


class Roster:
    def __init__(self, out: Collector, shards: list[Shard]) -> None:
        self._out = out
        bots = dict.fromkeys((shard.root, shard.bot) for shard in shards)
        for top in sorted({shard.root for shard in shards if shard.root is not None}):
            settings = re.compile(rf"{re.escape(top)}agents/([^/]+)/(profile|projects)\.json")
            matches = filter(None, map(settings.fullmatch, out.export.paths))
            bots |= dict.fromkeys((top, match[1]) for match in matches)
        names = {
            (root, bot): as_text(self._settings(root, bot, "profile").get("name")).strip() or bot
            for root, bot in bots
        }
        uses = Counter(names.values())
        self._names = {
            (root, bot): f"{name} ({root or ''}{bot})" if uses[name] > 1 else name
            for (root, bot), name in names.items()
        }
        self._members: dict[str, set[str]] = defaultdict(set)
        for (root, bot), name in self._names.items():
            joined = self._settings(root, bot, "projects")
            # Where the export has no list, having written to a project shows membership.
            written = [shard.project for shard in shards if (shard.root, shard.bot) == (root, bot)]
            for project in as_list(joined.get("projects", written)):
                self._members[as_text(project)].add(name)

    def name(self, shard: Shard) -> str | None:
        return self._names[shard.root, shard.bot] or None

    def projects(self) -> dict[str, list[str]]:
        """The projects of each Bot, by its name."""
        return {
            name: sorted(project for project, bots in self._members.items() if name in bots)
            for name in self._names.values()
        }

    def audience(self, shard: Shard) -> str | None:
        if shard.project is None:
            return "every Bot" if shard.scope == "shared" else None
        return listed(sorted(self._members[shard.project])) or "no Bot in this export"

    def _settings(self, root: str | None, bot: str, name: str) -> dict[str, Any]:
        path = None if root is None else self._out.export.find(f"{root}agents/{bot}/{name}.json")
        if not path:
            return {}
        settings = as_mapping(self._out.export.json(path))
        if problem := self._out.export.json_problem(path):
            self._out.files[path] = File(
                path=path, layout="grok-bot", outcome="damaged", reason=problem
            )
            self._out.warn(path, None, problem)
        else:
            self._out.files[path] = File(path=path, layout="grok-bot", role="Bot settings")
        return settings
