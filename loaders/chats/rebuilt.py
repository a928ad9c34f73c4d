"""Stores a ledger as claims, writes and recalls."""

from datetime import datetime

from memlens.language.dates import day
from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.records import Claim, Recall, View, Write

from .ledger import Entry, Ledger


def store(out: Collector, view: View, ledger: Ledger) -> dict[Entry, Claim]:
    claims = {
        entry: _claim(out, view, entry)
        for entry in ledger.entries.values()
        # A write that still waits for the person's consent is not a memory.
        if entry.witnessed or not (entry.write and entry.write.outcome == "staged")
    }
    for entry, claim in claims.items():
        out.records.recalls += [
            Recall(message=message, claim=claim.id, how=how)
            for message, how in dict.fromkeys(entry.uses)
        ]
        if entry.successor in claims:
            out.cite(claims[entry.successor], "supersedes", claim.id)
        if entry.write and entry.write.outcome == "unconfirmed":
            # Analysis follows only confirmed writes, but the chat is known all the same.
            out.cite(claim, "session", entry.write.call.session)
        if entry.present and entry.removal:
            _report_survival(out, claim, entry.removal.call.time)
    out.records.writes += [
        Write(
            message=step.call.id,
            time=step.call.time,
            layout=view.layout,
            view=view.name,
            action=step.action,
            outcome=step.outcome,
            text=step.text,
            claim=claims[step.new].id if step.new in claims else None,
            old_claim=claims[step.old].id if step.old in claims else None,
        )
        for step in ledger.steps
    ]
    return claims


def _claim(out: Collector, view: View, entry: Entry) -> Claim:
    item = entry.item
    claim = out.claim(
        view,
        entry.path,
        item.text,
        native_id=item.native_id,
        kind=item.kind,
        context=item.context,
        about=item.about,
        written_at=entry.written_at,
        time_basis=entry.time_basis,
        written_after=entry.written_after,
    )
    notes = [entry.write.remark if entry.write else None]
    if not entry.present:
        replaced = entry.successor or (entry.removal and entry.removal.action == "replace")
        claim.status = "superseded" if replaced or view.authored else "historical"
        claim.reach = "stored"
        claim.ended_at = entry.removal.call.time if entry.removal else entry.missing_at
        claim.ended_by = not entry.removal
        notes.insert(0, _how_it_ended(entry))
    elif not entry.listed_now:
        seen = f", last seen{_on(entry.last_seen)}" if entry.last_seen else ""
        rebuilt = f"Rebuilt from the chats{seen}. It may have been changed or deleted since."
        notes = [rebuilt, entry.doubt, *notes]
        claim.reach = "unknown" if entry.doubt else claim.reach
    claim.note = " ".join(filter(None, notes)) or None
    return claim


def _how_it_ended(entry: Entry) -> str:
    if step := entry.removal:
        return f"{'Replaced' if step.action == 'replace' else 'Removed'}{_on(step.call.time)}."
    gone = f"Gone by {day(entry.missing_at)}" if entry.missing_at else "Gone from the present list"
    return f"{gone}; no chat shows it being removed."


def _report_survival(out: Collector, claim: Claim, removed: datetime | None) -> None:
    headline = f"“{shorten(claim.text)}” was removed, but is in memory again"
    detail = f"A chat removed it{_on(removed)}, and a later trace of memory still holds it."
    out.report([claim], "stale-copy", "medium", headline, detail)


def _on(time: datetime | None) -> str:
    return f" on {day(time)}" if time else ""
