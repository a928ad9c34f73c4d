"""Puts one assistant's session together: what opens it, and what a question adds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from memlens.context.agents import as_given
from memlens.context.choices import checked_session
from memlens.context.files import file_parts
from memlens.context.parts import Context, Part
from memlens.context.retrieval import SearchableView
from memlens.context.standing import cut_to, list_part, standing_list, withheld
from memlens.context.stored import StoredInputs, prompting_of, stored_inputs
from memlens.errors import MemlensError
from memlens.loaders import layouts
from memlens.prompting import PROJECTS, Session
from memlens.records import Claim, Reach, View
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

# Memory whose reach is unknown is given whole up to this size, and searched above it.
ASSUMED_BUDGET = 6_000
ONLY_CLAIMS = (
    "This snapshot keeps only the claims of its files. Import it again for the exact text."
)
NO_KNOWN_BUDGET = (
    "The real budget is not known, so nothing is cut. Give one to see what it would cut."
)
CHOSEN_BUDGET = (
    "The real budget and the way it cuts are not known. memlens cuts lines from the end."
)
_NOT_STANDING: tuple[Reach, ...] = ("retrievable", "unknown", "stored")
_Key = tuple[str, str, str | None]


def context_builder(snapshot: Snapshot, session: Session | None = None) -> "ContextBuilder":
    session = checked_session(snapshot, session or Session())
    memories = (m for m in inventory(snapshot).memories if m.owner in (session.owner, None))
    builder = ContextBuilder(memories, stored_inputs(snapshot), session)
    if session.total_budget and not builder.takes_total_budget:
        raise MemlensError("This export's memory has no budget for all files together.")
    return builder


class ContextBuilder:
    """Builds a session from all of one owner's memories, changed or not.

    With their snapshot's `stored` inputs, files are sent as written and budgets are spent anew.
    """

    def __init__(
        self,
        memories: Iterable[Claim],
        stored: StoredInputs | None = None,
        session: Session | None = None,
    ) -> None:
        self.session = session or Session()
        self.memories, self.stored = as_given(
            list(memories), stored or StoredInputs(), self.session
        )
        # For each memory that this session cannot get, why.
        self.reasons: dict[str, str] = {}
        # Whether a budget for each file, and one for all, would change anything.
        self.takes_budget = self.takes_total_budget = False
        self._reach: dict[str, Reach] = {}
        self._notes: list[str] = []
        self._total: int | None = None
        self._has_chosen_budget = False
        self._always: list[Part] = []
        self.searchable: list[SearchableView] = []
        views = set({_key(m.view): m.view for m in self.memories}.values()) | {
            view for view in self.stored.views if view.owner in (self.session.owner, None)
        }
        self.views = sorted(views, key=lambda view: (view.position, view.layout, view.name))
        self._layouts = list(dict.fromkeys(view.layout for view in self.views))
        for memory in self.memories:
            if memory.project and not self._is_in_project(memory):
                self._reach[memory.id] = "stored"
                self.reasons[memory.id] = f"Only sessions in “{memory.project}” get it."
        for layout in self._layouts:
            if layout and layout not in layouts():
                self._notes.append(
                    f"The loader for “{layout}” is not installed, so its budgets and rules are "
                    "not applied, and a real session may get less."
                )
            self._add_standing(layout)
        self._add_searchable()

    def build(self, question: str | None = None) -> Context:
        retrieved = (
            (searchable.part(question) for searchable in self.searchable) if question else ()
        )
        return Context([*self._always, *filter(None, retrieved)], self._notes, self._total)

    def reach(self, memory: Claim) -> Reach:
        """A memory's reach in this session, which can differ from the one that the tables show."""
        return self._reach.get(memory.id, memory.reach)

    def barred(self, view: View) -> str | None:
        """Why this kind of session never gets a view."""
        for layout in self._layouts:
            kind = prompting_of(layout).kinds.get(self.session.kind or "")
            if kind and kind.varies:
                settings = self.stored.settings_of(layout, self.session.owner)
                kind = kind.varies(settings, self.session)
            if kind and (view.name in kind.without if view.layout == layout else kind.alone):
                return f"This kind of session ({kind.title.lower()}) does not get it."
        return None

    def _is_in_project(self, memory: Claim) -> bool:
        joined = self.stored.settings_of(memory.view.layout, self.session.owner).get(PROJECTS)
        if memory.project == self.session.project:
            return True
        # With no list of members, a view that is sent to its audience is taken at its word.
        return (
            memory.project in joined.split("\n")
            if joined is not None
            else _is_standing(memory.view)
        )

    def _add_standing(self, layout: str) -> None:
        prompting = prompting_of(layout)
        session = (
            self.session
            if self.session.kind in (*prompting.kinds, *prompting.agents)
            else replace(self.session, kind=None)
        )
        opening, parts = file_parts(layout, self.memories, self.stored, session)
        self._notes += opening.notes if parts else []
        self._total = self._total or (opening.total_budget if parts else None)
        in_files = {name for part in parts for name in part.spans} | self._reach.keys()
        lists: dict[View, list[Claim]] = defaultdict(list)
        for memory in self.memories:
            if memory.view.layout == layout and memory.id not in in_files and _is_listed(memory):
                lists[memory.view].append(memory)
        had_files = any(
            held[0].line for view, held in lists.items() if view.name not in prompting.lists
        )
        if prompting.opening and had_files and not parts:
            self._notes.append(ONLY_CLAIMS)
        for view, held in lists.items():
            earlier = sum(part.view.position <= view.position for part in parts)
            parts.insert(earlier, standing_list(view, held, self.stored, session))
        is_unknown = not (prompting.opening or prompting.lists)
        self.takes_budget |= bool(parts)
        self.takes_total_budget |= bool(parts) and (is_unknown or prompting.has_total_budget)
        if prompting.whole_files and not (session.budget or session.total_budget):
            self._notes.append(NO_KNOWN_BUDGET)
        if is_unknown:
            parts = self._within_chosen_budget(parts)
        for part in parts:
            self._add(withheld(part, why) if (why := self.barred(part.view)) else part)

    def _within_chosen_budget(self, parts: list[Part]) -> list[Part]:
        """Spend a budget that the person chose, for a vendor whose own is not known."""
        each, total = self.session.budget, self.session.total_budget
        if not (parts and (each or total)):
            return parts
        self._total, left, fitted = self._total or total, total, []
        self._notes += [] if self._has_chosen_budget else [CHOSEN_BUDGET]
        self._has_chosen_budget = True
        for part in parts:
            room = min(size for size in (each, left) if size is not None)
            reason = f"It has {part.block.size:,} characters, and this budget leaves it {room:,}."
            fitted.append(cut_to(part, room, reason))
            left = None if left is None else left - fitted[-1].block.used
        return fitted

    def _add(self, part: Part) -> None:
        self._always.append(part)
        self._reach |= {m.id: "standing" for m in part.memories if not _is_retired(m)}
        for memory in (memory for memory in part.left_out if not _is_retired(memory)):
            self._reach[memory.id] = part.block.otherwise
            self.reasons[memory.id] = part.block.reason or part.view.rule

    def _add_searchable(self) -> None:
        """Makes each view's other memories searchable, or assumes that a small view is loaded."""
        grouped: dict[tuple[_Key, Reach], list[Claim]] = defaultdict(list)
        barred = {_key(view): self.barred(view) for view in self.views}
        for memory in self.memories:
            if (why := barred[key := _key(memory.view)]) and self.reach(memory) != "standing":
                self._reach[memory.id], self.reasons[memory.id] = "stored", why
            if memory.status != "historical" and memory.is_held:
                grouped[key, self.reach(memory)].append(memory)
        room = ASSUMED_BUDGET
        for view in self.views:
            searched, unknown, others = (grouped[_key(view), reach] for reach in _NOT_STANDING)
            if view.searched:
                searched = searched + grouped[_key(view), "cut"]
            if unknown and (size := sum(len(memory.text) for memory in unknown)) <= room:
                room -= size
                self._always.append(list_part(view, "assumed", unknown))
            else:
                searched = searched + unknown
            if searched:
                self.searchable.append(SearchableView(view, searched, others, self.stored))


def _key(view: View) -> _Key:
    """A view's identity, which is far quicker to hash than the view itself."""
    return view.layout, view.name, view.owner


def _is_standing(view: View) -> bool:
    return view.reach == "standing"


def _is_retired(memory: Claim) -> bool:
    """Whether its file marks it as replaced. Then it is only stored, even if that file is sent."""
    return memory.reach == "stored" and memory.status != "current"


def _is_listed(memory: Claim) -> bool:
    """Whether it belongs in its view's list, even if the list has no room for it."""
    faded = memory.reach == "retrievable" and _is_standing(memory.view) and memory.line is not None
    wanted = memory.reach in ("standing", "cut") or (
        faded and memory.view.name.partition("/")[0] in prompting_of(memory.view.layout).lists
    )
    return wanted and memory.status != "historical"
