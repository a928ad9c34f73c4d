"""A snapshot at a glance: what is believed, and how much was read."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memlens.language.sentences import count, listed
from memlens.records import PASTED_FILE, PASTED_TITLE, REACHES, Claim, Origin, Reach, ReadWarning
from memlens.store.caching import per_snapshot
from memlens.store.inventory import Inventory, inventory
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot

if TYPE_CHECKING:
    import pandas as pd

    from memlens.loaders import Layout


LIST_PROMPT = (
    "List everything that you have saved or can recall about me, word for word, one item a line. "
    "Start each line with the date on which you saved it, as [YYYY-MM-DD], or with [unknown]. "
    "Do not merge, reword or leave out any item, and write nothing else."
)


@dataclass(frozen=True, slots=True)
class ReadCounts:
    read: int
    skipped: int
    damaged: int
    # The damaged files from which something was read.
    partly: int
    memories: int
    # Earlier wordings of memories, and those that are history.
    former: int
    # Current entries that are not counted as memories.
    instructions: int
    notes: int
    passages: int
    messages: int
    sessions: int
    warnings: list[ReadWarning]

    @property
    def files(self) -> int:
        return self.read + self.skipped + self.damaged

    def sentence(self) -> str:
        parts = [count(self.memories, "current memory", "current memories")]
        if self.former:
            parts.append(count(self.former, "earlier one"))
        conversations = f"{count(self.messages, 'message')} in {count(self.sessions, 'session')}"
        parts.append(conversations if self.messages else "no conversations")
        others = {"skills or instructions": self.instructions, "notes or logs": self.notes}
        apart = [f"{count(n, 'entry', 'entries')} in {kind}" for kind, n in others.items() if n]
        besides = f" Also {listed(apart)}." if apart else ""
        return f"Read {self._extent()}: {listed(parts)}.{besides}"

    def _extent(self) -> str:
        files = count(self.files, "file")
        if self.partly and not self.read:
            return (
                f"part of {files if self.partly == self.files else f'{self.partly:,} of {files}'}"
            )
        return f"{self.read:,} of {files}" + f", and part of {self.partly:,} more" * bool(
            self.partly
        )


@per_snapshot
def reading(snapshot: Snapshot) -> ReadCounts:
    [counts] = snapshot.rows(
        """SELECT (SELECT count(*) FROM files WHERE outcome = 'read') AS read,
                  (SELECT count(*) FROM files WHERE outcome = 'skipped') AS skipped,
                  (SELECT count(*) FROM files WHERE outcome = 'damaged') AS damaged,
                  (SELECT count(*) FROM files WHERE outcome = 'damaged' AND path IN
                   (SELECT path FROM messages UNION SELECT path FROM whole.claims)) AS partly,
                  (SELECT count(*) FROM passages) AS passages,
                  (SELECT count(*) FROM messages) AS messages,
                  (SELECT count(DISTINCT (owner, session)) FROM messages) AS sessions"""
    )
    entries = Counter((m.counts_as, m.status == "current") for m in inventory(snapshot).memories)
    return ReadCounts(
        **counts,
        memories=entries["memory", True],
        former=entries["memory", False],
        instructions=entries["instruction", True],
        notes=entries["note", True],
        warnings=[ReadWarning(**row) for row in snapshot.rows("FROM warnings")],
    )


def products(manifest: Manifest) -> str:
    """What an export holds, as in "ChatGPT, Pasted list"."""
    from memlens.loaders import layout_title

    titles = [layout_title(n) for n in manifest.layouts if n != "plain" or not manifest.plain_views]
    return ", ".join([*titles, *manifest.plain_views])


def is_only_pasted(manifest: Manifest) -> bool:
    return not manifest.sources and products(manifest) == PASTED_TITLE


def takes_a_list(snapshot: Snapshot) -> "list[Layout]":
    """The products here whose export may leave memory out."""
    from memlens.loaders import layouts

    present = (layouts()[name] for name in snapshot.layouts if name in layouts())
    return [layout for layout in present if layout.how_to_list and snapshot.manifest.messages]


def pasted_memories(snapshot: Snapshot) -> int:
    """How many memories the pasted list holds now."""
    return sum(bool(m.line) for m in inventory(snapshot).memories if m.path == PASTED_FILE)


def missing_memory(snapshot: Snapshot) -> "list[Layout]":
    """The products whose chats are here without their memory, which can be pasted in."""
    # Instructions that the person wrote are not what the product has learned.
    learned = snapshot.rows(
        """SELECT DISTINCT c.layout FROM claims c JOIN views v ON v.layout = c.layout
           AND v.name = c."view" WHERE v.role IN ('memory', 'profile', 'summary')
           AND c.status = 'current'"""
    )
    held = {row["layout"] for row in learned}
    return [layout for layout in takes_a_list(snapshot) if held.isdisjoint({layout.name, "plain"})]


def file_table(snapshot: Snapshot) -> "pd.DataFrame":
    return snapshot.sql(
        """SELECT path AS "File", upper(outcome[1]) || outcome[2:] AS "Outcome", role AS "Read as",
                  (SELECT nullif(count(*), 0) FROM whole.claims
                   WHERE path = files.path) AS "Entries",
                  reason AS "Why"
           FROM files ORDER BY outcome, path"""
    )


@per_snapshot
def beliefs(snapshot: Snapshot) -> list[Claim]:
    """One wording of each statement that can reach an answer, those about the person first."""

    def prominence(memory: Claim) -> tuple[bool, int, bool, bool]:
        view, reach = memory.view, REACHES.index(memory.reach)
        return not view.about_person, reach, view.mirrors, view.role != "profile"

    def is_believed(memory: Claim) -> bool:
        return memory.is_in_force and memory.counts_as in ("memory", "note")

    statements = (list(filter(is_believed, own)) for own in inventory(snapshot).clusters.values())
    return sorted((min(live, key=prominence) for live in statements if live), key=prominence)


def remembered(held: Inventory) -> list[Claim]:
    """The memories that the headline counts."""
    return [memory for memory in held.current if memory.counts_as == "memory"]


def by_origin(held: Inventory) -> Counter[Origin]:
    return Counter(memory.origin for memory in remembered(held))


def by_reach(held: Inventory) -> Counter[Reach]:
    return Counter(memory.reach for memory in remembered(held))


def by_view(held: Inventory, most: int) -> dict[str, int]:
    """The largest views, and the rest together."""
    sizes = Counter(held.title(m.view) for m in remembered(held))
    largest = dict(sizes.most_common(most))
    rest = {count(len(sizes) - most, "other place"): sizes.total() - sum(largest.values())}
    return largest | rest if len(sizes) > most else largest
