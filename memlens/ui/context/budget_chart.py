"""Each file as a bar: how much of it is memories, how much is not sent, and where its budget is."""

from memlens.reports.opening import Opened
from memlens.ui.widgets.bars import Bar, Segment, bars
from memlens.ui.widgets.markup import Html


def budget_bars(files: list[Opened]) -> Html:
    # A budget far beyond every file, or a cut of a megabyte, would shrink the rest to slivers.
    furthest = max(4_000, *(2 * (file.size - file.unsent) for file in files))
    return bars([_bar(file, furthest) for file in files])


def figure(file: Opened) -> str:
    if not file.part.text:
        return "not sent"
    fill = file.loaded.fullest
    size = fill.figures if fill else f"{file.size:,} characters"
    if file.unsent:
        return f"{size}, {file.unsent:,} not sent"
    if file.part.delivery == "assumed":
        return f"{size}, assumed to load"
    return f"{size}, over its budget" if file.is_over else size


def _bar(file: Opened, furthest: int) -> Bar:
    sent, budget = file.size - file.unsent, file.part.block.budget
    segments = [
        Segment(file.in_memories, "blue", "Facts and instructions"),
        Segment(sent - file.in_memories, "plain", "Other text"),
        Segment(min(file.unsent, furthest - sent), "cut", "Not sent"),
    ]
    is_in_sight = budget and budget <= furthest
    return Bar(file.loaded.name, segments, figure(file), budget if is_in_sight else None)
