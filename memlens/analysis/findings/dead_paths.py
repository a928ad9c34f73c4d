"""Memory that sends the assistant to a file which the project lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence, by_reach, card, severity_of
from memlens.judging.questions import Related
from memlens.language.dates import find_date
from memlens.language.sentences import count, listed, sentences
from memlens.records import Claim, Finding, MissingPath

# The least chance that an entry is at odds with the file's being gone, and says that it exists.
RELIES, ASSUMES = 0.85, 0.5
MOST_NAMED = 5
_READ = Budget(40, "Mentions of a file that the project lacks, which the reader did not check")
# The reader takes an example for a fact.
_EXAMPLE = re.compile(r"\b(?:e\.g|examples?|such as)\b", re.IGNORECASE)


def dead_paths(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus = evidence.corpus
    mentions = [(corpus.claims[row.claim], row) for row in corpus.records.missing_paths]
    mentions.sort(key=lambda mention: mention[0].reach != "standing")
    by_path: dict[str, list[tuple[Claim, MissingPath]]] = defaultdict(list)
    for claim, row in mentions:
        if claim.id not in evidence.corrections.superseded and _relies_on(corpus, claim, row):
            by_path[row.path].append((claim, row))
    # Files that the same memory file names are one problem, so that one rule does not fill a page.
    by_file: dict[str, list[str]] = defaultdict(list)
    for path, own in by_path.items():
        by_file[own[0][0].path].append(path)
    for file, paths in by_file.items():
        claims = by_reach(list(dict.fromkeys(c for path in paths for c, _ in by_path[path])))
        rows = [by_path[path][0][1] for path in paths]
        what = count(len(rows), "file") if rows[1:] else f"{rows[0].written},"
        headline = f"{file} names {what} {'that' if rows[1:] else 'which'} the project lacks"
        severity = severity_of(claims, "medium", "low")
        yield from card("dead-path", severity, claims, headline, _detail(rows))


def _relies_on(corpus: Corpus, claim: Claim, row: MissingPath) -> bool:
    """Whether an entry takes the file to be there, and not to be gone or yet to be written."""
    sentence = next((s for s in sentences(claim.text) if row.written in s), claim.text)
    headings = " ".join(corpus.headed(claim).titles[:1]) or claim.context or ""
    is_history = claim.time_basis == "day" or find_date(headings) or claim.mark == "event"
    if is_history or _EXAMPLE.search(f"{headings} {sentence}"):
        return False
    if not (models := corpus.models_within(_READ)):
        corpus.note_limit(not corpus.judge.models, _READ.left_undone)
        return False
    told = f"{claim.context}: {claim.text}" if claim.context else claim.text
    told = told if len(told) <= 400 else sentence
    pairs = [(told, f"{row.written} {state}.") for state in ("was removed", "exists")]
    gone, there = models.read(Related, pairs)
    return gone.conflict >= RELIES and there.carries >= ASSUMES


def _detail(rows: list[MissingPath]) -> str:
    names = [
        f"{row.path} (but there is {row.namesake})" if row.namesake else row.path
        for row in rows[:MOST_NAMED]
    ]
    more = [count(len(rows) - MOST_NAMED, "other")] if rows[MOST_NAMED:] else []
    return (
        f"The import lacks {listed([*names, *more])}. Unless the copy is incomplete, correct the "
        "path or delete the entry."
    )
