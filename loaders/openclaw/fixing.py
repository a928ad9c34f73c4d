"""A workspace's Markdown, the comments that belong to an entry, and the lock of its dreaming."""

from memlens.fixing.rules import Fixing, Lock, Syntax
from memlens.reading.export import folder_of, name_of

from . import layout

_ENTRIES = Syntax(
    above=r"\s*<!--\s*(?:openclaw-memory-(?:promotion|lineage):|observed:).*-->\s*$",
)


def _locks(path: str) -> list[Lock]:
    """Dreaming holds this while it promotes notes into MEMORY.md."""
    if name_of(path).lower() != "memory.md":
        return []
    return [Lock(f"{folder_of(path)}memory/.dreams/short-term-promotion.lock", "present")]


FIXING = {
    layout.OPENCLAW.name: Fixing(
        syntax=lambda _view: _ENTRIES,
        locks=_locks,
        generated={
            layout.MEMORY.name: "Dreaming promotes notes into it, so a copy in one can return.",
            layout.RECALL_STORE.name: "OpenClaw fills it from the notes that a search returns.",
        },
    )
}
