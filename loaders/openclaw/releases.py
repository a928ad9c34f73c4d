"""What each release of OpenClaw sends when a session starts, and within which budgets."""

from collections.abc import Collection
from dataclasses import dataclass

from memlens.errors import MemlensError
from memlens.prompting import Session, Settings

from ..sending import release_of
from .layout import FILE_BUDGET, TOTAL_BUDGET, USER_BUDGET
from .settings import Release

# The first release seen to have each change.
SMALL_BUDGETS: Release = (2026, 4, 15)
NOTICE_COUNTED: Release = (2026, 4, 20)
NAMED_NOTES: Release = (2026, 4, 22)
FIRST_RUN_APART: Release = (2026, 5, 12)
POLICY_KEPT: Release = (2026, 5, 28)
LARGER_FILES: Release = (2026, 6, 1)
FILES_RETIRED: Release = (2026, 8, 1)
LATEST: Release = (2026, 9, 6)

VERSIONS = {
    "2026.9.6": "USER.md held to 4,000; groups lose MEMORY.md",
    "2026.6.1": "20,000 a file; TOOLS.md and HEARTBEAT.md are sent",
    "2026.5.12": "12,000 a file; subagents get the profile",
    "2026.3.28": "150,000 in all; a cut keeps 70% and 20%",
}
RETIRED_FILES = ("TOOLS.md", "HEARTBEAT.md")
UNTRUSTED = (
    "OpenClaw marks this file as untrusted, so only a search can find it. That happens when it is "
    "written in a turn that is not known to be the owner's, or written again after an outside edit."
)
ON_CODEX = (
    "On its Codex harness, OpenClaw tells the model to search MEMORY.md instead of sending it."
)
_CORE_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md")


@dataclass(frozen=True, slots=True)
class StartLimits:
    release: Release
    each: int
    total: int
    # The export names neither its release nor its budgets.
    assumed: bool
    settings: Settings
    kind: str = "main"

    def limit(self, name: str) -> int:
        capped = name == "USER.md" and self.release >= FILES_RETIRED
        return min(self.each, USER_BUDGET) if capped else self.each

    def withholds(self, name: str) -> str | None:
        """Why this session is not sent a file, whatever its size."""
        if self.settings.get("injection") == "never":
            return "The setting contextInjection stops every workspace file from being sent."
        if name in RETIRED_FILES and self.release >= FILES_RETIRED:
            return f"OpenClaw stopped sending {name} in release 2026.8.1."
        if name == "HEARTBEAT.md" and self.settings.get("heartbeat") == "off":
            return "Heartbeats are switched off."
        if name == "BOOTSTRAP.md" and self.release >= POLICY_KEPT and "set_up" in self.settings:
            return "The first run is over."
        if not self._suits_the_session(name):
            return f"A {self.kind} session is not sent {name}."
        if name == "MEMORY.md" and self.release >= POLICY_KEPT and "codex" in self.settings:
            return ON_CODEX
        return None

    def searches(self, name: str) -> bool:
        """Whether memory search covers a start file."""
        is_indexed = name == "MEMORY.md" or (name == "USER.md" and self.release >= FILES_RETIRED)
        return is_indexed and name not in self._listed("links")

    def refuses(self, name: str) -> bool:
        """Whether a start file is a link that OpenClaw does not follow."""
        return name in self._listed("links" if self.release >= LATEST else "links_out")

    def distrusts(self, name: str) -> bool:
        return self.release >= FILES_RETIRED and name in self._listed("untrusted")

    def notes_absence(self, name: str) -> bool:
        optional = name == "MEMORY.md" or (name == "USER.md" and self.release >= FILES_RETIRED)
        is_noted = not optional or (self.refuses(name) and self.release < FILES_RETIRED)
        return is_noted and not self.withholds(name)

    def _listed(self, setting: str) -> list[str]:
        return self.settings.get(setting, "").split()

    def _suits_the_session(self, name: str) -> bool:
        if self.kind == "subagent" and self.release >= POLICY_KEPT:
            return name in ("AGENTS.md", "TOOLS.md")
        if self.kind in ("subagent", "cron"):
            return name in _CORE_FILES
        return (self.kind, name) != ("group", "MEMORY.md") or self.release < FILES_RETIRED


def limits_for(settings: Settings, files: Collection[str], session: Session) -> StartLimits:
    """What holds for a session of a workspace that has the start files named in `files`."""
    if session.version and not release_of(session.version):
        raise MemlensError(f"“{session.version}” is not a release. Write one as 2026.9.6.")
    named = release_of(session.version or settings.get("release", ""))
    # Upgrading removes the retired files, so a workspace that has them predates it.
    release = named or (LARGER_FILES if any(name in files for name in RETIRED_FILES) else LATEST)
    each = session.budget or int(settings.get("file_budget", 0))
    total = session.total_budget or int(settings.get("total_budget", 0))
    return StartLimits(
        release=release,
        each=each or (12_000 if SMALL_BUDGETS <= release < LARGER_FILES else FILE_BUDGET),
        total=total or (TOTAL_BUDGET if release >= SMALL_BUDGETS else 150_000),
        assumed=not (named or (each and total)),
        settings=settings,
        kind=session.kind or "main",
    )
