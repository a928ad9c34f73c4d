"""Corrections that the export records, and the copies of the old claim that outlived each."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import compress

from memlens.analysis.clusters import Clusters
from memlens.analysis.corpus import Corpus, may_reach, share_owner
from memlens.analysis.dating import could_precede
from memlens.analysis.neighbours import Neighbours
from memlens.analysis.trails import Trail
from memlens.language.change import Change
from memlens.language.compare import conflicts, relation
from memlens.language.words import keywords
from memlens.meaning.changes import reworded_copies
from memlens.records import Basis, Citation, Claim, Link

COPIES_SEARCHED, SEARCHES_FOR_A_WORDING = 100, 20
MOST_JUDGED, COPIES_JUDGED = 100, 30
DESCRIPTION_OVERLAP = 0.5
_UNJUDGED = "Corrections whose copies were sought by words alone"
# Words with which a vendor refers to an old memory, rather than saying what it held.
_REFERRING = keywords(
    "earlier previous prior old note claim entry memory record statement saying stating placing "
    "recording listing describing belief assumption"
)


@dataclass(slots=True)
class Correction:
    old: Claim
    # None if the old claim was removed with nothing in its place.
    new: Claim | None
    time: datetime | None
    basis: Basis
    # False if the old claim was only dropped, as happens when a file is shortened.
    definite: bool
    survivors: list[Claim] = field(default_factory=list)


@dataclass(slots=True)
class Corrections:
    found: list[Correction] = field(default_factory=list)
    superseded: set[str] = field(default_factory=set)
    links: list[Link] = field(default_factory=list)


def find_corrections(
    corpus: Corpus, clusters: Clusters, neighbours: Neighbours, trails: dict[str, Trail]
) -> Corrections:
    result = Corrections()
    searched: dict[Hashable, tuple[bool, list[Claim]] | None] = {}
    searches: Counter[Hashable] = Counter()
    for correction in corpus.pace.each([*_logged(corpus), *_cited(corpus), *_vanished(corpus)], 1):
        old, new = correction.old, correction.new
        if new and corpus.rulings.rejects("supersedes", new.id, old.id):
            continue
        if new:
            link = Link(src=new.id, dst=old.id, kind="supersedes", basis=correction.basis)
            result.links.append(link)
            result.superseded.add(old.id)
        # One wording can be corrected in thousands of places, and a few searches find its copies.
        wording = old.text, old.about, old.owner, old.project
        key = wording, new and new.text, correction.definite
        if key not in searched and searches[wording] < SEARCHES_FOR_A_WORDING:
            searched[key] = _holders(corpus, clusters, neighbours, correction)
            searches[wording] += searched[key] is not None
        if key not in searched:
            corpus.note_limit(1, "Further corrections of one wording that were not followed up")
        if not (found := searched.get(key)):
            continue
        correction.definite |= found[0]
        holders = [claim for claim in found[1] if claim is not new]
        if not _still_meant(corpus, trails, correction, holders):
            correction.survivors = holders
        result.found.append(correction)
    return result


def _holders(
    corpus: Corpus, clusters: Clusters, neighbours: Neighbours, correction: Correction
) -> tuple[bool, list[Claim]] | None:
    """Whether the new claim contradicts the old, and the claims that still say the old.

    None for an entry that was only reworded or extended.
    """
    old, new, statements = correction.old, correction.new, corpus.statements
    change = Change(statements[old.id], statements[new.id] if new else None)
    if not change.retracted:
        return None
    near = neighbours.of(change.old.key)
    found = [*_candidates(corpus, clusters, old), *near]
    others = {c.id: c for c in found if _may_survive(corpus, correction, c)}
    holds_old = cache(change.holds_old)
    holders = [others.pop(name) for name in list(others) if holds_old(statements[name])]
    contradicted = change.contradicted
    if corpus.judge.models and corpus.affords(MOST_JUDGED, _UNJUDGED):
        if change.new and not (contradicted or correction.definite):
            [contradicted] = corpus.judge.conflicts([(change.old, change.new)])
        copies = [*clusters.members[clusters.of[old.id]], *near][:COPIES_JUDGED]
        rest = list({c.id: c for c in copies if c.id in others}.values())
        parts = reworded_copies(corpus.judge, change, [statements[c.id] for c in rest])
        holders += compress(rest, parts)
    return contradicted, holders


def _may_survive(corpus: Corpus, correction: Correction, claim: Claim) -> bool:
    old = correction.old
    return (
        may_reach(claim)
        and claim is not correction.new
        and not corpus.is_event(claim)
        and share_owner(claim.owner, old.owner)
        and share_owner(claim.project, old.project)
        and not corpus.rulings.rejects("copy", claim.id, old.id)
    )


def _logged(corpus: Corpus) -> Iterator[Correction]:
    for write in corpus.records.writes:
        old = corpus.claims.get(write.old_claim or "")
        if old and old.status != "current":
            yield Correction(old, corpus.claims.get(write.claim or ""), write.time, "logged", False)


def _vanished(corpus: Corpus) -> Iterator[Correction]:
    """Entries that a vendor's log shows to have been in a file, and that are now gone."""
    logged = {write.old_claim for write in corpus.records.writes}
    logged |= {one.target for one in corpus.records.citations if one.kind == "supersedes"}
    for claim in corpus.records.claims:
        gone = claim.status == "historical" and claim.line is None and claim.id not in logged
        if gone or claim.kind == "retired":
            yield Correction(claim, None, None, "inferred", False)


