"""The changes to memory that an export records: what was replaced or removed, and by what."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from memlens.analysis.corpus import Corpus, share_owner
from memlens.analysis.dating import could_precede
from memlens.language.compare import has_the_words_of, may_disagree
from memlens.language.words import keywords
from memlens.records import Basis, Citation, Claim, Link, Write
from memlens.records.conclusions import FailedCorrection

DESCRIPTION_OVERLAP = 0.5
# Words with which a vendor refers to an old memory, rather than saying what it held.
_REFERRING = keywords(
    "earlier previous prior old note claim entry memory record statement saying stating placing "
    "recording listing describing belief assumption"
)


@dataclass(frozen=True, slots=True)
class Revision:
    old: Claim
    # None if the old claim was removed with nothing in its place, or only contradicted.
    new: Claim | None
    time: datetime | None
    basis: Basis
    # False if the old claim may only have been dropped, as happens when a file is shortened.
    definite: bool
    message: str | None = None
    # The person's words in that message, if the export records no replacement.
    said: str | None = None
    # Why the replacement is not in memory. `said` is then the words of that write.
    unsaved: FailedCorrection | None = None


@dataclass(slots=True)
class Revisions:
    recorded: list[Revision] = field(default_factory=list)
    superseded: set[str] = field(default_factory=set)
    links: list[Link] = field(default_factory=list)


def find_revisions(corpus: Corpus) -> Revisions:
    revisions = Revisions()
    for revision in corpus.progress.each([*_logged(corpus), *_cited(corpus), *_vanished(corpus)]):
        old, new = revision.old, revision.new
        if new and corpus.decisions.rejects("supersedes", new.id, old.id):
            continue
        revisions.recorded.append(revision)
        if new:
            revisions.links.append(
                Link(src=new.id, dst=old.id, kind="supersedes", basis=revision.basis)
            )
            revisions.superseded.add(old.id)
    heirs = {revision.old.id: revision.new for revision in revisions.recorded if revision.new}
    revisions.recorded = [
        replace(revision, new=_latest(revision.new, heirs)) for revision in revisions.recorded
    ]
    return revisions


def _latest(claim: Claim | None, heirs: dict[str, Claim]) -> Claim | None:
    """The last correction in a chain, since a fix must not write one that was itself corrected."""
    seen = set()
    while claim and claim.id in heirs and claim.id not in seen:
        seen.add(claim.id)
        claim = heirs[claim.id]
    return claim


def _logged(corpus: Corpus) -> Iterator[Revision]:
    for write in corpus.records.writes:
        old = corpus.claims.get(write.old_claim or "")
        if old and old.status != "current":
            new = corpus.claims.get(write.claim or "")
            yield Revision(old, new, write.time, "logged", False, write.message)


def is_undone(corpus: Corpus, write: Write) -> bool:
    """Whether a file is as it was before a logged replacement, and no later call explains that."""
    old, new = (corpus.claims.get(name or "") for name in (write.old_claim, write.claim))
    if write.outcome != "applied" or write.action != "replace" or not old or not old.line:
        return False
    rewrite = corpus.write_of.get(old.id)
    is_restored = rewrite and (rewrite.time or datetime.max) >= (write.time or datetime.min)
    is_gone = not (new and (new.is_held or new.status == "superseded"))
    return old.status == "current" and is_gone and not is_restored


def _vanished(corpus: Corpus) -> Iterator[Revision]:
    """Entries that a vendor's log shows to have been in a file, and that are now gone."""
    logged = {write.old_claim for write in corpus.records.writes}
    logged |= {write.claim for write in corpus.records.writes if is_undone(corpus, write)}
    logged |= {
        citation.target for citation in corpus.records.citations if citation.kind == "supersedes"
    }
    for claim in corpus.records.claims:
        gone = claim.status == "historical" and claim.line is None and claim.id not in logged
        if gone or claim.mark == "retired":
            yield Revision(claim, None, None, "inferred", False)


def _cited(corpus: Corpus) -> Iterator[Revision]:
    by_native_id = {(claim.layout, claim.native_id): claim for claim in corpus.records.claims}
    for citation in corpus.progress.each(corpus.records.citations):
        new = corpus.claims[citation.claim]
        # A derived view repeats the sentence that announced a correction; it makes no new one.
        repeated = new.view.mirrors and citation.target not in corpus.claims
        if citation.kind != "supersedes" or repeated:
            continue
        old = corpus.claims.get(citation.target) or by_native_id.get((new.layout, citation.target))
        if old and old is not new:
            yield Revision(old, new, new.written_at, "cited", True)
        elif old := _described(corpus, new, citation):
            yield Revision(old, new, new.written_at, "inferred", True)


def _described(corpus: Corpus, new: Claim, citation: Citation) -> Claim | None:
    """The earlier claim that prose such as "the note placing the user in York" refers to."""
    described = keywords(citation.target) - _REFERRING - corpus.people.person
    statement, own_words = corpus.statements[new.id], corpus.words(new)
    # What the description adds to the new claim is what marks out the old one.
    distinctive = {word for word in described - own_words if corpus.index.frequency(word)}
    scored = [
        (may_disagree(statement.whole, other), overlap, len(corpus.words(old) & own_words), old)
        for twins, overlap in corpus.similar(described, 20)
        for old in twins[:50]
        if old is not new and could_precede(old, new) and share_owner(old.owner, new.owner)
        if overlap >= DESCRIPTION_OVERLAP and old.status == "current"
        if not has_the_words_of(other := corpus.statements[old.id].whole, statement.whole)
        if not distinctive or not distinctive.isdisjoint(corpus.words(old))
    ]
    best = max(
        scored,
        key=lambda row: (row[3].view.stage != "derived", *row[:3], bool(row[3].native_id)),
        default=None,
    )
    return best[3] if best else None
