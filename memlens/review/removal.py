"""Removes a snapshot, with whatever else under MEMLENS_HOME quotes it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.fixing.replay import trial_name
from memlens.fixing.source import SourceFolder
from memlens.importing.importer import default_name
from memlens.language.sentences import count, listed
from memlens.reading.masking import masked
from memlens.review.guide_rules import GUIDE
from memlens.review.imports import digest
from memlens.review.reviews import REVIEWS
from memlens.store import catalog
from memlens.store.fix_journal import Journal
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
    """Finds what quotes a snapshot, as far as it can: a damaged one can still be removed."""
    manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
    names = {name, *(earlier.name for earlier in catalog.earlier_versions(name))}
    own, others = manifests.get(name), manifests.keys() - names
    quotes, memories = Quoting(), _UnsharedMemories(names, others)

    def is_of_it(pin: evaluation.Pin) -> bool:
        is_same = bool(own and pin.fingerprint == own.fingerprint and pin.name not in manifests)
        return is_same or pin.name in (*names, *map(trial_name, names))

    # A run on its path goes by the path's name, and one on pasted answers by none.
    paths = set(own.sources if own else ())
    unstored = {None, *(default_name(Path(path)) for path in paths)} - others
    quotes.runs = evaluation.runs_quoting(
        is_of_it,
        lambda export, texts: export in unstored and memories.has_any(map(digest, texts)),
    )
    with suppress(MemlensError):
        quotes.reviews = [
            review.id
            for review in REVIEWS.read()
            if not names.isdisjoint(review.exports)
            or (others.isdisjoint(review.exports) and not paths.isdisjoint(review.seen.paths))
        ]
    with suppress(MemlensError):
        quotes.rules = [
            rule.id
            for rule in GUIDE.read()
            if rule.review in quotes.reviews or (rule.seen and rule.seen.export in names)
        ]
    with suppress(MemlensError):
        quotes.scenarios = [
            path
            for path, saved in evaluation.saved_scenarios()[0].items()
            if memories.has_any([digest(masked(saved.claim))])
        ]
    with suppress(MemlensError):
        quotes.backups = _backups(own) if own else []
    return quotes


def remove(name: str, with_runs_and_reviews: bool) -> Quoting:
    """Removes a snapshot and its cached answers, and returns what quoted it."""
    quotes = quoting(name)
    catalog.remove(name)
    others = (manifest.name for manifest in catalog.list_snapshots())
    evaluation.AnswerCache().clear(but_for={evaluation.SUITE, *others})
    if with_runs_and_reviews:
        for run in quotes.runs:
            evaluation.remove_run(run)
        for path in quotes.scenarios:
            path.unlink(missing_ok=True)
        REVIEWS.remove(quotes.reviews)
        GUIDE.remove(quotes.rules)
    return quotes


class _UnsharedMemories:
    """A snapshot's memories, less those that another snapshot still has use for."""

    def __init__(self, names: set[str], others: set[str]) -> None:
        self._names, self._others = names, others
        self._digests = cache(_digests)

    def has_any(self, digests: Iterable[str]) -> bool:
        own = {d for d in digests if any(d in self._digests(name) for name in self._names)}
        return any(
            all(digested not in self._digests(other) for other in self._others) for digested in own
        )


def _digests(name: str) -> set[str]:
    with suppress(MemlensError):
        rows = catalog.open_snapshot(name).rows("SELECT DISTINCT text FROM claims")
        return {digest(row["text"]) for row in rows}
    return set()


def _backups(manifest: Manifest) -> list[Path]:
    journals = [Journal(SourceFolder.at(Path(source)).path) for source in manifest.sources]
    return [journal.folder(record) for journal in journals for record in journal.records()]
