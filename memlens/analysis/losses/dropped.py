"""What was in memory and left it, though no conversation asked for that."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from memlens.analysis.losses.base import Cause, Log, Missing, unsaved_claim
from memlens.analysis.losses.requests import to_forget, to_remember
from memlens.analysis.revisions import is_undone
from memlens.language.dates import day
from memlens.language.sentences import sentences, shorten
from memlens.language.words import keywords
from memlens.records import Claim, View
from memlens.records.conclusions import Lost
from memlens.store.fix_journal import changed_wordings, wording_digest

AT_ONCE = timedelta(seconds=30)
SAME_MATTER = 0.25


class _Suspect(NamedTuple):
    lost: Lost
    cause: Cause
    view: View | None = None
    # Only if the export shows that it was stored, and nothing there explains its going.
    claim: Claim | None = None


def dropped(log: Log) -> Iterator[Missing]:
    suspects = [*_retired(log), *_overwritten(log), *_demoted(log), *_unpromoted(log)]
    approved = changed_wordings() if suspects else set()
    suspects = [
        suspect for suspect in suspects if wording_digest(suspect.lost.text) not in approved
    ]
    held_by = log.holders(((s.lost.text, s.lost.owner) for s in suspects), log.current)
    for lost, cause, view, claim in log.corpus.progress.each(suspects):
        same, against = held_by[lost.text, lost.owner]
        # What was corrected, or merged into another entry, is not lost.
        name = view.name if view else None
        if against or any(m.reach == "standing" or m.view.name == name for m in same):
            continue
        is_sure = claim and not same and _is_missed(log, lost, claim, cause)
        saved = same[0].id if same else None
        yield Missing(replace(lost, saved=saved), cause, claim if is_sure else None)


def _is_missed(log: Log, lost: Lost, claim: Claim, cause: Cause) -> bool:
    if claim.view.stage != "memory" or claim.view.mirrors:
        return False
    if log.resembling(lost.text, lost.owner) or log.was_unwanted(lost.text, claim.written_at):
        return False
    if _was_succeeded(log, claim):
        return False
    # Clearing out what has had its day is good housekeeping, and the usual aim of a rewrite.
    is_lasting = log.is_lasting(lost.text)
    return cause != "rewritten" if is_lasting is None else is_lasting


def _was_succeeded(log: Log, claim: Claim) -> bool:
    """Whether a memory on the same matter was written just as this one was deleted."""
    if not (ended := claim.ended_at) or claim.ended_by:
        return False
    pairs = [
        (claim.text, memory.text)
        for memory in log.current
        if memory.written_at and abs(memory.written_at - ended) <= AT_ONCE
        if memory.view.key == claim.view.key
    ]
    models = log.corpus.judge.models
    return bool(pairs) and (not models or max(models.likeness(pairs)) >= SAME_MATTER)


def _retired(log: Log) -> Iterator[_Suspect]:
    claims, writes = log.corpus.claims, log.records.writes
    ended = {w.old_claim: w for w in writes if w.outcome in ("applied", "unconfirmed")}
    undone = {write.claim for write in writes if is_undone(log.corpus, write)}
    heirs = {link.dst: link.src for link in log.links if link.kind == "supersedes"}
    exported = {file.path for file in log.records.files if file.outcome == "read"}
    for memory in log.records.claims:
        if memory.is_held or memory.view.authored or memory.id in undone:
            continue
        write = ended.get(memory.id)
        heir = claims.get((write and write.claim) or heirs.get(memory.id, ""))
        said = turn.text if write and (turn := log.turn_of(write)) else ""
        why = f"{memory.note or 'It is no longer in memory.'} No request for that was found."
        cause: Cause = "removed" if memory.ended_at and not memory.ended_by else "vanished"
        is_shown = memory.id in log.corpus.write_of or memory.view.key in log.sent
        is_sure = (is_shown or cause == "removed") and memory.path in exported
        if heir:
            cause = "rewritten"
            why = f"Left out when its entry was rewritten as “{shorten(heir.text, 160)}”"
        elif write:
            cause = "removed"
            why = "The assistant removed it, and your last message had not mentioned it."
        if heir or write:
            # Working files are rewritten all the time, and the person may have asked for a tidy.
            is_tidying = bool(keywords(said) & keywords("memory")) and not any(to_remember(said))
            is_sure = memory.view.reach == "standing" and bool(write) and not is_tidying
        for text in _unasked(memory, heir, said):
            time, place, owner = write.time if write else None, memory.path, memory.owner
            lost = Lost(kind="dropped", text=text, why=why, time=time, place=place, owner=owner)
            claim = memory if text == memory.text else unsaved_claim(memory.view, place, lost)
            yield _Suspect(lost, cause, memory.view, claim if is_sure else None)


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


def _overwritten(log: Log) -> Iterator[_Suspect]:
    """Logged writes of which the file has no trace, where the vendor keeps no earlier wording."""
    paths = {(f.layout, f.view, f.owner): f.path for f in log.records.files if f.view}
    why = "No longer in the file; no call that removed it was logged."
    gone = {
        (view, write.text): write
        for write in log.records.writes
        if write.outcome == "applied" and write.action != "remove" and not write.claim
        if write.text and not is_undone(log.corpus, write)
        if (view := log.view_of(write)) and view.key in paths
        if view.stage == "memory" and not view.authored
    }
    for (view, text), write in gone.items():
        place = paths[view.key]
        lost = Lost(kind="dropped", text=text, why=why, place=place, owner=view.owner)
        claim = unsaved_claim(view, place, replace(lost, time=write.time))
        yield _Suspect(lost, "vanished", view, claim)


def _demoted(log: Log) -> Iterator[_Suspect]:
    for memory in log.records.claims:
        if memory.mark == "demoted":
            lost = Lost(
                kind="dropped",
                text=memory.text,
                why="Consolidation moved it out of long-term memory, into a note.",
                time=memory.written_at,
                place=memory.place,
                owner=memory.owner,
            )
            yield _Suspect(lost, "rewritten")


def _unpromoted(log: Log) -> Iterator[_Suspect]:
    for note in log.records.candidates:
        claim = log.corpus.claims.get(note.claim or "")
        is_kept = claim and claim.reach in ("standing", "cut")
        if note.standing == "promoted" and note.text and not is_kept:
            when = f" on {day(note.promoted_at)}" if note.promoted_at else ""
            why = f"Dreaming promoted it{when}, and long-term memory no longer has it."
            lost = Lost(kind="dropped", text=note.text, why=why, place=note.path, owner=note.owner)
            yield _Suspect(lost, "vanished")
