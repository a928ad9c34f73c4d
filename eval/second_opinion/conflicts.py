"""A judge reads all standing memory for entries that cannot both be true."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from math import comb

from memlens.analysis.copies.search import texts_of
from memlens.language.sentences import count, listed
from memlens.records import Claim
from memlens.store.snapshot import Snapshot

from ..answering.answerers import Answerer
from .inquiry import Fields, Inquiry, Report, as_json, quoted, reason_in

# Characters of memory in one request. Ollama and llama.cpp start with a small context.
ROOM, SMALL_ROOM = 40_000, 8_000
MOST_REQUESTS = 30
_NUMBERING = len('"n": 1000, , ')

# The entries that travel together. Two parts fill a request.
_Part = tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class Conflict:
    memories: tuple[Claim, ...]
    quotes: tuple[str, ...] = field(compare=False)
    why: str = field(compare=False)


class Conflicts(Inquiry[Conflict]):
    task = (
        "You audit an AI assistant's memory. Find the pairs of entries that cannot both be true "
        "now. Entries about different people, things or times do not conflict, nor does an entry "
        "that only adds detail or an exception. The list may be empty."
    )
    form = (
        '{"conflicts": [{"first": 1, "first_quote": "...", "second": 2, "second_quote": "...", '
        '"why": "one sentence"}]}, where first and second are the entries\' n.'
    )
    holds = "entries of the memory that every chat may be given, with file names and headings"
    lists = "conflicts"

    def __init__(self, snapshot: Snapshot, judge: Answerer) -> None:
        texts = texts_of(snapshot)
        reaching = [memory for memory in texts.held.exposed if memory.may_reach]
        # Where it is not known what loads, any of it may be in every chat.
        self.standing = [memory for memory in reaching if memory.reach != "retrievable"]
        self._others = len(reaching) - len(self.standing)
        shown = {
            m: {"file": m.path, "under": texts.titles(m), "text": m.text} for m in self.standing
        }
        sizes = {memory: len(as_json(entry)) + _NUMBERING for memory, entry in shown.items()}
        room = SMALL_ROOM if judge.name in ("ollama", "llama.cpp") else ROOM
        self._sessions = [_parts(own, sizes, room) for own in _given_together(self.standing)]
        # Every part is read once before any is read twice.
        planned = chain(*map(_cover, self._sessions), *map(_other_pairs, self._sessions))
        self._requests = list(islice(planned, MOST_REQUESTS))
        self.materials = [
            {"entries": [{"n": n} | shown[m] for n, m in enumerate(chain(*parts), start=1)]}
            for parts in self._requests
        ]

    def summary(self, report: Report[Conflict] | None = None) -> str:
        """A sentence on what there is to read and, given a report, on what the judge found."""
        entries = f"{count(len(self.standing), 'entry', 'entries')} may be in every chat."
        if not self.materials:
            entries += " There is nothing for a judge to compare."
        elif report and report.answered:
            named = (
                count(len(report.judgements), "conflict") if report.judgements else "no conflict"
            )
            entries += f" {report.model} names {named} among those that it read, and may be wrong."
        others = count(self._others, "entry", "entries")
        return entries + f" Not sent: {others} that a chat has to retrieve." * bool(self._others)

    def _read(self, number: int, said: Fields, model: str) -> Conflict | None:
        entries = {str(n): m for n, m in enumerate(chain(*self._requests[number]), start=1)}
        sides = {
            memory: quote
            for side in ("first", "second")
            if (memory := entries.get(str(said.get(side))))
            if (quote := quoted(said, f"{side}_quote", memory.text))
        }
        pair = tuple(memory for memory in entries.values() if memory in sides)
        return Conflict(pair, tuple(sides[m] for m in pair), reason_in(said)) if pair[1:] else None

    def _left_out(self, report: Report[Conflict]) -> list[str]:
        done = [self._requests[number] for number in report.answered]
        read = {memory for parts in done for memory in chain(*parts)}
        gaps = []
        # An entry that is alone in its session has nothing to conflict with.
        paired = {m for own in _given_together(self.standing) for m in own}
        if unread := [m for m in self.standing if m in paired and m not in read]:
            paths = list(dict.fromkeys(memory.path for memory in unread))
            more = [count(len(paths) - 5, "more file")] if paths[5:] else []
            entries = count(len(unread), "entry", "entries")
            gaps.append(f"Not read: {entries}, in {listed([*paths[:5], *more])}.")
        seen, apart, pairs = {part for parts in done for part in parts}, 0, 0
        for own in self._sessions:
            sizes = [len(part) for part in own if part in seen]
            met = sum(len(p[0]) * len(p[1]) for p in set(done) if p[1:] and set(p) <= set(own))
            pairs += comb(sum(sizes), 2)
            apart += comb(sum(sizes), 2) - sum(comb(size, 2) for size in sizes) - met
        if apart:
            gaps.append(
                f"Not compared: {apart:,} of the {pairs:,} pairs of entries that were read. Memory "
                "is too large for one request, and no answered request held both."
            )
        return gaps


def _given_together(memories: list[Claim]) -> list[list[Claim]]:
    """The groups of memories that one session can get: never two profiles' or two projects'."""
    keys = dict.fromkeys((memory.owner, memory.project) for memory in memories)
    groups = [
        [m for m in memories if m.owner in (owner, None) and m.project in (project, None)]
        for owner, project in keys
    ]
    sets = list(map(set, groups))
    return [own for own in groups if own[1:] and not any(map(set(own).__lt__, sets))]


def _parts(memories: list[Claim], sizes: dict[Claim, int], room: int) -> list[_Part]:
    if sum(sizes[memory] for memory in memories) <= room:
        return [tuple(memories)]
    parts: list[list[Claim]] = []
    left = 0
    # An entry that is too long is left out, and said to be, since a cut one could mislead.
    for memory in (memory for memory in memories if sizes[memory] <= room // 2):
        if sizes[memory] > left:
            parts.append([])
            left = room // 2
        parts[-1].append(memory)
        left -= sizes[memory]
    return list(map(tuple, parts))


def _cover(parts: list[_Part]) -> list[tuple[_Part, ...]]:
    if not parts[1:]:
        return [(part,) for part in parts]
    # An odd last part goes with the one before it.
    starts = (min(start, len(parts) - 2) for start in range(0, len(parts), 2))
    return [(parts[start], parts[start + 1]) for start in starts]


def _other_pairs(parts: list[_Part]) -> Iterator[tuple[_Part, ...]]:
    covered = set(_cover(parts))
    for gap in range(1, len(parts)):
        yield from (pair for pair in zip(parts, parts[gap:], strict=False) if pair not in covered)
