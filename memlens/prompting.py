"""How a vendor builds a session. See docs/contributing/vendors.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from memlens.language.spans import Span
from memlens.records import Reach, View

Settings = Mapping[str, str]

# A setting that any loader can record: the projects that an owner has joined, one to a line.
PROJECTS = "projects"
# Another: the layout that keeps more of this owner's memory, whether or not the export has it.
PROVIDER = "provider"
# Another, which may be repeated: something that the check-up cannot tell from this export.
UNCHECKED = "unchecked"
# Before the name of one of `Prompting.agents`: JSON that gives a view for each of its paths.
AGENT_FILES = "files of "
NEARLY_FULL = 0.9


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    """The session to rebuild. What is left out comes from the export, or the vendor's defaults."""

    owner: str | None = None
    kind: str | None = None
    version: str | None = None
    # In characters: for each file, and for all of them together.
    budget: int | None = None
    total_budget: int | None = None
    project: str | None = None
    day: date | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or a view's entries laid out as one text."""

    view: View
    path: str
    text: str
    crlf: bool = False
    byte_order_mark: bool = False


@dataclass(frozen=True, slots=True)
class Fill:
    """How much of one budget is taken, as the vendor counts."""

    size: int
    budget: int
    unit: str = "characters"
    # Sentences on what follows when it is nearly full, and when it is exceeded.
    if_near: str = ""
    if_over: str = ""

    @property
    def share(self) -> float:
        return self.size / self.budget

    @property
    def percent(self) -> int:
        """Rounded, but 100 only if nothing more fits."""
        return min(round(self.share * 100), 99 if self.size < self.budget else self.size * 100)

    @property
    def is_tight(self) -> bool:
        return self.share >= NEARLY_FULL

    @property
    def is_over(self) -> bool:
        return self.size > self.budget

    @property
    def figures(self) -> str:
        return f"{self.size:,} of {self.budget:,} {self.unit}"

    @property
    def state(self) -> str:
        return "over its budget" if self.is_over else f"{self.percent}% full"

    @property
    def consequence(self) -> str:
        return self.if_over if self.is_over else self.if_near if self.is_tight else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Block:
    """What a session is given of one source."""

    source: Source
    # As the model gets it, with its heading and any notice of a cut. Empty if nothing is sent.
    text: str = ""
    # The stretches of the source's text that it holds.
    kept: Sequence[Span] = ()
    # As the vendor counts: the source's length, what it takes of a budget, and that budget.
    size: int = 0
    used: int = 0
    budget: int | None = None
    # Why any of it is left out or over its budget, and what that leaves of its reach. Without a
    # reason, nothing counts as cut.
    reason: str | None = None
    otherwise: Reach = "cut"
    # Each limit on it. Without these, `size` is measured against `budget`.
    fills: Sequence[Fill] = ()
    # Why it should not be sent any more, for the check-up.
    caution: str = ""


@dataclass(frozen=True, slots=True)
class Opening:
    """The blocks that open a session, in order."""

    blocks: list[Block]
    # What had to be assumed, and what the text cannot show.
    notes: list[str] = field(default_factory=list)
    total_budget: int | None = None
    separator: str = "\n\n"


def total_fill(blocks: Sequence[Block], budget: int) -> Fill:
    """How much a session's files ask of the budget that they share."""
    paid = [block for block in blocks if block.otherwise == "cut"]
    asked = sum(min(b.size, b.budget or b.size) if b.reason else b.used for b in paid)
    return Fill(
        asked if asked > budget else sum(block.used for block in paid),
        budget,
        if_near="The files that load last are about to be cut.",
        if_over="The files that load last are cut.",
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A memory or a message, as the vendor's list or search sees it."""

    text: str
    # Its heading, or for a message its session.
    context: str | None = None
    kind: str | None = None
    writer: str | None = None
    written_at: datetime | None = None
    trust: float | None = None
    tags: str | None = None


class Line(NamedTuple):
    """An entry, by its number, as it is written for the model. `reach` says whether it fits."""

    number: int
    text: str
    reach: Reach = "standing"


class Found(NamedTuple):
    hits: list[Line]
    # Why the search passed over an entry, by its number, where it has a reason of its own.
    passed_over: Mapping[int, str] = {}


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """How a view is searched."""

    # A sentence on the vendor's method, and on how ours differs.
    method: str
    # Indexes the entries, and gives the function that answers a question. Without it, memlens
    # matches keywords.
    index: Callable[[Sequence[Entry], Settings], Callable[[str], Found]] | None = None
    exact: Callable[[Settings], bool] = lambda _settings: False
    # It runs on every message, rather than when the model asks.
    automatic: bool = False
    # A match brings the other statements of its record, which share its `native_id`.
    whole_records: bool = False


class Kind(NamedTuple):
    """A kind of session, with the names of the views that it never gets."""

    title: str
    without: frozenset[str] = frozenset()
    # It gets nothing from the owner's other layouts either, such as a memory provider.
    alone: bool = False
    # What it gets depends on the day that it starts.
    dated: bool = False
    # The kind as it really is, where that depends on the release or the settings.
    varies: Callable[[Settings, Session], "Kind"] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompting:
    # Lays out the files that `send_as_written` marked. A file with no block is left to search.
    opening: Callable[[Sequence[Source], Settings, Session], Opening] | None = None
    # `opening` spends a budget for all files together, as well as one for each.
    has_total_budget: bool = False
    # The files of its standing views are sent as written, with no known budget.
    whole_files: bool = False
    # By view, or the part of its name before a "/": lays out entries that are not sent as a file.
    lists: Mapping[str, Callable[[View, Sequence[Entry], Session], list[Line]]] = field(
        default_factory=dict
    )
    # By view. The search of a view whose role is `conversations` runs on the messages.
    searches: Mapping[str, Search] = field(default_factory=dict)
    # The first is the usual one.
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    # The titles of agents that share a project. Each is a kind of session with its own files.
    agents: Mapping[str, str] = field(default_factory=dict)
    # Releases whose rules differ, with a few words on each.
    versions: Mapping[str, str] = field(default_factory=dict)
