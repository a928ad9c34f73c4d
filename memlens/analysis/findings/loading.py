"""Memory that is stored to be loaded, and is not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

from memlens.analysis.conflicts import LIKELY
from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.findings.base import RuleEvidence, card, quoted
from memlens.language.index import WordIndex
from memlens.language.sentences import count
from memlens.records import Claim, Finding

CANDIDATES, EFFORT = 4, 300
NEAREST_JUDGED = 2
_JUDGED = Budget(100, "Pairs of a cut memory and a loaded one that the reader did not compare")


def cut(evidence: RuleEvidence) -> Iterator[Finding]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    # The export itself can show that a claim corrected another, however it is worded.
    outlived = {
        followed.correction.new: evidence.corpus.claims[survivor.id]
        for followed in evidence.corrections.followed
        for survivor in followed.survivors
        if followed.correction.new and survivor.reach == "standing"
    }
    left_out = [
        c for c in evidence.corpus.records.claims if (c.reach, c.status) == ("cut", "current")
    ]
    rivals = _loaded_rivals(evidence.corpus, left_out) | outlived
    for claim in left_out:
        if rival := rivals.get(claim.id):
            headline = f"{quoted(claim.text)} is cut, while a memory that disagrees is loaded"
            detail = f"Every session gets {quoted(rival.text)} instead. {claim.note or ''}"
            yield from card("cut", "high", [claim], headline, detail.strip(), rival)
        else:
            by_path[claim.path].append(claim)
    for path, claims in by_path.items():
        lost = count(len(claims), "memory", "memories")
        detail = claims[0].note or claims[0].view.rule
        yield from card("cut", "medium", claims, f"A budget cuts {lost} from {path}", detail)


def _loaded_rivals(corpus: Corpus, claims: list[Claim]) -> dict[str, Claim]:
    """For each cut claim that has one, a loaded claim that disagrees."""
    twins = corpus.twins if claims else []
    loaded = [
        kept for copies in twins if (kept := [c for c in copies if c.reach == "standing"][:20])
    ]
    index = WordIndex(corpus.words(copies[0]) for copies in loaded)
    doubtful: list[tuple[Claim, Claim]] = []
    for claim in corpus.progress.each(claims):
        hits = index.search(corpus.words(claim), CANDIDATES, effort=EFFORT)
        others = [o for number, _ in hits for o in loaded[number] if _load_together(claim, o)]
        doubtful += [(claim, other) for other in others[:NEAREST_JUDGED]]
    # The pairs that share most words are the likeliest rivals.
    doubtful.sort(key=lambda pair: -corpus.index.coverage(*map(corpus.words, pair)))
    clashes = corpus.in_conflict(doubtful, LIKELY, _JUDGED)
    return {claim.id: other for claim, other in compress(doubtful, clashes)}


def _load_together(claim: Claim, other: Claim) -> bool:
    if claim.view.agent != other.view.agent:
        return False
    return share_owner(claim.owner, other.owner) and share_owner(claim.project, other.project)
