"""What was never stored, and what left memory unasked."""

import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import abridge, count
from memlens.records.conclusions import LossKind
from memlens.reports.history.loss import TITLES, Loss
from memlens.reports.history.losses import losses
from memlens.reports.labels import REACH
from memlens.store import catalog
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.widgets import markup
from memlens.ui.widgets.empty import no_memories
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.model_offer import with_offer

EXPLAINED: dict[LossKind, str] = {
    "unsaved": "Requests such as “remember that…”, in English, that no memory matches.",
    "rejected": "They failed, wait for approval, or have no result.",
    "dropped": "They went when memory or a long chat was summarised, or without your asking.",
}
_UNCHECKED = {
    "chats": "It has no chats, so requests to remember were not checked.",
    "writes": "It has no log of writes, so failed ones were not checked.",
}


def what_was_lost(snapshot: Snapshot) -> None:
    held = inventory(snapshot)
    lost, offer = with_offer(
        losses,
        "Looking for what was lost",
        snapshot,
        models_would="also find what a summary left out",
        uses_analysis=True,
    )
    if held.memories:
        st.write(_summary(lost))
        [has] = snapshot.rows(
            "SELECT EXISTS (FROM messages) AS chats, EXISTS (FROM writes) AS writes"
        )
        if unchecked := [gap for log, gap in _UNCHECKED.items() if not has[log]]:
            markup.caption(" ".join(unchecked))
        if catalog.earlier_versions(snapshot.name):
            markup.caption("For what has gone since the last version, see Two snapshots.")
        offer()
    else:
        no_memories(snapshot, "memlens cannot tell what is missing from them")
    for kind, title in TITLES.items():
        if own := [loss for loss in lost if loss.kind == kind]:
            st.subheader(f"{title} ({len(own):,})", anchor=False, help=EXPLAINED[kind])
            listing(own, lambda loss: _row(loss, bool(held.owners[1:])), kind, size=10)


def _summary(lost: list[Loss]) -> str:
    missing = sum(not loss.saved for loss in lost)
    answer = f"{count(missing, 'thing is', 'things are')}" if missing else "Nothing was found"
    saved = len(lost) - missing
    anyway = f" {count(saved, 'thing')} below reached memory another way." if saved else ""
    return f"**{answer} missing from memory.**{anyway}"


def _row(loss: Loss, names_owner: bool) -> Html:
    facts = (day(loss.time) if loss.time else None, loss.owner if names_owner else None, loss.place)
    saved = []
    if loss.saved:
        where = box("quiet", f"{loss.saved.place} ({REACH[loss.saved.reach].lower()})")
        saved = [box("badges", "", badge("In memory anyway", "passed"), where)]
    return box(
        "row",
        "",
        box("heading", abridge(loss.text, 400)),
        box("text", loss.why),
        box("quiet", " · ".join(filter(None, facts))),
        *saved,
    )
