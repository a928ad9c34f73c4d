"""Pairs the memories that left between two snapshots with those that arrived."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from memlens.analysis.holders import Shortlist, relations
from memlens.judging.judge import Judge
from memlens.language.compare import Relation
from memlens.language.statement import read
from memlens.language.words import keywords, normalise
from memlens.reading.export import name_of
from memlens.records import Claim
from memlens.reports.history.matching import MOST_READ, judge_at_hand, same_owner
from memlens.store.inventory import Inventory

CANDIDATES = 4
# Text that did not change is compared only with what shares this much of its words.
NEARBY = 0.3
# Two entries of one file with this share of their words in common are one entry, edited.
NEAR_COPY = 0.65
# So is one that stands where another stood, with this share of the shorter one's words.
IN_PLACE = 0.5
Pair = tuple[Claim, Claim]
Places = dict[Claim, list[Hashable]]


@dataclass(frozen=True, slots=True)
class Pairing:
    # The same words in the same part of memory.
    kept: list[Pair]
    gone: list[Claim]
    new: list[Claim]
    # The export says that the second is an edit of the first, or their words and places do.
    edits: list[Pair]
    # From an earlier memory to a later one, the closest first. Unrelated pairs are left out.
    relations: dict[Pair, Relation]
    # How many pairs were too many for the reader.
    unread: int
    # It keeps its answers, so asking it again about a pair is free.
    judge: Judge


def wording(memory: Claim) -> str:
    """A key that is equal for texts that differ only in case, spacing and punctuation."""
    return read(memory.text, about=memory.about).key


def wordings(memories: list[Claim]) -> dict[Claim, Hashable]:
    """A key like `wording` for each memory. Only texts with the same letters are parsed."""
    letters = {m: "".join(filter(str.isalnum, normalise(m.text).casefold())) for m in memories}
    texts = Counter(key for key, _ in {(letters[m], m.text) for m in memories})
    return {m: wording(m) if texts[key] > 1 else (m.about, m.text) for m, key in letters.items()}


def pair_up(
    before: Inventory, after: Inventory, removed: list[Claim], replaced: list[Pair]
) -> Pairing:
    """Pair the current memories of `before` with those of `after`.

    `removed` had left memory by `before`. `replaced` is the later export's own (old, new) pairs.
    """
    # An owner's name can come from a folder, so it counts only if both snapshots use it.
    owners = set(before.owners) & set(after.owners)

    def owner(memory: Claim) -> str | None:
        return memory.owner if memory.owner in owners else None

    gone, new = before.current, after.current
    worded = wordings([*gone, *new])
    kept: list[Pair] = []
    places: tuple[Callable[[Claim], Hashable], ...] = (
        lambda memory: memory.view.name,
        lambda memory: name_of(memory.path),
    )
    for place in places:
        old_keys = {m: (owner(m), place(m), m.project, worded[m]) for m in gone}
        new_keys = {m: (owner(m), place(m), m.project, worded[m]) for m in new}
        earlier, later = ({key: m for m, key in keys.items()} for keys in (old_keys, new_keys))
        kept += [(earlier[key], later[key]) for key in earlier if key in later]
        gone = [m for m in gone if old_keys[m] not in later]
        new = [m for m in new if new_keys[m] not in earlier]
    left, arrived = _places(before, gone, worded), _places(after, new, worded)
    pairs = [
        (old, now)
        for old, now in (*_shortlisted(before, after, gone, new, removed), *_in_turn(left, arrived))
        if same_owner(owner(old), owner(now))
    ]
    edits = list(_edits(gone, new, replaced))
    pairs = [*edits, *pairs]
    texts = [(a.statement, b.statement) for a, b in pairs if wording(a) != wording(b)]
    judge = judge_at_hand() if texts else Judge(None)
    verdicts = relations(texts, judge, MOST_READ)
    judged = {(a, b): verdicts.get((a.statement, b.statement), "same") for a, b in pairs}
    related: dict[Pair, Relation] = {
        pair: verdict for pair, verdict in judged.items() if verdict != "unrelated"
    }
    edits += _near_copies(pairs, left, arrived, [*edits, *related])
    unread = max(0, len(verdicts) - MOST_READ) if judge.models else 0
    return Pairing(kept, gone, new, edits, related, unread, judge)


def _shortlisted(
    before: Inventory,
    after: Inventory,
    gone: list[Claim],
    new: list[Claim],
    removed: list[Claim],
) -> Iterator[Pair]:
    by_wording, by_line = defaultdict(list), {}
    for memory in new:
        by_wording[wording(memory)].append(memory)
        by_line[name_of(memory.path), memory.line] = memory
    arrived = Shortlist(new)
    held = Shortlist(memory for memory in after.memories if memory.is_held)
    for old in gone:
        yield from ((old, now) for now in by_wording.get(wording(old), [])[:CANDIDATES])
        yield from ((old, now) for now, _ in arrived.near(old.statement, CANDIDATES))
        # A paraphrase may share no word with what it replaces, but it takes its line.
        if old.line and (now := by_line.get((name_of(old.path), old.line))):
            yield old, now
        yield from ((old, now) for now, _ in held.near(old.statement, CANDIDATES, NEARBY))
    for earlier in (Shortlist(before.current), Shortlist(removed)):
        for now in new:
            yield from ((old, now) for old, _ in earlier.near(now.statement, CANDIDATES, NEARBY))


def _edits(gone: list[Claim], new: list[Claim], replaced: list[Pair]) -> Iterator[Pair]:
    left, arrived = {(m.view.name, wording(m)): m for m in gone}, set(new)
    for old, now in replaced:
        if now in arrived and (earlier := left.get((old.view.name, wording(old)))):
            yield earlier, now
    earlier_ids, later_ids = _by_own_id(gone), _by_own_id(new)
    for key, old in earlier_ids.items():
        # A row number is given out again after a deletion, so it identifies nothing.
        if key in later_ids and not key[1].isdecimal():
            yield old, later_ids[key]


def _places(held: Inventory, changed: list[Claim], worded: dict[Claim, Hashable]) -> Places:
    """Where each changed memory stands: after one unchanged entry, and before another.

    Its line would not do, since an entry that is added above moves it.
    """
    places: Places = {memory: [] for memory in changed}
    sections = defaultdict(list)
    for memory in sorted((m for m in held.current if m.line), key=lambda m: m.line or 0):
        sections[memory.path, memory.context].append(memory)
    for (path, heading), entries in sections.items():
        for step in (1, -1):
            neighbour = None
            for memory in entries[::step]:
                if memory in places:
                    places[memory].append((name_of(path), heading, step, neighbour))
                else:
                    neighbour = worded[memory]
    return places


def _in_turn(gone: Places, new: Places) -> Iterator[Pair]:
    """What left each place, beside what took it. The two may share no word."""
    sides: dict[Hashable, tuple[list[Claim], list[Claim]]] = defaultdict(lambda: ([], []))
    for side, memories in enumerate((gone, new)):
        for memory, places in memories.items():
            for place in places:
                sides[place][side].append(memory)
    for left, arrived in sides.values():
        yield from zip(left, arrived, strict=False)


def _near_copies(
    pairs: list[Pair],
    gone: Places,
    new: Places,
    explained: list[Pair],
) -> list[Pair]:
    """Pair, as edits, entries of one file that share most words, or some words and a place.

    The judge misses these: one allergy in place of another contradicts nothing.
    """
    taken = {memory for pair in explained if pair[0] in gone and pair[1] in new for memory in pair}
    shares = {}
    for old, now in pairs:
        if old in gone and now in new and name_of(old.path) == name_of(now.path):
            ours, theirs = keywords(old.text), keywords(now.text)
            common = len(ours & theirs)
            share = common / max(1, len(ours | theirs))
            is_alike = common >= IN_PLACE * max(1, min(len(ours), len(theirs)))
            if share >= NEAR_COPY or (is_alike and set(gone[old]) & set(new[now])):
                shares[old, now] = share
    edits = []
    for pair in sorted(shares, key=shares.__getitem__, reverse=True):
        if taken.isdisjoint(pair):
            taken.update(pair)
            edits.append(pair)
    return edits


def _by_own_id(memories: list[Claim]) -> dict[tuple[str, str], Claim]:
    keyed = [
        ((memory.view.name, memory.native_id), memory) for memory in memories if memory.native_id
    ]
    uses = Counter(key for key, _ in keyed)
    return {key: memory for key, memory in keyed if uses[key] == 1}
