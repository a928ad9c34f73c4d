"""The prompt before and after a tidy-up, and what reaches a session."""

import re

import streamlit as st

from memlens.fixing.tidying.describing import budget_in_words
from memlens.fixing.tidying.outcome import Miss, Outcome, SizeRow
from memlens.language.sentences import count, shorten
from memlens.ui.context.exact_text import exact
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, box, show


def draw(outcome: Outcome, key: str) -> None:
    if outcome.files:
        show(box("card high" if outcome.faults else "card passed", outcome.summary))
        rows = []
        for whose, sizes in outcome.sizes.items():
            rows += [[box("heading", whose)]] if outcome.prompts[1:] else []
            rows += map(_size, sizes)
        grid = markup.table(["Characters", "Before", "After", "Budget"], rows, row_titles=False)
        show(box("sizes", "", grid))
    for why, misses in outcome.by_reason().items():
        with st.expander(markup.literal(f"{why} ({len(misses):,})"), expanded=misses[0].is_fault):
            listing(misses, _miss, f"{key} {why}", size=10)
    for note in outcome.notes:
        markup.caption(note)
    for pair in outcome.prompts if outcome.files else ():
        whose = f" of {pair.whose}" if outcome.prompts[1:] else ""
        with st.expander(markup.literal(f"The prompt{whose}, before and after")):
            for when, text in (("Before", pair.before), ("After", pair.after)):
                show(box("heading", f"{when}: {count(len(text), 'character')}"))
                exact(text)


def _size(row: SizeRow) -> list[Html]:
    # A path breaks after a folder, and not in the middle of a name.
    name = box("path", "", *(box("", part) for part in re.split("(?<=/)", row.name)))
    after = box("" if row.after == row.before else "heading", f"{row.after:,}")
    return [
        name,
        box("", f"{row.before:,}"),
        after,
        box("", budget_in_words(row.after, row.budget)),
    ]


def _miss(miss: Miss) -> Html:
    words = box("text", shorten(miss.entry.text, 300))
    return box("row", "", words, box("quiet", miss.entry.written.place))
