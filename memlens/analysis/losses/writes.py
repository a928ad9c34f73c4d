"""Writes that were refused, await approval, have no result, or did not last."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from memlens.analysis.conflicts import LIKELY
from memlens.analysis.corpus import Budget, share_owner
from memlens.analysis.holders import Holders
from memlens.analysis.losses.base import NEARLY, Log, Missing, unsaved_claim
from memlens.analysis.losses.requests import to_remember
from memlens.analysis.revisions import Revision, is_undone
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import CONFLICT
from memlens.language.sentences import shorten
from memlens.language.statement import read
from memlens.language.words import keywords
from memlens.reading.blocks import parse
from memlens.records import Claim, Outcome, Write
from memlens.records.conclusions import FailedCorrection, Lost

_ERROR = re.compile(r"""\berror\W{1,4}([^\n"]{4,})""", re.IGNORECASE)
_FAILURES: dict[Outcome, tuple[FailedCorrection, str]] = {
    "rejected": ("refused", "was rejected"),
    "staged": ("pending", "was left waiting for approval"),
    "unconfirmed": ("refused", "has no result in the log"),
    "applied": ("undone", "went through, but the entry that it replaced is back"),
}
_COMPARED = Budget(30, "Failed writes that were told from corrections by words alone")


def failed_writes(log: Log) -> Iterator[Missing]:
    tries: dict[tuple[str | None, bool, str], list[Write]] = defaultdict(list)
    for write in log.records.writes:
        is_silent = write.outcome == "unconfirmed" and not write.claim
        if is_silent or write.outcome in ("rejected", "staged") or is_undone(log.corpus, write):
            tries[log.owner_of(write), write.action == "remove", write.text or ""].append(write)
    on_file = _lines_on_file(log) if tries else set()
    # A vendor's queue shows what still waits, and its log only what once did.
    latest = {
        key: max(writes, key=lambda write: (bool(write.path), write.time or datetime.min))
        for key, writes in tries.items()
    }
    new = {key: _new_words(write, on_file) for key, write in latest.items()}
    wanted = {key: (new[key] or key[2], key[0]) for key in tries}
    held_by = log.holders(wanted.values(), log.records.claims)
    for key, write in log.corpus.progress.each(list(latest.items())):
        missing, writes = _missing(log, write, new[key], held_by[wanted[key]]), tries[key]
        missing.attempts = sum(bool(other.path) == bool(write.path) for other in writes)
        yield missing


def _missing(log: Log, write: Write, text: str, held: Holders) -> Missing:
    cause, failure = _FAILURES[write.outcome]
    message, is_removal = log.corpus.messages.get(write.message), write.action == "remove"
    # A memory that was gone before the write does not show that the write was saved.
    same = [m for m in held.same if m.is_held or (m.id != write.claim and _is_later(m, write))]
    aimed = _aimed_at(log, write)
    if not is_removal:
        # Nor does the entry that it was to extend.
        same = [m for m in same if m not in aimed or len(keywords(text) - keywords(m.text)) < 2]
    why = f"{'Removing' if is_removal else 'Saving'} this {failure}.{_error(log, write)}"
    kept = aimed or [m for m in same if m.status == "current"]
    lost = Lost(
        kind="rejected",
        text=write.text or "(The log omits its words.)",
        why=f"{why} Memory still holds it." if is_removal and kept else why,
        time=write.time,
        place=write.path
        or (f"{message.path}, session {message.session}" if message else write.view),
        owner=log.owner_of(write),
        saved=same[0].id if same and not is_removal else None,
    )
    missing, view, turn = Missing(lost, cause), log.view_of(write), log.turn_of(write)
    is_sure = write.outcome != "unconfirmed" and not (
        write.declined or (message and message.undone)
    )
    # Only memory itself can show that a write was not approved since.
    is_sure &= write.outcome != "staged" or bool(write.path) or log.has_memory
    if not (is_sure and view and write.text):
        return missing
    if is_removal:
        missing.claim = kept[0] if kept and not _is_later(kept[0], write) else None
        return missing
    if lost.saved or not text or _was_retried(log, write, text):
        return missing
    rivals = [m for m in dict.fromkeys([*aimed, *held.against]) if m.is_in_force]
    if log.was_unwanted(text, write.time) or any(_is_later(m, write) for m in rivals):
        return missing
    path = write.path or (message.path if message else view.kept_in)
    missing.claim = unsaved_claim(view, path, replace(lost, text=text))
    missing.asked = bool(turn and any(to_remember(turn.text)))
    if old := next((m for m in rivals if _corrects(log, write, text, m)), None):
        missing.revision = Revision(
            old, None, write.time, "logged", True, write.message or None, text, unsaved=cause
        )
    return missing


def _is_later(memory: Claim, write: Write) -> bool:
    """Whether a memory was surely written after a write."""
    written = memory.written_after if memory.time_basis == "first-seen" else memory.written_at
    return bool(written and write.time and written > write.time)


def _aimed_at(log: Log, write: Write) -> list[Claim]:
    """The current memory that a write was to replace or remove, if its words show only one."""
    if old := log.corpus.claims.get(write.old_claim or ""):
        return [old]
    if not (fragment := write.old_text):
        return []
    named = [
        memory
        for memory in log.current
        if memory.layout == write.layout and share_owner(memory.owner, log.owner_of(write))
        if memory.view.name == write.view or (write.path and memory.reach == "standing")
        if fragment in memory.text or memory.text == fragment.strip("-* \n")
    ]
    return named if len(named) == 1 else []


def _corrects(log: Log, write: Write, text: str, old: Claim) -> bool:
    # A dated note is expected to keep what was true on its day.
    if old.view.stage == "note":
        return False
    # A write that is meant to replace something needs less proof than one that only adds.
    least = CONFLICT if write.action == "replace" else LIKELY
    pair = HeadedText(old.text), HeadedText(text)
    return log.corpus.in_conflict([pair], least, _COMPARED, then_words=True)[0]


def _lines_on_file(log: Log) -> set[str]:
    texts = (file.text for file in log.records.files if file.text and file.reach != "stored")
    return {line.strip() for text in texts for line in text.split("\n")}


def _new_words(write: Write, on_file: set[str]) -> str:
    """What a write asserts that no file has. An edit repeats the lines around its change."""
    lines = (write.text or "").split("\n")
    context = {line.strip() for line in (write.old_text or "").split("\n")}
    return "\n".join(
        block.text
        for block in parse(write.text or "").blocks
        if block.is_prose
        if any(
            line.strip() and line.strip() not in on_file and line.strip() not in context
            for line in lines[block.line - 1 : block.end_line]
        )
    )


def _was_retried(log: Log, write: Write, text: str) -> bool:
    """Whether it was stored later, perhaps shortened to fit, or its turn tried other words."""
    turn, messages = log.turn_of(write), log.corpus.messages
    later = [m.text for m in log.resembling(text, log.owner_of(write)) if _is_later(m, write)]
    later += [
        other.text
        for other in (log.writes_in_turn[turn.id] if turn else ())
        if other.text and other.text != write.text
        if other.action != "remove" and other.outcome != "unconfirmed"
        if messages[other.message].position > messages[write.message].position
    ]
    return any(_rewords(text, other) for other in later)


def _rewords(first: str, second: str) -> bool:
    shorter, longer = (read(text).whole for text in sorted((first, second), key=len))
    is_alike = len(shorter.stems & longer.stems) >= max(1, NEARLY * len(shorter.stems))
    return is_alike and shorter.names | shorter.values <= longer.stems | longer.values


def _error(log: Log, write: Write) -> str:
    message = log.corpus.messages.get(write.message)
    if write.outcome != "rejected" or not message:
        return ""
    session, at = log.around(message)
    before, after = session[max(0, at - 1) : at], session[at + 1 : at + 2]
    # Of several calls made at once, the next result may be another's.
    at_once = any(other.speaker == "assistant" and other.tool for other in (*before, *after))
    if not after or after[0].speaker != "tool" or at_once:
        return ""
    named = _ERROR.search(after[0].text)
    return f" The tool said “{shorten(named[1] if named else after[0].text, 200)}”"
