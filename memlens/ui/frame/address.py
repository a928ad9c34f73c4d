"""The address holds the view, so that Back, a reload and a bookmark return to it.

st.pills("Vendors", names, **address.held("vendors"))
st.text_area("What it said", key=address.private("said"))
"""

import secrets
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypedDict

import streamlit as st
from streamlit.errors import StreamlitAPIException

# Private texts, by export and by the token that stands for each in the address. Never on disk.
_texts: dict[str, dict[str, str]] = {}


class Binding(TypedDict):
    key: str
    bind: Literal["query-params"]
    persist_state: Literal["page"]


class Opening(TypedDict):
    key: str
    on_change: Literal["rerun"]
    bind: Literal["query-params"]


def opens(name: str) -> Opening:
    """The arguments of tabs or an expander that the address holds, and that know what is open."""
    return {"key": key_of(name), "on_change": "rerun", "bind": "query-params"}


def held(name: str) -> Binding:
    """A widget's arguments. The address shows an option's label, so that must not be private."""
    return {"key": key_of(name), "bind": "query-params", "persist_state": "page"}


def chosen_at_first(name: str, value: str | list[str], options: Container[str]) -> Binding:
    """As `held`, in place of a default, which Streamlit would leave out of the address."""
    key = key_of(name)
    now = st.session_state.get(key) or st.query_params.get(key)
    is_cleared = st.session_state.get(key) == []
    if not (now or is_cleared) or (isinstance(value, str) and now not in options):
        st.session_state[key] = value
        # Once the widget has been drawn, Streamlit refuses this and sets the address itself.
        with suppress(StreamlitAPIException):
            st.query_params[key] = value
    return held(name)


def key_of(name: str, page: str | None = None) -> str:
    """A bound widget's key, which is also its name in the address.

    It names the page, since Streamlit drops from a new address whatever the last page had bound.
    """
    return f"{page or st.session_state['page']}-{name}"


def setting(page: str, **values: str) -> dict[str, str]:
    """For a link that sets another page's widgets."""
    return {key_of(name, page): value for name, value in values.items()}


def private(name: str, default: str = "") -> str:
    """The key for a box whose text is kept, with only a token in the address."""
    state, texts = st.session_state, _texts.setdefault(st.session_state.get("export") or "", {})
    token, key, last = st.query_params.get(name, ""), f"text of {name}", f"token of {name}"
    if key not in state or token != state.get(last):
        state[key] = texts.get(token, default)
        if token and token not in texts:
            st.toast("The text that was typed here was kept only until memlens was closed.")
    elif state[key] != texts.get(token, default):
        token = st.query_params[name] = secrets.token_hex(4)
        texts[token] = state[key]
    state[last] = token
    return key


def forget(export: str) -> None:
    _texts.pop(export, None)
    st.session_state.get("views", {}).pop(export, None)


def rename(old: str, new: str) -> None:
    _texts[new] = _texts.get(old, {})
    forget(old)


def note_view(page: str) -> None:
    view = {name: st.query_params.get_all(name) for name in st.query_params}
    # The open memory follows the person from page to page.
    view.pop("memory", None)
    _views()[page] = view


def last_view(page: str) -> dict[str, list[str]]:
    return _views().get(page, {})


def mend_history() -> None:
    script = Path(__file__).with_name("one_step_back.js").read_text(encoding="utf-8")
    with st.container(key="unseen-history"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _views() -> dict[str, dict[str, list[str]]]:
    views: dict[str, dict[str, dict[str, list[str]]]] = st.session_state.setdefault("views", {})
    return views.setdefault(st.session_state.get("export") or "", {})
