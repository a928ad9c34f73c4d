"""The review queue beside the chosen claim's worksheet."""

from functools import partial
from pathlib import Path

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.reports.subjects import like, memories_about
from memlens.review.deciding import decide
from memlens.review.imports import latest_import
from memlens.review.queue import QueueItem, group_title, item_for, prepare_queue, queue
from memlens.review.reviews import DECISIONS, REVIEWS, REWORDING, State
from memlens.review.sheets import to_markdown
from memlens.runtime.progress import Progress
from memlens.store import catalog
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, links, session, work
from memlens.ui.review.decision import choose
from memlens.ui.review.worksheet import STATES, worksheet
from memlens.ui.widgets import markup
from memlens.ui.widgets.empty import no_memories
from memlens.ui.widgets.listing import ListChoice, choice_list, page_start, paged

PAGE = 8
# Up to this many memories the queue is waited for, since a progress bar would close the worksheet.
QUICK = 2_000
# Each decision keeps a filled worksheet, so thousands at once would take very long.
MOST_AT_ONCE = 200
TO_DO, DECIDED = "To do", "Done"


def add_styles() -> None:
    st.html(Path(__file__).with_name("review.css"))


def audit() -> None:
    snapshot = session.current()
    imports = [manifest.analysis for manifest in (snapshot.manifest, *catalog.list_snapshots())]
    # A new review has yet to be followed into any later import.
    inputs = imports, [review.id for review in REVIEWS.read()]
    title, prepare = "Gathering what to review", partial(_prepare, snapshot)
    if snapshot.manifest.claims > QUICK and not work.needed(title, inputs, prepare):
        return
    if saved := work.outcome(f"deciding on {snapshot.name}"):
        st.toast(f"Saved {count(len(saved), 'decision')}.")
    if work.is_running(f"deciding on {snapshot.name}"):
        return
    entries = queue(snapshot)
    if not (entries or inventory(snapshot).memories):
        no_memories(snapshot, "there is nothing to review")
        return
    chosen = _chosen(snapshot, entries)
    if later := latest_import(snapshot):
        label = f"There is a later import of this assistant. Go on with “{later}”"
        links.link("review", label, icon="update", export=later)
    left, right = st.columns([1, 2], gap="medium")
    with left:
        _queue(snapshot, entries, chosen)
    with right:
        if chosen:
            worksheet(snapshot, chosen)
            if chosen.state == "done" and entries[0].state != "done":
                label = markup.literal(f"Next: {shorten(entries[0].claim, 70)}")
                st.button(
                    label, icon=":material/arrow_forward:", on_click=choose, args=[entries[0].id]
                )
        else:
            st.info("Nothing needs a decision. You can still find any memory, and review it.")


def _prepare(snapshot: Snapshot, progress: Progress) -> bool:
    """Build the queue once. The first time follows each review into new imports, and is slow."""
    progress("Indexing the memories", 0.0)
    prepare_queue(snapshot)
    queue(snapshot, progress)
    return True


def _chosen(snapshot: Snapshot, entries: list[QueueItem]) -> QueueItem | None:
    """The entry to open: a linked one, the memory last opened elsewhere, or the last choice."""
    held, state = inventory(snapshot), st.session_state
    elsewhere = (
        state.get("memory") if state.get("memory") != state.get("memory at review") else None
    )
    state["memory at review"] = state.get("memory")
    linked = (st.query_params.pop("memory", None), st.query_params.get("review"))
    by_id = {entry.id: entry for entry in entries}
    for name in filter(None, (*linked, elsewhere, state.get("review"), *list(by_id)[:1])):
        memory = held.by_id.get(name)
        if entry := item_for(snapshot, entries, memory) if memory else by_id.get(name):
            choose(entry.id)
            return entry
    return None


