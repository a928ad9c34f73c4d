"""What keeps memory from being clean until the person has settled it."""

from memlens.analysis.copies.decisions import CopyDecisions, text_key
from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.possible import possible_copies
from memlens.analysis.copies.unread import unread_files
from memlens.language.sentences import count
from memlens.records import Claim
from memlens.store.inventory import by_exposure
from memlens.store.snapshot import Snapshot

from ..scenarios.naming import is_file
from .outcome import MemoryCheck


def find_doubts(
    check: MemoryCheck,
    finder: CopyFinder,
    decisions: CopyDecisions,
    snapshot: Snapshot,
    owner: str | None,
) -> None:
    """Adds possible copies and unread files to the check: anyone's, unless an owner is named."""
    scenario, texts = check.scenario, finder.texts
    # Another profile may be another person's, so a copy there counts only once it is confirmed.
    elsewhere = [m for m in check.confirmed if m.owner not in (owner, None) and finder.is_stale(m)]
    check.stale += [m for m in elsewhere if not scenario.owner and m not in check.stale]
    sure = {memory.id for memory in (*check.stale, *check.fixed)}
    entries = [
        memory
        for memory in (*texts.held.exposed, *texts.bare)
        if memory.may_reach or (memory.reach == "cut" and memory.status == "current")
        if memory.id not in sure
        if not scenario.owner or memory.owner in (owner, None)
    ]
    search = possible_copies(finder, by_exposure(entries))

    def is_open(memory: Claim) -> bool:
        return finder.decision(memory) is None and not decisions.has_approved(texts, memory)

    check.possible = list(filter(is_open, search.reasons))
    check.doubts = {
        memory.id: search.reasons[memory]
        + f" It is in the memory of {memory.owner}." * (memory.owner not in (owner, None))
        for memory in check.possible
    }
    check.history = [memory for memory in check.history if memory.id not in check.doubts]
    check.unread = [
        file
        for file in unread_files(snapshot)
        if text_key(file.path) not in decisions.files
        if not any(is_file(reference, file.path) for reference in scenario.not_copies)
    ]
    if not scenario.checked:
        unseen = (m for m in search.uncompared if text_key(m.text) not in decisions.checked)
        # Words alone prove nothing until the person has looked, however little there is to read.
        is_unproven = not (finder.models or decisions.checked)
        check.unchecked = max(sum(map(is_open, unseen)), is_unproven)
    if search.beyond and finder.models:
        beyond = count(search.beyond, "entry was", "entries were")
        check.note("effort", f"{beyond} searched for the old value, but not compared by meaning.")


def doubts_in_words(check: MemoryCheck) -> list[str]:
    doubts = []
    if check.possible:
        doubts.append(
            count(len(check.possible), "possible copy is", "possible copies are") + " undecided"
        )
    if check.unread:
        doubts.append(f"{count(len(check.unread), 'file')} that could hold one could not be read")
    if check.unchecked:
        doubts.append("copies in other words were not looked for, which takes the models or you")
    return doubts
