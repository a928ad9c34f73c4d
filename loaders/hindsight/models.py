"""Mental models, and what has become of their evidence since each was last refreshed."""

from typing import Any

from memlens.language.sentences import count, listed
from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, json_in
from memlens.records import Claim

from ..replies import Row, quotations
from . import layout
from .bank import BankContents
from .units import Units, statement, written

_EVIDENCE_TYPES = ("world", "experience", "observation", "opinion")


def read_models(
    out: Collector, bank: BankContents, units: Units, settings: dict[str, Any]
) -> dict[str, list[Claim]]:
    """Add the mental models, and return each one's current claims by its id."""
    by_model = {}
    for name, (path, row) in bank.models.items():
        if not isinstance(row.get("content"), str):
            problem = (
                f"The mental model “{name}” was saved without its text. List with detail=full."
            )
            out.warn(path, None, problem)
            continue
        view = out.use(layout.MODELS, **settings)
        fields: dict[str, Any] = {"native_id": name, "context": as_text(row.get("name")) or None}
        refreshed = written(row.get("last_refreshed_at"))
        claims = by_model[name] = out.prose(view, path, row["content"], **fields, **refreshed)
        if row.get("is_stale"):
            for claim in claims:
                claim.note = "Hindsight marks this model stale, as it does after any new memory."
        _cite_evidence(out, bank, units, claims, _evidence(row.get("reflect_response")))
        known = {claim.text for claim in claims}
        # A saved history names no model, so it can only be that of a bank's one model.
        unnamed = [c for n, rows in bank.changes.items() if n not in bank.units for c in rows]
        for change in bank.changes.get(name) or (unnamed if len(bank.models) == 1 else []):
            earlier = _nested(change.get("content")) or change
            text = as_text(earlier.get("previous_content"))
            old = out.prose(view, path, text, known, status="historical", **fields)
            known |= {claim.text for claim in old}
            for claim in old:
                claim.reach, claim.note = "stored", "Dropped when the model was refreshed."
            evidence = _evidence(earlier.get("previous_reflect_response"))
            _cite_evidence(out, bank, units, old, evidence)
    return by_model


def _nested(column: object) -> Row:
    """A nested column, which the HTTP export holds as JSON text and the command's as an object."""
    return as_mapping(json_in(column))


def _evidence(response: object) -> list[Row]:
    based_on = as_mapping(_nested(response).get("based_on"))
    return [
        row | {"type": kind}
        for kind in _EVIDENCE_TYPES
        for row in as_list(based_on.get(kind))
        if as_text(as_mapping(row).get("text"))
    ]


def _cite_evidence(
    out: Collector, bank: BankContents, units: Units, claims: list[Claim], evidence: list[Row]
) -> None:
    """Link a model's claims to the evidence that the model cites as a whole, as it read then."""
    sources: list[tuple[str, str]] = []
    fates: dict[str, list[str]] = {"rewritten": [], "deleted or invalidated": []}
    for row in evidence:
        name, text = str(row.get("id")), statement(row["text"])[0]
        source = units.as_it_read(name, text) if name in units.claims else None
        sources.append((source.id if source else name, text))
        if source and source.status == "superseded":
            fates["rewritten"].append(text)
        elif source.status == "historical" if source else row["type"] in bank.complete:
            fates["deleted or invalidated"].append(text)
    changed = [text for texts in fates.values() for text in texts]
    tally = listed([f"{len(texts)} {fate}" for fate, texts in fates.items() if texts])
    cited = count(len(evidence), "memory", "memories")
    problem = f"Its model cites {cited}, with {tally} since its last refresh: {quotations(changed)}"
    changed_words = keywords(" ".join(changed))
    related = [claim for claim in claims if keywords(claim.text) & changed_words] or claims[:1]
    affected = {claim.id for claim in related if changed and claim.status == "current"}
    worded = [(source, keywords(source[1])) for source in sources]
    for claim in claims:
        words = keywords(claim.text)
        own = [source for source, its_words in worded if words & its_words] or sources[:1]
        for target, text in own:
            out.cite(
                claim,
                "claim",
                target,
                quote=text,
                problem=problem if claim.id in affected else None,
            )
