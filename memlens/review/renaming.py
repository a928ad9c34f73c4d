"""Renames a snapshot, in everything under MEMLENS_HOME that goes by its name."""

from dataclasses import replace

from memlens import eval as evaluation
from memlens.fixing.replay import trial_name
from memlens.review.guide_rules import GUIDE
from memlens.review.imports import Sighting
from memlens.review.reviews import REVIEWS
from memlens.store import catalog


def rename(old: str, new: str) -> str:
    """Return the new name. Decisions, answers to questions and fix backups need no change."""
    if (new := catalog.check_name(new)) == old and catalog.exists(old):
        return new
    # A damaged file stops it here, before anything has changed.
    REVIEWS.read()
    GUIDE.read()
    with catalog.renaming(old, new) as names:

        def renamed(seen: Sighting) -> Sighting:
            return replace(seen, export=names.get(seen.export, seen.export))

        evaluation.rename_in_runs(names | {trial_name(a): trial_name(b) for a, b in names.items()})
        evaluation.AnswerCache().rename(names)
        with REVIEWS.changing() as reviews:
            for review in reviews:
                review.seen = renamed(review.seen)
                review.exports = sorted({names.get(name, name) for name in review.exports})
        with GUIDE.changing() as rules:
            for rule in rules:
                rule.seen = rule.seen and renamed(rule.seen)
    return new
