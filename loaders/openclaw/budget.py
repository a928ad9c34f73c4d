"""Spends OpenClaw's budgets on the files that open a session."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memlens.language.sentences import count, listed
from memlens.language.spans import Lines, Span
from memlens.prompting import Block, Fill, Session, Source, total_fill
from memlens.reading.collector import Collector
from memlens.reading.decode import utf16_length
from memlens.records import Claim, View

from ..sending import as_on_disk, first_units, mark_cut, plain_length, report_full
from .layout import START_FILES
from .links import NOT_FOLLOWED
from .releases import FIRST_RUN_APART, LATEST, SMALL_BUDGETS, UNTRUSTED, StartLimits, limits_for
from .shortening import LONGEST_POLICY_LINE, Shortened, shorten_file
from .workspaces import Workspace

# With less than this left, OpenClaw sends no further file.
SMALLEST_SHARE = 64
_ASSUMED = "The export does not name its release, so recent defaults are assumed."
_UNREADABLE = "[UNREADABLE: symlink path component not allowed]"
_OWN_PROMPT = re.compile(r"Default heartbeat prompt:\r?\n`[^`\r\n]*HEARTBEAT_OK\.`")


class StartBudget:
    """One session's budget, to be spent on the files in the order of START_FILES."""

    def __init__(self, limits: StartLimits) -> None:
        self.limits = limits
        self._spent: dict[str, int] = {}
        self._stopped = False

    def take(self, source: Source) -> Block:
        name, limits = source.view.kept_in, self.limits
        text = as_on_disk(source).rstrip()
        block = Block(source=source, size=utf16_length(text))
        if reason := limits.withholds(name):
            is_found = limits.searches(name)
            return replace(block, reason=reason, otherwise="retrievable" if is_found else "stored")
        if limits.refuses(name):
            notice = self.miss(source.view) or block
            return replace(notice, source=source, reason=NOT_FOLLOWED, otherwise="stored")
        if limits.distrusts(name):
            return replace(block, reason=UNTRUSTED, otherwise="retrievable")
        self._stopped |= self._left < SMALLEST_SHARE
        room = 0 if self._stopped else min(limits.limit(name), self._left)
        kept = [(0, len(source.text))]
        if block.size > room:
            cut = shorten_file(name, text, room, limits.release) if room else Shortened("")
            text, kept = cut.text, list(_kept(source, cut))
            reason = self._reason(name, block.size, room)
        fill = self._fill(name, block.size)
        block = replace(block, kept=kept, reason=reason, budget=fill.budget, fills=[fill])
        return self._pay(block, text)

    def miss(self, view: View) -> Block | None:
        """Pay for the notice of a missing file, and return it. None if its path is not known."""
        name = view.kept_in
        if self._stopped or not (self.limits.notes_absence(name) and self._path(name) != name):
            return None
        empty = Block(source=Source(view, name, ""))
        if self.limits.refuses(name) and self.limits.release >= LATEST:
            return self._pay(empty, _UNREADABLE)
        block = self._pay(empty, f"[MISSING] Expected at: {self._path(name)}")
        is_dropped = name == "BOOTSTRAP.md" and self.limits.release >= FIRST_RUN_APART
        return None if is_dropped else block

    def _fill(self, name: str, size: int) -> Fill:
        assumed = f" {_ASSUMED}" if self.limits.assumed else ""
        return Fill(
            size,
            self.limits.limit(name),
            if_near=f"OpenClaw is about to leave out its middle.{assumed}",
            if_over=f"OpenClaw leaves out its middle.{assumed}",
        )

    @property
    def _left(self) -> int:
        return self.limits.total - sum(self._spent.values())

    def _pay(self, block: Block, text: str) -> Block:
        name, release, left = block.source.view.kept_in, self.limits.release, self._left
        if utf16_length(text) > left:
            text = first_units(text, left - 1) + "…" if left > 3 else first_units(text, left)
        used = self._spent[name] = utf16_length(text)
        if release >= SMALL_BUDGETS:
            text = re.sub(r"\n{3,}", "\n\n", _OWN_PROMPT.sub("", text))
        if release >= LATEST:
            text = text.replace("\r\n", "\n")
        return replace(block, text=text and f"## {self._path(name)}\n{text}", used=used)

    def _path(self, name: str) -> str:
        folder = self.limits.settings.get("folder", "")
        return folder + ("\\" if "\\" in folder else "/") + name if folder else name

    def _reason(self, name: str, size: int, room: int) -> str:
        limits = self.limits
        reason = f"{name} has {count(size, 'character')}"
        if room == limits.limit(name):
            reason += f" and a budget of {room:,}, so OpenClaw leaves out its middle."
        else:
            largest = sorted(self._spent.items(), key=lambda file: -file[1])
            takers = listed([f"{other} ({spent:,})" for other, spent in largest if spent])
            cause = f"{takers} came first in" if takers else "of"
            share = f"only {room:,}" if room else "none"
            reason += f" and is given {share}, because {cause} a total budget of {limits.total:,}."
        if limits.assumed:
            reason += f" {_ASSUMED}"
        return reason


class MainSessionBudget:
    """A main session's budgets, spent while a workspace's start files are read."""

    def __init__(self, workspace: Workspace) -> None:
        present = [view.kept_in for view in START_FILES if view.kept_in.lower() in workspace.paths]
        self.limits = limits_for(workspace.session_settings(), present, Session())
        self._budget = StartBudget(self.limits)
        self._present = present
        self._waiting = iter(START_FILES)
        self._taken: list[tuple[Block, list[Claim]]] = []

    def spend(self, source: Source, claims: list[Claim]) -> None:
        """Take a file's share, and mark the claims that do not fit in it."""
        for view in self._waiting:
            if view.name == source.view.name:
                mark_cut(block := self._budget.take(source), claims)
                self._taken.append((block, claims))
                return
            if view.kept_in not in self._present:
                self._budget.miss(view)

    def report(self, out: Collector) -> None:
        """Report each file's budget that is nearly full, and the one that they share."""
        for block, claims in self._taken:
            report_full(out, block.source.path, block.fills, claims)
        total = total_fill([block for block, _ in self._taken], self.limits.total)
        # Its card hangs on the first entry, since each file's hangs on its last.
        first = [claim for _, claims in self._taken for claim in claims][:1]
        if not total.is_over:
            report_full(out, "The space that the start files share", [total], first)


def _kept(source: Source, cut: Shortened) -> Iterator[Span]:
    end = len(source.text.rstrip())
    yield 0, plain_length(cut.head)
    yield end - plain_length(cut.tail), len(source.text)
    lines = Lines(source.text)
    for start, stop in map(lines.region, cut.policy_lines):
        yield start, min(stop, start + LONGEST_POLICY_LINE)
