"""Maps a path in a transcript, which is a path on the person's machine, to a file in the export."""

import posixpath
import re
from dataclasses import dataclass

from memlens.reading.export import name_of
from memlens.reading.limits import LONGEST_PATH

from .instructions import Instruction
from .places import UNNAMED, MemoryOwner, Places, project_owner
from .signs import AGENT_MEMORY, IN_HOME

_PROJECT_MEMORY = re.compile(r"/projects/([^/]+)/memory/(.+)")


@dataclass(slots=True)
class Locator:
    places: Places
    instructions: dict[str, Instruction]

    def __call__(self, written: str, owner: str, working_folder: str) -> str | None:
        """The memory file's path, which for a topic file may since have been deleted."""
        if not written.endswith(".md") or len(written + working_folder) > LONGEST_PATH:
            return None
        folder = working_folder.replace("\\", "/").rstrip("/") + "/"
        path = written.replace("\\", "/")
        path = posixpath.normpath(path if re.match(r"/|~|\w:", path) else folder + path)
        in_project = path.removeprefix(folder) if path.startswith(folder) else None
        return self._memory(path, owner, in_project) or self._instruction(path, owner, in_project)

    def _memory(self, path: str, owner: str, in_project: str | None) -> str | None:
        memories = self.places.memories
        if agent := AGENT_MEMORY.search(path):
            wanted = MemoryOwner(owner if in_project else None, agent[1])
            held = (f for f, whose in memories.items() if whose == wanted and f.endswith(agent[0]))
            return next((folder + path[agent.end() :] for folder in held), None)
        if match := _PROJECT_MEMORY.search(path):
            # A project's folder that is imported on its own has no name.
            projects = (project_owner(match[1]), *([owner] if owner == UNNAMED else []))
            for wanted in map(MemoryOwner, projects):
                for folder in (folder for folder, whose in memories.items() if whose == wanted):
                    return folder + match[2]
            return None
        # The setting autoMemoryDirectory can put the folder anywhere.
        for folder in (folder for folder, whose in memories.items() if whose == MemoryOwner(owner)):
            ending = "/".join(folder.split("/")[-3:])
            if name_of(folder) and f"/{ending}" in path:
                return folder + path.rpartition(f"/{ending}")[2]
        return None

    def _instruction(self, path: str, owner: str, in_project: str | None) -> str | None:
        roots = [root for root, whose in self.places.projects.items() if whose == owner]
        candidates = [root + in_project for root in roots] if in_project else []
        if match := IN_HOME.match(path):
            candidates += [home + match[1] for home in self.places.homes]
        return next((file for file in candidates if file in self.instructions), None)
