"""What was in memory and left it, though no conversation asked for that."""

from collections.abc import Iterator
from dataclasses import replace

from memlens.language.dates import day
from memlens.language.sentences import sentences, shorten
from memlens.language.words import keywords
from memlens.records import Claim
from memlens.reports.history.loss import Loss
from memlens.reports.history.matching import holders
from memlens.reports.history.requests import to_forget
from memlens.reports.trail import replacements
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


def dropped(snapshot: Snapshot) -> Iterator[Loss]:
    suspects = [*_retired(snapshot), *_demoted(snapshot), *_unpromoted(snapshot)]
    held_by = holders(
        ((loss.text, loss.owner) for loss, _ in suspects), inventory(snapshot).current
    )
    for loss, view in suspects:
        same, against = held_by[loss.text, loss.owner]
        # What was corrected, or merged into another entry, is not lost.
        if not against and not any(m.reach == "standing" or m.view.name == view for m in same):
            yield replace(loss, saved=same[0] if same else None)


def _retired(snapshot: Snapshot) -> Iterator[tuple[Loss, str | None]]:
    held = inventory(snapshot)
    endings = snapshot.rows(
        """SELECT old_claim, w.claim, w."time", said.text AS said
           FROM writes w JOIN messages m ON m.id = w.message
           ASOF LEFT JOIN (FROM messages WHERE speaker = 'user') said
                ON said.session = m.session AND said.position < m.position
           WHERE old_claim IS NOT NULL AND outcome IN ('applied', 'unconfirmed')
           ORDER BY m.position"""
    )
    ended = {row["old_claim"]: row for row in endings}
    heirs = {old.id: new.id for old, new in replacements(snapshot)}
    for memory in held.memories:
        if memory.is_held or memory.view.authored:
            continue
        write = ended.get(memory.id, {})
        heir = held.by_id.get(write.get("claim") or heirs.get(memory.id, ""))
        why = f"{memory.note or 'It is no longer in memory.'} No request for that was found."
        if heir:
            why = f"Left out when its entry was rewritten as “{shorten(heir.text, 160)}”"
        elif write:
            why = "The assistant removed it, and your last message had not mentioned it."
        for text in _unasked(memory, heir, write.get("said") or ""):
            time, place, owner = write.get("time"), memory.path, memory.owner
            loss = Loss(kind="dropped", text=text, why=why, time=time, place=place, owner=owner)
            yield loss, memory.view.name


def _unasked(memory: Claim, heir: Claim | None, said: str) -> list[str]:
    """The parts of a memory that neither the person's last turn nor its replacement touches."""
    about = keywords(said)
    if not heir:
        asked = about & keywords(memory.text) or any(to_forget(said)) or "forget" in about
        return [] if asked else [memory.text]
    about |= keywords(heir.text)
    parts = [part for sentence in sentences(memory.text) for part in sentence.split("; ")]
    return [
        part for part in parts if (words := keywords(part)) and len(words & about) * 4 < len(words)
    ]


def _demoted(snapshot: Snapshot) -> Iterator[tuple[Loss, str | None]]:
    for memory in inventory(snapshot).memories:
        if memory.mark == "demoted":
            why = "Consolidation moved it out of long-term memory, into a note."
            loss = Loss(
                kind="dropped",
                text=memory.text,
                why=why,
                time=memory.written_at,
                place=memory.place,
                owner=memory.owner,
            )
            yield loss, None


def _unpromoted(snapshot: Snapshot) -> Iterator[tuple[Loss, str | None]]:
    query = """SELECT c.* FROM candidates c LEFT JOIN claims ON id = claim
               WHERE standing = 'promoted' AND c.text <> ''
               AND coalesce(reach NOT IN ('standing', 'cut'), true)"""
    for row in snapshot.rows(query):
        when = f" on {day(row['promoted_at'])}" if row["promoted_at"] else ""
        why = f"Dreaming promoted it{when}, and long-term memory no longer has it."
        fields = {"text": row["text"], "place": row["path"], "owner": row["owner"]}
        yield Loss(kind="dropped", why=why, **fields), None
