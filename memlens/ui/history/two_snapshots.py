"""The choice of an earlier and a later export, and what changed between them."""

import streamlit as st

from memlens.language.dates import moment, to_utc
from memlens.reports.history.diff import diff
from memlens.reports.history.relatives import closest_relative, in_order
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, links, session
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.changes import draw_diff
from memlens.ui.widgets.linked import linked
from memlens.ui.widgets.model_offer import with_offer

SIDES = ("earlier", "later")


def two_snapshots(snapshot: Snapshot) -> None:
    manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
    if len(manifests) < 2:
        st.info("To see what changed, import this assistant again later, or an older export of it.")
        links.link("import", "Import an export")
        return
    first, second = _pair(snapshot, manifests)
    left, middle, right, more = st.columns([4, 1.6, 4, 2.2], vertical_alignment="bottom")
    for column, side, name in zip((left, right), SIDES, (first, second), strict=True):
        when = f" · imported {moment(to_utc(manifests[name].imported_at))}" if name else ""
        column.selectbox(side.title() + when, list(manifests), None, **linked(side, name))
    middle.button(
        "Swap", icon=":material/swap_horiz:", on_click=_hold, args=[second, first], width="stretch"
    )
    older = more.multiselect(
        "Older still",
        [name for name in manifests if name not in (first, second)],
        placeholder="Optional",
        help="Add older exports to see what was removed and has come back.",
        **address.held("older"),
    )
    if not first or not second or first == second:
        st.info("Pick two different exports of one assistant.")
        return
    before, after, *oldest = (session.opened(manifests[name]) for name in (first, second, *older))
    order = cached(in_order, "Comparing their dates")(before, after)
    if order.doubt or order.earlier != first:
        markup.warning(order.doubt or f"“{first}” seems to be the later one. Swap them?")
    compared, offer = with_offer(
        diff,
        "Comparing the two",
        before,
        after,
        oldest,
        models_would="tell a rewording from a change or a loss",
    )
    offer()
    draw_diff(compared)


def _pair(snapshot: Snapshot, manifests: dict[str, Manifest]) -> list[str | None]:
    """The names in the address. Without any, this export and its closest relative."""
    if not any(side in st.query_params for side in SIDES):
        search = cached(closest_relative, "Looking for another export of this assistant")
        if not (relative := search(snapshot, list(manifests.values()))):
            _hold(None, snapshot.name)
        else:
            order = in_order(snapshot, session.opened(manifests[relative]))
            _hold(order.earlier, order.later)
    names = [st.query_params.get(side) for side in SIDES]
    for name in names:
        if name and name not in manifests:
            markup.warning(f"There is no export named “{name}”. Pick another.")
    return [name if name in manifests else None for name in names]


def _hold(earlier: str | None, later: str | None) -> None:
    st.query_params.update(earlier=earlier or "", later=later or "")
