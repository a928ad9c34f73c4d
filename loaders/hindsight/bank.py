"""Gathers one bank's records from all its files, each record once."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple, get_args

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import name_of
from memlens.records import View, stable_id

from ..replies import Listing, Row
from . import layout
from .files import WEBHOOKS, Kind, kind_of, rows_in

_VIEW_OF: dict[Kind, View] = {
    "documents": layout.DOCUMENTS,
    "chunks": layout.DOCUMENTS,
    "archived observations": layout.OBSERVATIONS,
    "unit history": layout.OBSERVATIONS,
    "models": layout.MODELS,
    "model history": layout.MODELS,
    "directives": layout.DIRECTIVES,
}


class SavedRow(NamedTuple):
    path: str
    row: Row


@dataclass(slots=True)
class BankContents:
    documents: dict[str, SavedRow] = field(default_factory=dict)
    # Facts and observations, which share one space of ids.
    units: dict[str, SavedRow] = field(default_factory=dict)
    models: dict[str, SavedRow] = field(default_factory=dict)
    directives: dict[str, SavedRow] = field(default_factory=dict)
    # Earlier wordings, by the id of the observation or model.
    changes: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    answers: list[SavedRow] = field(default_factory=list)
    # The types of memory that the export holds all of. Only then does absence mean deletion.
    complete: set[str] = field(default_factory=set)
    has_every_document: bool = False


def gather(out: Collector, paths: list[str]) -> BankContents:
    gatherer = _Gatherer(out)
    readable = [path for path in paths if name_of(path) != WEBHOOKS]
    for path in set(paths) - set(readable):
        out.skip(path, "It holds webhook secrets, so it was not read.", "hindsight")
    kinds = {path: kind_of(out.export.json(path)) or "other" for path in readable}
    for path in sorted(readable, key=lambda path: get_args(Kind).index(kinds[path])):
        if kinds[path] == "other" and not out.export.json_problem(path):
            gatherer.manifest(as_mapping(out.export.json(path)))
            out.skip(path, "Settings or bookkeeping, which hold no memory.", "hindsight")
            continue
        with out.reading(path, _VIEW_OF.get(kinds[path], layout.FACTS)) as file:
            file.chars = out.export.members[path].size
            if problem := out.export.json_problem(path):
                raise DamagedFileError(problem)
            gatherer.add(path, kinds[path], out.export.json(path))
    return gatherer.finish()


def type_of(row: Row) -> str:
    return as_text(row.get("fact_type") or row.get("type"))


class _Gatherer:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._bank = BankContents()
        self._listings: dict[str, Listing] = defaultdict(Listing)
        self._counted: Row = {}
        self._disagreeing: str | None = None

    def manifest(self, manifest: Row) -> None:
        if manifest.get("archive_type") == "bank":
            self._counted = {name: n for name, n in manifest.items() if isinstance(n, int)}

    def add(self, path: str, kind: Kind, reply: Any) -> None:
        bank, rows = self._bank, rows_in(reply)
        if kind in ("documents", "models", "directives"):
            table = {"documents": bank.documents, "models": bank.models}.get(kind, bank.directives)
            self._listings[kind].add(path, reply, rows)
            for row in rows:
                self._keep(table, path, row.get("id") or row.get("name"), row)
                self._add_facts(path, row)
        elif kind in ("units", "archived observations", "recall"):
            self._add_units(path, kind, reply, rows)
        elif kind == "chunks":
            rows.sort(key=lambda row: row.get("chunk_index") or 0)
            text = "\n".join(as_text(row.get("chunk_text")) for row in rows)
            self._keep(bank.documents, path, rows[0]["document_id"], {"chunk_text": text})
        elif kind == "reflect":
            bank.answers.append(SavedRow(path, reply))
            for row in as_list(as_mapping(reply["based_on"]).get("memories")):
                self._keep(bank.units, path, row.get("id"), row)
        else:
            for row in rows:
                named = row.get("mental_model_id") or as_mapping(reply).get("id")
                bank.changes[str(named or PurePosixPath(path).stem)].append(row)

    def finish(self) -> BankContents:
        bank, listings = self._bank, self._listings
        types = [type_of(row) for _, row in bank.units.values() if not row.get("invalidated_at")]
        observations = types.count("observation")
        if self._counted and len(types) - observations >= self._counted.get("fact_count", 0):
            bank.complete |= {"world", "experience"}
        if self._counted and observations >= self._counted.get("observation_count", 0):
            bank.complete.add("observation")
        if listings["memories"].is_complete:
            listed = {
                type_of(bank.units[name].row)
                for name in listings["memories"].ids & bank.units.keys()
            }
            # A list of one type may have been filtered to it.
            bank.complete |= {"world", "experience", "observation"} if len(listed) > 1 else listed
        bank.has_every_document = listings["documents"].is_complete
        for name, listing in listings.items():
            listing.warn_if_cut_short(self._out, name, "hindsight")
        if self._disagreeing:
            advice = "Import one moment's export at a time; the first wording read was kept."
            self._out.warn(self._disagreeing, None, f"Files word one record differently. {advice}")
        return bank

    def _add_facts(self, path: str, document: Row) -> None:
        for index, fact in enumerate(map(as_mapping, as_list(document.get("facts")))):
            fact.setdefault("source_id", f"{document.get('id')}#{index}")
            row = fact | {"document_id": document.get("id")}
            self._keep(self._bank.units, path, fact["source_id"], row)

    def _add_units(self, path: str, kind: Kind, reply: Any, rows: list[Row]) -> None:
        if kind == "units":
            invalidated = all(row.get("invalidated_at") for row in rows)
            self._listings["invalidated facts" if invalidated else "memories"].add(
                path, reply, rows
            )
        for row in rows:
            name = row.get("id") or row.get("source_id")
            if kind == "archived observations":
                sources = [
                    self._fact_at(as_mapping(source)) for source in as_list(row.get("sources"))
                ]
                row = row | {"fact_type": "observation", "source_memory_ids": sources}
            if row.get("invalidated_at"):
                # The zip gives an invalidated fact no id.
                row = row | {"id": name}
                name = stable_id("", row.get("document_id"), row.get("text"))
            self._keep(self._bank.units, path, name, row)

    def _fact_at(self, source: Row) -> str:
        document = self._bank.documents.get(source.get("document_id", ""))
        index = source["fact_index"]
        facts = as_list(document.row.get("facts")) if document else []
        missing = f"{source.get('document_id')}#{index}"
        return str(facts[index]["source_id"]) if 0 <= index < len(facts) else missing

    def _keep(self, table: dict[str, SavedRow], path: str, name: object, row: Row) -> None:
        if name is None:
            return
        kept = table.setdefault(str(name), SavedRow(path, {})).row
        for key, value in row.items():
            if kept.get(key) in (None, "", []):
                kept[key] = value
            elif key in ("text", "content") and value and value != kept[key]:
                self._disagreeing = path
