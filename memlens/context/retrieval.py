"""What a question would bring from one view."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from memlens.context.parts import Part
from memlens.context.standing import list_part
from memlens.context.stored import StoredInputs, prompting_of
from memlens.language.index import WordIndex
from memlens.language.words import keywords
from memlens.prompting import Found, Line, Search
from memlens.records import Claim, View

BY_KEYWORD = Search(
    method="The vendor's own search cannot be run here, so memlens matches keywords."
)
RUNNERS_UP = 5


class SearchableView:
    """A view that can be searched. `others` are in the same store, but cannot be returned."""

    def __init__(
        self, view: View, memories: list[Claim], others: list[Claim], stored: StoredInputs
    ) -> None:
        self.view = view
        self.search = prompting_of(view.layout).searches.get(view.name, BY_KEYWORD)
        self._settings = stored.settings_of(view.layout, view.owner)
        self._stored = stored
        self._returnable = {memory.id for memory in memories}
        # They still count in a vendor's ranking, as words that are common.
        self.memories = memories + others if self.search.index else memories
        self.approximate = not self.search.exact(self._settings)

    def part(self, question: str) -> Part | None:
        hits = [hit for hit in self._find(question).hits if self._is_returnable(hit.number)]
        if not hits:
            return None
        part = list_part(self.view, "retrieved", self.memories, hits)
        return replace(part, method=self.search.method, approximate=self.approximate)

    def passed_over(self, question: str) -> dict[str, str]:
        """Why a memory that matches is not returned, by its id."""
        reasons = self._find(question).passed_over.items()
        return {
            self.memories[number].id: why for number, why in reasons if self._is_returnable(number)
        }

    def _is_returnable(self, number: int) -> bool:
        return self.memories[number].id in self._returnable

    @cached_property
    def _find(self) -> Callable[[str], Found]:
        if self.search.index:
            return self.search.index(list(map(self._stored.entry, self.memories)), self._settings)
        index = WordIndex(keywords(memory.statement) for memory in self.memories)
        return lambda question: self._by_keyword(index, question)

    def _by_keyword(self, index: WordIndex, question: str) -> Found:
        limit = self.view.recall_limit
        ranked = [number for number, _ in index.search(keywords(question), limit + RUNNERS_UP)]
        chosen = ranked[:limit]
        if self.search.whole_records:
            records = {self.memories[number].native_id for number in chosen} - {None}
            same = (n for n, memory in enumerate(self.memories) if memory.native_id in records)
            chosen = sorted({*chosen, *same})
        reason = f"It matches, but only the best {limit} are returned."
        return Found(
            [Line(n, self.view.bullet + self.memories[n].statement) for n in chosen],
            {number: reason for number in ranked if number not in chosen},
        )
