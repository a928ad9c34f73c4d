"""What a fix leaves alone on purpose, and what it cannot reach."""

from memlens.eval import MemoryCheck
from memlens.fixing.choosing import Changes
from memlens.language.sentences import count, listed, shorten
from memlens.loaders import fixing_of
from memlens.records import Claim
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

NEW_SESSION = "Only a new session sees the change. One that is open keeps the memory it began with."
MASKED_STEP = (
    "A step shows a mask (•••) in place of a password or a key. Put the secret back before you "
    "follow it, or the mask itself will be stored."
)
MOST_LISTED = 8
_GENERATED = "It is generated from other memory, so a copy can come back when it is next written."


def notes(check: MemoryCheck, changes: Changes) -> list[str]:
    said = []
    if changes.held_in and changes.copies:
        said.append(
            f"The correction is already in {changes.held_in.place}, which every session is given."
        )
    changed = {copy.memory.id for copy in changes.copies}
    old = [memory for memory in check.history if memory.id not in changed]
    kept = [
        count(len(records), noun)
        for records, noun in ((check.messages, "message"), (old, "old record"))
        if records
    ]
    if kept and changes.copies:
        said.append(f"History is left alone: {listed(kept)} on this subject.")
    return said + check.notes


def warnings(check: MemoryCheck, changes: Changes, snapshot: Snapshot) -> list[str]:
    views = dict.fromkeys(copy.memory.view for copy in changes.copies)
    said = [caution for view in views if (caution := fixing_of(view.layout).caution)]
    for view in views:
        why = fixing_of(view.layout).generated.get(view.name)
        if why or view.stage == "derived":
            said.append(f"{view.title}: {why or _GENERATED}")
    derived = _derived_memories(check, changes, snapshot)
    said += _remark_on_each(
        derived, "was drawn from a copy that is being fixed. Check that it still holds."
    )
    links = "FROM whole.files WHERE cause = 'link' ORDER BY path"
    if paths := [row["path"] for row in snapshot.rows(links)]:
        more = [f"{len(paths) - MOST_LISTED:,} more"] if paths[MOST_LISTED:] else []
        places = listed([*paths[:MOST_LISTED], *more])
        said.append(f"Links were not followed, so a copy may remain in {places}.")
    return list(dict.fromkeys(said))


def _derived_memories(check: MemoryCheck, changes: Changes, snapshot: Snapshot) -> list[Claim]:
    """The conclusions that rest on a copy, however indirectly, and can still reach an answer."""
    held = inventory(snapshot).by_id
    fixed = {copy.memory.id for copy in changes.copies}
    resting = snapshot.rows(
        """WITH RECURSIVE resting(id) AS (
               SELECT unnest(?) UNION
               SELECT src FROM links JOIN resting ON dst = id WHERE kind = 'source')
           FROM resting ORDER BY id""",
        [sorted(fixed) or [""]],
    )
    fine = fixed | {
        memory.id for memory in (*check.corrected, *check.history, *check.stale, *check.possible)
    }
    memories = (held.get(row["id"]) for row in resting if row["id"] not in fine)
    return [memory for memory in memories if memory and memory.may_reach]


def _remark_on_each(memories: list[Claim], remark: str) -> list[str]:
    remarks = [f"“{shorten(m.text, 160)}” ({m.place}) {remark}" for m in memories[:MOST_LISTED]]
    more = len(memories) - MOST_LISTED
    return [*remarks, f"The same goes for {more:,} more."] if more > 0 else remarks
