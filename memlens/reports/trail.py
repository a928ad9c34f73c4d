"""One memory's trail: each step back to its source, and the text around both ends."""

from dataclasses import dataclass
from typing import Any

from memlens.records import Citation, Claim, Link, Message, Passage
from memlens.reports import labels
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

TURNS_AROUND = 2
LINES_AROUND = 3


@dataclass(frozen=True, slots=True)
class TrailStep:
    link: Link
    source: Claim | Message | Passage


@dataclass(frozen=True, slots=True)
class Trail:
    memory: Claim
    # The best source, its best source, and so on.
    steps: list[TrailStep]
    # Further sources of the memory itself.
    others: list[TrailStep]
    # Messages that the vendor cites but the export lacks.
    quotes: list[Citation]
    replaces: list[Claim]
    replaced_by: list[Claim]
    # How often the export shows it being sent, cited or read.
    uses: dict[str, int]
    end: str

    @property
    def said(self) -> tuple[Message, str | None] | None:
        """The message at which it ends, and the passage of it, if it ends at one."""
        last = self.steps[-1] if self.steps else None
        if last and isinstance(last.source, Message):
            return last.source, last.link.passage
        return None


def trail(snapshot: Snapshot, memory: Claim) -> Trail:
    own = sources(snapshot, memory.id)
    steps: list[TrailStep] = []
    last, following, seen = memory, own, {memory.id}
    while following and following[0].source.id not in seen:
        steps.append(following[0])
        if not isinstance(source := following[0].source, Claim):
            break
        last, following = source, sources(snapshot, source.id)
        seen.add(source.id)
    changes = replacements(snapshot, memory.id)
    uses = snapshot.rows(
        "SELECT how, count(*) n FROM recalls WHERE claim = ? GROUP BY 1", [memory.id]
    )
    return Trail(
        memory=memory,
        steps=steps,
        others=own[1:],
        quotes=quotes(snapshot, memory.id) or quotes(snapshot, last.id),
        replaces=[old for old, new in changes if new.id == memory.id],
        replaced_by=[new for old, new in changes if old.id == memory.id],
        uses={row["how"]: row["n"] for row in uses},
        end=labels.trail_end(memory.trail_end, snapshot.manifest.messages > 0),
    )


def sources(snapshot: Snapshot, claim: str) -> list[TrailStep]:
    """A claim's direct sources, the best first."""
    held = inventory(snapshot)
    rows = snapshot.rows("FROM links WHERE kind = 'source' AND src = ? ORDER BY rank", [claim])
    return [
        TrailStep(Link(**row), held.by_id.get(row["dst"]) or _record(snapshot, row["dst"]))
        for row in rows
    ]


def replacements(snapshot: Snapshot, claim: str | None = None) -> list[tuple[Claim, Claim]]:
    """Each old memory with the new one, or only the pairs that involve one claim."""
    held = inventory(snapshot)
    query = "FROM links WHERE kind = 'supersedes' AND ($1 IS NULL OR $1 IN (src, dst))"
    return [
        (held.by_id[row["dst"]], held.by_id[row["src"]]) for row in snapshot.rows(query, [claim])
    ]


def quotes(snapshot: Snapshot, claim: str) -> list[Citation]:
    """The distinct quotations that a claim cites from records that the export lacks."""
    rows = snapshot.rows(
        """FROM citations WHERE claim = $1
           AND (kind = 'message' OR (kind = 'claim' AND quote != ''))
           AND target NOT IN (SELECT dst FROM links WHERE src = $1)
           ORDER BY speaker = 'user' DESC NULLS LAST""",
        [claim],
    )
    rows = [row for row in rows if row["target"] not in inventory(snapshot).by_id]
    return [Citation(**row) for row in {row["quote"]: row for row in rows[::-1]}.values()][::-1]


def turns_around(snapshot: Snapshot, message: Message) -> list[Message]:
    """The message with what was said just before and after it."""
    session = """FROM messages WHERE session = $1 AND owner IS NOT DISTINCT FROM $2
                 AND text != '' AND NOT from_memory"""
    rows = snapshot.rows(
        f"""({session} AND position < $3 ORDER BY position DESC LIMIT $4)
            UNION ALL ({session} AND position > $3 ORDER BY position LIMIT $4)""",
        [message.session, message.owner, message.position, TURNS_AROUND],
    )
    return sorted([message, *(Message(**row) for row in rows)], key=lambda turn: turn.position)


def lines_around(snapshot: Snapshot, memory: Claim) -> list[tuple[int, str]]:
    """The numbered lines of its file around a memory. Empty for a row of a database."""
    if not memory.line:
        return []
    first = max(1, memory.line - LINES_AROUND)
    last = min(memory.end_line or memory.line, memory.line + 40) + LINES_AROUND
    rows = snapshot.rows(
        "SELECT string_split(text, chr(10))[?:?] AS lines FROM files WHERE path = ?",
        [first, last, memory.path],
    )
    return list(enumerate(rows[0]["lines"] or [], start=first)) if rows else []


def step_json(step: TrailStep) -> dict[str, Any]:
    source, link = step.source, step.link
    common = {"id": source.id, "basis": link.basis, "score": link.score, "note": link.note}
    common |= {"path": source.path, "line": source.line}
    if isinstance(source, Message):
        said = {"speaker": source.speaker, "time": source.time, "session": source.session}
        text = link.passage or source.text
        return {"type": "message", **common, **said, "native_id": source.native_id, "text": text}
    return {
        "type": "claim" if isinstance(source, Claim) else "passage",
        **common,
        "text": source.text,
    }


def _record(snapshot: Snapshot, name: str) -> Message | Passage:
    if rows := snapshot.rows("FROM messages WHERE id = ?", [name]):
        return Message(**rows[0])
    return Passage(**snapshot.rows("FROM passages WHERE id = ?", [name])[0])
