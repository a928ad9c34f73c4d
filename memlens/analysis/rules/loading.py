"""Memory that is stored to be loaded, and is not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

from memlens.analysis.corpus import Corpus, share_owner
from memlens.analysis.rules.base import Evidence, card, quoted
from memlens.language.compare import conflicts
from memlens.language.sentences import count
from memlens.records import Claim, Finding

NEAREST_JUDGED = 2
MOST_JUDGED = 300


def cut(evidence: Evidence) -> Iterator[Finding]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    # The export itself can show that a claim corrected another, however it is worded.
    outlived = {
        correction.new.id: survivor
        for correction in evidence.corrections.found
        for survivor in correction.survivors
        if correction.new and survivor.reach == "standing"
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
        detail = claims[0].note or evidence.corpus.view(claims[0]).rule
        yield from card("cut", "medium", claims, f"A budget cuts {lost} from {path}", detail)


def _loaded_rivals(corpus: Corpus, claims: list[Claim]) -> dict[str, Claim]:
    """For each cut claim that has one, a loaded claim that disagrees."""
    found: dict[str, Claim] = {}
    doubtful: list[tuple[Claim, Claim]] = []
    for claim in claims:
        own, others = corpus.statements[claim.id], list(_loaded_alike(corpus, claim))
        if rival := next((o for o in others if conflicts(own, corpus.statements[o.id])), None):
            found[claim.id] = rival
        elif corpus.judge.models:
            nearest = others[:NEAREST_JUDGED]
            doubtful += [
                (claim, o) for o in nearest if corpus.judge.may_clash(own, corpus.statements[o.id])
            ]
    asked = corpus.within(
        MOST_JUDGED, doubtful, "Cut memories' rivals that the models did not judge"
    )
    pairs = [(corpus.statements[one.id], corpus.statements[other.id]) for one, other in asked]
    return {one.id: other for one, other in compress(asked, corpus.judge.conflicts(pairs))} | found


def _loaded_alike(corpus: Corpus, claim: Claim) -> Iterator[Claim]:
    for twins, _ in corpus.similar(corpus.words(claim), 8):
        for other in twins[:20]:
            is_own = share_owner(other.owner, claim.owner) and share_owner(
                other.project, claim.project
            )
            if other.reach == "standing" and is_own:
                yield other
