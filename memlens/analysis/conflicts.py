"""Statements in memory that cannot both be true."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import compress

from memlens.analysis.clusters import Clusters
from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.readings import PairReading
from memlens.analysis.rivals import Rivals, section_day
from memlens.language.compare import conflicts, frame
from memlens.records import Claim, Link

# The least chances of a conflict: to raise it, and to state it without "seem". Nearly every pair
# in a real memory is harmless, so these are higher than for two statements on their own.
LIKELY, EVIDENT = 0.875, 0.98
# The more pairs are read, the more seem to conflict by accident, so beyond this many the bar rises.
FEW_PAIRS = 80
# The most chance that a side is a passing status or a log, which a line of a diary mostly is.
PASSING, PASSING_IN_A_DIARY = 0.5, 0.1
SERIES = 4
WORDINGS_READ = 4
_FOLLOWED = Budget(20, "Conflicts whose copies were not looked for")

# Two claims, and whether their conflict is evident.
SuspectPair = tuple[Claim, Claim, bool]


@dataclass(frozen=True, slots=True)
class Conflict:
    """The copies on each side. If the export dates both, `newer` is the later one."""

    newer: list[Claim]
    older: list[Claim]
    dated: bool
    # False if the reader has some doubt of it.
    evident: bool

    def links(self) -> Iterator[Link]:
        for claim in self.older:
            yield Link(src=self.newer[0].id, dst=claim.id, kind="conflicts", basis="inferred")
        for claim in self.newer[1:]:
            yield Link(src=claim.id, dst=self.older[0].id, kind="conflicts", basis="inferred")


def find_conflicts(
    corpus: Corpus, clusters: Clusters, readings: list[PairReading], superseded: set[str]
) -> list[Conflict]:
    rivals = Rivals(corpus)

    def live(claims: list[Claim]) -> list[Claim]:
        return [c for c in claims if c.is_in_force and c.id not in superseded and c.mark != "event"]

    def sides(claim: Claim, other: Claim) -> frozenset[str]:
        return frozenset((clusters.of[claim.id], clusters.of[other.id]))

    def side(claim: Claim, rival: Claim) -> list[Claim]:
        members = live(clusters.members[clusters.of[claim.id]])
        return [claim, *_also_opposed(corpus, rivals, claim, members, rival)]

    if corpus.judge.models:
        read = [reading for reading in readings if live([reading.longer, reading.shorter])[1:]]
        suspects = _by_the_reader(corpus, read)
        suspects += [
            (reading.longer, reading.shorter, False) for reading in read if rivals.clash(reading)
        ]
    else:
        firsts = [
            first for twins in corpus.progress.each(corpus.twins) for first in live(twins)[:1]
        ]
        suspects = list(_by_words(corpus, firsts))
    pairs: dict[frozenset[str], SuspectPair] = {}
    for claim, other, evident in suspects:
        if len(sides(claim, other)) == 2 and _comparable(corpus, rivals, claim, other):
            pairs.setdefault(sides(claim, other), (claim, other, evident))
    by_sides = {sides(*pair[:2]): pair for pair in _without_series(corpus, list(pairs.values()))}
    for ends in corpus.decisions.confirmed("conflicts"):
        claim, other = (corpus.claims[end] for end in ends)
        if live([claim, other])[1:] and len(sides(claim, other)) == 2:
            by_sides[sides(claim, other)] = (
                *by_sides.get(sides(claim, other), (claim, other))[:2],
                True,
            )
    return [
        _ordered(corpus, side(claim, other), side(other, claim), evident)
        for claim, other, evident in corpus.progress.each(by_sides.values(), 1)
    ]


def _by_the_reader(corpus: Corpus, readings: list[PairReading]) -> list[SuspectPair]:
    """The pairs that the reader finds in conflict. Two logs can differ, so both must be lasting."""
    least = 1 - (1 - LIKELY) * FEW_PAIRS / max(FEW_PAIRS, len(readings))
    likely = [reading for reading in readings if reading.chances.conflict >= least]
    claims = list(
        {c.id: c for reading in likely for c in (reading.longer, reading.shorter)}.values()
    )
    kinds = zip(claims, corpus.judge.kinds(map(corpus.headed, claims)), strict=True)
    lasting = {
        claim.id
        for claim, kind in kinds
        if kind.passing < (PASSING_IN_A_DIARY if corpus.is_in_diary(claim) else PASSING)
    }
    return [
        (longer, shorter, chances.conflict >= EVIDENT)
        for longer, shorter, _, chances in likely
        if {longer.id, shorter.id} <= lasting
    ]


def _by_words(corpus: Corpus, claims: list[Claim]) -> Iterator[SuspectPair]:
    """Pairs with one sentence, but negated or with another value. A day's notes are left out."""
    framed: dict[Hashable, list[Claim]] = defaultdict(list)
    for claim in corpus.progress.each([c for c in claims if not corpus.is_in_diary(c)]):
        for part in corpus.statements[claim.id].parts:
            earlier = framed[frame(part)]
            yield from ((o, claim, True) for o in earlier[:SERIES] if _clash(corpus, o, claim))
            earlier.append(claim)


