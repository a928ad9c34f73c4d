"""The Holographic provider's fact store."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.database import open_database
from memlens.reading.decode import as_text
from memlens.reading.export import name_of
from memlens.records import Claim, Recall, View, Write

from ..sending import keep_settings
from .homes import Home
from .layout import FACTS
from .settings import Settings
from .transcript import Call, Transcript

# A fact is stored while its call runs, but the call's row is stamped when the turn is saved.
SAME_TURN = timedelta(minutes=30)
_RECALLED = re.compile(r"- (?:\[[\d.]+\] )?(.*)")


def read_facts(
    out: Collector, home: Home, settings: Settings, transcript: Transcript, adds: list[Write]
) -> None:
    """Read a home's facts. `adds` are its writes to prompt memory, which the provider mirrors."""
    for path in _stores(out, home, settings):
        view = _view(out, home, settings, transcript.is_pruned)
        facts: list[Claim] = []
        vectors = None
        with out.reading(path, view) as file, open_database(out.export, path) as database:
            for row in database.rows("facts"):
                if as_text(row.get("content")).strip():
                    facts.append(_fact(out, view, path, row, settings))
                    vectors = "yes" if row.get("hrr_vector") else vectors
        keep_settings(out, view.layout, home.owner, min_trust=settings.min_trust, vectors=vectors)
        file.chars = sum(len(fact.text) for fact in facts)
        _log_mirrors(out, facts, adds)
        _log_direct_calls(out, view, path, facts, transcript)
        _log_recalls(out, facts, transcript)


def _stores(out: Collector, home: Home, settings: Settings) -> list[str]:
    name = name_of(settings.facts_path.replace("\\", "/"))
    moved = [path for path in out.export.under(home.root) if name_of(path) == name]
    moved = [path for path in moved if path not in out.files]
    stores = [min(moved, key=len)] if moved else home.fact_databases
    if not stores and settings.provider == "holographic":
        out.warn(
            f"{home.root}{name or 'memory_store.db'}",
            None,
            "Holographic is switched on, but its store is not in this export, so its copies "
            "are not shown. `hermes backup` includes it.",
        )
    return stores


def _view(out: Collector, home: Home, settings: Settings, is_pruned: bool) -> View:
    if settings.provider in (None, "holographic"):
        return out.use(FACTS, home.owner, partial_history=is_pruned)
    rule = "config.yaml does not name Holographic as the provider, so nothing is recalled from it."
    return out.use(FACTS, home.owner, reach="stored", rule=rule, partial_history=is_pruned)


def _fact(out: Collector, view: View, path: str, row: dict[str, Any], settings: Settings) -> Claim:
    created = to_utc(row.get("created_at"))
    fact = out.claim(
        view,
        path,
        row["content"].strip(),
        native_id=str(row.get("fact_id")),
        kind=as_text(row.get("category")) or None,
        tags=as_text(row.get("tags")) or None,
        written_at=created,
        time_basis="logged" if created else None,
    )
    trust = row.get("trust_score")
    fact.trust = float(trust) if isinstance(trust, int | float) else None
    if fact.trust is not None and fact.trust < settings.min_trust:
        fact.reach = "stored"
        fact.note = (
            f"Its trust, {trust:.2f}, is below the {settings.min_trust:g} needed for recall."
        )
    return fact


def _log_mirrors(out: Collector, facts: list[Claim], adds: list[Write]) -> None:
    by_text = {fact.text: fact for fact in facts}
    for add in adds:
        fact = by_text.get(add.text or "")
        if not fact or add.action != "add" or add.outcome not in ("applied", "unchanged"):
            continue
        if add.time and fact.written_at and abs(add.time - fact.written_at) <= SAME_TURN:
            del by_text[fact.text]
            out.records.writes.append(
                replace(
                    add, layout=fact.layout, view=fact.view.name, outcome="applied", claim=fact.id
                )
            )


def _log_direct_calls(
    out: Collector, view: View, path: str, facts: list[Claim], transcript: Transcript
) -> None:
    stored = {fact.native_id: fact for fact in facts}
    held: dict[str, Claim] = {}
    for call in transcript.calls:
        if not (change := _change(call)):
            continue
        number, text = change
        old, new = held.pop(number, None), stored.get(number)
        if old and old.text == text:
            held[number] = old
            continue
        if text and not (new and new.text == text):
            new = out.claim(view, path, text, native_id=number, reach="stored", status="historical")
        write = Write(
            message=call.message.id,
            time=call.message.time,
            layout=view.layout,
            view=view.name,
            action="replace" if call.arguments["action"] == "update" else call.arguments["action"],
            text=text or None,
            old_claim=old.id if old and old.status != "current" else None,
        )
        if text and new:
            held[number], write.claim = new, new.id
            if write.action == "replace" or not new.written_at:
                new.written_at, new.time_basis = call.message.time, "logged"
        out.records.writes.append(write)


def _change(call: Call) -> tuple[str, str] | None:
    """The fact id and new text of a call that changed a fact; no text for a removal."""
    result, action = call.result or {}, call.arguments.get("action")
    text = as_text(call.arguments.get("content")).strip()
    if call.tool != "fact_store":
        return None
    if action == "add" and text and "fact_id" in result:
        return str(result["fact_id"]), text
    if action == "update" and text and result.get("updated"):
        return str(call.arguments.get("fact_id")), text
    if action == "remove" and result.get("removed"):
        return str(call.arguments.get("fact_id")), ""
    return None


def _log_recalls(out: Collector, facts: list[Claim], transcript: Transcript) -> None:
    by_first_line = {fact.text.partition("\n")[0]: fact for fact in facts}
    for message, lines in transcript.recalls:
        for line in lines:
            if (match := _RECALLED.fullmatch(line)) and (fact := by_first_line.get(match[1])):
                out.records.recalls.append(Recall(message=message.id, claim=fact.id))
