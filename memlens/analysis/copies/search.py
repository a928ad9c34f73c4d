"""The copy finder for a snapshot, with its recorded corrections and the person's decisions."""

from collections.abc import Callable

from memlens.analysis.copies.decisions import (
    decided_claims,
    entry_key,
    last_decided,
    stored_decisions,
    text_key,
)
from memlens.analysis.copies.finder import CopyDecision, CopyFinder
from memlens.analysis.copies.subjects import Subjects
from memlens.analysis.copies.texts import Texts
from memlens.judging.choice import if_downloaded
from memlens.judging.local_models import Models
from memlens.judging.model_answers import ModelAnswers
from memlens.language.statement import read
from memlens.records import Claim, File, Passage, said_of
from memlens.records.conclusions import Correction
from memlens.runtime.progress import Progress, silent
from memlens.store import catalog
from memlens.store.caching import per_snapshot
from memlens.store.inventory import by_exposure, inventory
from memlens.store.snapshot import Snapshot


@per_snapshot
def texts_of(snapshot: Snapshot) -> Texts:
    files = snapshot.rows(
        """SELECT * REPLACE (CASE WHEN reach != 'stored' OR path IN (SELECT path FROM claims)
                             THEN text END AS text) FROM files"""
    )
    passages = snapshot.rows("FROM passages WHERE line IS NULL")
    return Texts(
        inventory(snapshot), (File(**row) for row in files), (Passage(**row) for row in passages)
    )


@per_snapshot
def corrections(snapshot: Snapshot) -> list[Correction]:
    return [Correction(**row) for row in snapshot.rows("FROM corrections")]


def decided_corrections(snapshot: Snapshot) -> list[tuple[Correction, int]]:
    """The corrections on whose claim the person has decided, each with `last_decided`."""
    if not (keys := decided_claims()):
        return []
    own = (row for row in corrections(snapshot) if text_key(row.old_text) in keys)
    return [(row, last_decided(row.old_text)) for row in own]


def survivors(snapshot: Snapshot, correction: Correction) -> list[Claim]:
    finder = finder_for(snapshot, correction.old_text, correction.new_text or "")
    texts = finder.texts
    ticked = (memory for memory in (*texts.held.memories, *texts.bare) if finder.decision(memory))
    candidates = dict.fromkeys([*finder.shortlist, *ticked])
    own = (m for m in candidates if correction.owner is None or m.owner in (None, correction.owner))
    return by_exposure(list(filter(finder.is_stale, own)))


def finder_for(
    snapshot: Snapshot,
    claim: str,
    correction: str,
    named: CopyDecision = lambda _memory: None,
    progress: Progress = silent,
    about: str | None = None,
) -> CopyFinder:
    """A claim's finder. `named` is what a scenario says of a memory, over any stored decision."""
    texts, decided = texts_of(snapshot), stored_decisions(said_of(about, claim)).copies
    recorded = next((row for row in corrections(snapshot) if row.old_text == claim), None)
    origin = texts.held.by_id[recorded.old] if recorded and not about else None
    rejected = _rejected(snapshot, claim)

    def decision(memory: Claim) -> bool | None:
        if (said := named(memory)) is not None:
            return said
        said = decided.get(entry_key(texts, memory, claim)) if decided else None
        return False if said is None and rejected(memory) else said

    return CopyFinder(
        texts, claim, correction, _models(snapshot, progress), origin, decision, about
    )


def subject_of(snapshot: Snapshot, memory: Claim) -> str | None:
    """A scenario's `about` for a claim that is taken from this memory."""
    texts = texts_of(snapshot)
    return Subjects(texts, read(memory.text, texts.held.people)).other_title(memory)


def _rejected(snapshot: Snapshot, claim: str) -> Callable[[Claim], bool]:
    """A test of whether the person has rejected a memory's link as a copy of this claim."""
    held = inventory(snapshot).by_id
    rows = snapshot.rows("FROM decisions WHERE kind = 'copy' AND verdict = 'rejected'")
    pairs = [{held[row["src"]].text, held[row["dst"]].text} for row in rows]
    return lambda memory: {claim, memory.text} in pairs


def _models(snapshot: Snapshot, progress: Progress) -> Models | None:
    models = if_downloaded()
    return models and models.with_cache(_answer_cache(snapshot)).reporting(
        progress, lambda: progress("Comparing meanings", 0.4)
    )


@per_snapshot
def _answer_cache(snapshot: Snapshot) -> ModelAnswers:
    return ModelAnswers(catalog.model_answer_files(snapshot.name, 1) if snapshot.is_stored else [])
