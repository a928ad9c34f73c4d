"""The pages, and links between them that keep the chosen export."""

from collections.abc import Mapping
from typing import Literal, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from memlens.runtime.home import APP_ROOT
from memlens.ui.widgets.markup import literal

PageName = Literal[
    "import",
    "overview",
    "memories",
    "provenance",
    "overlap",
    "context",
    "history",
    "compare",
    "eval",
    "review",
]

GROUPS: dict[str, dict[PageName, str]] = {
    "Start": {"import": "upload", "overview": "visibility"},
    "Inspect": {
        "memories": "search",
        "provenance": "account_tree",
        "overlap": "grid_view",
        "context": "input",
        "history": "history",
        "compare": "compare_arrows",
    },
    "Correct": {"eval": "fact_check", "review": "rule"},
}
_ICONS = {name: icon for group in GROUPS.values() for name, icon in group.items()}


def page(name: PageName) -> st.Page:
    script = APP_ROOT / "pages" / f"{name}_page.py"
    return st.Page(script, title=name.title(), icon=f":material/{_ICONS[name]}:", url_path=name)


def link(name: PageName, label: str, *, icon: str | None = None, **parameters: str) -> None:
    """`label` may be an export's text. The icon is the page's own unless one is named."""
    shown = icon and f":material/{icon}:"
    st.page_link(
        page(name), label=literal(label), icon=shown, query_params=_with_export(parameters)
    )


def go(name: PageName, **parameters: str | list[str]) -> NoReturn:
    # A progress bar's late timer names the page that was left, and would blank the new one.
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(page(name), query_params=_with_export(parameters))


def _with_export(parameters: Mapping[str, str | list[str]]) -> dict[str, str | list[str]]:
    chosen = st.session_state.get("export")
    return {"export": chosen, **parameters} if chosen else {**parameters}
