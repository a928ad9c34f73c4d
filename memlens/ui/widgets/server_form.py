"""The fields that name a model's server, for an answerer or a judge."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from memlens import eval as evaluation
from memlens.eval import SERVERS, TIMEOUT_SECONDS, Answerer
from memlens.runtime import home
from memlens.ui.widgets import markup

# By data folder, never on disk. Not in the address, or a link could choose where memory is sent.
_KEPT: dict[Path, dict[str, object]] = {}


def kept_field(name: str, blank: object) -> dict[str, Any]:
    """Options that make a field outlast a reload. An API key is not kept."""
    kept = _KEPT.setdefault(home.folder("scratch"), {})

    def changed() -> None:
        if not name.endswith(" key"):
            kept[name] = st.session_state[name]

    return {"key": name, "value": kept.get(name, blank), "on_change": changed}


def server_form(field: Callable[[str, object], dict[str, Any]] = kept_field) -> Answerer | None:
    """Draw a server's fields. None until they are filled in.

    `field` gives each widget its key and first value.
    """
    kind, address, model, key, wait = st.columns([6, 6, 4, 4, 3.5])
    names, options = list(SERVERS), field("server", next(iter(SERVERS)))
    first = names.index(options.pop("value"))
    name = kind.selectbox(
        "Where it runs", names, first, format_func=lambda name: SERVERS[name].title, **options
    )
    usual = evaluation.usual_address(name)
    url = address.text_input(
        "Address", placeholder=usual or "https://…/v1", **field(f"{name} address", "")
    )
    chosen = model.text_input("Model's name", **field(f"{name} model", ""))
    variable = SERVERS[name].key_variable
    secret = key.text_input(
        "API key, if needed",
        type="password",
        placeholder=f"From {variable}" if os.environ.get(variable) else None,
        help="It is never stored.",
        autocomplete="off",
        **field(f"{name} key", ""),
    )
    timeout = wait.number_input(
        "Timeout, seconds", 1, 3_600, step=10, **field("timeout", TIMEOUT_SECONDS)
    )
    if not (url or usual) or not (chosen or name == "llama.cpp"):
        markup.caption(f"Fill in {'' if url or usual else 'the address and '}the model's name.")
        return None
    return evaluation.make_answerer(name, url, chosen, secret, timeout=timeout)
