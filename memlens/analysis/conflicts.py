"""Statements in memory that cannot both be true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations, compress

from memlens.analysis.beliefs import LONGEST_BELIEF, comparable, is_belief, is_plain
from memlens.analysis.clusters import Clusters
from memlens.analysis.corpus import Corpus, may_reach
from memlens.analysis.neighbours import Neighbours
from memlens.language.attributes import attributes
from memlens.language.compare import conflicts, may_oppose
from memlens.meaning.judge import PAIRS_AT_ONCE
from memlens.meaning.reading import spoken
from memlens.records import Claim, Link

CANDIDATES = 8
EFFORT = 600
SERIES = 4
MOST_JUDGED, MOST_FOLLOWED = 600, 50
HOLDERS_COMPARED = 12


@dataclass(frozen=True, slots=True)
class Conflict:
    """The copies on each side. If the export dates both, `newer` is the later one."""

    newer: list[Claim]
    older: list[Claim]
    dated: bool
    # False if only a model sees it.
    evident: bool

    def links(self) -> Iterator[Link]:
        for claim in self.older:
            yield Link(src=self.newer[0].id, dst=claim.id, kind="conflicts", basis="inferred")
        for claim in self.newer[1:]:
            yield Link(src=claim.id, dst=self.older[0].id, kind="conflicts", basis="inferred")


def find_conflicts(
    corpus: Corpus, clusters: Clusters, neighbours: Neighbours, superseded: set[str]
) -> list[Conflict]:
    def live(claims: list[Claim]) -> list[Claim]:
        return [c for c in claims if may_reach(c) and c.id not in superseded and c.kind != "event"]

    def rivals(groups: Iterable[tuple[list[Claim], list[Claim]]]) -> Iterator[tuple[Claim, Claim]]:
        for ours, theirs in groups:
            one, other = (next(iter(live(twins[:20])), None) for twins in (ours, theirs))
            if one and other and len(sides(one, other)) == 2 and sides(one, other) not in pairs:
                yield one, other

    def sides(one: Claim, other: Claim) -> frozenset[str]:
        return frozenset((clusters.of[one.id], clusters.of[other.id]))

    pairs: dict[frozenset[str], tuple[Claim, Claim]] = {}
    beliefs = {
        number: first
        for number, twins in enumerate(corpus.pace.each(corpus.twins))
        for first in live(twins[:20])[:1]
        if is_belief(corpus, first)
    }
    for pair in rivals(([one], [other]) for one, other in _by_words(corpus, beliefs)):
        pairs[sides(*pair)] = pair
    alike = [*_sharing_an_attribute(corpus, neighbours), *(pair[:2] for pair in neighbours.pairs)]
    firsts = (one for twins in corpus.pace.each(neighbours.read) for one in live(twins[:20])[:1])
    plain = {one.id for one in firsts if is_belief(corpus, one) and is_plain(corpus, one)}
    open_ = [pair for pair in rivals(corpus.pace.each(alike)) if {c.id for c in pair} <= plain]
    for pair in _by_meaning(corpus, open_):
        pairs.setdefault(sides(*pair), pair)
    found = _without_series(corpus, pairs)
    for src, dst in corpus.rulings.confirmed("conflicts"):
        confirmed = rivals([([corpus.claims[src]], [corpus.claims[dst]])])
        found += confirmed

    def side(claim: Claim, rival: Claim) -> list[Claim]:
        members = live(clusters.members[clusters.of[claim.id]])
        return [claim, *_also_opposed(corpus, claim, members, rival)]

    return [
        _ordered(side(one, other), side(other, one), _is_evident(corpus, one, other))
        for one, other in corpus.pace.each(found, 1)
    ]


def _by_words(corpus: Corpus, beliefs: dict[int, Claim]) -> list[tuple[Claim, Claim]]:
    """`beliefs` holds one claim for each statement that counts, by its number in the index."""
    found = set()
    for own, claim in corpus.pace.each(beliefs.items(), 0.1 if corpus.judge.models else 0.9):
        statement = corpus.statements[claim.id]
        if may_oppose(statement):
            # The words that it marks as former lead to the claim that it outdates.
            words = statement.whole.stems | statement.whole.former
            for other, _ in corpus.index.search(words, CANDIDATES, effort=EFFORT):
                if other != own and other in beliefs and _clash(corpus, claim, beliefs[other]):
                    found.add((min(own, other), max(own, other)))
    return [(beliefs[one], beliefs[other]) for one, other in sorted(found)]


def _is_evident(corpus: Corpus, one: Claim, other: Claim) -> bool:
    confirmed = any({*ends} == {one.id, other.id} for ends in corpus.rulings.confirmed("conflicts"))
    return confirmed or conflicts(corpus.statements[one.id], corpus.statements[other.id])


def _also_opposed(corpus: Corpus, claim: Claim, members: list[Claim], rival: Claim) -> list[Claim]:
    """A longer copy can say more than the claim, so only some copies need share its conflict."""
    copies = [copy for copy in members if copy is not claim and comparable(corpus, copy, rival)]
    wordings = list(dict.fromkeys(corpus.statements[copy.id] for copy in copies))[:CANDIDATES]
    pairs = [(one, corpus.statements[rival.id]) for one in wordings]
    left = "Conflicts whose copies were compared by words alone"
    if pairs and corpus.judge.models and corpus.affords(MOST_FOLLOWED, left):
        clashes = corpus.judge.conflicts(pairs)
    else:
        clashes = [conflicts(*pair) for pair in pairs]
    keys = {one.key for one in (corpus.statements[claim.id], *compress(wordings, clashes))}
    return [c for c in copies if corpus.statements[c.id].key in keys or _clash(corpus, c, rival)]


def _by_meaning(corpus: Corpus, pairs: list[tuple[Claim, Claim]]) -> list[tuple[Claim, Claim]]:
    def is_open(pair: tuple[Claim, Claim]) -> bool:
        one, other = pair
        ours, theirs = corpus.statements[one.id], corpus.statements[other.id]
        return comparable(corpus, one, other) and corpus.judge.may_clash(ours, theirs)

    left = "Pairs of alike statements that the models did not judge as conflicts"
    asked = corpus.within(MOST_JUDGED, pairs, left, list, is_open)
    statements = [(corpus.statements[one.id], corpus.statements[other.id]) for one, other in asked]
    batches = corpus.pace.batches(statements, PAIRS_AT_ONCE, 0.95)
    return list(
        compress(asked, [one for batch in batches for one in corpus.judge.conflicts(batch)])
    )


def _sharing_an_attribute(
    corpus: Corpus, neighbours: Neighbours
) -> Iterator[tuple[list[Claim], list[Claim]]]:
    """Two jobs, or two homes, may have nothing else in common."""
    holders: dict[str, list[list[Claim]]] = defaultdict(list)
    for twins in corpus.pace.each(neighbours.read):
        if corpus.view(twins[0]).stage != "note" or twins[0].native_id:
            for name in attributes(spoken(corpus.statements[twins[0].id].whole, corpus.cast).text):
                holders[name].append(twins)
    for groups in holders.values():
        yield from combinations(groups[:HOLDERS_COMPARED], 2)


def _ordered(one: list[Claim], other: list[Claim], evident: bool) -> Conflict:
    first, second = _first_written(one), _first_written(other)
    if first and second and first < second:
        return Conflict(other, one, dated=True, evident=evident)
    return Conflict(one, other, dated=bool(first and second and first != second), evident=evident)


def _without_series(
    corpus: Corpus, pairs: dict[frozenset[str], tuple[Claim, Claim]]
) -> list[tuple[Claim, Claim]]:
    """A statement that recurs with ever new numbers is a reading or a list, not a belief."""
    frames = {
        claim.id: whole.stems - whole.values
        for pair in pairs.values()
        for claim in pair
        if (whole := corpus.statements[claim.id].whole).values
    }
    readings: dict[frozenset[str], set[str]] = defaultdict(set)
    for name, frame in frames.items():
        readings[frame].add(corpus.statements[name].key)
    return [
        pair
        for pair in pairs.values()
        if not any(len(readings[frames[c.id]]) >= SERIES for c in pair if c.id in frames)
    ]


def _clash(corpus: Corpus, first: Claim, second: Claim) -> bool:
    ours, theirs = corpus.words(first), corpus.words(second)
    longer = max(len(ours), len(theirs))
    barely_related = longer > LONGEST_BELIEF // 2 and len(ours & theirs) * 2 < longer
    return (
        not barely_related
        and conflicts(corpus.statements[first.id], corpus.statements[second.id])
        and comparable(corpus, first, second)
    )


def _first_written(claims: list[Claim]) -> datetime | None:
    return min((claim.written_at for claim in claims if claim.written_at), default=None)
