"""What a snapshot holds, besides its memories, that a session is built from."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from memlens.loaders import layouts
from memlens.prompting import Entry, Prompting, Settings, Source
from memlens.records import Claim, View
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True, eq=False)
class StoredInputs:
    views: list[View] = field(default_factory=list)
    # The files that are sent as they are written, and the memories that each held, by path.
    sources: list[Source] = field(default_factory=list)
    held: dict[str, list[Claim]] = field(default_factory=dict)
    settings: dict[tuple[str, str | None], dict[str, str]] = field(default_factory=dict)
    # Trust and tags, by claim.
    weights: dict[str, tuple[float | None, str | None]] = field(default_factory=dict)

    def settings_of(self, layout: str, owner: str | None) -> Settings:
        return self.settings.get((layout, None), {}) | self.settings.get((layout, owner), {})

    def entry(self, memory: Claim) -> Entry:
        trust, tags = self.weights.get(memory.id, (None, None))
        return Entry(
            text=memory.text,
            context=memory.context,
            kind=memory.kind,
            writer=memory.writer,
            written_at=memory.written_at,
            trust=trust,
            tags=tags,
        )


@cache
def prompting_of(layout: str) -> Prompting:
    """How a layout builds a prompt. The default if its loader's package is no longer installed."""
    return loader.prompting if (loader := layouts().get(layout)) else Prompting()


@per_snapshot
def stored_inputs(snapshot: Snapshot) -> StoredInputs:
    held = inventory(snapshot)
    views = {(view.layout, view.name, view.owner): view for view in held.views}
    sources = [
        Source(view, row["path"], row["text"], row["crlf"], row["byte_order_mark"])
        for row in snapshot.rows("FROM files WHERE view NOTNULL AND text NOTNULL ORDER BY path")
        if (view := views.get((row["layout"], row["view"], row["owner"])))
    ]
    by_path: dict[str, list[Claim]] = {source.path: [] for source in sources}
    for memory in held.memories:
        if memory.line and memory.path in by_path:
            by_path[memory.path].append(memory)
    settings: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    for row in snapshot.rows("FROM settings"):
        settings[row["layout"], row["owner"]][row["name"]] = row["value"]
    weighed = snapshot.rows(
        "SELECT id, trust, tags FROM claims WHERE trust NOTNULL OR tags NOTNULL"
    )
    weights = {row["id"]: (row["trust"], row["tags"]) for row in weighed}
    return StoredInputs(held.views, sources, by_path, dict(settings), weights)
