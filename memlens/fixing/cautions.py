"""What a fix leaves alone on purpose, and what it cannot reach."""

from memlens.fixing.rules import rules_for
from memlens.fixing.wording import Rewording
from memlens.language.sentences import count, listed, shorten
from memlens.memories import Memory, inventory
from memlens.store.snapshot import Snapshot

NEW_SESSION = "Only a new session sees the change. One that is open keeps the memory it began with."
MASKED_STEP = (
    "A step shows a mask (•••) in place of a password or a key. Put the secret back before you "
    "follow it, or the mask itself will be stored."
)
MOST_LISTED = 8
_GENERATED = "It is generated from other memory, so a copy can come back when it is next written."


def notes(wording: Rewording) -> list[str]:
    check, found = wording.check, []
    if wording.held_in and wording.copies:
        found.append(
            f"The correction is already in {wording.held_in.place}, which every session is given."
        )
    old = set(check.history) - {copy.memory for copy in wording.copies}
    kept = [
        count(len(records), noun)
        for records, noun in ((check.messages, "message"), (old, "old record"))
        if records
    ]
    if kept and wording.copies:
        found.append(f"History is left alone: {listed(kept)} on this subject.")
    # Each possible copy has a warning of its own.
    return found + [remark.text for remark in check.remarks_except("possible")]


def warnings(wording: Rewording, snapshot: Snapshot) -> list[str]:
    views = dict.fromkeys(copy.memory.view for copy in wording.copies)
    found = [caution for view in views if (caution := rules_for(view.layout).caution)]
    for view in views:
        why = rules_for(view.layout).generated.get(view.name)
        if why or view.stage == "derived":
            found.append(f"{view.title}: {why or _GENERATED}")
    derived = _derived(wording, snapshot)
    found += _each(derived, "was drawn from a copy that is being fixed. Check that it still holds.")
    possible = [memory for memory in wording.check.possible if memory not in derived]
    found += _each(possible, "may be a copy. memlens cannot tell, and leaves it as it is.")
    links = "FROM files WHERE outcome != 'read' AND starts_with(reason, 'A link') ORDER BY path"
    if paths := [row["path"] for row in snapshot.rows(links)][:MOST_LISTED]:
        found.append(f"Links were not followed, so a copy may remain in {listed(paths)}.")
    return list(dict.fromkeys(found))


def _derived(wording: Rewording, snapshot: Snapshot) -> list[Memory]:
    """The conclusions that rest on a copy, however indirectly, and can still reach an answer."""
    held = inventory(snapshot).by_id
    fixed = {copy.memory.id for copy in wording.copies}
    resting = snapshot.rows(
        """WITH RECURSIVE resting(id) AS (
               SELECT unnest(?) UNION
               SELECT src FROM links JOIN resting ON dst = id WHERE kind = 'source')
           FROM resting ORDER BY id""",
        [sorted(fixed) or [""]],
    )
    fine = fixed | {memory.id for memory in (*wording.check.corrected, *wording.check.history)}
    memories = (held.get(row["id"]) for row in resting if row["id"] not in fine)
    return [memory for memory in memories if memory and memory.may_reach]


def _each(memories: list[Memory], remark: str) -> list[str]:
    found = [f"“{shorten(m.text, 160)}” ({m.place}) {remark}" for m in memories[:MOST_LISTED]]
    more = len(memories) - MOST_LISTED
    return [*found, f"The same goes for {more:,} more."] if more > 0 else found
