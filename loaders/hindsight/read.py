"""Turns each bank's records into messages and linked claims."""

import re
from collections import Counter
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import name_of
from memlens.records import Claim, Message, Recall, View

from ..guests import Sender, tell_guests
from ..replies import Row, group_by_name
from . import layout
from .bank import BankContents, SavedRow, gather, type_of
from .files import WEBHOOKS, bank_named_in
from .models import read_models
from .speakers import turns_of
from .units import Units, written

_PERSON = re.compile(r"Involving:[^|]{0,300}?\b(\w++) \(user\)")


def read_banks(out: Collector, paths: list[str]) -> None:
    readable = (path for path in paths if name_of(path) != WEBHOOKS)
    named = {path: name for path in readable if (name := bank_named_in(out.export.json(path)))}
    groups = group_by_name(paths, named)
    for name, files in groups.items():
        bank = gather(out, files)
        owner = name if len(groups) > 1 else out.owner_of(files[0])
        settings = {"owner": owner, "person": _person(bank) or name or None}
        sent: list[tuple[Message, Sender]] = []
        unattributed = {
            document: _read_document(out, document, record, owner, sent)
            for document, record in bank.documents.items()
        }
        units = Units(out, bank, settings, unattributed)
        tell_guests(out, sent)
        models = read_models(out, bank, units, settings)
        for directive, record in bank.directives.items():
            _read_directive(out, out.use(layout.DIRECTIVES, **settings), directive, record)
        for record in bank.answers:
            _read_answer(out, record, owner, {n: [c] for n, c in units.claims.items()} | models)


def _person(bank: BankContents) -> str | None:
    texts = (as_text(row.get("text")) for _, row in bank.units.values() if type_of(row) == "world")
    names = Counter(name for text in texts for name in _PERSON.findall(text))
    return names.most_common(1)[0][0] if names else None


def _read_document(
    out: Collector,
    name: str,
    record: SavedRow,
    owner: str | None,
    sent: list[tuple[Message, Sender]],
) -> str | None:
    """Add a document's messages. If it names no speaker, return its one message's id."""
    path, row = record
    chunks = (as_text(as_mapping(chunk).get("chunk_text")) for chunk in as_list(row.get("chunks")))
    text = as_text(row.get("original_text")) or as_text(row.get("chunk_text")) or "\n".join(chunks)
    held = to_utc(as_mapping(row.get("retain_params")).get("event_date"))
    turns = list(turns_of(text))
    messages = [
        out.message(
            path,
            name,
            turn.speaker or "system",
            turn.text,
            time=turn.time or held,
            owner=owner,
            tool=None if turn.speaker else "a document that names no speaker",
        )
        for turn in turns
    ]
    sent += zip(messages, (Sender(name=turn.name) for turn in turns), strict=True)
    return messages[0].id if [turn.speaker for turn in turns] == [None] else None


def _read_directive(out: Collector, view: View, name: str, record: SavedRow) -> None:
    path, row = record
    fields: dict[str, Any] = written(row.get("updated_at") or row.get("created_at"))
    if not row.get("is_active"):
        fields |= {"reach": "stored", "note": "This directive is switched off."}
    elif tags := ", ".join(map(str, as_list(row.get("tags")))):
        fields["note"] = f"Only a reflect call that is tagged {tags} gets this directive."
    if text := as_text(row.get("content")).strip():
        out.claim(view, path, text, native_id=name, context=as_text(row.get("name")), **fields)


def _read_answer(
    out: Collector, record: SavedRow, owner: str | None, claims: dict[str, list[Claim]]
) -> None:
    path, reply = record
    text = as_text(reply.get("text"))
    answer = out.message(path, f"reflect: {path}", "assistant", text, owner=owner, from_memory=True)
    cited: list[Row] = [
        row for rows in as_mapping(reply["based_on"]).values() for row in as_list(rows)
    ]
    out.records.recalls += [
        Recall(message=answer.id, claim=claim.id, how="cited")
        for row in cited
        for claim in claims.get(str(as_mapping(row).get("id")), [])
    ]
