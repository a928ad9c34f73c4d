"""The top of the Overview: what this export is, and the ways to change it."""

import streamlit as st

from memlens.language.sentences import count
from memlens.reports import overview
from memlens.store import catalog
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, importing, links
from memlens.ui.importing.stored import imported, refresh_button, rename_button
from memlens.ui.overview.paste_box import paste_buttons
from memlens.ui.widgets import markup


def actions(snapshot: Snapshot) -> bool:
    """Draw the buttons, and return whether the export is to be refreshed."""
    manifest = snapshot.manifest
    if manifest.version_of:
        return False
    paste_buttons(snapshot)
    is_refreshed = refresh_button(manifest)
    if name := rename_button(manifest):
        links.go("overview", export=name)
    return is_refreshed


def summary(snapshot: Snapshot) -> None:
    manifest, read = snapshot.manifest, overview.reading(snapshot)
    warnings = f" {count(len(read.warnings), 'warning')} below." if read.warnings else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.caption(
            f"{overview.products(manifest)}. {read.sentence()}{warnings} {imported(manifest)}."
        )
        if manifest.version_of:
            links.link("overview", "Open the current version", export=manifest.version_of)
        elif catalog.earlier_versions(manifest.name):
            links.link(
                "history", "See what changed", **address.setting("history", tab="Two snapshots")
            )
    if news := importing.news(manifest):
        st.toast(markup.literal(news), duration="long")
