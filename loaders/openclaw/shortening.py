"""How OpenClaw takes the middle out of a file. It counts in UTF-16 units."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memlens.reading.decode import utf16_length

from ..sending import first_units, last_units
from .releases import LATEST, NOTICE_COUNTED, POLICY_KEPT
from .settings import Release

LONGEST_POLICY_LINE = 240
# With room for less text than this, the notice of the cut is shortened instead.
LEAST_TEXT = 16

_LISTED = re.compile(r"(?:#{1,6}|[-*+]|\d+[.)])\s+\S")
_URGENT = re.compile(
    r"\b(?:must|never|do not|required|scoped|security|secret|credential|before subtree"
    r"|AGENTS\.md)\b|🔴|禁止|嚴禁|不得|絕不|絕對不|切勿",
    re.IGNORECASE,
)
_POLICY_WORD = re.compile(
    r"\b(?:owner|test|validation|command|commit|push|github|pr)\b|必須|務必|一律|紅線", re.I
)


@dataclass(frozen=True, slots=True)
class Shortened:
    text: str
    head: str = ""
    tail: str = ""
    # The lines from the middle that are sent all the same, by number.
    policy_lines: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _PolicyLine:
    lines: list[int]
    text: str
    urgent: bool


def shorten_file(name: str, text: str, room: int, release: Release) -> Shortened:
    if release < NOTICE_COUNTED:
        head, tail = int(room * 0.7), int(room * 0.2)
        return _around(text, head, f"\n{_notice(name, head, tail, utf16_length(text))}\n", tail)
    if name == "AGENTS.md" and release >= POLICY_KEPT:
        return _with_policy(text, room, list(_policy_lines(text, lead_ins=release >= LATEST)))
    return _to_fit(name, text, room)


def _notice(name: str, head: int, tail: int, size: int) -> str:
    return f"\n{_pointer(name)}\n…(truncated {name}: kept {head}+{tail} chars of {size})…\n"


def _pointer(name: str) -> str:
    return f"[...truncated, read {name} for full content...]"


def _around(text: str, head: int, middle: str, tail: int) -> Shortened:
    start, end = first_units(text, head), last_units(text, tail)
    return Shortened(start + middle + end, start, end)


def _to_fit(name: str, text: str, room: int) -> Shortened:
    size = utf16_length(text)
    brief = room - utf16_length(_notice(name, 0, 0, size)) - 2 < LEAST_TEXT

    def middle(head: int, tail: int) -> str:
        if brief:
            return f"[…truncated {head}+{tail}/{size}]"
        return "\n" * (head > 0) + _notice(name, head, tail, size) + "\n" * (tail > 0)

    # The notice states the lengths that depend on its own, so they are settled in rounds.
    head = tail = 0
    for _ in range(3):
        free = max(0, room - len(middle(head, tail)))
        head, tail = free * 3 // 4, free // 4
    while (excess := head + tail + len(middle(head, tail)) - room) > 0 and head + tail:
        head, tail = (head, max(0, tail - excess)) if tail else (max(0, head - excess), 0)
    if not head + tail and len(middle(1, 0)) < room:
        head = 1
    cut = _around(text, head, middle(head, tail), tail)
    return Shortened(first_units(cut.text, room), cut.head, cut.tail)


def _with_policy(text: str, room: int, policies: list[_PolicyLine]) -> Shortened:
    """Shorten AGENTS.md, which also keeps the lines that look like policy."""
    head, tail, share = int(room * 0.45), int(room * 0.15), int(room * 0.35)
    while True:
        chosen = _chosen(policies, share)
        digest = "\n".join(policy.text for policy in chosen)
        omitted = len(policies) - len(chosen) if share else 0
        kept = f"{head}+policy {utf16_length(digest)}+{tail}"
        start, end = first_units(text, head), last_units(text, tail)
        lines = (
            start,
            _pointer("AGENTS.md"),
            digest and f"[Policy digest from AGENTS.md]\n{digest}",
            f"[...{omitted} more policy lines omitted...]" if omitted else "",
            f"…(truncated AGENTS.md: kept {kept} chars of {utf16_length(text)})…",
            end,
        )
        whole = "\n".join(filter(None, lines))
        excess = utf16_length(whole) - room
        if excess <= 0 or not (tail or head > 1 or share):
            numbers = [number for policy in chosen for number in policy.lines]
            return Shortened(first_units(whole, room), start, end, numbers)
        if tail:
            tail = max(0, tail - excess)
        elif head > 1:
            head = max(1, head - excess)
        else:
            share = max(0, share - excess)


def _policy_lines(text: str, lead_ins: bool) -> Iterator[_PolicyLine]:
    before: list[tuple[int, str]] = []
    for number, written in enumerate(text.split("\n"), start=1):
        line = " ".join(written.split())
        if utf16_length(line) > LONGEST_POLICY_LINE:
            line = f"{first_units(line, LONGEST_POLICY_LINE - 1)}…"
        urgent = bool(_URGENT.search(line))
        if not line or (lead_ins and line.startswith(("```", "~~~"))):
            before = []
        elif urgent or _LISTED.match(line) or _POLICY_WORD.search(line):
            own, before = dict([*before, (number, line)]), []
            yield _PolicyLine(list(own), "\n".join(own.values()), urgent)
        elif lead_ins:
            before = [(number, line)]


def _chosen(policies: list[_PolicyLine], room: int) -> list[_PolicyLine]:
    chosen, used = [], -1
    for policy in sorted(policies, key=lambda policy: not policy.urgent):
        if used + (size := utf16_length(policy.text) + 1) <= room:
            chosen.append(policy)
            used += size
    return sorted(chosen, key=lambda policy: policy.lines)
