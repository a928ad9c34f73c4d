"""What every session is given, how full its budgets are, and what no session gets."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from memlens.context import MAIN, ContextBuilder, Part, Session, agents_of, stored_inputs
from memlens.language.sentences import count, listed
from memlens.prompting import Fill, total_fill
from memlens.records import Claim, Reach
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Loaded:
    """A file, a list of entries, or all of a session's files together."""

    name: str
    chars: int
    fills: list[Fill]
    caution: str = ""

    @property
    def fullest(self) -> Fill | None:
        return max(self.fills, key=lambda fill: fill.share, default=None)

    @property
    def size(self) -> str:
        if not self.fullest:
            return count(self.chars, "character")
        return f"{listed([fill.figures for fill in self.fills])}, {self.fullest.state}"

    @property
    def warning(self) -> str:
        return f"{self.fullest.consequence if self.fullest else ''} {self.caution}".strip()


@dataclass(frozen=True, slots=True)
class Start:
    """What opens the sessions of one profile or project, or without an owner those of all."""

    owner: str | None
    title: str
    loaded: list[Loaded]

    @property
    def fullness(self) -> float:
        return max((fill.share for file in self.loaded for fill in file.fills), default=0)


@dataclass(frozen=True, slots=True)
class Unloaded:
    """Entries that no session gets, for one reason."""

    paths: list[str]
    entries: int
    reason: str

    def sentence(self, in_full: bool = False) -> str:
        entries = f"{count(self.entries, 'entry', 'entries')} in " if self.entries else ""
        return f"{entries}{some_of(self.paths, in_full)}. {self.reason}".strip()


@dataclass(frozen=True, slots=True)
class Loading:
    # Those of all owners first, and then the fullest.
    starts: list[Start]
    # The number of entries in each part of memory that must be searched or opened.
    on_demand: dict[str, int]
    # The same, where the export does not say whether it loads.
    perhaps: dict[str, int]
    never: list[Unloaded]

    def sentences(self) -> list[str]:
        """What is neither in every session nor in none."""
        kinds = {
            "Loads only when searched or opened": self.on_demand,
            "May load, but the export does not say": self.perhaps,
        }
        opening = [] if self.starts else ["Nothing here is known to load in every session."]
        return opening + [f"{kind}: {_sizes(sizes)}." for kind, sizes in kinds.items() if sizes]


def some_of(paths: list[str], in_full: bool = False) -> str:
    if in_full or len(paths) <= MOST_NAMED:
        return listed(paths)
    return f"{len(paths):,} files, such as {paths[0]}"


@per_snapshot
def loading(snapshot: Snapshot) -> Loading:
    builders = session_builders(snapshot)
    reasons = {name: why for builder in builders for name, why in builder.reasons.items()}
    stored = stored_inputs(snapshot)
    titles = {k: t for b in builders for k, t in agents_of(stored, b.session.owner).items()}
    by_agent: dict[str, list[ContextBuilder]] = defaultdict(list)
    for builder in builders:
        by_agent[titles.get(builder.session.kind or MAIN, "")].append(builder)
    names_owners = len({builder.session.owner for builder in builders}) > 1
    return Loading(
        starts=[s for agent, own in by_agent.items() for s in _starts(own, agent, names_owners)],
        on_demand=_by_view(snapshot, "retrievable"),
        perhaps=_by_view(snapshot, "unknown"),
        never=_never(snapshot, reasons),
    )


@per_snapshot
def session_builders(snapshot: Snapshot) -> list[ContextBuilder]:
    """Each owner's usual session, with only what can open it, since indexing the rest is slow."""
    held, stored = inventory(snapshot), stored_inputs(snapshot)
    by_owner: dict[str | None, list[Claim]] = defaultdict(list)
    for memory in held.memories:
        if memory.path in stored.held or "standing" in (memory.reach, memory.view.reach):
            by_owner[memory.owner].append(memory)
    owners = {*by_owner, *(source.view.owner for source in stored.sources)}
    names: list[str | None] = [*sorted(filter(None, owners))]
    return [
        ContextBuilder(
            by_owner[None] + (by_owner[name] if name else []),
            stored,
            Session(owner=name, kind=kind or None),
        )
        for name in names or [None]
        for kind in [*agents_of(stored, name)] or [""]
    ]


