"""Groups the copies of each statement: exact, contained and reworded."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from memlens.analysis.corpus import Corpus
from memlens.analysis.readings import PairReading
from memlens.language.compare import conflicts, differ_literally, wordings
from memlens.records import Claim, Link, stable_id

# A newcomer is checked for conflict against this many of a cluster's wordings.
WORDINGS_CHECKED = 12
# A member says all that its cluster's core does, so mere likeness is not enough.
# The less alike two statements are, the surer the reader must be: (likeness, chance).
ENOUGH = ((0.45, 0.8), (0.8, 0.5))

# The wordings of one statement, shortest first, each with its word-for-word copies.
Group = list[list[Claim]]


@dataclass(slots=True)
class Clusters:
    of: dict[str, str] = field(default_factory=dict)
    # The first member of each cluster has its shortest wording.
    members: dict[str, list[Claim]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)


def find_clusters(corpus: Corpus, readings: list[PairReading]) -> Clusters:
    """Groups copies. Each member asserts its cluster's shortest wording, so no chains form."""
    groups = _by_words(corpus)
    group_of = {corpus.statements[twins[0].id].key: group for group in groups for twins in group}

    def group(claim: Claim) -> Group:
        return group_of[corpus.statements[claim.id].key]

    def join(longer: Group, shorter: Group) -> None:
        group_of.update({corpus.statements[twins[0].id].key: shorter for twins in longer})
        shorter += longer
        longer.clear()

    joined: set[int] = set()
    for fuller, other in _reworded(corpus, readings):
        longer, shorter = group(fuller), group(other)
        is_core = corpus.statements[other.id].key == corpus.statements[shorter[0][0].id].key
        is_free = longer is not shorter and id(longer) not in joined
        is_whole = corpus.statements[fuller.id].key == corpus.statements[longer[0][0].id].key
        if is_core and is_whole and is_free and not _kept_apart(corpus, longer, shorter):
            joined.add(id(shorter))
            join(longer, shorter)
    for src, dst in corpus.decisions.confirmed("copy"):
        longer, shorter = group(corpus.claims[src]), group(corpus.claims[dst])
        if longer is not shorter:
            join(longer, shorter)
    return _as_clusters(corpus, filter(None, corpus.progress.each(groups, 1)))


def _brevity(corpus: Corpus, claim: Claim) -> tuple[int, int, str]:
    return len(corpus.words(claim)), len(claim.text), claim.text


def _by_words(corpus: Corpus) -> list[Group]:
    groups: list[Group] = []
    by_core: dict[Hashable, Group] = {}
    by_brevity = sorted(corpus.twins, key=lambda twins: _brevity(corpus, twins[0]))
    for twins in corpus.progress.each(by_brevity, 0.8):
        own = wordings(corpus.statements[twins[0].id])
        holding = (by_core[wording] for wording in own if wording in by_core)
        if group := next(
            (candidate for candidate in holding if not _kept_apart(corpus, [twins], candidate)),
            None,
        ):
            group.append(twins)
        else:
            groups.append([twins])
            by_core.update({wording: groups[-1] for wording in own[:1] if wording not in by_core})
    return groups


def _reworded(corpus: Corpus, readings: list[PairReading]) -> list[tuple[Claim, Claim]]:
    """Pairs in which the first claim says all that the second does, the surest first."""
    return [
        (longer, shorter)
        for longer, shorter, likeness, chances in sorted(readings, key=lambda r: -r.chances.carries)
        if any(likeness >= alike and chances.carries >= sure for alike, sure in ENOUGH)
        if _may_join(corpus, longer, shorter)
    ]


def _may_join(corpus: Corpus, longer: Claim, shorter: Claim) -> bool:
    ours, theirs = (corpus.statements[claim.id].whole for claim in (longer, shorter))
    # Any of a hundred entries implies "Uses Python", without being a copy of it.
    swamps = len(ours.topic) > 3 * len(theirs.topic) + 2
    return not swamps and theirs.values <= ours.values and not differ_literally(ours, theirs)


def _kept_apart(corpus: Corpus, newcomers: Group, group: Group) -> bool:
    return any(
        conflicts(corpus.statements[ours[0].id], corpus.statements[theirs[0].id])
        or corpus.decisions.rejects("copy", ours[0].id, theirs[0].id)
        for ours in newcomers[:WORDINGS_CHECKED]
        for theirs in group[:WORDINGS_CHECKED]
    )


def _as_clusters(corpus: Corpus, groups: Iterable[Group]) -> Clusters:
    clusters = Clusters()
    for group in groups:
        core, *copies = members = [claim for twins in group for claim in twins]
        name = stable_id("cluster", corpus.statements[core.id].key)
        clusters.members[name] = members
        clusters.of.update({claim.id: name for claim in members})
        for claim in copies:
            words = corpus.words(claim)
            overlap = len(corpus.words(core) & words) / len(words) if words else 1.0
            link = Link(src=claim.id, dst=core.id, kind="copy", basis="inferred", score=overlap)
            clusters.links.append(link)
    return clusters
