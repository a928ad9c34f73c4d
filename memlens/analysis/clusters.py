"""Groups the copies of each statement: exact, contained and reworded."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from memlens.analysis.cores import Cores
from memlens.analysis.corpus import Corpus
from memlens.analysis.neighbours import Neighbours
from memlens.language.compare import asserts, conflicts
from memlens.language.tongues import is_english
from memlens.meaning.judge import PAIRS_AT_ONCE
from memlens.meaning.likeness import may_be_copies
from memlens.records import Claim, Link, stable_id

CANDIDATES = 8
# A newcomer is checked for conflict against this many of a cluster's wordings.
WORDINGS_CHECKED = 12
WORTH_JUDGING = 0.5
# A member says all that its cluster's core does, so mere likeness is not enough.
SURE = 0.6
MOST_JUDGED = 800

# The wordings of one statement, shortest first, each with its word-for-word copies.
Group = list[list[Claim]]


@dataclass(slots=True)
class Clusters:
    of: dict[str, str] = field(default_factory=dict)
    # The first member of each cluster has its shortest wording.
    members: dict[str, list[Claim]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)


def find_clusters(corpus: Corpus, neighbours: Neighbours) -> Clusters:
    """Every member asserts its cluster's shortest wording, so likeness never spreads in a chain."""
    groups = _by_words(corpus)
    group_of = {corpus.statements[twins[0].id].key: group for group in groups for twins in group}

    def group(claim: Claim) -> Group:
        return group_of[corpus.statements[claim.id].key]

    def join(longer: Group, shorter: Group) -> None:
        group_of.update({corpus.statements[twins[0].id].key: shorter for twins in longer})
        shorter += longer
        longer.clear()

    joined: set[int] = set()
    for one, other in _reworded(corpus, neighbours, group):
        longer, shorter = group(one), group(other)
        are_cores = longer[0][0] is one and shorter[0][0] is other
        if are_cores and id(longer) not in joined and not _kept_apart(corpus, longer, shorter):
            joined.add(id(shorter))
            join(longer, shorter)
    for src, dst in corpus.rulings.confirmed("copy"):
        longer, shorter = group(corpus.claims[src]), group(corpus.claims[dst])
        if longer is not shorter:
            join(longer, shorter)
    return _named(corpus, filter(None, corpus.pace.each(groups, 1)))


def _brevity(corpus: Corpus, claim: Claim) -> tuple[int, int, str]:
    return len(corpus.words(claim)), len(claim.text), claim.text


def _by_words(corpus: Corpus) -> list[Group]:
    groups: list[Group] = []
    cores = Cores(corpus)
    by_brevity = sorted(corpus.twins, key=lambda twins: _brevity(corpus, twins[0]))
    for twins in corpus.pace.each(by_brevity, 0.1 if corpus.judge.models else 0.8):
        statement, words = corpus.statements[twins[0].id], corpus.words(twins[0])
        for number in cores.within(words)[:CANDIDATES]:
            group = groups[number]
            says_it = asserts(statement, corpus.statements[group[0][0].id].whole)
            if says_it and not _kept_apart(corpus, [twins], group):
                group.append(twins)
                break
        else:
            cores.add(statement.whole)
            groups.append([twins])
    return groups


def _reworded(
    corpus: Corpus, neighbours: Neighbours, group: Callable[[Claim], Group]
) -> list[tuple[Claim, Claim]]:
    """Cores of which the first says all that the second does, the surest first."""
    pairs: dict[tuple[str, str], list[Claim]] = {}
    for first, second, likeness in corpus.pace.each(neighbours.pairs):
        cores = (group(first[0])[0][0], group(second[0])[0][0])
        if likeness >= WORTH_JUDGING and cores[0] is not cores[1]:
            shorter, longer = sorted(cores, key=lambda claim: _brevity(corpus, claim))
            pairs.setdefault((longer.id, shorter.id), [*first[:20], *second[:20]])
    asked = corpus.within(
        MOST_JUDGED,
        pairs,
        "Pairs of alike statements that the models did not judge as copies",
        pairs.__getitem__,
        lambda pair: _may_join(corpus, corpus.claims[pair[0]], corpus.claims[pair[1]]),
    )
    statements = [(corpus.statements[one], corpus.statements[other]) for one, other in asked]
    batches = corpus.pace.batches(statements, PAIRS_AT_ONCE, 1)
    sure = [one for batch in batches for one in corpus.judge.restatements(batch)]
    ranked = sorted(zip(sure, asked, strict=True), key=lambda row: -row[0])
    return [
        (corpus.claims[one], corpus.claims[other]) for sure, (one, other) in ranked if sure >= SURE
    ]


def _may_join(corpus: Corpus, longer: Claim, shorter: Claim) -> bool:
    ours, theirs = (corpus.statements[claim.id].whole for claim in (longer, shorter))
    # Any of a hundred entries implies "Uses Python", without being a copy of it.
    swamps = len(ours.topic) > 3 * len(theirs.topic) + 2
    keeps_specifics = (theirs.names | theirs.values) & theirs.topic.keys() <= ours.topic.keys()
    foreign = not is_english(longer.text + shorter.text)
    return foreign or (not swamps and keeps_specifics and may_be_copies(ours, theirs))


def _kept_apart(corpus: Corpus, newcomers: Group, group: Group) -> bool:
    return any(
        conflicts(corpus.statements[ours[0].id], corpus.statements[theirs[0].id])
        or corpus.rulings.rejects("copy", ours[0].id, theirs[0].id)
        for ours in newcomers[:WORDINGS_CHECKED]
        for theirs in group[:WORDINGS_CHECKED]
    )


def _named(corpus: Corpus, groups: Iterable[Group]) -> Clusters:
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