def _queue(snapshot: Snapshot, entries: list[QueueItem], chosen: QueueItem | None) -> None:
    words = st.text_input(
        "Find any memory",
        placeholder="Find any memory",
        type="search",
        label_visibility="collapsed",
        **address.held("search"),
    )
    if words.strip():
        if not (memories := memories_about(snapshot, words)):
            nearest = like(snapshot, words, PAGE).best
            if memories := [match.memory for match in nearest if not match.is_line]:
                markup.caption("No memory has all of those words. These come nearest.")
        place = st.container()
        items = (item_for(snapshot, entries, memory) for memory in paged(memories, PAGE, "matches"))
        with place:
            _list(
                [*{item.id: item for item in items}.values()], chosen, "No memory has those words."
            )
        return
    done = [entry for entry in entries if entry.state == "done"]
    waiting = [entry for entry in entries if entry.state != "done"]
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.segmented_control(
            "Show",
            [TO_DO, DECIDED],
            default=TO_DO,
            required=True,
            label_visibility="collapsed",
            **address.held("show"),
        )
        markup.caption(f"{len(waiting):,} to do, {len(done):,} done")
    if shown == DECIDED:
        _list(done, chosen, "Nothing is done yet.")
    else:
        _waiting(snapshot, waiting, chosen)
    if reviewed := [entry for entry in entries if entry.review]:
        st.download_button(
            f"Download {count(len(reviewed), 'review')} as Markdown",
            lambda: to_markdown(snapshot, reviewed),
            "memory-review.md",
            icon=":material/download:",
            on_click="ignore",
            type="tertiary",
        )


def _waiting(snapshot: Snapshot, waiting: list[QueueItem], chosen: QueueItem | None) -> None:
    groups = _groups(waiting)
    group = st.selectbox(
        "Finding",
        groups,
        index=None,
        format_func=group_title,
        placeholder="Every kind of finding",
        label_visibility="collapsed",
        disabled=not groups,
        **address.held("kind"),
    )
    listed = [entry for entry in waiting if not group or group in entry.groups]
    _list(listed, chosen, "Nothing is waiting for you.")
    if (undecided := [entry for entry in listed if entry.state != "to fix"])[1:]:
        _together(snapshot, undecided, group or "")


def _groups(entries: list[QueueItem]) -> list[str]:
    return list(dict.fromkeys(group for entry in entries for group in entry.groups))


def _list(entries: list[QueueItem], chosen: QueueItem | None, if_empty: str) -> None:
    if not entries:
        markup.caption(if_empty)
    place = st.container()
    at = next((n for n, entry in enumerate(entries) if chosen and entry.id == chosen.id), 0)
    start = page_start(len(entries), PAGE, "reviews", showing=at)
    shown = [ListChoice(e.id, e.claim, _why(e)) for e in entries[start : start + PAGE]]
    with place:
        choice_list(shown, chosen.id if chosen else "", choose)


def _why(entry: QueueItem) -> str:
    state: State = entry.state
    if entry.review and entry.review.decision:
        return f"{STATES[state][0]} · {DECISIONS[entry.review.decision]}"
    priority = [f"{entry.severity.title()} priority"] if entry.severity else []
    return " · ".join([*priority, *map(group_title, entry.groups[:1])]) or "No finding"


def _together(snapshot: Snapshot, entries: list[QueueItem], group: str) -> None:
    by_id = {entry.id: entry for entry in entries[:MOST_AT_ONCE]}
    with st.expander("Decide several at once"), st.form(f"together {group}", border=False):
        whole = st.checkbox(
            f"{'The first' if entries[MOST_AT_ONCE:] else 'All'} {len(by_id)} in this list"
        )
        names = st.multiselect(
            "Or choose them",
            list(by_id),
            format_func=lambda name: markup.visible(shorten(by_id[name].claim, 80)),
        )
        options = [decision for decision in DECISIONS if decision not in REWORDING]
        decision = st.selectbox("Decision for all", options, None, DECISIONS.__getitem__)
        if not st.form_submit_button("Save for all"):
            return
        picked = [by_id[name] for name in (by_id if whole else names)]
        if not (picked and decision):
            markup.error("Choose the memories, and a decision.")
            return
        saving = partial(decide, snapshot, picked, decision, "", None)
        work.start(f"deciding on {snapshot.name}", "Saving your decisions", saving, "review")
    st.rerun()
