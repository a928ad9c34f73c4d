"""Follows a vendor's citations, and checks that each cited line still says what is claimed."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from memlens.analysis.archive import MessageArchive
from memlens.analysis.corpus import Corpus
from memlens.language.compare import asserts, has_the_words_of, may_disagree
from memlens.language.words import keywords
from memlens.records import Citation, Claim, Link, Passage, TrailEnd

# The share of words that a cited line must have in common with a claim.
VERBATIM_OVERLAP = 0.75
PARAPHRASE_OVERLAP = 0.15
MOVED_OVERLAP = 0.75
FILE_OVERLAP = 0.4
# A summary cites all its evidence at once, so each of its sentences keeps the closest few.
MOST_SOURCES = 8


@dataclass(slots=True)
class CheckedCitations:
    """What became of one claim's citations."""

    links: list[Link] = field(default_factory=list)
    # Messages and claims that the export lacks. Their quotations may be all that is left.
    absent: list[Citation] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    # How far a citation got when it reached no claim.
    dead_end: TrailEnd | None = None
    broken: list[str] = field(default_factory=list)
    # The sessions or messages that it was drawn from, and that the export has in full.
    whole: list[str] = field(default_factory=list)


def check_citations(corpus: Corpus, archive: MessageArchive) -> dict[str, CheckedCitations]:
    if not corpus.records.citations:
        return {}
    checker = _FileCitationChecker(corpus)
    results: dict[str, CheckedCitations] = defaultdict(CheckedCitations)
    for citation in corpus.progress.each(corpus.records.citations):
        if citation.kind == "file":
            checker.follow(citation, results[citation.claim])
    _follow_references(corpus, archive, results)
    return dict(results)


def word_overlap(corpus: Corpus, claim: Claim, cited: Claim | Passage) -> float:
    """How much of a claim its source says, from 0 to 1. An opposite statement says none."""
    if cited.text == claim.text:
        return 1.0
    if isinstance(cited, Claim):
        ours, theirs = (corpus.statements[side.id].whole for side in (claim, cited))
        if has_the_words_of(theirs, ours) or asserts(corpus.statements[claim.id], theirs):
            return 0.95
        if may_disagree(ours, theirs) and corpus.disagrees(claim, cited):
            return 0.0
    words = keywords(claim.text) - corpus.people.person
    return 0.9 * len(words & keywords(cited.text)) / len(words) if words else 0.0


class _FileCitationChecker:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._read = {file.path for file in corpus.records.files if file.outcome == "read"}
        self._by_path: dict[str, list[Claim | Passage]] = defaultdict(list)
        everything: list[Claim | Passage] = [*corpus.records.claims, *corpus.records.passages]
        for record in sorted((record for record in everything if record.line), key=_first_line):
            self._by_path[record.path].append(record)
        self._twins: dict[tuple[str, str], list[Claim]] = defaultdict(list)
        for claim in corpus.records.claims:
            self._twins[corpus.statements[claim.id].key, claim.path].append(claim)

    def follow(self, citation: Citation, cited: CheckedCitations) -> None:
        claim = self._corpus.claims[citation.claim]
        if citation.target not in self._read:
            cited.dead_end = cited.dead_end or "file"
            cited.broken.append(f"It cites {citation.target}, which is not in this export.")
            return
        needed = VERBATIM_OVERLAP if citation.verbatim else PARAPHRASE_OVERLAP
        there, overlap = self._best(claim, self._on_lines(citation))
        elsewhere, better = self._best(claim, self._in_file(claim, citation) if overlap < 1 else [])
        moved = better >= (MOVED_OVERLAP if citation.line else FILE_OVERLAP) and better > overlap
        if elsewhere and moved and (citation.verbatim or overlap < needed):
            note = f"Cited as line {citation.line}; it has moved to line {elsewhere.line}."
            self._link(cited, claim, elsewhere, better, note if citation.line else None)
        elif isinstance(there, Claim) and overlap >= needed:
            self._link(cited, claim, there, overlap, None)
        elif overlap >= needed:
            cited.dead_end = "line"
        else:
            cited.dead_end = cited.dead_end or "file"
            if citation.line:
                place = f"{citation.target}, line {citation.line}"
                cited.broken.append(f"It cites {place}, but that file no longer says this.")

    def _on_lines(self, citation: Citation) -> list[Claim | Passage]:
        if citation.line is None:
            return []
        in_file = self._by_path[citation.target]
        index = bisect_right(in_file, citation.end_line or citation.line, key=_first_line)
        start = index
        while start > 0 and (in_file[start - 1].end_line or 0) >= citation.line:
            start -= 1
        return in_file[start:index]

    def _in_file(self, claim: Claim, citation: Citation) -> list[Claim | Passage]:
        similar = self._corpus.similar(self._corpus.words(claim), 20)
        keys = (self._corpus.statements[twins[0].id].key for twins, _ in similar)
        return [twin for key in keys for twin in self._twins.get((key, citation.target), [])[:20]]

    def _best(
        self, claim: Claim, candidates: list[Claim | Passage]
    ) -> tuple[Claim | Passage | None, float]:
        others = (record for record in candidates if record.id != claim.id)
        scored = ((record, word_overlap(self._corpus, claim, record)) for record in others)
        return max(scored, key=lambda pair: pair[1], default=(None, 0.0))

    def _link(
        self,
        cited: CheckedCitations,
        claim: Claim,
        source: Claim | Passage,
        score: float,
        note: str | None,
    ) -> None:
        if all(link.dst != source.id for link in cited.links):
            link = Link(src=claim.id, dst=source.id, kind="source", basis="cited", score=score)
            link.note = note
            cited.links.append(link)


def _first_line(record: Claim | Passage) -> int:
    return record.line or 0


def _follow_references(
    corpus: Corpus, archive: MessageArchive, cited: dict[str, CheckedCitations]
) -> None:
    """Adds the citations that name a claim, a message or a session, and ranks all the links."""
    for citation in corpus.progress.each(corpus.records.citations):
        if citation.kind in ("file", "supersedes"):
            continue
        own = cited.setdefault(citation.claim, CheckedCitations())
        if citation.problem:
            own.broken.append(citation.problem)
        if citation.whole:
            own.whole.append(citation.target)
        if citation.kind == "session":
            own.sessions.append(citation.target)
        elif link := _record_link(corpus, archive, citation):
            own.links.append(link)
        else:
            own.absent.append(citation)
    for own in cited.values():
        best = sorted(own.links, key=lambda link: -(link.score or 0))
        distinct = list({link.dst: link for link in best[::-1]}.values())[::-1]
        related = [link for link in distinct if link.score]
        own.links = (related or distinct if len(distinct) <= 3 else related)[:MOST_SOURCES]
        own.links.sort(key=lambda link: -(link.score or 0))
        for rank, link in enumerate(own.links, start=1):
            link.rank = rank


def _record_link(corpus: Corpus, archive: MessageArchive, citation: Citation) -> Link | None:
    claim = corpus.claims[citation.claim]
    link = Link(src=claim.id, dst=citation.target, kind="source", basis="cited")
    if (source := corpus.claims.get(citation.target)) and source is not claim:
        link.score = word_overlap(corpus, claim, source)
        return link
    if message := corpus.messages.get(citation.target):
        match = archive.match(corpus.words(claim), message)
        quoted = citation.quote if citation.quote and citation.quote in message.text else None
        link.score, link.passage = round(match.coverage, 3), quoted or match.passage or None
        return link
    return None
