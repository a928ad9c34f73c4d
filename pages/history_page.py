"""History: how memory changed, what it lost, and two snapshots compared."""

import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import shorten
from memlens.records.conclusions import LossKind
from memlens.reports.history.diff import diff
from memlens.reports.history.loss import TITLES, Loss
from memlens.reports.history.losses import losses
from memlens.reports.history.relatives import likely_pair
from memlens.reports.history.timeline import timeline
from memlens.reports.labels import REACH
from memlens.store import catalog
from memlens.store.inventory import inventory
from memlens.ui.frame import links, session
from memlens.ui.frame.work import cached
from memlens.ui.history.timeline import draw_timeline
from memlens.ui.widgets import markup
from memlens.ui.widgets.changes import draw_diff
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.tabs import draw_tabs

MOST_TRIED = 5
EXPLAINED: dict[LossKind, str] = {
    "unsaved": "Requests such as “remember that…”, in English, that no memory matches.",
    "rejected": "Logged writes that failed, wait for approval, or have no result.",
    "dropped": "Facts that went when memory was consolidated or a conversation was compacted, "
    "or that left with no request in the export.",
}

st.title("History")
snapshot = export_for("See when each memory came and went, and what was lost on the way.")
held = inventory(snapshot)


def over_time() -> None:
    if not held.memories:
        no_memories(snapshot, "there is no timeline")
        return
    owner = None
    if held.owners[1:]:
        owner = st.selectbox("Whose memory", held.owners, None, placeholder="Everyone's", width=320)
    history = cached(timeline, "Building the timeline")(snapshot, owner)
    draw_timeline(history, f"{snapshot.manifest.analysis} {owner}")


def loss_row(loss: Loss) -> Html:
    state = [
        badge("Held elsewhere" if loss.kind == "dropped" else "Saved by another write", "passed")
    ]
    facts = [
        day(loss.time) if loss.time else None,
        loss.owner if held.owners[1:] else None,
        loss.place,
    ]
    saved = []
    if loss.saved:
        reach = REACH[loss.saved.reach].lower()
        saved = [box("badges", "", *state, box("quiet", f"{loss.saved.place} ({reach})"))]
    return box(
        "row",
        "",
        box("heading", shorten(loss.text, 400)),
        box("text", loss.why),
        box("quiet", " · ".join(filter(None, facts))),
        *saved,
    )


def what_was_lost() -> None:
    if not held.memories:
        no_memories(snapshot, "memlens cannot tell what is missing from them")
    lost = cached(losses, "Looking for what was lost")(snapshot)
    [logs] = snapshot.rows(
        "SELECT EXISTS (FROM messages) AS unsaved, EXISTS (FROM writes) AS rejected"
    )
    lacks = {"unsaved": "conversations", "rejected": "log of writes"}
    for kind, title in TITLES.items():
        own = [loss for loss in lost if loss.kind == kind]
        if not (own or held.memories):
            continue
        if not logs.get(kind, True):
            st.subheader(title, anchor=False)
            markup.caption(f"This cannot be told, because the export has no {lacks[kind]}.")
            continue
        st.subheader(f"{title} ({len(own):,})", anchor=False)
        markup.caption(EXPLAINED[kind] + ("" if own else " None were found."))
        listing(own, loss_row, kind, size=10)


def two_snapshots() -> None:
    manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
    if len(manifests) < 2:
        st.info("Import an earlier or a later export of the same assistant, under another name.")
        links.link("import", "Import an export")
        return
    names = list(manifests)
    alike = [
        session.opened(manifest)
        for manifest in manifests.values()
        if manifest.name != snapshot.name and set(manifest.layouts) & set(snapshot.layouts)
    ][:MOST_TRIED]
    pair = cached(likely_pair, "Looking for an earlier export")(snapshot, alike)
    left, middle, right = st.columns(3)
    first, second = (
        column.selectbox(label, names, names.index(name) if name else None)
        for column, label, name in zip((left, middle), ("Earlier", "Later"), pair, strict=True)
    )
    older = right.multiselect(
        "Older still",
        [name for name in names if name not in (first, second)],
        placeholder="Optional",
        help="Shows what is back after removal, where an export keeps no log of removals.",
    )
    if not first or not second or first == second:
        st.info("Pick two different exports of one assistant.")
        return
    before, after, *earlier = (session.opened(manifests[name]) for name in (first, second, *older))
    draw_diff(cached(diff, "Comparing the snapshots")(before, after, earlier))


SECTIONS = {"Timeline": over_time, "What was lost": what_was_lost, "Two snapshots": two_snapshots}
draw_tabs(SECTIONS)
