"""Memory that is stored to be loaded, and is not."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis.corpus import share_owner
from memlens.analysis.rules.base import Evidence, card, quoted
from memlens.language.compare import conflicts
from memlens.language.sentences import count
from memlens.records import Claim, Finding


def cut(evidence: Evidence) -> Iterator[Finding]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    # The export itself can show that a claim corrected another, however it is worded.
    outlived = {
        correction.new.id: survivor
        for correction in evidence.corrections.found
        for survivor in correction.survivors
        if correction.new and survivor.reach == "standing"
    }
    for claim in evidence.corpus.records.claims:
        if claim.reach != "cut" or claim.status != "current":
            continue
        if rival := outlived.get(claim.id) or _loaded_rival(evidence, claim):
            headline = f"{quoted(claim.text)} is cut, while a memory that disagrees is loaded"
            detail = f"Every session gets {quoted(rival.text)} instead. {claim.note or ''}"
            yield from card("cut", "high", [claim], headline, detail.strip(), rival)
        else:
            by_path[claim.path].append(claim)
    for path, claims in by_path.items():
        lost = count(len(claims), "memory", "memories")
        detail = claims[0].note or evidence.corpus.view(claims[0]).rule
        yield from card("cut", "medium", claims, f"A budget cuts {lost} from {path}", detail)


def _loaded_rival(evidence: Evidence, claim: Claim) -> Claim | None:
    corpus = evidence.corpus
    rivals = (
        other
        for twins, _ in corpus.similar(corpus.words(claim), 8)
        for other in twins[:20]
        if other.reach == "standing" and share_owner(other.owner, claim.owner)
        if share_owner(other.project, claim.project)
        if conflicts(corpus.statements[claim.id], corpus.statements[other.id])
    )
    return next(rivals, None)
