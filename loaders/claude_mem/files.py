"""Recognises claude-mem's database by its tables, and its data folder by what lies beside it."""

from collections.abc import Iterable

from memlens.reading.database import defines
from memlens.reading.export import Export, folder_of, name_of

FOLDER, DATABASE, SETTINGS = ".claude-mem", "claude-mem.db", "settings.json"


def find_places(export: Export) -> list[str]:
    named = (p for p in export.paths if "claude-mem" in name_of(p).lower() or p in export.loose)
    paths = databases(export, named)
    live = [path for path in paths if name_of(path).lower() == DATABASE]
    folders = tuple(map(folder_of, live))
    # Its own backups lie beside the database or below it, and would double every memory.
    others = [
        p for p in paths if p not in live and (p in export.loose or not p.startswith(folders))
    ]
    return [*live, *others, *(folder for folder in folders if _is_data_folder(export, folder))]


def databases(export: Export, paths: Iterable[str]) -> list[str]:
    return [p for p in paths if defines(export, p, "observations", "project", "created_at_epoch")]


def _is_data_folder(export: Export, folder: str) -> bool:
    settings = export.find(folder + SETTINGS)
    return name_of(folder) == FOLDER or bool(settings and '"CLAUDE_MEM_' in export.peek(settings))
