"""What opens a session: the budgets, what they cut, and the text itself."""

from collections import Counter

import streamlit as st

from memlens.context import ContextBuilder, Part, Session
from memlens.context.report import SessionReport, report
from memlens.context.usage import Spent
from memlens.language.sentences import count, shorten
from memlens.records import Reach
from memlens.reports import labels
from memlens.store.snapshot import Snapshot
from memlens.ui.context.budget_chart import MOST_BARS, budget_bars, share_bars
from memlens.ui.context.controls import session_builder
from memlens.ui.context.exact_text import exact
from memlens.ui.frame import links
from memlens.ui.frame.work import cached
from memlens.ui.widgets import bars, markup
from memlens.ui.widgets.empty import no_memories
from memlens.ui.widgets.listing import paged

REACH: dict[Reach, str] = labels.REACH | {
    "standing": "Given at the start",
    "retrievable": "Only if retrieved",
    "stored": "Merely stored",
}
MOST_LINKS = 5
MOST_RIVALS = 2
LONG = 5_000


def start_panel(snapshot: Snapshot, builder: ContextBuilder) -> None:
    opening = cached(_opening, "Measuring the session")(snapshot, builder.session)
    context = opening.context
    st.subheader("What the session starts with", anchor=False)
    if not (context.parts or opening.reach):
        no_memories(snapshot, "memlens cannot tell what a session is given")
        return
    st.write(_summary(opening))
    for rivals in opening.rivals[:MOST_RIVALS]:
        cut, loaded = (shorten(memory.text, 140) for memory in rivals)
        markup.error(f"“{cut}” is cut, while “{loaded}” is given.")
    if more := len(opening.rivals[MOST_RIVALS:]):
        markup.caption(f"And {count(more, 'more such pair')}. The Overview's findings have them.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        if context.parts:
            st.markdown("**Characters sent from each file**")
            titles = [_title(p) + " (assumed)" * (p.delivery == "assumed") for p in context.parts]
            markup.show(budget_bars(titles, context.parts, opening.spent))
        if context.parts[MOST_BARS:]:
            markup.caption(f"These are the first {MOST_BARS} of {len(context.parts):,}.")
        markup.caption(" ".join(context.notes))
    with right:
        st.markdown("**How far the memories reach**")
        counts = {reach: number for reach, (number, _) in opening.reach.items()}
        markup.show(bars.counts(counts, REACH))
        if spent := sum(opening.spent, Counter[Spent]()):
            st.markdown("**What the text is spent on**")
            markup.show(share_bars(spent))
    if context.parts:
        st.subheader("The text, in order", anchor=False)
        shown = st.container(gap="xsmall")
        for number, part in paged(list(enumerate(context.parts)), 15, "parts"):
            with shown:
                _part(number, part)
        st.download_button("Download the text", context.standing, "context.txt", on_click="ignore")


def _opening(snapshot: Snapshot, session: Session) -> SessionReport:
    return report(snapshot, session_builder(snapshot, session))


def _summary(opening: SessionReport) -> str:
    context = opening.context
    if not context.standing:
        return "No memory opens this session. Type a question above to see what a search would add."
    sure = opening.reach.get("standing", (0, 0))[0]
    assumed = sum(len(part.memories) for part in context.parts if part.delivery == "assumed")
    size = count(len(context.standing), "character")
    if assumed and not sure:
        memories = count(assumed, "memory", "memories")
        return f"The export does not say what loads, so memlens assumes its {memories}, in {size}."
    perhaps = f", and perhaps {assumed:,} more," if assumed else ""
    summary = f"It is given {count(sure, 'memory', 'memories')}{perhaps} in {size}."
    if context.total_budget:
        used = sum(p.block.used for p in context.parts if p.block.otherwise != "retrievable")
        summary += f" The files use {used:,} of a total budget of {context.total_budget:,}."
    if cut := opening.reach.get("cut"):
        summary += f" **A budget cuts {count(cut[0], 'memory', 'memories')}.**"
    return summary


def _title(part: Part) -> str:
    if part.text and not part.block.source.text:
        return f"{part.path} (missing)"
    return part.path if part.is_file else part.view.title


def _part(number: int, part: Part) -> None:
    block = part.block
    size = f"{block.used:,} of {block.budget:,}" if block.budget else f"{block.used:,}"
    label = f"**{markup.literal(_title(part))}** · {size} characters"
    is_cut = bool(part.cuts) and block.otherwise == "cut"
    if not part.text:
        label = f"**{markup.literal(_title(part))}** · :{'red' if is_cut else 'gray'}[not sent]"
    elif part.cuts:
        label += f" · :red[{part.unsent:,} not sent]"
    elif block.used > (block.budget or block.used):
        label += " · :orange[over its budget]"
    elif part.delivery == "assumed":
        label += " · :gray[assumed to load]"
    # A long text is sent to the browser only once it is asked for.
    is_long = block.size > LONG
    opened = st.expander(
        label,
        expanded=is_cut and not is_long,
        key=f"part {number} {_title(part)}",
        on_change="rerun" if is_long else "ignore",
    )
    if is_long and not opened.open:
        return
    with opened:
        markup.caption(f"{part.view.rule} How this is known: {labels.KNOWN[part.view.known]}.")
        if block.reason and block.reason != part.view.rule:
            markup.warning(block.reason)
        sent, lost = st.columns(2) if part.text and part.cuts else (st.container(),) * 2
        if part.text:
            sent.markdown("**Sent**")
            with sent:
                exact(part.text)
        if part.cuts:
            with lost:
                _cuts(part)


def _cuts(part: Part) -> None:
    cuts = part.cuts
    st.markdown(f"**Not sent**{f', from line {cuts[0][0]:,}' if part.is_file else ''}")
    exact("\n⋮\n".join(text for _, text in cuts))
    for memory in part.left_out[:MOST_LINKS]:
        links.link("memories", shorten(memory.text), memory=memory.id)
    if more := len(part.left_out[MOST_LINKS:]):
        markup.caption(f"And {count(more, 'more memory', 'more memories')}.")
