"""Each file's text as a bar: what it is spent on, what is cut, and where its budget lies."""

from collections import Counter

from memlens.context import Part
from memlens.context.usage import SPENT, Spent
from memlens.language.sentences import shorten
from memlens.ui.widgets.bars import Bar, Segment, bars
from memlens.ui.widgets.markup import Html

MOST_BARS = 30
_TONES: dict[Spent, str] = {
    "memories": "blue",
    "copies": "blue ruled",
    "outdated": "purple barred",
    "templates": "green hollow",
    "junk": "amber dotted",
    "layout": "plain",
}


def budget_bars(titles: list[str], parts: list[Part], spent: list[Counter[Spent]]) -> Html:
    shown = list(zip(titles, parts, spent, strict=True))[:MOST_BARS]
    # A budget far beyond every file, or a cut of a megabyte, would shrink the rest to slivers.
    furthest = max(4_000, *(4 * part.block.used for _, part, _ in shown))
    return bars([_bar(title, part, share, furthest) for title, part, share in shown])


def share_bars(spent: Counter[Spent]) -> Html:
    shares = {kind: spent[kind] / spent.total() for kind in SPENT if spent[kind]}
    return bars(
        [
            Bar(SPENT[kind], [Segment(n, _TONES[kind])], f"{n:.0%}" if n >= 0.01 else "under 1%")
            for kind, n in shares.items()
        ]
    )


def _bar(title: str, part: Part, share: Counter[Spent], furthest: int) -> Bar:
    used, budget, unsent = part.block.used, part.block.budget, part.unsent
    # The bar is as long as the vendor counts, which leaves out its own headings.
    sizes = {**share, "layout": used - (share.total() - share["layout"])}
    segments = [Segment(sizes.get(kind, 0), _TONES[kind], name) for kind, name in SPENT.items()]
    segments.append(Segment(min(unsent, furthest - used), "cut", "Not sent"))
    figure = f"{used:,} of {used + unsent:,}" if unsent else f"{used:,}"
    return Bar(shorten(title, 60), segments, figure, budget if (budget or 0) <= furthest else None)