def _clash(corpus: Corpus, claim: Claim, other: Claim) -> bool:
    """Whether two claims conflict on their words. "Port: 80" under two headings is two facts."""
    is_apart = claim.context and other.context and claim.context != other.context
    return not is_apart and conflicts(corpus.statements[claim.id], corpus.statements[other.id])


def _comparable(corpus: Corpus, rivals: Rivals, first: Claim, second: Claim) -> bool:
    if corpus.decisions.rejects("conflicts", first.id, second.id):
        return False
    if not share_owner(first.project, second.project):
        return False
    if not share_owner(first.owner, second.owner):
        return rivals.describe_one_person(first, second)
    # What every session of one agent is told should hold for the project's other agents too.
    if first.view.agent != second.view.agent and all(map(corpus.is_in_prompt, (first, second))):
        return True
    # Procedures contradict each other all the time, each being for its own task.
    return not (first.view.authored and second.view.authored)


def _also_opposed(
    corpus: Corpus, rivals: Rivals, claim: Claim, members: list[Claim], rival: Claim
) -> list[Claim]:
    """The copies of a claim that conflict with its rival too, which a longer copy may not."""
    copies = [
        copy for copy in members if copy is not claim and _comparable(corpus, rivals, copy, rival)
    ]
    if not corpus.judge.models:
        return [copy for copy in copies if _clash(corpus, copy, rival)]
    own = corpus.headed(claim)
    read = [headed for headed in dict.fromkeys(map(corpus.headed, copies)) if headed != own][
        :WORDINGS_READ
    ]
    if read and not corpus.affords(_FOLLOWED):
        read = []
    clashes = corpus.judge.conflicts([(headed, corpus.headed(rival)) for headed in read])
    opposed = {own, *compress(read, clashes)}
    return [copy for copy in copies if corpus.headed(copy) in opposed]


def _ordered(corpus: Corpus, copies: list[Claim], rivals: list[Claim], evident: bool) -> Conflict:
    first, second = _first_written(corpus, copies), _first_written(corpus, rivals)
    if first and second and first < second:
        return Conflict(rivals, copies, dated=True, evident=evident)
    return Conflict(
        copies, rivals, dated=bool(first and second and first != second), evident=evident
    )


def _without_series(corpus: Corpus, pairs: list[SuspectPair]) -> list[SuspectPair]:
    """Drops statements that recur with ever new numbers: those are measurements or lists."""
    frames = {
        claim.id: whole.stems - whole.values
        for pair in pairs
        for claim in pair[:2]
        if (whole := corpus.statements[claim.id].whole).values
    }
    readings: dict[frozenset[str], set[str]] = defaultdict(set)
    for name, words in frames.items():
        readings[words].add(corpus.statements[name].key)
    return [
        pair
        for pair in pairs
        if not any(len(readings[frames[c.id]]) >= SERIES for c in pair[:2] if c.id in frames)
    ]


def _first_written(corpus: Corpus, claims: list[Claim]) -> datetime | None:
    days = (claim.written_at or section_day(corpus, claim) for claim in claims)
    return min(filter(None, days), default=None)
