"""Which export and which memory this browser tab is looking at. Both live in the URL."""

from typing import NoReturn

import streamlit as st

from memlens.records import Claim
from memlens.store import catalog
from memlens.store.inventory import Inventory
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.widgets import markup

# Imports that can be browsed, but are still being analysed, by the key of their work.
previews: dict[str, Snapshot] = {}


def choose_export(page: links.PageName) -> None:
    """Draw the sidebar's choice of export. A link outranks the last choice."""
    # Previews are listed first, since one is stored before it stops being a preview.
    early = [preview.manifest for preview in list(previews.values())]
    manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
    manifests |= {manifest.name: manifest for manifest in early if manifest.name not in manifests}
    if picked := st.session_state.pop("export picked", None):
        links.go(page, export=picked)
    linked = st.query_params.get("export")
    renamed = {
        old: manifest.name for manifest in manifests.values() for old in manifest.former_names
    }
    if linked and linked not in manifests and linked in renamed:
        linked = st.query_params["export"] = renamed[linked]
    elif linked and linked not in manifests:
        markup.warning(f"There is no export named “{linked}”. It may have been removed.")
    wanted = (linked, st.session_state.get("export"), *manifests)
    name = st.session_state["export"] = next((n for n in wanted if n in manifests), None)
    if name is None:
        st.query_params.pop("export", None)
        return
    if linked != name:
        st.query_params["export"] = name
    st.session_state["manifest"] = manifests[name]
    st.session_state["export picker"] = name
    offered = [n for n, manifest in manifests.items() if n == name or not manifest.version_of]
    st.sidebar.selectbox("Export", offered, key="export picker", on_change=_switch)
    st.sidebar.caption("Exports stay on this computer, and change only if you write a fix.")


def current() -> Snapshot:
    """The chosen export. Without one, the page says how to start and stops."""
    if not st.session_state.get("export"):
        st.info("Nothing has been imported yet. Start with a sample, or your own export.")
        links.link("import", "Import an export")
        st.stop()
    return opened(st.session_state["manifest"])


def opened(manifest: Manifest) -> Snapshot:
    early = (preview for preview in list(previews.values()) if preview.manifest == manifest)
    return next(early, None) or _open(manifest.name, manifest.analysis)


def is_preview() -> bool:
    is_chosen = bool(st.session_state.get("export"))
    return is_chosen and not st.session_state["manifest"].is_analysed


def chosen_memory(held: Inventory) -> Claim | None:
    """The memory in the address, or after the sidebar the last one. Says so if it is unknown."""
    linked = st.query_params.get("memory")
    last = st.session_state.get("memory", "") if st.session_state.get("by sidebar") else ""
    if memory := held.by_id.get(linked or last):
        choose_memory(memory.id)
    elif linked:
        markup.warning("This export no longer holds the memory that the link names. Pick another.")
    return memory


def choose_memory(name: str) -> None:
    st.session_state["memory"] = name
    if st.query_params.get("memory") != name:
        st.query_params["memory"] = name


def switch_to(export: str) -> NoReturn:
    """Draw the same page for another export."""
    st.query_params["export"] = export
    st.rerun()


def _switch() -> None:
    st.session_state["export picked"] = st.session_state["export picker"]


@st.cache_resource(max_entries=8, show_spinner=False)
def _open(name: str, generation: str) -> Snapshot:
    """Open a snapshot. `generation` is in the cache's key, since a name can be imported again."""
    return catalog.open_snapshot(name)
