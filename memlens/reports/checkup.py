"""The whole check-up, as `memlens check`, the Overview and Python give it."""

import re
from dataclasses import dataclass

from memlens.analysis.copies.unread import unread_files
from memlens.loaders import layout_title
from memlens.prompting import PROVIDER, UNCHECKED
from memlens.reports import method
from memlens.reports.findings import Problem, problems
from memlens.reports.loading import Loading, loading, some_of
from memlens.reports.overview import ReadCounts, reading
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

_CLUTTER = ("transient", "duplicate", "junk", "expired")
_PATH = re.compile(r"(?<![\w:/.~-])[\w.~-]{0,80}(?:[/\\][\w.-]{1,80}){1,12}\.[a-z]{1,4}\b")
_CODE = re.compile(r"\.(?:py|sh|ps1|[cm]?js|[jt]sx?|rb|go|rs|java|kt|swift|c|cpp|cs|php|r)$", re.I)


@dataclass(frozen=True, slots=True)
class Unchecked:
    """Something that could not be checked, with the files that it concerns."""

    text: str
    paths: tuple[str, ...] = ()

    def sentence(self, in_full: bool = False) -> str:
        return f"{self.text}: {some_of([*self.paths], in_full)}." if self.paths else f"{self.text}."


@dataclass(frozen=True, slots=True)
class Checkup:
    read: ReadCounts
    loading: Loading
    problems: list[Problem]
    unchecked: list[Unchecked]

    @property
    def can_be_tidied(self) -> bool:
        return any(problem.rule in _CLUTTER for problem in self.problems)


def checkup(snapshot: Snapshot) -> Checkup:
    return Checkup(reading(snapshot), loading(snapshot), problems(snapshot), _unchecked(snapshot))


@per_snapshot
def _unchecked(snapshot: Snapshot) -> list[Unchecked]:
    gaps = []
    if not snapshot.manifest.messages:
        gaps.append(
            "Where memories came from, and whether a write or a correction was lost: the export "
            "has no conversations"
        )
    gaps += _named_files(snapshot)
    gaps += [
        f"What {layout_title(name)} remembers: it is the memory provider, but its store is not here"
        for name in _missing_providers(snapshot)
    ]
    told = snapshot.rows("FROM settings WHERE name = ?", [UNCHECKED])
    gaps += sorted({row["value"] for row in told})
    if not method.used_models(snapshot):
        gaps.append(
            "Reworded copies and conflicts, and memories that say more than you did. Checked on "
            "words alone, without the models"
        )
    gaps += [limit.rstrip(".") for limit in method.limits(snapshot)]
    return [*map(Unchecked, gaps), *_unread(snapshot)]


def _named_files(snapshot: Snapshot) -> list[str]:
    if not any(m.is_in_force and _PATH.search(m.text) for m in inventory(snapshot).memories):
        return []
    # A skill brings its own scripts, which are no part of a project.
    if any(_CODE.search(file.path) and "skills/" not in file.path for file in snapshot.files()):
        return ["Whether files that memories name outside this export still exist"]
    return ["Whether files that memories name still exist: the export has no project files"]


def _missing_providers(snapshot: Snapshot) -> list[str]:
    present = {(view.layout, view.owner) for view in inventory(snapshot).views}
    chosen = snapshot.rows("FROM settings WHERE name = ? AND value != ''", [PROVIDER])
    return sorted(
        {
            row["value"]
            for row in chosen
            if present.isdisjoint({(row["value"], row["owner"]), (row["value"], None)})
        }
    )


def _unread(snapshot: Snapshot) -> list[Unchecked]:
    files = snapshot.files()
    doubtful = {file.path for file in unread_files(snapshot)}
    groups = {
        "Files that could hold memory, and were not read in full": tuple(
            file.path for file in files if file.path in doubtful
        ),
        "Files that were skipped, as they do not seem to be memory": tuple(
            file.path for file in files if file.outcome != "read" and file.path not in doubtful
        ),
    }
    return [Unchecked(text, paths) for text, paths in groups.items() if paths]
