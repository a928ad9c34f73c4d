"""The choice of what goes when an export is removed."""

import streamlit as st

from memlens.language.sentences import count
from memlens.review import removal
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.ui.eval.state import drop_flows
from memlens.ui.frame import address, links, work
from memlens.ui.widgets import markup


def removal_form(manifest: Manifest) -> None:
    """Ask what to delete. This reads every stored run, so draw it only on request."""
    quoting = removal.quoting(manifest.name)
    earlier = catalog.earlier_versions(manifest.name)
    along = f" and {count(len(earlier), 'earlier version')}" if earlier else ""
    st.write(f"This deletes memlens's copy{along}. Your own files are not touched.")
    with_all = bool(quoting.summary) and st.checkbox(
        f"Also delete what quotes it: {quoting.summary}", key=f"with all {manifest.records}"
    )
    if quoting.backups:
        markup.caption(quoting.backup_note)
    if st.button("Remove this export", key=f"remove {manifest.records}", type="primary"):
        for version in (manifest, *earlier):
            with st.spinner("Stopping the work on it"):
                work.stop_for(version.name)
            drop_flows(version.name)
            address.forget(version.name)
        # First, since some systems cannot delete a file that is open.
        st.cache_resource.clear()
        st.cache_data.clear()
        st.session_state.clear()
        removal.remove(manifest.name, with_all)
        links.go("import")
