"""What a session's budget is spent on, and how much of memory reaches it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from memlens.context.builder import ContextBuilder
from memlens.context.parts import Part
from memlens.language.spans import Lines, Span, merged, overlap
from memlens.records import Reach
from memlens.store.snapshot import Snapshot

Spent = Literal["memories", "copies", "outdated", "templates", "junk", "layout"]
SPENT: dict[Spent, str] = {
    "memories": "Distinct memories",
    "copies": "Copies of them",
    "outdated": "Replaced or struck out",
    "templates": "Stock templates",
    "junk": "Junk and logs",
    "layout": "Headings, markup and code",
}
_BY_KIND: dict[str, Spent] = {
    "template": "templates",
    "code": "layout",
    "comment": "layout",
    "label": "layout",
}


def spending(snapshot: Snapshot, parts: list[Part]) -> list[Counter[Spent]]:
    """For each part, the characters of its text by what they hold. They add up to its length."""
    junk = {row["claim"] for row in snapshot.rows("SELECT claim FROM findings WHERE rule = 'junk'")}
    passages: dict[str, list[tuple[str, int, int | None]]] = defaultdict(list)
    for row in snapshot.rows(
        "FROM passages WHERE line NOTNULL AND list_contains(?, path)",
        [[part.path for part in parts if part.is_file] or [""]],
    ):
        passages[row["path"]].append((row["kind"], row["line"], row["end_line"]))
    seen: set[str] = set()
    shares = []
    for part in parts:
        stretches = list(_memory_spans(part, junk, seen))
        lines = Lines(part.block.source.text)
        for kind, line, end_line in passages[part.path] if part.is_file else ():
            stretches.append((lines.region(line, end_line), _BY_KIND.get(kind, "junk")))
        shares.append(_counted(part, stretches))
    return shares


def reach_totals(builder: ContextBuilder) -> dict[Reach, tuple[int, int]]:
    """The memories and characters that have each reach in this session."""
    totals: dict[Reach, tuple[int, int]] = {}
    for memory in (memory for memory in builder.memories if memory.is_held):
        number, size = totals.get(reach := builder.reach(memory), (0, 0))
        totals[reach] = number + 1, size + len(memory.text)
    return totals


def _memory_spans(part: Part, junk: set[str], seen: set[str]) -> Iterator[tuple[Span, Spent]]:
    sent = {memory.id for memory in part.memories}
    for memory in (*part.memories, *part.left_out):
        kind: Spent = "copies" if memory.cluster in seen else "memories"
        if memory.id in junk or memory.status != "current":
            kind = "junk" if memory.id in junk else "outdated"
        elif memory.id in sent:
            seen.add(memory.cluster)
        yield part.spans[memory.id], kind


def _counted(part: Part, stretches: list[tuple[Span, Spent]]) -> Counter[Spent]:
    share: Counter[Spent] = Counter()
    kept, position, left = merged(part.block.kept), 0, len(part.text)
    for (start, end), kind in sorted(stretches):
        size = min(left, overlap((max(start, position), end), kept))
        share[kind] += size
        position, left = max(position, end), left - size
    share["layout"] += left
    return +share
