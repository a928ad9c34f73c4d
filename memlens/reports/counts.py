"""One count of a claim's copies for every page. A corrected claim's is its finding's."""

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
    """Without those that the person has ruled out."""
    if finding := correction_finding(snapshot, memory):
        return finding.memories
    alike = [copy for copy in inventory(snapshot).clusters[memory.cluster] if copy.is_held]
    if not (decided := stored_decisions(said_of(subject_of(snapshot, memory), memory.text)).copies):
        return alike
    texts = texts_of(snapshot)
    return [copy for copy in alike if decided.get(entry_key(texts, copy, memory.text), True)]


def tally(snapshot: Snapshot, memory: Claim) -> str:
    """Only a search for a claim can count its copies, so alike entries are called that."""
    if not (copies := copies_of(snapshot, memory)):
        return "No longer stored"
    found = statement_of(inventory(snapshot), copies).origins
    origins = count(found, "origin") if found else "origin unknown"
    if correction_finding(snapshot, memory):
        return f"Corrected, but still stored; {origins}"
    if not copies[1:]:
        return f"No other entry is like it; {origins}"
    history = "" if all(copy.may_reach for copy in copies) else ", history included"
    return f"{len(copies):,} alike entries{history}; {origins}"


def without_recounts(found: list[Problem]) -> list[Problem]:
    """A corrected claim's repeats are among its copies, and are not counted a second time."""
    stale = {memory.id for p in found if p.rule == "stale-copy" for memory in p.memories}
    return [p for p in found if p.rule != "duplicate" or not stale >= {m.id for m in p.memories}]
