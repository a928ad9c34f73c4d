"""The links that memlens inferred for a memory, and the person's verdict on each."""

from dataclasses import dataclass

from memlens.importing.importer import reanalyse
from memlens.records import Claim, LinkKind
from memlens.records.conclusions import Verdict
from memlens.reports.method import used_models
from memlens.runtime.progress import Progress, silent
from memlens.store import link_decisions
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_COPIES = 12
QUESTIONS: dict[LinkKind, str] = {
    "source": "Did it come from this?",
    "copy": "Does this say the same?",
    "conflicts": "Does this conflict with it?",
    "supersedes": "Did one of the two replace the other?",
}


@dataclass(frozen=True, slots=True)
class Guess:
    kind: LinkKind
    src: str
    dst: str
    # The end that is not the memory, and its words.
    other: str
    text: str
    verdict: Verdict | None


def guesses(snapshot: Snapshot, memory: Claim) -> list[Guess]:
    """A memory's inferred links. Rejected ones are included, so that a verdict can be undone."""
    rows = snapshot.rows(
        """SELECT kind, src, dst, verdict, passage, if(src = $1, dst, src) AS other
           FROM (FROM links WHERE basis = 'inferred' AND kind != 'copy') FULL JOIN decisions
           USING (kind, src, dst)
           WHERE src = $1 OR (dst = $1 AND kind != 'source') ORDER BY rank, other""",
        [memory.id],
    )
    held = inventory(snapshot)
    decided = {row["other"] for row in rows if row["kind"] == "copy"}
    wordings = {copy.text: copy for copy in held.clusters[memory.cluster][::-1]}
    rows += [
        {"kind": "copy", "src": memory.id, "dst": copy.id, "other": copy.id}
        for copy in list(wordings.values())[::-1][:MOST_COPIES]
        if copy.text != memory.text and copy.id not in decided
    ]
    return [
        Guess(
            kind=row["kind"],
            src=row["src"],
            dst=row["dst"],
            other=row["other"],
            text=row.get("passage") or _text(snapshot, row["other"]),
            verdict=row.get("verdict"),
        )
        for row in rows
    ]


def decide(
    snapshot: Snapshot, guess: Guess, verdict: Verdict | None, progress: Progress = silent
) -> Snapshot:
    """Store the person's verdict, or with None withdraw it, and analyse the snapshot again."""
    link_decisions.record(guess.kind, guess.src, guess.dst, verdict)
    return reanalyse(snapshot, progress, used_models(snapshot))


def _text(snapshot: Snapshot, name: str) -> str:
    if memory := inventory(snapshot).by_id.get(name):
        return memory.text
    rows = snapshot.rows("SELECT text FROM messages WHERE id = ?", [name])
    return str(rows[0]["text"]) if rows else ""
