"""Memory that says one thing twice, where both copies reach the same session."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import networkx as nx

from memlens.analysis.copies.outline import ITEM
from memlens.analysis.corpus import Budget, Corpus, share_owner
from memlens.analysis.findings.base import RuleEvidence, card, quoted
from memlens.analysis.findings.overlaps import overlap_card, overlaps
from memlens.language.compare import differ_literally
from memlens.language.sentences import count, listed
from memlens.language.words import keywords
from memlens.records import Claim, Finding
from memlens.records.conclusions import APPROVED_RULE

# A statement that is a small part of a longer one is not a repeat of it.
SHARE_OF_REPEAT = 0.6
WORDINGS_TRIED = 20
# The reader's least chances that two entries are the same, and that one holds all of the other.
SAME, HOLDS = 0.8, 0.9
# So many repeats between the same files are one problem.
MANY = 4
# In characters. Repeats that save less are trifles.
WORTH_SAVING = 120
_READ = Budget(60, "Repeats under different headings that were not compared")
_SIGN = re.compile(r"[\s\d.)*+-]*(\[[ xX]\]|[\u2600-\u27bf\U0001f300-\U0001faff])")
_PATH = re.compile(r"(?<![\w.~/-])[\w.~-]*/[\w./~-]+", re.ASCII)

Pair = tuple[Claim, Claim]
# The copies of one statement, the one to keep first.
Copies = list[Claim]


def duplicates(evidence: RuleEvidence) -> Iterator[Finding]:
    # A misfiled entry is no second copy: merging could keep it, and delete the one in its place.
    misfiled = {f.claim for f in evidence.corpus.records.vendor_findings if f.rule == "misfiled"}
    entries = {
        claim: None
        for members in evidence.live
        for claim in members
        if _takes_room(evidence.corpus, claim) and claim.id not in misfiled
    }
    pairs: Iterator[Pair] = chain(_by_words(evidence, entries), _by_the_reader(evidence))
    pairs = ((a, b) for a, b in pairs if a in entries and b in entries and _meet(a, b))
    graph = nx.Graph([pair for pair in pairs if not _are_set_apart(evidence.corpus, *pair)])
    place = {claim: number for number, claim in enumerate(evidence.corpus.records.claims)}
    groups = [sorted(group, key=place.__getitem__) for group in nx.connected_components(graph)]
    for first, second, sentence in overlaps(
        evidence.corpus, sorted(entries, key=place.__getitem__)
    ):
        if _meet(first, second) and first not in graph and second not in graph:
            yield from overlap_card(first, second, sentence)
    by_files: dict[tuple[str, ...], list[Copies]] = defaultdict(list)
    for copies in sorted(groups, key=lambda group: place[group[0]]):
        by_files[tuple(sorted({claim.path for claim in copies}))].append(_fullest_first(copies))
    trifles = []
    for own in by_files.values():
        if len(own) >= MANY and own[0][0].line:
            yield from _card(own)
            continue
        trifles += [copies for copies in own if _saving([copies]) < WORTH_SAVING]
        yield from chain.from_iterable(_card([c]) for c in own if _saving([c]) >= WORTH_SAVING)
    # Instructions often say a short thing twice on purpose.
    trifles = [copies for copies in trifles if not all(claim.view.authored for claim in copies)]
    for own in [trifles] if len(trifles) >= MANY else [[copies] for copies in trifles]:
        yield from _card(own)


def _card(groups: list[Copies]) -> Iterator[Finding]:
    """One card, in which each row's `related` is the copy to keep."""
    groups = sorted(groups, key=lambda copies: -_saving([copies]))
    claims, first = list(chain.from_iterable(groups)), groups[0]
    saving = _saving(groups)
    headline = f"{quoted(first[0].text)} is repeated: a session can get {len(first)} copies"
    if groups[1:]:
        paths = list(dict.fromkeys(claim.path for claim in claims))
        files = count(len(paths), "file") if paths[2:] else listed(paths)
        headline = f"{len(groups)} things are each said more than once in {files}"
    is_loaded = first[0].reach != "retrievable"
    cost = (
        "The repeats take up room in the prompt"
        if is_loaded
        else "The repeats can crowd other memories out of a search's results"
    )
    detail = f"{cost}, and a correction to one will miss the others."
    is_costly = saving >= WORTH_SAVING and (is_loaded or len(first) >= MANY)
    keepers = (copies[0] for copies in groups for _ in copies)
    rows = card("duplicate", "medium" if is_costly else "low", claims, headline, detail)
    return (replace(row, related=keeper.id) for row, keeper in zip(rows, keepers, strict=True))


def _saving(groups: list[Copies]) -> int:
    return sum(len(claim.text) for copies in groups for claim in copies[1:])


