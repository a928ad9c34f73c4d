"""The form that renames an export."""

import streamlit as st

from memlens.errors import MemlensError
from memlens.review.renaming import rename
from memlens.store.catalog import LONGEST_NAME
from memlens.store.manifest import Manifest
from memlens.ui.frame import address, work
from memlens.ui.widgets import markup


def rename_form(manifest: Manifest) -> str | None:
    """The new name, once it has been given."""
    with st.form(f"rename {manifest.records}", border=False):
        typed = st.text_input("New name", manifest.name, max_chars=LONGEST_NAME)
        if not st.form_submit_button("Save the name", type="primary"):
            return None
        if work.is_busy(manifest.name):
            markup.warning("This export is being worked on. Wait for that, or cancel it.")
            return None
        try:
            name = rename(manifest.name, typed)
        except MemlensError as error:
            markup.error(str(error))
            return None
    address.rename(manifest.name, name)
    return name
