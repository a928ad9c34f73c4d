"""Step 2: where the old claim is now. The person says of each entry whether it is a copy."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens import eval as evaluation
from memlens.analysis.copies.search import texts_of
from memlens.errors import MemlensError
from memlens.eval import Opinion
from memlens.language.sentences import count, shorten
from memlens.language.words import keywords
from memlens.records import Claim
from memlens.ui.eval import report
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.judge import on_entries
from memlens.ui.eval.state import Flow, FlowStep
from memlens.ui.frame import address, links
from memlens.ui.widgets import markup
from memlens.ui.widgets.copies import whereabouts
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import box, show

PAGE = 20
MATCHES_SHOWN = 8


def settle(flow: Flow, now: MemoryNow, bar: DeltaGenerator) -> None:
    check = now.check
    entries = {m.id: m for m in (*check.stale, *check.possible, *check.confirmed, *check.dismissed)}
    decided = {memory.id for memory in (*check.confirmed, *check.dismissed)}
    # An entry keeps its place once it is decided, so that the next click finds what it expects.
    stale = set(check.stale)
    for name, memory in entries.items():
        flow.sure.setdefault(name, memory in stale)
    listed = [entries[name] for name in flow.sure if name in entries]
    _actions(flow, now, bar)
    _unread(flow, now)
    _unchecked(flow, now)
    for title, is_sure in (
        ("These say the old claim. Choose No for any that does not", True),
        ("Do these say it?", False),
    ):
        if own := [memory for memory in listed if flow.sure[memory.id] == is_sure]:
            show(box("heading", title))
            opinions = {} if is_sure else _opinions(flow, now)
            rows = st.container(gap=None)
            for memory in paged(own, PAGE, f"{flow.key} {title}"):
                with rows:
                    _row(flow, now, memory, memory.id in decided, opinion=opinions.get(memory.id))
    _search(flow, now, set(entries))
    report.history(check)
    if decided:
        st.button(
            "Take back all my answers",
            type="tertiary",
            icon=":material/undo:",
            on_click=_storing(
                flow, lambda: evaluation.forget_decisions(now.scenario, now.snapshot)
            ),
        )


def _actions(flow: Flow, now: MemoryNow, bar: DeltaGenerator) -> None:
    check = now.check
    if rest := check.possible:
        bar.button(
            f"No to the rest ({len(rest):,})",
            key="none of the rest",
            help="None of the undecided entries says the old claim.",
            on_click=_decide(flow, now, rest, False),
        )
    if check.stale or check.state == "missing":
        flow.next_button(bar, "Choose the edits", FlowStep.EDITS, main=not rest)
    else:
        flow.next_button(bar, "Ask in new chats", FlowStep.ASK, main=not check.is_unsettled)


def _opinions(flow: Flow, now: MemoryNow) -> dict[str | None, Opinion]:
    # Always there, so that the rows below keep their place.
    with st.container():
        opinions = on_entries(flow, now, now.check.possible, "check the possible copies")
        if judged := [memory for memory in now.check.possible if memory.id in opinions]:
            copies = [memory for memory in judged if opinions[memory.id].is_copy]
            others = [memory for memory in judged if memory not in copies]

            def accept() -> None:
                _decide(flow, now, copies, True)()
                _decide(flow, now, others, False)()

            label = f"Accept its verdicts as mine: {len(copies):,} yes, {len(others):,} no"
            st.button(label, key="accept the judge", on_click=accept)
    return opinions


def _row(
    flow: Flow,
    now: MemoryNow,
    memory: Claim,
    is_decided: bool,
    place: str = "copy",
    opinion: Opinion | None = None,
) -> None:
    check, key = now.check, f"{place} {memory.id}"
    is_copy = memory in check.stale or memory in check.confirmed
    is_not = memory in check.dismissed
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"row {key}"):
        words = box("text ruled-out" if is_not else "text", shorten(memory.text, 600))
        said = [box("turn assistant", "", box("quiet", opinion.in_words()))] if opinion else []
        show(words, whereabouts(now.snapshot, memory, check.doubts.get(memory.id, "")), *said)
        if is_decided:
            take_back = _decide(flow, now, [memory], None)
            st.button("Take back", key=f"back {key}", type="tertiary", on_click=take_back)
        for label, answer, is_chosen in (("Yes", True, is_copy), ("No", False, is_not)):
            st.button(
                label,
                key=f"{label} {key}",
                type="primary" if is_chosen else "secondary",
                icon=":material/check:" if is_chosen else None,
                width=76,
                on_click=_decide(flow, now, [memory], answer),
            )


def _decide(
    flow: Flow, now: MemoryNow, memories: list[Claim], is_copy: bool | None
) -> Callable[[], None]:
    def decide() -> None:
        scenario = flow.form.scenario([])
        flow.form.take_lists(evaluation.settle_copies(scenario, now.snapshot, memories, is_copy))

    return _storing(flow, decide)


def _storing(flow: Flow, store: Callable[[], None]) -> Callable[[], None]:
    """Wrap a click's callback, so that an error is shown and does not end the page."""

    def clicked() -> None:
        try:
            store()
        except MemlensError as error:
            flow.problem = str(error)

    return clicked


def _unread(flow: Flow, now: MemoryNow) -> None:
    if not (files := now.check.unread):
        return
    with st.container(border=True, gap="xsmall"):
        show(box("heading", f"memlens could not read {count(len(files), 'file')}"))
        shown = paged(files, PAGE, "unread")
        markup.caption("\n".join(f"{file.path}: {file.why}" for file in shown))
        markup.caption("If one holds the old claim, correct it there yourself first.")
        paths = [file.path for file in shown]
        st.button(
            "I have looked: the old claim is not in " + ("these" if shown[1:] else "it"),
            on_click=_storing(
                flow, lambda: evaluation.settle_files(now.scenario, now.snapshot, paths)
            ),
        )


def _unchecked(flow: Flow, now: MemoryNow) -> None:
    if not now.check.unchecked:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        show(box("text", "No model looked for copies in other words. Have you?"))
        links.link("memories", "Read the memories")
        st.button(
            "I have looked",
            on_click=_storing(flow, lambda: evaluation.settle_the_rest(now.scenario, now.snapshot)),
        )


def _search(flow: Flow, now: MemoryNow, listed: set[str]) -> None:
    label, key = "Did it miss a copy?", address.private("missed")
    typed = st.text_input(label, key=key, placeholder="Search memory", type="search").strip()
    if not typed:
        return
    texts, words = texts_of(now.snapshot), keywords(typed)
    held = texts.held
    matches = [held.memories[n] for n, _ in held.index.search(words, len(listed) + 30)]
    matches += [m for m in (*held.memories, *texts.bare) if typed.casefold() in m.text.casefold()]
    others = [m for m in dict.fromkeys(matches) if m.may_reach and m.id not in listed]
    with st.container(gap=None):
        for memory in others[:MATCHES_SHOWN]:
            _row(flow, now, memory, False, "found")
    if others[MATCHES_SHOWN:]:
        markup.caption("There are more. Add a word to narrow them down.")
    elif not others:
        markup.caption("No other memory in use has those words.")
