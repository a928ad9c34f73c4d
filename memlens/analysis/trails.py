"""Follows each claim's best source to its end, which gives the claim's origin."""

from dataclasses import dataclass, replace

from memlens.analysis.citations import CheckedCitations
from memlens.analysis.corpus import Corpus
from memlens.analysis.quoting import is_pasted
from memlens.records import Basis, Link, Origin, Speaker, TrailEnd

DEEPEST_DERIVATION = 3
_ORIGIN_OF: dict[Speaker | None, Origin] = {
    "user": "user",
    "tool": "evidence",
    "assistant": "assistant",
}


@dataclass(frozen=True, slots=True)
class Trail:
    origin: Origin = "unknown"
    end: TrailEnd = "none"
    evidence: str | None = None
    # The words at the end of the trail, where the export has them.
    passage: str | None = None
    basis: Basis | None = None
    # It has inferred links, and the person has confirmed each.
    confirmed: bool = False


_NO_TRAIL = Trail()


def follow_trails(
    corpus: Corpus, sources: dict[str, list[Link]], cited: dict[str, CheckedCitations]
) -> dict[str, Trail]:
    trails = _follow(corpus, sources, cited)
    for _ in range(DEEPEST_DERIVATION):
        rivals = (links for links in sources.values() if len(links) > 1)
        if not [links for links in rivals if _demote_echo(corpus, links, trails)]:
            break
        trails = _follow(corpus, sources, cited)
    return trails


def _demote_echo(corpus: Corpus, links: list[Link], trails: dict[str, Trail]) -> bool:
    """Ranks the person's word above the assistant's repeat of it. True if the order changed."""
    origins = [_origin(corpus, link, trails) for link in links]
    better = (
        n for n, origin in enumerate(origins) if origin in ("user", "evidence") and links[n].score
    )
    if origins[:1] != ["assistant"] or (first := next(better, None)) is None:
        return False
    links.insert(0, links.pop(first))
    for rank, link in enumerate(links, start=1):
        link.rank = rank
    return True


def _origin(corpus: Corpus, link: Link, trails: dict[str, Trail]) -> Origin | None:
    if link.basis == "cited" and (message := corpus.messages.get(link.dst)):
        return _ORIGIN_OF.get(message.speaker)
    return trails[link.dst].origin if link.dst in trails else None


def _follow(
    corpus: Corpus, sources: dict[str, list[Link]], cited: dict[str, CheckedCitations]
) -> dict[str, Trail]:
    trails: dict[str, Trail] = {}
    confirmed = set(corpus.decisions.confirmed("source"))

    def is_confirmed(claim: str, onward: Trail) -> bool:
        links = [link for link in sources[claim][:1] if link.basis == "inferred"]
        doubts = [(claim, link.dst) in confirmed for link in links]
        doubts += [onward.confirmed] * (onward.basis == "inferred")
        return bool(doubts) and all(doubts)

    for start in corpus.progress.each(corpus.claims):
        if not (sources[start] or start in cited or start in corpus.write_of):
            trails[start] = _NO_TRAIL
            continue
        chain = {start: None}
        last = start
        # Vendors' citations can run in a circle.
        while last not in trails and (links := sources[last]):
            if links[0].dst not in corpus.claims or links[0].dst in chain:
                break
            if last in cited and any(citation.kind == "message" for citation in cited[last].absent):
                break
            last = links[0].dst
            chain[last] = None
        if last not in trails:
            own = _own_trail(corpus, last, sources[last], cited.get(last, CheckedCitations()))
            trails[last] = replace(own, confirmed=is_confirmed(last, _NO_TRAIL))
        inherited = trails[last]
        if inherited.end in ("none", "file"):
            inherited = replace(inherited, end="line", evidence=last)
        for claim in reversed(chain):
            if claim not in trails:
                basis = sources[claim][0].basis if inherited.basis != "inferred" else "inferred"
                sure = is_confirmed(claim, inherited)
                inherited = trails[claim] = replace(inherited, basis=basis, confirmed=sure)
    return trails


def _own_trail(corpus: Corpus, claim: str, links: list[Link], cited: CheckedCitations) -> Trail:
    message = corpus.messages.get(links[0].dst) if links else None
    theirs_is_absent = any(citation.speaker == "user" for citation in cited.absent)
    if message and not (message.speaker == "assistant" and theirs_is_absent):
        origin = _ORIGIN_OF.get(message.speaker, "unknown")
        if origin == "user" and is_pasted(message.text, links[0].passage):
            origin = "evidence"
        elif origin == "user" and message.sender:
            origin = "unknown"
        return Trail(origin, "message", message.id, links[0].passage, links[0].basis)
    if cited.absent:
        # One of the person's messages among the sources is enough to make the claim theirs.
        best = min(
            cited.absent,
            key=lambda citation: (citation.speaker != "user", citation.speaker is None),
        )
        end: TrailEnd = "quote" if best.quote else "line"
        origin = _ORIGIN_OF.get(best.speaker, "unknown")
        return Trail(origin, end, best.target or claim, best.quote, "cited")
    if write := corpus.write_of.get(claim):
        return Trail(end="session", evidence=write.message)
    if cited.sessions:
        return Trail(end="session", evidence=cited.sessions[0])
    return Trail(end=cited.dead_end or "none")