def _fullest_first(copies: Copies) -> Copies:
    return sorted(copies, key=lambda claim: (-len(claim.text), not claim.view.authored))


def _takes_room(corpus: Corpus, claim: Claim) -> bool:
    if APPROVED_RULE in claim.text or claim.mark:
        return False
    if claim.reach == "retrievable":
        # Notes repeat each other by nature, but a service's records are each meant to be new.
        return not (claim.line or claim.view.mirrors or claim.view.authored)
    return corpus.is_in_prompt(claim) or (claim.reach == "unknown" and claim.view.stage == "memory")


def _meet(first: Claim, second: Claim) -> bool:
    """Whether both reach one session in one way, and neither is a copy by the vendor's design."""
    if first.view.key == second.view.key:
        is_together = not first.view.per_writer or first.writer == second.writer
        return is_together and first.project == second.project and first.about == second.about
    is_apart = "retrievable" in (first.reach, second.reach) or first.layout != second.layout
    is_apart |= first.view.agent != second.view.agent
    is_meant = any(claim.view.mirrors and not claim.line for claim in (first, second))
    is_shared = share_owner(first.owner, second.owner) and share_owner(
        first.project, second.project
    )
    return is_shared and not (is_apart or is_meant)


def _are_set_apart(corpus: Corpus, first: Claim, second: Claim) -> bool:
    """Whether their places tell them apart: a tick and a cross, two steps, or two lead-ins."""
    lines = [corpus.outlines.line(claim) or claim.text for claim in (first, second)]
    ours, theirs = (sign[1].lower() if (sign := _SIGN.match(line)) else "" for line in lines)
    if ours and theirs and ours != theirs:
        return True
    if first.path != second.path or not (first.line and second.line):
        return False
    here, there = (corpus.outlines.position(claim.path, claim.line) for claim in (first, second))
    items = [item for line in lines if (item := ITEM.match(line))]
    if here == there:
        return len({item[2] for item in items} - {None}) == 2
    return len(items) == 2 and here.headings == there.headings and here.lead != there.lead


def _by_words(evidence: RuleEvidence, entries: dict[Claim, None]) -> Iterator[Pair]:
    for copies in evidence.statements(entries.__contains__, copies=2):
        wordings: dict[str | None, list[Claim]] = defaultdict(list)
        for claim in copies:
            earlier = [*wordings[claim.owner][:WORDINGS_TRIED], *wordings[None][:WORDINGS_TRIED]]
            alike = (other for other in earlier if _meet(other, claim) and _is_repeat(other, claim))
            if twin := next(
                (o for o in alike if _share_a_subject(evidence.corpus, o, claim)), None
            ):
                yield twin, claim
            else:
                wordings[claim.owner].append(claim)


def _by_the_reader(evidence: RuleEvidence) -> Iterator[Pair]:
    corpus = evidence.corpus
    for longer, shorter, _, chances in evidence.readings:
        ours, theirs = (corpus.statements[claim.id].whole for claim in (longer, shorter))
        is_most = len(shorter.text) >= SHARE_OF_REPEAT * len(longer.text)
        is_same = chances.same >= SAME or (chances.carries >= HOLDS and is_most)
        # The reader finds a meaning in any fragment, and takes a line for part of the one above.
        is_fragment = len(theirs.topic) <= 3 and not _is_sentence(shorter)
        is_part = shorter.text in corpus.headed(longer).titles or longer.text == shorter.context
        is_apart = corpus.decisions.rejects("copy", longer.id, shorter.id)
        if is_same and not (is_fragment or is_part or is_apart or differ_literally(ours, theirs)):
            yield longer, shorter


def _share_a_subject(corpus: Corpus, first: Claim, second: Claim) -> bool:
    """Whether two repeats are about one subject. Under two headings, the reader decides."""
    ours, theirs = corpus.headed(first), corpus.headed(second)
    if not corpus.judge.models or ours.titles == theirs.titles:
        return True
    return corpus.affords(_READ) and corpus.judge.relations([(ours, theirs)]) == ["same"]


def _is_repeat(first: Claim, second: Claim) -> bool:
    # Two statements about one file or address share all its words, and may say different things.
    ours, theirs = (keywords(_PATH.sub(" ", claim.text)) for claim in (first, second))
    longer = max(len(ours), len(theirs))
    # "Status: active" under two headings says two things.
    is_fragment = longer <= 3 and not _is_sentence(first)
    apart = first.context and second.context and first.context != second.context
    differ = ours - theirs and theirs - ours
    if is_fragment and (differ or (apart and first.path == second.path)):
        return False
    return len(ours & theirs) >= SHARE_OF_REPEAT * longer


def _is_sentence(claim: Claim) -> bool:
    return not claim.line or bool(re.search(r"\w[.。]$", claim.text))
