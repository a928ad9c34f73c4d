"""Decides what each copy will say instead, changing as few words as will do."""

import re
from dataclasses import dataclass, replace

from memlens.eval import BARE_LINE, CopyFinder, MemoryCheck, Scenario, applied, check_memory
from memlens.fixing.rules import Copy
from memlens.language.dates import find_date
from memlens.language.words import keywords
from memlens.memories import Memory, by_exposure, inventory
from memlens.progress import Progress
from memlens.records import MAY_REACH
from memlens.store.snapshot import Snapshot

_TOKEN = re.compile(r"\w+(?:[.:'’-]\w+)*|\s+|.", re.DOTALL)
FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---(?=\n|\Z)", re.DOTALL)
LONGEST_SWAP = 3


@dataclass(frozen=True, slots=True)
class Rewording:
    # The eval's check with every copy fixed, which also lists history and possible copies.
    check: MemoryCheck
    copies: list[Copy]
    # A memory that every session is given, and that already says what the correction does.
    held_in: Memory | None


def reword(scenario: Scenario, snapshot: Snapshot, progress: Progress) -> Rewording:
    check = check_memory(
        applied(scenario, "forget" if scenario.forgets else "every-copy"), snapshot, progress
    )
    held = inventory(snapshot)
    correction = "" if scenario.forgets else " ".join((scenario.correction or "").split())
    finder = CopyFinder(check.scenario, held)
    # A scenario's list of copies names places, so it would call any new wording there a copy.
    judge = CopyFinder(check.scenario.model_copy(update={"copies": [], "not_copies": []}), held)
    holders = [
        memory
        for memory in check.corrected
        if memory.id in held.by_id and memory.may_reach and _says(memory.text, correction)
    ]
    held_in = next((memory for memory in holders if memory.reach == "standing"), None)
    corrected = {(memory.view, memory.path) for memory in holders}
    copies = []
    for memory in (*check.fixed, *(m for m in check.history if _is_withheld(m, finder))):
        if correction and memory.kind == BARE_LINE:
            # A sentence has no place in code, so only a changed value is written there.
            swapped = _swapped(memory.text, scenario.claim, correction)
            copies.append(Copy(memory, swapped or correction, by_hand=not swapped))
            continue
        place, rest = (memory.view, memory.path), finder.remainder(memory)
        options = []
        if correction and _is_dated(memory):
            options.append(f"Outdated: {_closed(memory.text)} Corrected later: {correction}")
        says_more = not keywords(memory.text) <= keywords(scenario.claim)
        if correction and (says_more or place not in corrected):
            options.append(_swapped(memory.text, scenario.claim, correction))
        text = next((t for t in options if t and not judge.holds_old(replace(memory, text=t))), "")
        # A file needs the correction once, and not at all if every session is given it anyway.
        if not text:
            text = rest if held_in or place in corrected else f"{rest} {correction}".strip()
        if not text and _is_field(memory, snapshot):
            text = correction
        corrected.add(place)
        copies.append(Copy(memory, text))
    lasting = any(copy.text and _lasts(copy.memory) for copy in copies)
    if correction and check.state != "unknown" and not (holders or lasting):
        copies += [Copy(m, correction, is_new=True) for m in _homes(check, snapshot)]
    return Rewording(check, copies, held_in)


def difference(old: str, new: str) -> tuple[str, str]:
    """What each text has between the words that they open and close with alike."""
    ours, theirs = _TOKEN.findall(old), _TOKEN.findall(new)
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    return "".join(ours), "".join(theirs)


def swap_once(text: str, old: str, new: str) -> str:
    """The text with these words exchanged; or nothing, unless it has them exactly once."""
    if not re.search(r"\w", old):
        return ""
    # 30 is not in 10:30, nor Oslo in Oslofjord.
    opens = r"(?<!\w)(?<!\w[.:'’-])" if old[0].isalnum() else ""
    closes = r"(?![.:'’-]?\w)" if old[-1].isalnum() else ""
    swapped, times = re.subn(opens + re.escape(old) + closes, lambda _: new, text)
    return swapped if times == 1 else ""


def _homes(check: MemoryCheck, snapshot: Snapshot) -> list[Memory]:
    """Where the eval would add the correction, unless that place does not last and another does."""
    held = inventory(snapshot).by_id
    lasting = [m.path for m in by_exposure(check.after) if m.may_reach and _lasts(m)]
    for target in (None, *lasting[:1]):
        after = check_memory(applied(check.scenario, "append", target), snapshot).after
        added = [memory for memory in after if memory.id not in held]
        if all(map(_lasts, added)):
            break
    return [memory for memory in added if not _is_dated(memory)]


def _swapped(text: str, claim: str, correction: str) -> str:
    """Where the correction changes one value, a copy keeps its own wording around that value."""
    old, new = difference(claim.rstrip(".!"), correction.rstrip(".!"))
    is_value = all(0 < len(side.split()) <= LONGEST_SWAP for side in (old, new))
    return swap_once(text, old, new) if is_value and old != claim.rstrip(".!") else ""


def _says(text: str, correction: str) -> bool:
    return bool(correction) and keywords(correction) <= keywords(text)


def _is_withheld(memory: Memory, finder: CopyFinder) -> bool:
    """Only a fault or a low score keeps it from a session, so it is not history: it can return."""
    loads = memory.view.stage == "memory" and memory.view.reach in MAY_REACH
    is_stale: bool = finder.is_stale(replace(memory, reach=memory.view.reach))
    return loads and is_stale and memory.status == "current" and memory.reach == "stored"


def _is_dated(memory: Memory) -> bool:
    """A day's note records what was believed then, so it is marked rather than rewritten."""
    return memory.view.stage == "note" and find_date(memory.path.rpartition("/")[2]) is not None


def _is_field(memory: Memory, snapshot: Snapshot) -> bool:
    """A field of front matter cannot go, and an empty one would hide its file."""
    files = snapshot.rows("SELECT text FROM files WHERE path = ?", [memory.path])
    front = FRONT_MATTER.match(files[0]["text"] or "") if files and memory.line else None
    return front is not None and (memory.line or 0) <= front[0].count("\n")


def _lasts(memory: Memory) -> bool:
    return memory.view.stage != "derived" and memory.kind != BARE_LINE and not _is_dated(memory)


def _closed(text: str) -> str:
    return text if text[-1] in ".!?。！？" else f"{text}."
