"""Takes lines out of a text together with what only served them: headings, labels, table heads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set

from memlens.analysis.copies.outline import FRONT_MATTER, ITEM
from memlens.fixing.editing import renumber
from memlens.vendor.fixing import Syntax

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_FENCE = re.compile(r"\s*(```|~~~)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
# It ends in a colon, is all bold, or has no words.
_LABEL = re.compile(r".*[:：][*_]*|(\*\*|__)[^*]+\1|\W*")


class Structure:
    """A text's lines, numbered from 1, and the lines that each stands under."""

    def __init__(self, text: str, syntax: Syntax, held: Set[int], debris: Set[int]) -> None:
        """`held` are the lines of entries. Those in `debris` lead nothing, unless as a heading."""
        self.lines = ["", *text.split("\n")]
        self._syntax, self.held, self._debris = syntax, held, debris
        front = FRONT_MATTER.match(text)
        self.first = front[0].count("\n") + 2 if front else 1
        # Only for lines with content, so not for blank ones, rules and separators.
        self.above: dict[int, tuple[int, ...]] = dict.fromkeys(range(1, self.first), ())
        self.below: dict[int, set[int]] = defaultdict(set)
        # The lines that mean nothing once all under them has gone.
        self._frames: set[int] = set()
        self._labels: dict[int, int] = {}
        self._headings: dict[int, int] = {}
        self._read()
        for number, above in self.above.items():
            for parent in above:
                self.below[parent].add(number)
        tops = [number for number, level in self._headings.items() if level == 1]
        opening = min((number for number in self.above if number >= self.first), default=0)
        # The file's own title, which stays even when nothing else does.
        self.title = opening if tops == [opening] and not syntax.separator else None
        if self.title:
            self._frames -= set(self._heading_at(self.title))

    def extent(self, lines: range) -> set[int]:
        """An entry's lines, with those that its vendor keeps above and below it."""
        start, end, syntax = lines.start, lines.stop, self._syntax
        while syntax.above and re.match(syntax.above, self.lines[start - 1]):
            start -= 1
        while syntax.below and end < len(self.lines) and re.match(syntax.below, self.lines[end]):
            end += 1
        return {*range(start, end), *self._heading_at(lines.start)}

    def nested(self, lines: Set[int]) -> set[int]:
        return {number for line in lines for number in self.below.get(line, ())} - lines

    def emptied(self, gone: Set[int]) -> set[int]:
        """These lines, and the frames that would have nothing left under them."""
        going = set(gone)
        for number in sorted(self._frames - self.held, reverse=True):
            if self.below[number] and self.below[number] <= going:
                going.add(number)
        return going

    def without(self, gone: Set[int]) -> tuple[str, dict[int, int]]:
        """The text without these lines, and the new number of each line that stays."""
        lines = list(self.lines)
        for number in sorted(gone):
            if (item := ITEM.match(lines[number])) and item[2]:
                rest = lines[number + 1 :]
                renumber(rest, item[1], int(item[2]))
                lines[number + 1 :] = rest
        return self._joined(lines, self.above.keys() - gone)

    def excerpt(self, lines: Set[int]) -> str:
        """These lines as they are written, under all that they stand under."""
        own = {n for line in lines & self.above.keys() for n in (line, *self.above[line])}
        return self._joined(self.lines, own)[0].strip("\n")

    def _joined(self, lines: list[str], kept: Iterable[int]) -> tuple[str, dict[int, int]]:
        written: list[str] = []
        places, last = {}, 0
        for number in sorted(kept):
            written += [*self._between(last, number), lines[number]]
            places[number], last = len(written), number
        return "\n".join([*written, *self._between(last, len(lines))]), places

    def _between(self, last: int, following: int) -> list[str]:
        """What is to stand between two lines that stay: the strongest of the gaps there were."""
        gaps: list[list[str]] = [[]]
        for number in range(last + 1, following):
            if number in self.above:
                gaps.append([])
            else:
                gaps[-1].append(self.lines[number])
        if len(gaps) == 1:
            return gaps[0]
        if following == len(self.lines):
            return [""] if last and not self.lines[-1] else []
        if not last:
            return []
        separator = self._syntax.separator
        gap = max(gaps, key=lambda gap: (bool(separator) and separator in gap, any(gap), bool(gap)))
        if separator and separator in map(str.strip, gap):
            return gap
        # A list must not come to stand under another's label, nor a rule underline a sentence.
        label = self._labels.get(last)
        is_adopted = label and label != self._labels.get(following) and not any(gap)
        if is_adopted and ITEM.match(self.lines[following]):
            return ["", "---", ""]
        return ["", *gap] if gap and _RULE.fullmatch(gap[0]) else gap

    def _heading_at(self, number: int) -> tuple[int, ...]:
        if number not in self._headings:
            return ()
        return (number,) if _HEADING.match(self.lines[number]) else (number, number + 1)

    def _read(self) -> None:
        headings: dict[int, tuple[int, ...]] = {}
        parents: list[tuple[int, int]] = []
        table: tuple[int, ...] = ()
        label = 0
        for number in range(self.first, len(self.lines)):
            line, previous = self.lines[number], self.lines[number - 1].strip()
            if number in self.above:
                continue
            if not (words := line.strip()):
                table = ()
                continue
            if words == self._syntax.separator or _RULE.fullmatch(line):
                headings = {} if words == self._syntax.separator else headings
                parents, table, label = [], (), 0
                continue
            if level := self._level(number):
                self._headings[number] = level
                headings = {n: own for n, own in headings.items() if n < level}
                self._add_frame(self._heading_at(number), sum(headings.values(), ()))
                headings[level] = self._heading_at(number)
                parents, table, label = [], (), 0
                continue
            indent = len(wide := line.expandtabs(4)) - len(wide.lstrip())
            parents = [parent for parent in parents if parent[0] < indent]
            following = self._line(number + 1)
            is_head = "|" in line and bool(_TABLE_RULE.fullmatch(following))
            is_prose = not (indent or table or is_head or ITEM.match(line) or words[0] in "|<")
            is_prose &= not _FENCE.match(line) and number not in self._debris
            is_label = bool(_LABEL.fullmatch(ITEM.sub("", words, count=1)))
            leads = is_prose and (is_label or bool(ITEM.match(following)))
            if leads or ((is_prose or is_head) and not previous and self._has_led(label, number)):
                label = 0
            table = table if "|" in line else ()
            above = (*sum(headings.values(), ()), *filter(None, [label]), *table)
            self.above[number] = above = (*above, *(parent for _, parent in parents))
            if is_head:
                self._add_frame(table := (number, number + 1), above)
            elif end := self._fence_end(number):
                self._add_frame((number, end), above)
                self.above |= dict.fromkeys(range(number + 1, end), (*above, number, end))
            elif number not in self._debris:
                parents.append((indent, number))
                self._frames |= {number} if is_label else set()
            label = number if leads else label
            self._labels[number] = label

    def _add_frame(self, lines: tuple[int, ...], above: tuple[int, ...]) -> None:
        self.above |= dict.fromkeys(lines, above)
        self._frames.update(lines)

    def _has_led(self, label: int, number: int) -> bool:
        return any(line in self.above for line in range(number - 1, label, -1))

    def _line(self, number: int) -> str:
        return self.lines[number] if number < len(self.lines) else ""

    def _level(self, number: int) -> int:
        line, following = self.lines[number], self._line(number + 1)
        is_entry = number in self.held and number not in self._debris
        if heading := _HEADING.match(line):
            return len(heading[1])
        is_alone = not self.lines[number - 1].strip() and line[0].isalnum() and not is_entry
        if is_alone and _UNDERLINE.fullmatch(following) and number + 1 not in self.held:
            return 1 if following[0] == "=" else 2
        return 0

    def _fence_end(self, number: int) -> int | None:
        if not (fence := _FENCE.match(self.lines[number])):
            return None
        later = range(number + 1, len(self.lines))
        return next((n for n in later if self.lines[n].lstrip().startswith(fence[1])), None)
