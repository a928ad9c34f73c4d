"""The frame around every page."""

from pathlib import Path
from typing import cast

import streamlit as st

from memlens.errors import MemlensError
from memlens.store import catalog
from memlens.ui.frame import address, links, session, work
from memlens.ui.widgets import markup


def main() -> None:
    st.set_page_config(page_icon="🔎", layout="wide", initial_sidebar_state=240)
    st.logo(Path(__file__).with_name("logo.svg").read_text(encoding="utf-8"), size="large")
    groups = {title: list(map(links.page, names)) for title, names in links.GROUPS.items()}
    groups["Start"].append(st.Page(_start, title="memlens", default=True, visibility="hidden"))
    page = st.navigation(groups, expanded=True)
    st.set_page_config(page_title=f"{page.title} · memlens")
    markup.add_styles()
    address.mend_history()
    name = st.session_state["page"] = cast(links.PageName, page.url_path or "overview")
    try:
        # The sidebar's links carry no address of their own.
        if not st.query_params:
            st.session_state["by sidebar"] = True
            if (view := address.last_view(page.url_path)).keys() - {"export"}:
                links.go(name, **view)
        session.choose_export(name)
        is_import = page.url_path == "import"
        st.session_state["export shown"] = None if is_import else st.session_state["export"]
        work.banner(page.url_path)
        if session.is_preview() and page.url_path not in ("", "import", "memories"):
            _not_yet(page.title)
        else:
            address.note_view(page.url_path)
            page.run()
            st.session_state["by sidebar"] = False
            address.note_view(page.url_path)
    except MemlensError as error:
        markup.error(str(error))
    # A run that a click has overtaken stops here. If it ended, Streamlit would drop the newer run's
    # fragments, and its progress bars would never move again.
    st.empty()


def _not_yet(title: str) -> None:
    st.title(title)
    st.info("This export is still being analysed. The page fills in by itself when that is done.")
    links.link("memories", "Browse its memories and chats meanwhile")


def _start() -> None:
    links.go("overview" if catalog.list_snapshots() else "import")
