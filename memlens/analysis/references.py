"""Follows citations that name a record rather than a line: a claim, a message or a session."""

from memlens.analysis.archive import MessageArchive
from memlens.analysis.citations import CheckedCitations, word_overlap
from memlens.analysis.corpus import Corpus
from memlens.records import Citation, Link

# A summary cites all its evidence at once, so each of its sentences keeps the closest few.
MOST_SOURCES = 8


def follow_references(
    corpus: Corpus, archive: MessageArchive, cited: dict[str, CheckedCitations]
) -> None:
    for citation in corpus.progress.each(corpus.records.citations):
        if citation.kind in ("file", "supersedes"):
            continue
        own = cited.setdefault(citation.claim, CheckedCitations())
        if citation.problem:
            own.broken.append(citation.problem)
        if citation.kind == "session":
            own.sessions.append(citation.target)
        elif link := _link(corpus, archive, citation):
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


def _link(corpus: Corpus, archive: MessageArchive, citation: Citation) -> Link | None:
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
