"""Counts a claim's copies, so that every page gives the same number."""

from memlens.analysis.copies.decisions import entry_key, stored_decisions
from memlens.analysis.copies.search import subject_of, texts_of
from memlens.language.sentences import count
from memlens.records import Claim, said_of
from memlens.reports.findings import Problem, problems
from memlens.reports.overlap import statement_of
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


def correction_finding(snapshot: Snapshot, memory: Claim) -> Problem | None:
    """The finding that counts this memory among the copies that outlived a correction."""
    return next((p for p in problems(snapshot, memory.id) if p.rule == "stale-copy"), None)


def copies_of(snapshot: Snapshot, memory: Claim) -> list[Claim]:
    """The copies that its correction's finding lists, or else alike entries not ruled out."""
    if finding := correction_finding(snapshot, memory):
        return finding.memories
    alike = [copy for copy in inventory(snapshot).clusters[memory.cluster] if copy.is_held]
    if not (decided := stored_decisions(said_of(subject_of(snapshot, memory), memory.text)).copies):
        return alike
    texts = texts_of(snapshot)
    return [copy for copy in alike if decided.get(entry_key(texts, copy, memory.text), True)]


def tally(snapshot: Snapshot, memory: Claim) -> str:
    """A memory's copies and origins in words.

    Only a search for a claim can count its copies, so without one they are "alike entries".
    """
    if not (copies := copies_of(snapshot, memory)):
        return "No longer stored"
    number = statement_of(inventory(snapshot), copies).origins
    origins = count(number, "origin") if number else "origin unknown"
    if correction_finding(snapshot, memory):
        return f"Corrected, but still stored; {origins}"
    if not copies[1:]:
        return f"No other entry is like it; {origins}"
    history = "" if all(copy.may_reach for copy in copies) else ", history included"
    return f"{len(copies):,} alike entries{history}; {origins}"


def without_recounts(findings: list[Problem]) -> list[Problem]:
    """Drop each duplicate finding whose memories a stale-copy finding counts already."""
    stale = {memory.id for p in findings if p.rule == "stale-copy" for memory in p.memories}
    return [p for p in findings if p.rule != "duplicate" or not stale >= {m.id for m in p.memories}]