def _starts(builders: list[ContextBuilder], agent: str, names_owners: bool) -> list[Start]:
    session = f"{agent} session".strip()
    sessions = {builder.session.owner: builder.build() for builder in builders}
    sent = {
        owner: list(map(loaded, filter(_is_listed, context.parts)))
        for owner, context in sessions.items()
    }
    first, *others = sent.values()
    shared = [file for file in first if others and all(file in files for files in others)]
    starts = []
    for owner, context in sessions.items():
        if not (own := [file for file in sent[owner] if file not in shared]):
            continue
        if context.total_budget:
            files = [part.block for part in context.parts if part.is_file]
            fill = total_fill(files, context.total_budget)
            own.append(Loaded("Together", sum(block.used for block in files), [fill]))
        whose = f" of “{owner}”" if names_owners and owner else ""
        size = context.standing_size
        starts.append(Start(owner, f"In every {session}{whose}: {count(size, 'character')}", own))
    everyone = [Start(None, f"In the {session}s of every profile or project", shared)]
    return everyone * bool(shared) + sorted(starts, key=lambda start: -start.fullness)


def _is_listed(part: Part) -> bool:
    """Whether it is sent, or would be if a budget had room. A notice of a missing file is not."""
    is_sent = part.delivery == "standing" or part.block.otherwise == "cut"
    return part.delivery != "assumed" and is_sent and part.block.size > 0


def loaded(part: Part) -> Loaded:
    block, fills = part.block, list(part.block.fills)
    if block.budget and not fills:
        over = block.reason or part.view.rule
        fills = [Fill(block.size, block.budget, if_near=part.view.rule, if_over=over)]
    return Loaded(part.path if part.is_file else part.view.title, block.used, fills, block.caution)


def _entries(snapshot: Snapshot) -> Iterator[Claim]:
    return (memory for memory in inventory(snapshot).current if memory.counts_as != "debris")


def _by_view(snapshot: Snapshot, reach: Reach) -> dict[str, int]:
    titles = (
        memory.view.title
        for memory in _entries(snapshot)
        if memory.may_reach and reach == ("retrievable" if memory.reach == "cut" else memory.reach)
    )
    return dict(Counter(titles).most_common())


def _sizes(sizes: dict[str, int]) -> str:
    return listed([f"{title} ({count(n, 'entry', 'entries')})" for title, n in sizes.items()])


def _never(snapshot: Snapshot, reasons: dict[str, str]) -> list[Unloaded]:
    by_reason: dict[str, Counter[str]] = defaultdict(Counter)
    for path, entries, reason in _unloaded_files(snapshot, reasons):
        by_reason[reason][path] += entries
    groups = (Unloaded(list(paths), paths.total(), why) for why, paths in by_reason.items())
    return sorted(groups, key=lambda group: -group.entries)


def _unloaded_files(snapshot: Snapshot, reasons: dict[str, str]) -> Iterator[tuple[str, int, str]]:
    held = inventory(snapshot)
    entries: Counter[tuple[str, str]] = Counter()
    for memory in (m for m in _entries(snapshot) if not m.may_reach):
        rule = memory.view.rule if memory.view.reach == "stored" else None
        entries[memory.path, reasons.get(memory.id) or rule or memory.note or ""] += 1
    yield from ((path, number, reason) for (path, reason), number in entries.items())
    # A file can hold text and no entry, as a diary or a stock template does.
    rules = {(v.layout, v.title): v.rule for v in held.views if v.reach == "stored"}
    named = {path for path, _ in entries}
    for file in snapshot.rows(
        """SELECT path, layout, role, reason FROM files
           WHERE reach = 'stored' AND trim(text) != '' AND path ILIKE '%.md' ORDER BY path"""
    ):
        reason = file["reason"] or rules.get((file["layout"], file["role"]))
        if reason and file["path"] not in named:
            yield file["path"], 0, reason
