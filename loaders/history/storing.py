"""Stores a history as claims, writes, recalls and citations."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from memlens.language.dates import day
from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.records import Claim, Recall, View, Write

from .entries import HistoryEntry, MemoryHistory


@dataclass(frozen=True, slots=True)
class ExportedFile:
    """A memory file as the export holds it. Any entry that it lacks is an earlier wording."""

    path: str
    # The claims already made of it, by the history's key.
    claims: Mapping[str, list[Claim]]
    # The note on an entry that is gone with no logged removal. None leaves such an entry out.
    vanished: str | None
    # Whether an earlier wording says when it was removed.
    dates_removals: bool = True


def store(
    out: Collector, view: View, history: MemoryHistory, file: ExportedFile | None = None
) -> list[tuple[HistoryEntry, Claim]]:
    """Store the history, and return each claim with its entry. With no `file`, it is rebuilt."""
    claims = {
        key: _claims(out, view, history, entry, file) for key, entry in history.entries.items()
    }

    def ids(entry: HistoryEntry | None) -> list[str]:
        # By key, since a change can point to an entry that was later started afresh.
        return [claim.id for claim in claims.get(entry.key, [])] if entry else []

    stored = [(history.entries[key], claim) for key, own in claims.items() for claim in own]
    for entry, claim in stored:
        if entry.time_basis:
            claim.written_at, claim.time_basis = entry.written_at, entry.time_basis
        claim.written_after = entry.written_after
        out.records.recalls += [
            Recall(message=message, claim=claim.id, how=how)
            for message, how in dict.fromkeys(entry.uses)
        ]
        if (heir := entry.successor) and history.entries.get(heir.key) is heir:
            out.cite(claims[heir.key][0], "supersedes", claim.id)
        if entry.write and entry.write.outcome == "unconfirmed":
            # Analysis follows only confirmed writes, but the chat is known all the same.
            out.cite(claim, "session", entry.write.message.session)
    out.records.writes += [
        Write(
            message=change.message.id,
            time=change.time,
            layout=view.layout,
            view=view.name,
            action=change.action,
            outcome=change.outcome,
            text=change.text,
            claim=written or None,
            old_claim=next(iter(ids(change.old)), None),
            old_text=change.old_text,
            declined=change.declined,
        )
        for change in history.changes
        for written in ids(change.new) or [""]
    ]
    return stored


def _claims(
    out: Collector,
    view: View,
    history: MemoryHistory,
    entry: HistoryEntry,
    file: ExportedFile | None,
) -> list[Claim]:
    """The file's own claims for an entry, or else a new one, or none if it was never a memory."""
    if file and entry.key in file.claims:
        return file.claims[entry.key]
    # A write that still waits for the person's consent is not a memory.
    is_staged = entry.write and entry.write.outcome == "staged" and not entry.witnessed
    if is_staged or (file and not (entry.removal or file.vanished)):
        return []
    wording = entry.wording
    claim = out.claim(
        view,
        file.path if file else entry.path,
        wording.text,
        native_id=wording.native_id,
        kind=wording.kind,
        context=wording.context,
        about=wording.about,
    )
    is_present = not file and entry in history.present
    note = _keep(out, claim, entry) if is_present else _retire(claim, entry, file)
    remark = entry.write.remark if entry.write else None
    claim.note = " ".join(filter(None, (note, remark))) or None
    return [claim]


def _retire(claim: Claim, entry: HistoryEntry, file: ExportedFile | None) -> str | None:
    """Mark a claim as an earlier wording, and return a note on how it ended."""
    removal = entry.removal
    replaced = removal and removal.action == "replace"
    claim.status = "superseded" if replaced or entry.successor else "historical"
    claim.reach = "stored"
    if removal and (not file or file.dates_removals):
        claim.ended_at = removal.time
        return f"{'Replaced' if replaced else 'Removed'}{_on(removal.time)}."
    if file:
        return file.vanished
    claim.ended_at, claim.ended_by = entry.missing_at, True
    gone = f"Gone by {day(entry.missing_at)}" if entry.missing_at else "Gone from the present list"
    return f"{gone}; no chat shows it being removed."


def _keep(out: Collector, claim: Claim, entry: HistoryEntry) -> str | None:
    """Report a present claim that outlived its removal, and return a note on how sure it is."""
    if entry.removal:
        removed = _on(entry.removal.time)
        headline = f"“{shorten(claim.text)}” was removed, but is in memory again"
        detail = f"A chat removed it{removed}, and a later trace of memory still holds it."
        out.report([claim], "stale-copy", "medium", headline, detail)
    if entry.listed_now:
        return None
    claim.reach = "unknown" if entry.doubt else claim.reach
    seen = f", last seen{_on(entry.last_seen)}" if entry.last_seen else ""
    rebuilt = f"Rebuilt from the chats{seen}. It may have been changed or deleted since."
    return f"{rebuilt} {entry.doubt}" if entry.doubt else rebuilt


def _on(time: datetime | None) -> str:
    return f" on {day(time)}" if time else ""
