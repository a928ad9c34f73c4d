"""A snapshot's claims as objects, for the reports, the context builder and the eval."""

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property

from memlens.aliases import Aliases
from memlens.conclusions import Alias
from memlens.language.index import WordIndex
from memlens.language.sentences import said_of
from memlens.language.statement import Cast, find_cast
from memlens.language.words import keywords, normalise
from memlens.records import (
    MAY_REACH,
    REACHES,
    Basis,
    Origin,
    Reach,
    Status,
    TimeBasis,
    TrailEnd,
    View,
)
from memlens.remembering import per_snapshot
from memlens.store.snapshot import Snapshot

# A chart of more views than this cannot be read, so then all owners' are shown together.
MOST_VIEWS = 20


# Never changed, but not frozen, which would make a big export twice as slow to open.
@dataclass(eq=False)
class Memory:
    """A row of the `claims` table, with its view."""

    id: str
    view: View
    path: str
    text: str
    reach: Reach
    native_id: str | None = None
    line: int | None = None
    end_line: int | None = None
    origin: Origin = "unknown"
    status: Status = "current"
    trail_end: TrailEnd = "none"
    cluster: str = ""
    evidence: str | None = None
    basis: Basis | None = None
    confirmed: bool = False
    event_time: datetime | None = None
    written_at: datetime | None = None
    written_after: datetime | None = None
    ended_at: datetime | None = None
    ended_by: bool = False
    time_basis: TimeBasis | None = None
    kind: str | None = None
    context: str | None = None
    about: str | None = None
    writer: str | None = None
    project: str | None = None
    note: str | None = None
    recheck: str | None = None

    @property
    def owner(self) -> str | None:
        return self.view.owner

    @property
    def place(self) -> str:
        if self.line:
            return f"{self.path}, line {self.line}"
        numbered = self.native_id and self.native_id.isdecimal()
        return f"{self.path}, no. {self.native_id}" if numbered else self.path

    @property
    def may_reach(self) -> bool:
        """A model can be given it, with nothing in its text to say that it is out of date."""
        return self.reach in MAY_REACH and self.status != "historical"

    @property
    def is_held(self) -> bool:
        """It is in the export's files today, not merely known from a log of earlier wording."""
        return self.status == "current" or self.reach != "stored" or self.line is not None

    @cached_property
    def statement(self) -> str:
        """The text, with whom it describes or its heading if it means little without them."""
        is_fragment = len(self.text) < 30 and self.text.count(" ") < 2 and ":" not in self.text
        is_fragment &= not (self.text.startswith(("Is ", "Has ")) or "/" in (self.context or ""))
        lead = self.about or (self.context if is_fragment and self.text[-1] not in ".。" else None)
        return said_of(lead, self.text)

    @cached_property
    def words(self) -> set[str]:
        return keywords(self.statement)


class Inventory:
    def __init__(
        self, views: list[View], memories: list[Memory], aliases: Aliases | None = None
    ) -> None:
        self.views = views
        self.memories = memories
        self.aliases = aliases or Aliases()
        self.by_id = {memory.id: memory for memory in memories}
        self.clusters: dict[str, list[Memory]] = defaultdict(list)
        self.exposed = by_exposure(memories)
        for memory in self.exposed:
            self.clusters[memory.cluster].append(memory)

    @cached_property
    def owners(self) -> list[str]:
        return sorted({view.owner for view in self.views if view.owner})

    @cached_property
    def current(self) -> list[Memory]:
        return [memory for memory in self.memories if memory.status == "current"]

    @cached_property
    def titles(self) -> list[str]:
        """Of the views that hold a memory."""
        return list(dict.fromkeys(self.title(memory.view) for memory in self.memories))

    @cached_property
    def paths(self) -> list[str]:
        return sorted({memory.path for memory in self.memories})

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(memory.words for memory in self.memories)

    @cached_property
    def spellings(self) -> list[str]:
        """For each memory, what a search looks for typed words in."""
        return [normalise(f"{m.statement} {m.path}").casefold() for m in self.memories]

    @cached_property
    def cast(self) -> Cast:
        return self.cast_among(self.memories)

    def cast_among(self, memories: list[Memory]) -> Cast:
        """The person, and the other names that some of the memories use."""
        return find_cast(
            (memory.text for memory in self.memories if memory.view.about_person),
            {memory.text for memory in memories},
            (view.person for view in self.views if view.person),
        )

    def title(self, view: View) -> str:
        """A view's name for a person, with whose it is if the export has a few owners."""
        return f"{view.title} ({view.owner})" if view.owner and self._names_owners else view.title

    def of_owner(self, owner: str) -> "Inventory":
        views = [view for view in self.views if view.owner in (owner, None)]
        memories = [memory for memory in self.memories if memory.owner in (owner, None)]
        return Inventory(views, memories, self.aliases.of_owner(owner))

    @cached_property
    def _names_owners(self) -> bool:
        filled = {id(memory.view) for memory in self.memories}
        return len(self.owners) > 1 and len(filled) <= MOST_VIEWS


def by_exposure(memories: list[Memory]) -> list[Memory]:
    """Those most likely to shape an answer first."""
    return sorted(memories, key=lambda one: (one.status != "current", REACHES.index(one.reach)))


@per_snapshot
def inventory(snapshot: Snapshot) -> Inventory:
    views = [View(**row) for row in snapshot.rows("FROM views ORDER BY owner, position")]
    by_key = {(view.layout, view.name, view.owner): view for view in views}
    rest = ", ".join(f'"{column.name}"' for column in fields(Memory)[2:])
    found = snapshot.query(
        f'SELECT id, layout, "view", owner, {rest} FROM claims ORDER BY position'
    )
    memories = [Memory(row[0], by_key[row[1:4]], *row[4:]) for row in found.rows]
    return Inventory(
        views, memories, Aliases(Alias(**row) for row in snapshot.rows("FROM aliases"))
    )
