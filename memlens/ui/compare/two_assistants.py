"""The tab that shows what two assistants disagree on, agree on, and know alone."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens.errors import MemlensError
from memlens.judging import choice
from memlens.judging.local_models import obstacle
from memlens.language.sentences import count
from memlens.records import Claim
from memlens.reports.compare.agreement import WORDS_ONLY, Agreement, agreement, reader_at_hand
from memlens.runtime.progress import Progress
from memlens.store.inventory import inventory
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui.compare.parts import ask_for, memory_cell, pair_table
from memlens.ui.frame import address, session, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.markup import Html, box

_FETCHING = "models for comparing"


def draw(exports: list[Manifest]) -> None:
    known = {export.name: export for export in exports if export.claims}
    if len(known) < 2:
        ask_for("two exports with memories")
        return
    left, right = st.columns(2)
    first = _pick(left, "Compare", "first", list(known))
    second = _pick(right, "With", "second", [name for name in known if name != first])
    with st.spinner("Loading the models"):
        has_models = reader_at_hand() is not None
    both = session.opened(known[first]), session.opened(known[second])
    compared = work.cached(_compared, "Comparing their memories")(*both, has_models)
    disputes, agreed = len(compared.disagree), len(compared.agree)
    headline = f"{count(disputes, 'disagreement')} found" if disputes else "No disagreement found"
    st.subheader(headline, anchor=False, help=compared.note)
    _method(compared)
    pair_table([first, second], compared.disagree, _side, "disagreements")
    with st.expander(f"They agree ({agreed:,})", key=address.key_of("agreed"), bind="query-params"):
        pair_table([first, second], compared.agree, _side, "agreements")
    alone = {
        "only-first": (first, compared.only_first),
        "only-second": (second, compared.only_second),
    }
    for column, (key, (name, memories)) in zip(st.columns(2), alone.items(), strict=True):
        title = markup.literal(f"Only in {name} ({len(memories):,})")
        with column.expander(title, key=address.key_of(key), bind="query-params"):
            listing(memories, lambda memory: box("row", "", memory_cell(memory)), name)
    markup.caption(
        "Notes and instructions count too. A fact in very different words may be in both lists."
    )


def _pick(place: DeltaGenerator, label: str, side: str, names: list[str]) -> str:
    held = address.chosen_at_first(side, names[0], names)
    return place.selectbox(label, names, None, **held) or names[0]


def _compared(first: Snapshot, second: Snapshot, _has_models: bool) -> Agreement:
    """The last argument is for the cache, whose result goes out of date when the models come."""
    return agreement(inventory(first), inventory(second))


def _method(compared: Agreement) -> None:
    if compared.note:
        markup.caption("These are big, so only a part was compared closely.")
    if not compared.used_models:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.warning(WORDS_ONLY)
            if choice.are_wanted():
                _offer_models()
    if work.outcome(_FETCHING):
        st.rerun()


def _offer_models() -> None:
    download = "" if choice.are_ready() else f" ({choice.DOWNLOAD_MB} MB download, once)"
    if st.button(
        f"Compare by meaning{download}",
        help="The models come from huggingface.co and run here. None of your export is sent.",
        disabled=work.is_running(_FETCHING),
    ):
        work.start(_FETCHING, "Getting the local models", _fetch, page="compare")


def _fetch(progress: Progress) -> bool:
    if reason := obstacle(choice.USUAL, progress):
        raise MemlensError(reason)
    return True


def _side(memories: list[Claim]) -> Html:
    first, *others = map(memory_cell, memories)
    if not others:
        return first
    more = f"<details><summary>{len(others):,} more on this</summary>{''.join(others)}</details>"
    return box("", "", first, Html(more))
