"""Tells what each file of a Hindsight export holds, by its fields."""

from typing import Any, Literal

from memlens.reading.decode import as_mapping
from memlens.reading.export import Export, folder_of, name_of

from ..replies import Row, beside, has, replies, rows_of

# In reading order: where two files hold one record, the first is the fuller.
Kind = Literal[
    "documents",
    "archived observations",
    "units",
    "models",
    "directives",
    "chunks",
    "unit history",
    "model history",
    "recall",
    "reflect",
    "other",
]
_MARKS = (
    *("bank_id", "source_bank_id", "fact_type", "proof_count", "mentioned_at", "based_on"),
    *("source_query", "previous_text"),
)
_KINDS: tuple[tuple[Kind, tuple[str, ...]], ...] = (
    ("model history", ("previous_content", "changed_at")),
    ("documents", ("id", "original_text")),
    ("documents", ("id", "facts", "chunks")),
    ("archived observations", ("source_id", "text", "sources")),
    ("chunks", ("chunk_text", "document_id")),
    ("model history", ("mental_model_id", "changed_at")),
    ("unit history", ("previous_text", "changed_at")),
    ("models", ("source_query", "last_refreshed_at")),
    ("directives", ("content", "is_active", "priority")),
    ("units", ("text", "fact_type")),
    ("units", ("text", "type", "mentioned_at", "state")),
    ("recall", ("id", "text", "type", "mentioned_at")),
    ("reflect", ("text", "based_on")),
    ("documents", ("id", "bank_id", "memory_unit_count")),
    ("other", ("source_bank_id", "archive_type")),
)
ARCHIVES = r".*(bank|hindsight|transfer).*\.zip"
# Its rows hold each webhook's signing secret.
WEBHOOKS = "webhooks.json"


def rows_in(reply: object) -> list[Row]:
    return rows_of(reply) if _is_unit(reply) else rows_of(reply, "items", "results", "history")


def kind_of(reply: Any) -> Kind | None:
    rows = rows_in(reply)
    return next((kind for kind, fields in _KINDS if has(rows, *fields)), None)


def find_files(export: Export) -> list[str]:
    recognised = [path for path, reply in replies(export, *_MARKS, but=WEBHOOKS) if kind_of(reply)]
    archives = [folder_of(path) for path in recognised if _is_manifest(export, path)]
    inside = [path for root in archives for path in export.under(root) if path.endswith(".json")]
    companions = [path for path in beside(export, recognised) if _is_companion(export, path)]
    return sorted({*recognised, *inside, *companions})


def bank_named_in(reply: object) -> str | None:
    rows = [as_mapping(reply), *rows_in(reply)[:1]]
    names = (row.get(field) for row in rows for field in ("bank_id", "source_bank_id"))
    return next((name for name in names if isinstance(name, str)), None)


def _is_unit(reply: object) -> bool:
    """Whether the reply is a single memory, whose `history` is then not a list of rows."""
    return "text" in as_mapping(reply)


def _is_manifest(export: Export, path: str) -> bool:
    return "source_bank_id" in as_mapping(export.json(path))


def _is_companion(export: Export, path: str) -> bool:
    if name_of(path) == WEBHOOKS:
        return True
    start = export.peek(path, 4096)
    marks = ('"bank_id"', '"previous_content"', '"operation_id"', '"canonical_name"')
    return start.strip() == "[]" or any(mark in start for mark in (*marks, '"mental_models"'))