def _cited(corpus: Corpus) -> Iterator[Correction]:
    by_native_id = {(claim.layout, claim.native_id): claim for claim in corpus.records.claims}
    for citation in corpus.pace.each(corpus.records.citations):
        new = corpus.claims[citation.claim]
        # A derived view repeats the sentence that announced a correction; it makes no new one.
        repeated = corpus.view(new).mirrors and citation.target not in corpus.claims
        if citation.kind != "supersedes" or repeated:
            continue
        old = corpus.claims.get(citation.target) or by_native_id.get((new.layout, citation.target))
        if old and old is not new:
            yield Correction(old, new, new.written_at, "cited", True)
        elif old := _described(corpus, new, citation):
            yield Correction(old, new, new.written_at, "inferred", True)


def _described(corpus: Corpus, new: Claim, citation: Citation) -> Claim | None:
    """The earlier claim that prose such as "the note placing the user in York" refers to."""
    described = keywords(citation.target) - _REFERRING - corpus.cast.person
    statement, own_words = corpus.statements[new.id], corpus.words(new)
    # What the description adds to the new claim is what marks out the old one.
    distinctive = {word for word in described - own_words if corpus.index.frequency(word)}
    scored = [
        (conflicts(statement, other), overlap, len(corpus.words(old) & own_words), old)
        for twins, overlap in corpus.similar(described, 20)
        for old in twins[:50]
        if old is not new and could_precede(old, new) and share_owner(old.owner, new.owner)
        if overlap >= DESCRIPTION_OVERLAP and old.status == "current"
        if relation(statement, other := corpus.statements[old.id]) != "same"
        if not distinctive or not distinctive.isdisjoint(corpus.words(old))
    ]
    best = max(
        scored,
        key=lambda row: (corpus.view(row[3]).stage != "derived", *row[:3], bool(row[3].native_id)),
        default=None,
    )
    return best[3] if best else None


def _candidates(corpus: Corpus, clusters: Clusters, old: Claim) -> list[Claim]:
    similar = corpus.similar(corpus.words(old), COPIES_SEARCHED)
    return [*clusters.members[clusters.of[old.id]], *(c for twins, _ in similar for c in twins)]


def _still_meant(
    corpus: Corpus, trails: dict[str, Trail], correction: Correction, holders: list[Claim]
) -> bool:
    """True if the old claim was merged or moved within memory, or the person went back to it."""
    for claim in holders:
        if (
            not correction.definite
            and claim.layout == correction.old.layout
            and claim.reach == "standing"
            and corpus.view(claim).stage == "memory"
        ):
            return True
        trail = trails[claim.id]
        said = corpus.messages.get(trail.evidence or "")
        said_at = said.time if said else claim.written_at if claim.native_id else None
        later = said_at and correction.time and said_at > correction.time
        if later and trail.origin == "user":
            return True
    return False
