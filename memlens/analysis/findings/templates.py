"""Stock text that loads in every session, and contradicts the person's own instruction."""

from collections.abc import Iterator

from memlens.analysis.conflicts import LIKELY
from memlens.analysis.corpus import Budget, share_owner
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.judging.headed_text import HeadedText
from memlens.language.sentences import sentences
from memlens.language.statement import Statement, read
from memlens.records import Claim, Finding, Passage

CANDIDATES = 10
_READ = Budget(40, "Rules that the reader did not compare with stock text")
# Stock text is general, so only a rule on nearly the same words is taken to be about it.
SHARED_WORDS = 0.6


def template_conflicts(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus, seen = evidence.corpus, set()
    for passage, sentence in corpus.progress.each(list(_loaded_stock(evidence))):
        stock = read(sentence, corpus.people)
        for twins, _ in corpus.similar(stock.whole.stems, CANDIDATES):
            claims = [claim for claim in twins if _opposes(evidence, claim, passage, stock)]
            if claims and (cluster := evidence.clusters.of[claims[0].id]) not in seen:
                seen.add(cluster)
                headline = f"{quoted(claims[0].text)} disagrees with stock text that also loads"
                detail = (
                    f"{passage.path}, line {passage.line}, still has the template's "
                    f"{quoted(sentence)} Your own rule is likely the one meant: edit that line."
                )
                severity = severity_of(claims, "high", "medium")
                yield from card("conflict", severity, claims, headline, detail)


def _loaded_stock(evidence: RuleEvidence) -> Iterator[tuple[Passage, str]]:
    records = evidence.corpus.records
    loading = {(v.layout, v.name, v.owner) for v in records.views if v.reach == "standing"}
    for passage in records.passages:
        if passage.kind == "template" and (passage.layout, passage.view, passage.owner) in loading:
            # A blank to fill in asserts nothing.
            stated = (
                sentence
                for sentence in sentences(passage.text)
                if sentence.endswith((".", "!")) or sentence[-1].isalpha()
            )
            yield from ((passage, sentence) for sentence in stated)


def _opposes(evidence: RuleEvidence, claim: Claim, passage: Passage, stock: Statement) -> bool:
    corpus = evidence.corpus
    if not claim.is_in_force or claim.id in evidence.corrections.superseded:
        return False
    if claim.view.stage == "note" or not share_owner(claim.owner, passage.owner):
        return False
    own, theirs = corpus.words(claim), stock.whole.stems
    shared = len(own & theirs)
    is_close = shared >= max(2, SHARED_WORDS * max(len(own), len(theirs)))
    pair = HeadedText(claim.text), HeadedText(stock.whole.text)
    return is_close and corpus.in_conflict([pair], LIKELY, _READ)[0]
