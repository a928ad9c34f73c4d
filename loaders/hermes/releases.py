"""Which release of Hermes wrote a home, and where the rules of releases differ."""

from dataclasses import dataclass

from memlens.errors import MemlensError
from memlens.prompting import Session, Settings

from ..sending import release_of

Release = tuple[int, ...]

OLDEST: Release = (0, 19, 0)
# The first release seen to have each change.
FILES_READ_APART: Release = (0, 20, 1)
JOBS_GET_MEMORY: Release = (0, 21, 0)
LATEST: Release = (0, 22, 2)

VERSIONS = {
    "0.22.2": "an entry may name ~/.ssh",
    "0.21.0": "scheduled jobs get memory",
    "0.20.1": "a byte-order mark is harmless; a file that is not UTF-8 is lost alone",
    "0.19.0": "scheduled jobs get no memory; a file that is not UTF-8 loses both",
}
# The lowest version of state.db, and of config.yaml, that is given each release's rules.
_SCHEMAS = {31: LATEST, 27: JOBS_GET_MEMORY, 23: FILES_READ_APART, 1: OLDEST}
_CONFIGS = {45: LATEST, 39: JOBS_GET_MEMORY, 34: FILES_READ_APART, 1: OLDEST}


@dataclass(frozen=True, slots=True)
class Rules:
    release: Release = LATEST
    # Why the release is only assumed. Empty if the export shows it.
    doubt: str = "the export does not show it"

    @property
    def name(self) -> str:
        return ".".join(map(str, self.release))

    @property
    def remark(self) -> str:
        assumed = f", which is assumed, as {self.doubt}" if self.doubt else ""
        return f"By the rules of release {self.name}{assumed}."


def rules_shown_by(schema: int, config: int, has_patched: bool) -> Rules:
    """Each sign only says "this release or a later one", so the latest of them decides."""
    signs = [LATEST] * has_patched
    for number, releases in ((schema, _SCHEMAS), (config, _CONFIGS)):
        signs += [release for lowest, release in releases.items() if number >= lowest]
    if not signs:
        return Rules()
    release = max(signs)
    # Hermes upgrades its database on opening it, but config.yaml can lag, and the releases in
    # between share their numbers.
    is_shown = release == LATEST or (release == OLDEST and schema > 0)
    return Rules(release, "" if is_shown else "its files' version numbers fit several")


def rules_for(settings: Settings, session: Session) -> Rules:
    if session.version:
        if not (release := release_of(session.version)):
            raise MemlensError(f"“{session.version}” is not a release. Write one as 0.22.2.")
        # One that starts with a year is meant for another assistant in the same import.
        if release < (2000,):
            return Rules(release, "")
    if release := release_of(settings.get("release", "")):
        return Rules(release, settings.get("release_doubt", ""))
    return Rules()
