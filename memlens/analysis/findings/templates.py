"""Stock text that loads in every session, and contradicts the person's own instruction."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.judging.headed_text import HeadedText
from memlens.language.compare import denies
from memlens.language.sentences import sentences
from memlens.language.statement import read
from memlens.reading.markdown import plain
from memlens.records import Claim, Finding, Passage

CANDIDATES = 10
_READ = Budget(40, "Rules that the reader did not compare with stock text")
# Stock text is general, so only a rule that has half its words, and is this alike, is about it.
LEAST_LIKENESS = 0.45
# Few pairs come so close, so the least chance of a conflict is lower than among all memories.
LIKELY = 0.7


class _Suspect(NamedTuple):
    claims: list[Claim]
    passage: Passage
    stock: HeadedText


def template_conflicts(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus, seen = evidence.corpus, set()
    suspects = _likeliest(corpus, list(_suspects(evidence)))
    pairs = [(suspect.claims[0], suspect.stock) for suspect in suspects]
    for claims, passage, stock in compress(suspects, corpus.in_conflict(pairs, LIKELY, _READ)):
        if (cluster := evidence.clusters.of[claims[0].id]) not in seen:
            seen.add(cluster)
            headline = f"{quoted(claims[0].text)} disagrees with stock text that also loads"
            under = f" under {quoted(stock.titles[-1])}" if stock.titles else ""
            detail = (
                f"{passage.path}, line {passage.line}, still has the template's "
                f"{quoted(stock.text)}{under}. Your own rule is likely the one meant: "
                "edit that line."
            )
            yield from card(
                "conflict", severity_of(claims, "high", "medium"), claims, headline, detail
            )


def _suspects(evidence: RuleEvidence) -> Iterator[_Suspect]:
    corpus = evidence.corpus
    for passage, sentence in corpus.progress.each(list(_loaded_stock(evidence))):
        words = read(sentence, corpus.people).whole.stems
        # "Without asking:" above a list is part of what each of its lines says.
        above = corpus.outlines.position(passage.path, passage.line).titles[-1:]
        stock = HeadedText(sentence, tuple(map(plain, above)))
        for twins, _ in corpus.similar(words, CANDIDATES):
            claims = [claim for claim in twins if _loads_beside(evidence, claim, passage)]
            if claims and len(corpus.words(claims[0]) & words) >= max(2, len(words) / 2):
                yield _Suspect(claims, passage, stock)


def _likeliest(corpus: Corpus, suspects: list[_Suspect]) -> list[_Suspect]:
    """Those that are alike in meaning, and of them first the ones that deny a shared word."""
    if not corpus.judge.models:
        return suspects
    texts = [(suspect.claims[0].text, suspect.stock.text) for suspect in suspects]
    ranked = [
        (denies(*(read(text, corpus.people).whole for text in pair)), likeness, number)
        for number, (pair, likeness) in enumerate(
            zip(texts, corpus.judge.models.likeness(texts), strict=True)
        )
        if likeness >= LEAST_LIKENESS and corpus.is_instruction(suspects[number].claims[0])
    ]
    return [suspects[number] for _, _, number in sorted(ranked, reverse=True)]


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


def _loads_beside(evidence: RuleEvidence, claim: Claim, passage: Passage) -> bool:
    is_live = claim.is_in_force and claim.id not in evidence.corrections.superseded
    return is_live and claim.view.stage != "note" and share_owner(claim.owner, passage.owner)
