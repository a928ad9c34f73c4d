"""Recognises RetainDB's files by their fields."""

from typing import Literal

from memlens.reading.database import defines
from memlens.reading.export import Export, folder_of, name_of

Kind = Literal["list", "versions", "store", "queue", "journal"]


def find_files(export: Export) -> list[str]:
    files = [path for path in export.paths if kind_of(export, path)]
    # The local edition's folder also holds Markdown copies of the store, and benchmark reports.
    return [*files, *{folder for folder in map(folder_of, files) if name_of(folder) == ".retaindb"}]


def kind_of(export: Export, path: str) -> Kind | None:
    name = name_of(path).lower()
    if name == "retaindb_queue.db":
        return "queue" if defines(export, path, "pending", "messages_json") else None
    if name.endswith(".json.journal.jsonl"):
        store = export.find(path.removesuffix(".journal.jsonl"))
        return "journal" if store and kind_of(export, store) == "store" else None
    if not export.is_json(path):
        return None
    start = export.peek(path)

    def has(*keys: str) -> bool:
        return all(f'"{key}"' in start for key in keys)

    if has("memory_id", "current_version", "versions"):
        return "versions"
    if has("projects", "memories", "slug") and ('"proj_' in start or has("contextSnapshots")):
        return "store"
    if has("memories", "memory_type", "active") and name == "local-store.json":
        return "store"
    own_fields = has("scope_counts") or has("scope", "document_date", "importance")
    return "list" if has("memories") and own_fields else None
