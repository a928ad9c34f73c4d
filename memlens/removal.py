"""Removes a snapshot, with whatever else under MEMLENS_HOME quotes it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.fixing.journal import Journal
from memlens.fixing.replay import TRIED
from memlens.fixing.source import Source
from memlens.language.sentences import count, listed
from memlens.review.reviews import REVIEWS
from memlens.review.rules import GUIDE
from memlens.store import catalog
from memlens.store.manifest import Manifest


@dataclass(slots=True)
class Quoting:
    """What the person made from a snapshot, each by its name."""

    runs: list[str] = field(default_factory=list)
    reviews: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    scenarios: list[Path] = field(default_factory=list)
    # An undo needs these, so they are never removed with a snapshot.
    backups: list[Path] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """What can be removed with it, as in "2 runs and 1 review". Empty if there is nothing."""
        sizes = {
            "run": len(self.runs),
            "review": len(self.reviews),
            "guide rule": len(self.rules),
            "saved test": len(self.scenarios),
        }
        return listed([count(size, noun) for noun, size in sizes.items() if size])

    @property
    def backup_note(self) -> str:
        if not self.backups:
            return ""
        fixes = count(len(self.backups), "fix", "fixes")
        folders = listed(sorted({str(backup.parent) for backup in self.backups}))
        return f"The backups of {fixes} stay in {folders}, for an undo. They hold the old text."


def quoting(name: str) -> Quoting:
    """A snapshot that is damaged can still be removed, so this finds what it can."""
    manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
    own = manifests.get(name)
    found = Quoting()
    # A run on the export's path has the same content, under a name that no snapshot has.
    found.runs = evaluation.runs_quoting(
        lambda pin: (
            pin.name.removesuffix(TRIED) == name
            or bool(own and pin.fingerprint == own.fingerprint and pin.name not in manifests)
        )
    )
    with suppress(MemlensError):
        found.reviews = [review.id for review in REVIEWS.read() if name in review.exports]
    with suppress(MemlensError):
        found.rules = [
            rule.id
            for rule in GUIDE.read()
            if rule.review in found.reviews or (rule.seen and rule.seen.export == name)
        ]
    with suppress(MemlensError):
        found.scenarios = _scenarios(name)
    with suppress(MemlensError):
        found.backups = _backups(own) if own else []
    return found


def remove(name: str, with_runs_and_reviews: bool) -> Quoting:
    """Returns what quoted it. Answers that are kept for reuse always go."""
    found = quoting(name)
    catalog.remove(name)
    others = (manifest.name for manifest in catalog.list_snapshots())
    evaluation.AnswerCache().clear(but_for={evaluation.SUITE, *others})
    if with_runs_and_reviews:
        for run in found.runs:
            evaluation.remove_run(run)
        for path in found.scenarios:
            path.unlink(missing_ok=True)
        REVIEWS.remove(found.reviews)
        GUIDE.remove(found.rules)
    return found


def _scenarios(name: str) -> list[Path]:
    """The saved tests of its claims, less those that another snapshot still has use for."""
    saved = evaluation.saved_scenarios()[0]
    claims = {path: evaluation.masked_scenario(one).claim for path, one in saved.items()}
    own = _held(name, list(claims.values()))
    for other in catalog.list_snapshots():
        if other.name != name:
            own -= _held(other.name, list(own))
    return [path for path, claim in claims.items() if claim in own]


def _held(name: str, texts: list[str]) -> set[str]:
    query = "SELECT DISTINCT text FROM claims WHERE list_contains(?, text)"
    rows = catalog.open_snapshot(name).rows(query, [texts]) if texts else []
    return {row["text"] for row in rows}


def _backups(manifest: Manifest) -> list[Path]:
    journals = [Journal(Source.at(Path(source))) for source in manifest.sources]
    return [journal.folder(entry) for journal in journals for entry in journal.entries()]
