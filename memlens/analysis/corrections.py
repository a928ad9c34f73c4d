"""The revisions that correct a claim, each with the copies of the old claim that outlived it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.texts import Texts
from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.revisions import Revision, Revisions
from memlens.analysis.trails import Trail
from memlens.judging.headed_text import impersonal
from memlens.judging.judge import CONFLICT, SAME, read_both_ways
from memlens.judging.questions import Related
from memlens.language.change import Change
from memlens.language.compare import Relation, has_the_words_of, may_disagree
from memlens.records import Claim, stable_id
from memlens.records.conclusions import Correction, CorrectionKind
from memlens.store.inventory import Inventory

SEARCHES_FOR_A_WORDING = 20
_COMPARED = Budget(150, "Edits that were told from corrections by words alone")
_JUDGED = Budget(15, "Corrections whose copies were sought by words alone")


@dataclass(frozen=True, slots=True)
class FollowedCorrection:
    correction: Correction
    old: Claim
    survivors: list[Claim]


class Corrections:
    def __init__(self, corpus: Corpus, revisions: Revisions, trails: dict[str, Trail]) -> None:
        self.superseded = revisions.superseded
        self.followed: list[FollowedCorrection] = []
        self.survivors: set[str] = set()
        # With the survivors, the memories that a recorded correction may cover.
        self.covered: set[str] = set()
        self._corpus, self._trails = corpus, trails
        self._searched: set[Hashable] = set()
        self._searches: Counter[Hashable] = Counter()
        newest_first = sorted(
            revisions.recorded,
            key=lambda revision: (revision.definite, revision.time or datetime.min),
            reverse=True,
        )
        self.follow(corpus.progress.each(newest_first, 1))

    def follow(self, revisions: Iterable[Revision]) -> None:
        for revision in revisions:
            old, new_text = revision.old, revision.new.text if revision.new else revision.said
            wording = old.text, old.about, old.owner, old.project
            if (wording, new_text) in self._searched:
                continue
            # One wording can be corrected in thousands of places, and a few searches will do.
            if self._searches[wording] >= SEARCHES_FOR_A_WORDING:
                left = "Further corrections of one wording that were not followed up"
                self._corpus.note_limit(1, left)
                continue
            self._searched.add((wording, new_text))
            if followed := self._follow_up(revision, new_text):
                self._searches[wording] += 1
                self.followed.append(followed)
                self.survivors.update(memory.id for memory in followed.survivors)

    def _follow_up(self, revision: Revision, new_text: str | None) -> FollowedCorrection | None:
        """A correction with its surviving copies. None if it only reworded, extended or moved."""
        corpus, old, new = self._corpus, revision.old, revision.new
        change = Change(corpus.statements[old.id], corpus.statements[new.id] if new else None)
        if not change.retracted or (verdict := self._verdict(change, revision)) == "same":
            return None
        definite = revision.definite or verdict == "conflict"
        models = corpus.models_within(_JUDGED)
        origin = self._texts.held.by_id[old.id]

        def decision(memory: Claim) -> bool | None:
            return False if corpus.decisions.rejects("copy", memory.id, old.id) else None

        finder = CopyFinder(self._texts, old.text, new_text or "", models, origin, decision)
        survivors = [memory for memory in finder.copies() if share_owner(memory.owner, old.owner)]
        if any(self._is_still_meant(revision, definite, memory) for memory in survivors):
            return None
        self.covered.update(m.id for m in finder.shortlist if survivors and finder.seems_old(m))
        correction = Correction(
            id=stable_id("card", "stale-copy", old.id, new.id if new else new_text or ""),
            kind=_kind(revision, definite),
            old=old.id,
            new=new.id if new else None,
            old_text=old.text,
            new_text=new_text,
            owner=old.owner,
            time=revision.time,
            basis=revision.basis,
            evidence=revision.message or (self._trails[new.id].evidence if new else None),
            passage=None if revision.unsaved else revision.said,
        )
        return FollowedCorrection(correction, origin, survivors)

    def _verdict(self, change: Change, revision: Revision) -> Relation:
        """How the new entry stands to the old. It is "same" if it says more, too."""
        corpus, old, new = self._corpus, revision.old, revision.new
        if not (new and change.new):
            return "unrelated"
        if models := corpus.models_within(_COMPARED):
            pair = impersonal(new.text, corpus.people), impersonal(old.text, corpus.people)
            if read_both_ways(models, [pair])[0].conflict >= CONFLICT:
                return "conflict"
            [forward] = models.read(Related, [pair])
            is_kept = forward.carries >= SAME and change.old.whole.values <= change.new.whole.values
            return "same" if is_kept and not revision.definite else "unrelated"
        if has_the_words_of(change.new.whole, change.old.whole):
            return "same"
        is_plain = change.is_plain or may_disagree(change.old.whole, change.new.whole)
        return "conflict" if is_plain else "unrelated"

    def _is_still_meant(self, revision: Revision, definite: bool, copy: Claim) -> bool:
        """Whether the old claim was merged or moved in memory, or the person went back to it."""
        is_kept = copy.reach == "standing" and copy.view.stage == "memory"
        if not definite and is_kept and copy.view.layout == revision.old.layout:
            return True
        trail = self._trails[copy.id]
        said = self._corpus.messages.get(trail.evidence or "")
        said_at = said.time if said else copy.written_at if copy.native_id else None
        is_later = said_at and revision.time and said_at > revision.time
        return bool(is_later) and trail.origin == "user" and not revision.said

    @cached_property
    def _texts(self) -> Texts:
        corpus, records = self._corpus, self._corpus.records
        memories = [
            replace(claim, status="superseded") if claim.id in self.superseded else claim
            for claim in corpus.progress.each(records.claims)
        ]
        held = Inventory(records.views, memories)
        held.people = corpus.people
        return Texts(held, records.files, outlines=corpus.outlines)


def _kind(revision: Revision, definite: bool) -> CorrectionKind:
    if revision.unsaved:
        return revision.unsaved
    if revision.said or not revision.new:
        return "contradicted" if revision.said else "removed"
    return "corrected" if definite else "replaced"
