"""A snapshot's claims, indexed for the reports, the context builder and the eval."""

from collections import defaultdict
from functools import cached_property

from memlens.language.aliases import Aliases
from memlens.language.index import WordIndex
from memlens.language.statement import People, find_people
from memlens.language.words import keywords, normalise
from memlens.records import (
    REACHES,
    Claim,
    View,
)
from memlens.records.conclusions import Alias
from memlens.store.caching import per_snapshot
from memlens.store.snapshot import Snapshot

# A chart of more views than this cannot be read, so then all owners' are shown together.
MOST_VIEWS = 20


class Inventory:
    def __init__(
        self, views: list[View], memories: list[Claim], aliases: Aliases | None = None
    ) -> None:
        self.views = views
        self.aliases = aliases or Aliases()
        self.by_id = {memory.id: memory for memory in memories}
        self.clusters: dict[str, list[Claim]] = defaultdict(list)
        ranked = by_exposure(memories)
        for memory in ranked:
            self.clusters[memory.cluster].append(memory)
        # What was never saved is no memory, though a finding can name it.
        self.memories = [memory for memory in memories if memory.mark != "unsaved"]
        self.exposed = [memory for memory in ranked if memory.mark != "unsaved"]

    @cached_property
    def owners(self) -> list[str]:
        return sorted({view.owner for view in self.views if view.owner})

    @cached_property
    def current(self) -> list[Claim]:
        return [memory for memory in self.memories if memory.status == "current"]

    @cached_property
    def titles(self) -> list[str]:
        """The titles of the views that hold a memory."""
        return list(dict.fromkeys(self.title(memory.view) for memory in self.memories))

    @cached_property
    def paths(self) -> list[str]:
        return sorted({memory.path for memory in self.memories})

    @cached_property
    def words(self) -> dict[Claim, set[str]]:
        return {memory: keywords(memory.statement) for memory in self.memories}

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words.values())

    @cached_property
    def spellings(self) -> list[str]:
        """For each memory, what a search looks for typed words in."""
        return [normalise(f"{m.statement} {m.path}").casefold() for m in self.memories]

    @cached_property
    def people(self) -> People:
        return self.people_among(self.memories)

    def people_among(self, memories: list[Claim]) -> People:
        """The person, and the other names that some of the memories use."""
        return find_people(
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


def by_exposure(memories: list[Claim]) -> list[Claim]:
    """The memories, with those likeliest to shape an answer first."""
    return sorted(
        memories, key=lambda memory: (memory.status != "current", REACHES.index(memory.reach))
    )


@per_snapshot
def inventory(snapshot: Snapshot) -> Inventory:
    views = snapshot.views()
    aliases = Aliases(Alias(**row) for row in snapshot.rows("FROM aliases"))
    return Inventory(views, snapshot.claims(views), aliases)
