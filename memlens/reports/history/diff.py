"""Compares two snapshots by meaning: what was lost, changed, added, reworded or moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from memlens.judging.judge import Judge
from memlens.language.junk import is_placeholder
from memlens.language.sentences import shorten
from memlens.language.statement import read
from memlens.language.words import keywords
from memlens.records import REACHES, Claim
from memlens.reports.history.alerts import alerts
from memlens.reports.history.pairing import Pairing, pair_up, wording, wordings
from memlens.reports.history.rewording import LESS, differences
from memlens.reports.labels import REACH
from memlens.store.inventory import by_exposure, inventory
from memlens.store.snapshot import Snapshot

Kind = Literal["lost", "changed", "returned", "added", "reworded", "moved"]
# The most serious first.
TITLES: dict[Kind, str] = {
    "lost": "Lost",
    "changed": "Changed",
    "returned": "Back after removal",
    "added": "Added",
    "reworded": "Reworded",
    "moved": "Moved",
}


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    # The later memory. For a lost one, the earlier.
    memory: Claim
    # What it was before, unless it is lost or added.
    was: Claim | None = None
    note: str | None = None
    # Memories in the later snapshot that still say the old thing.
    survivors: list[Claim] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Diff:
    before: str
    after: str
    alerts: list[str]
    # In the order of `TITLES`, and within a kind those most likely to shape an answer first.
    changes: list[Change]
    unchanged: int

    def of(self, *kinds: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind in kinds]


def diff(before: Snapshot, after: Snapshot, earlier: Sequence[Snapshot] = ()) -> Diff:
    """The changes from `before` to `after`.

    `earlier` snapshots show what had been removed, where the export keeps no log of it.
    """
    old, new = inventory(before), inventory(after)
    known = [memory for snapshot in (before, *earlier) for memory in inventory(snapshot).memories]
    worded = wordings(known)
    current = {(memory.view.name, worded[memory]) for memory in old.current}
    removed = [
        m for m in known if m.view.role != "dreams" and (m.view.name, worded[m]) not in current
    ]
    links = after.rows(
        """SELECT dst, src FROM links WHERE kind = 'supersedes'
           UNION SELECT old_claim, claim FROM writes WHERE outcome = 'applied' ORDER BY ALL"""
    )
    replaced = [
        (new.by_id[row["dst"]], new.by_id[row["src"]])
        for row in links
        if row["dst"] in new.by_id and row["src"] in new.by_id
    ]
    pairing = pair_up(old, new, removed, replaced)
    changes = list(_Sorter(pairing, set(removed), new.memories).changes())
    changes = _checked(changes, pairing.judge)
    # One release of memlens can take for a log what another took for a memory.
    set_aside = {"lost": _passages(after), "added": _passages(before)}
    changes = [
        change
        for change in changes
        if (change.memory.view.name, change.memory.text) not in set_aside.get(change.kind, ())
    ]
    changes += [
        Change("moved", now, then, f"Was “{REACH[then.reach]}”; now “{REACH[now.reach]}”.")
        for then, now in pairing.kept
        if then.reach != now.reach
    ]
    changes.sort(
        key=lambda change: ([*TITLES].index(change.kind), REACHES.index(change.memory.reach))
    )
    lost = [change.memory for change in changes if change.kind == "lost"]
    unchanged = sum(then.reach == now.reach for then, now in pairing.kept)
    warnings = alerts(before, after, lost)
    if pairing.unread:
        left = f"{pairing.unread:,} less alike pairs were compared by words alone"
        warnings.append(f"So much has changed that {left}. Some rewordings may show as lost.")
    return Diff(before.name, after.name, warnings, changes, unchanged)


def _checked(changes: list[Change], judge: Judge) -> list[Change]:
    """The changes, with each rewording that alters the meaning made a change."""
    uses = Counter(memory for change in changes for memory in (change.was, change.memory))
    # Each part of a merge or a split says less than the whole.
    pairs = {
        number: (change.was.statement, change.memory.statement)
        for number, change in enumerate(changes)
        if change.kind == "reworded" and change.was and uses[change.was] == uses[change.memory] == 1
    }
    notes = dict(zip(pairs, differences(list(pairs.values()), judge), strict=True))
    return [
        replace(change, kind="changed", note=note) if (note := notes.get(number)) else change
        for number, change in enumerate(changes)
    ]


def _passages(snapshot: Snapshot) -> set[tuple[str, str]]:
    rows = snapshot.rows("FROM passages WHERE kind NOT IN ('code', 'comment')")
    return {(row["view"], row["text"]) for row in rows}


class _Sorter:
    """Gives each memory that left or arrived its kind of change."""

    def __init__(self, pairing: Pairing, removed: set[Claim], later: list[Claim]) -> None:
        self._pairing = pairing
        self._removed = removed
        self._arrived = set(pairing.new)
        self._kept = dict(pairing.kept)
        self._retired = {(m.view.name, wording(m)): m for m in later if m.status != "current"}
        self._related: dict[tuple[Claim, str], list[Claim]] = defaultdict(list)
        for (old, new), verdict in pairing.relations.items():
            self._related[old, verdict].append(new)
            self._related[new, verdict].append(old)

    def changes(self) -> Iterator[Change]:
        edits: dict[Claim, Claim] = dict(self._pairing.edits)
        explained: set[Claim] = set()
        for old in self._pairing.gone:
            fate = self._fate(old, edits.get(old))
            explained.update(change.memory for change in fate)
            yield from fate
        for new in self._pairing.new:
            if new not in explained and not is_placeholder(new.text):
                yield self._arrival(new)

    def _fate(self, old: Claim, edit: Claim | None) -> list[Change]:
        same, rivals = (self._successors(old, verdict) for verdict in ("same", "conflict"))
        survivors = by_exposure(self._related[old, "same"])
        if edit:
            same, rivals = ([edit], []) if edit in same else ([], [edit])
        # A copy that lands elsewhere must not hide a correction made in place.
        elif rivals and _together(old, rivals[0]) and not (same and _together(old, same[0])):
            same = []
        if same:
            return self._rewordings(old, same)
        if rivals:
            note = (
                "This goes back to what had been removed."
                if self._earlier_life(rivals[0])
                else None
            )
            return [Change("changed", rivals[0], old, note, survivors)]
        retired = self._retired.get((old.view.name, wording(old)))
        note = retired.note if retired else None
        if against := self._related[old, "conflict"]:
            note = f"Memory says otherwise: “{shorten(against[0].text)}”"
        return [Change("lost", old, None, note, survivors)]

    def _successors(self, old: Claim, verdict: str) -> list[Claim]:
        arrivals = (new for new in self._related[old, verdict] if new in self._arrived)
        return sorted(arrivals, key=lambda new: not _together(old, new))

    def _rewordings(self, old: Claim, same: list[Claim]) -> list[Change]:
        first, words = same[0], keywords(old.text)
        if wording(first) == wording(old):
            return [Change("moved", first, old, f"Was in {old.view.title} ({old.path}).")]
        # One memory can be split into several, each of which says a part.
        parts = [new for new in same if keywords(new.text) < words]
        if first not in parts:
            ours, theirs = (read(memory.text).whole.values for memory in (old, first))
            return [
                Change("changed" if ours - theirs and theirs - ours else "reworded", first, old)
            ]
        said = set().union(*(keywords(part.text) for part in parts))
        if len(words - said) * 4 >= len(words):
            others = by_exposure([m for m in self._related[old, "same"] if m not in parts])
            return [Change("changed", part, old, LESS, others) for part in parts]
        return [Change("reworded", part, old) for part in parts]

    def _earlier_life(self, new: Claim) -> Claim | None:
        return next((old for old in self._related[new, "same"] if old in self._removed), None)

    def _arrival(self, new: Claim) -> Change:
        rivals = [self._kept[old] for old in self._related[new, "conflict"] if old in self._kept]
        if former := self._earlier_life(new):
            return Change("returned", new, former, former.note, rivals)
        if rivals:
            return Change("added", new, None, "It contradicts a memory that is kept.", rivals)
        repeats = any(old in self._kept for old in self._related[new, "same"])
        return Change("added", new, None, "It repeats an earlier memory." if repeats else None)


def _together(old: Claim, new: Claim) -> bool:
    return old.view.name == new.view.name
