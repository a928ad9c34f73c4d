"""The exports that are stored, each with Refresh, Rename and Remove."""

from datetime import datetime

import streamlit as st

from memlens.language.dates import moment
from memlens.language.sentences import count
from memlens.reports.overview import is_only_pasted, products
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.ui.frame import links
from memlens.ui.widgets import markup


def imported(manifest: Manifest) -> str:
    return f"Imported {moment(datetime.fromisoformat(manifest.imported_at))}"


def stored_exports() -> Manifest | None:
    """Draw the list, and return the export that is to be refreshed."""
    manifests, to_refresh = catalog.list_snapshots(), None
    if manifests:
        st.subheader("Already imported", anchor=False)
    for manifest in (manifest for manifest in manifests if not manifest.version_of):
        earlier = [version for version in manifests if version.version_of == manifest.name]
        facts = [products(manifest), manifest.size, count(manifest.messages, "message")]
        name, details, actions = st.columns([3, 4, 4], vertical_alignment="center")
        with name:
            links.link("overview", manifest.name, icon="chevron_right", export=manifest.name)
        with details:
            kept = f" · {count(len(earlier), 'earlier version')}" if earlier else ""
            markup.caption(f"{' · '.join(facts)}\n{imported(manifest)}{kept}")
        with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            if refresh_button(manifest):
                to_refresh = manifest
            if name_now := rename_button(manifest):
                is_chosen = st.session_state.get("export") == manifest.name
                links.go("import", **({"export": name_now} if is_chosen else {}))
            _remove_button(manifest)
    return to_refresh


def refresh_button(manifest: Manifest) -> bool:
    if is_only_pasted(manifest):
        return False
    where = markup.literal(", ".join(map(str, manifest.paths)))
    help_text = f"Reads {where} again" if where else "Asks for the newer export"
    return st.button("Refresh", key=f"refresh {manifest.name}", help=help_text)


def rename_button(manifest: Manifest) -> str | None:
    """The new name, once it has been given."""
    popover = st.popover("Rename", key=f"rename {manifest.name}", on_change="rerun")
    if not popover.open:
        return None
    # A page opens sooner without the code of runs and reviews.
    from memlens.ui.importing.renaming import rename_form

    with popover:
        return rename_form(manifest)


def _remove_button(manifest: Manifest) -> None:
    if st.button("Remove", key=f"removal {manifest.name}"):
        st.session_state["removing"] = manifest.name
    if st.session_state.get("removing") == manifest.name:
        from memlens.ui.importing.removal import removal_form

        title = markup.literal(f"Remove “{manifest.name}”?")
        st.dialog(title, on_dismiss=_keep)(removal_form)(manifest)


def _keep() -> None:
    st.session_state.pop("removing", None)
