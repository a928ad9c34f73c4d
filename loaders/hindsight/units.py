"""Facts and observations as claims, with their sources and earlier wordings."""

import re
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_text
from memlens.records import Claim

from ..replies import Row
from . import layout
from .bank import BankContents, type_of

_SUFFIX = re.compile(r" \| (?=When: |Involving: |Where: )")


class Units:
    def __init__(
        self,
        out: Collector,
        bank: BankContents,
        settings: dict[str, Any],
        unattributed: dict[str, str | None],
    ) -> None:
        self._out = out
        self._bank = bank
        self._settings = settings
        self._unattributed = unattributed
        self._earlier: dict[tuple[str, str], Claim] = {}
        self.claims = {
            name: self._claim(path, name, row)
            for name, (path, row) in bank.units.items()
            if as_text(row.get("text")).strip()
        }
        for name, claim in self.claims.items():
            self._cite_sources(claim, bank.units[name].row)
            for change in bank.changes.get(name, []):
                self.as_it_read(
                    name, as_text(change.get("previous_text")), change.get("changed_at")
                )

    def as_it_read(self, name: str, text: str, until: object = None) -> Claim:
        """The memory if it still has this text, or else a claim for the wording that it had."""
        now, text = self.claims[name], statement(text)[0]
        if not text or text == now.text:
            return now
        if (name, text) not in self._earlier:
            path, row = self._bank.units[name]
            old = self._earlier[name, text] = self._claim(path, name, row | {"text": text})
            old.status, old.reach, old.note = "superseded", "stored", "Rewritten since."
            old.event_time = None
            old.written_at, old.time_basis = written(row.get("created_at")).values()
            self._out.cite(now, "supersedes", old.id)
            self._cite_sources(old, row)
        # Its creation time is that of the wording that it replaced.
        changed = until or self._bank.units[name].row.get("updated_at")
        now.written_at, now.time_basis = written(changed).values()
        return self._earlier[name, text]

    def _claim(self, path: str, name: str, row: Row) -> Claim:
        kind = type_of(row)
        view = layout.OBSERVATIONS if kind == "observation" else layout.FACTS
        text, details = statement(row["text"])
        claim = self._out.claim(
            self._out.use(view, **self._settings),
            path,
            text,
            native_id=row.get("id") if row.get("invalidated_at") else name,
            kind=kind or None,
            note=details or None,
            event_time=to_utc(row.get("occurred_start") or row.get("mentioned_at")),
            **written(row.get("edited_at") or row.get("created_at") or row.get("updated_at")),
        )
        if row.get("invalidated_at") or row.get("state") == "invalidated":
            claim.status, claim.reach = "historical", "stored"
            claim.note = f"Invalidated. {as_text(row.get('invalidation_reason'))}".strip()
        return claim

    def _cite_sources(self, claim: Claim, row: Row) -> None:
        bank, cite = self._bank, self._out.cite
        if document := as_text(row.get("document_id")):
            deleted = bank.has_every_document and document not in bank.documents
            problem = f"Its document, {document}, was deleted." if deleted else None
            saved = bank.documents.get(document)
            # An edited fact is the editor's word, and no longer the document's.
            whole = bool(saved and saved.row.get("original_text")) and not row.get("edited_at")
            if message := self._unattributed.get(document):
                cite(claim, "message", message, whole=whole)
            else:
                cite(claim, "session", document, problem=problem, whole=whole)
        for name in map(str, as_list(row.get("source_memory_ids") or row.get("source_fact_ids"))):
            if source := self.claims.get(name):
                cite(claim, "claim", source.id)
            else:
                gone = "A fact that it was drawn from was deleted."
                cite(claim, "claim", name, problem=gone if "world" in bank.complete else None)


def statement(text: str) -> tuple[str, str]:
    """A fact's text, and the details that Hindsight appends to it."""
    said, *details = _SUFFIX.split(text.strip(), maxsplit=1)
    return said, "".join(details).replace(" | ", "; ")


def written(value: object) -> dict[str, Any]:
    time = to_utc(value)
    return {"written_at": time, "time_basis": "logged" if time else None}
