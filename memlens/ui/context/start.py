"""What opens a session: the budgets, what they cut, and the text itself."""

import streamlit as st

from memlens.context import ContextBuilder, Part, Session
from memlens.context.usage import SPENT
from memlens.language.sentences import abridge, count, listed
from memlens.records import Claim, Reach
from memlens.reports import labels
from memlens.reports.opening import Opened, Opening, opening
from memlens.store.snapshot import Snapshot
from memlens.ui.context.budget_chart import budget_bars, figure
from memlens.ui.context.controls import session_builder
from memlens.ui.context.exact_text import exact
from memlens.ui.frame import links
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.empty import no_memories
from memlens.ui.widgets.listing import listing, paged
from memlens.ui.widgets.markup import box

# For one memory, and for several.
_LEFT_OUT: dict[Reach, tuple[str, str]] = {
    "cut": ("is cut by a budget", "are cut by a budget"),
    "retrievable": ("needs a search", "need a search"),
    "unknown": ("may be loaded", "may be loaded"),
    "stored": ("is never given", "are never given"),
}
FILES_ON_A_PAGE = 12
IN_SIGHT = 2


def start_panel(snapshot: Snapshot, builder: ContextBuilder) -> None:
    start = cached(_opening, "Measuring the session")(snapshot, builder.session)
    if not (start.files or start.report.reach):
        no_memories(snapshot, "memlens cannot tell what a session is given")
        return
    st.write(_summary(start))
    _warnings([*map(_rivalry, start.report.rivals)], "such pair")
    _warnings(start.warnings(), "budget")
    chart = st.container()
    files = paged(list(enumerate(start.files)), FILES_ON_A_PAGE, "files")
    if drawn := [file for _, file in files if file.size]:
        with chart:
            markup.show(budget_bars(drawn))
    total = start.together
    # A total that is nearly spent is among the warnings.
    together = [f"{total.name}: {total.size}."] if total and not total.warning else []
    markup.caption(" ".join([*together, *start.report.context.notes]))
    if files:
        st.subheader("The exact text", anchor=False)
        with st.container(gap="xsmall"):
            for number, file in files:
                _file(number, file)
        text = start.report.context.standing
        st.download_button("Download the text", text, "context.txt", on_click="ignore")


def _opening(snapshot: Snapshot, session: Session) -> Opening:
    return opening(snapshot, session_builder(snapshot, session))


def _summary(start: Opening) -> str:
    memories = start.memories.copy()
    memories["unknown"] -= start.assumed
    assumed = count(start.assumed, "memory", "memories")
    if start.characters:
        given = count(memories["standing"], "memory", "memories")
        answer = f"**A fresh session is given {count(start.characters, 'character')}"
        answer += f", with {given}.**" if memories["standing"] else ".**"
        answer += f" It may also be given {start.assumed:,} more." if start.assumed else ""
    elif start.report.context.standing:
        answer = "**This export does not say what a session is given.** memlens assumes "
        answer += f"these {assumed}." if start.assumed > 1 else "the text below."
    else:
        answer = "**A fresh session starts with no memory.** Type a question to see what it finds."
    rest = [
        f"{number:,} {words[number > 1]}"
        for reach, words in _LEFT_OUT.items()
        if (number := memories[reach]) > 0
    ]
    return f"{answer} Of the other memories, {listed(rest)}." if rest else answer


def _rivalry(rivals: tuple[Claim, Claim]) -> str:
    cut, given = (abridge(memory.text, 140) for memory in rivals)
    return f"“{cut}” is cut, while “{given}” is given."


def _warnings(sentences: list[str], kind: str) -> None:
    for sentence in sentences[:IN_SIGHT]:
        markup.warning(sentence)
    if rest := sentences[IN_SIGHT:]:
        with st.expander(count(len(rest), f"more {kind}")):
            listing(rest, lambda sentence: box("row", sentence), kind, 10)


def _file(number: int, file: Opened) -> None:
    part = file.part
    state = figure(file) if file.size or not part.text else "missing, so only a notice is sent"
    opened = st.expander(
        f"**{markup.literal(file.loaded.name)}** · :{'red' if file.is_cut else 'gray'}[{state}]",
        key=f"part {number} {file.loaded.name}",
        on_change="rerun",
    )
    if not opened.open:
        return
    with opened:
        reason = part.block.reason if part.block.reason != part.view.rule else None
        known = f"({labels.KNOWN[part.view.known].capitalize()}.)"
        markup.caption(" ".join(filter(None, (reason, part.view.rule, known))))
        sent, lost = st.columns(2) if part.text and part.cuts else (st.container(),) * 2
        if part.text:
            with sent:
                st.markdown("**Sent**")
                exact(part.text)
                shares = ((SPENT[kind], n / file.spent.total()) for kind, n in file.spent.items())
                markup.caption(" · ".join(f"{name}: {share:.0%}" for name, share in shares))
        if part.cuts:
            with lost:
                _cuts(number, part)


def _cuts(number: int, part: Part) -> None:
    cuts, lines = part.cuts, part.block.source.text.split("\n")
    st.markdown(f"**Not sent**{f', from line {cuts[0][0]:,}' if part.is_file else ''}")
    # A vendor can cut inside a word, so its lines are shown whole, with the cut marked.
    whole = ["\n".join(lines[line - 1 : line + text.count("\n")]) for line, text in cuts]
    exact("\n⋮\n".join(whole), [text for _, text in cuts] if part.text else [])
    shown = st.container(gap="xxsmall")
    for memory in paged(part.left_out, 5, f"left out of {number}"):
        with shown:
            links.link("memories", abridge(memory.text), memory=memory.id)
