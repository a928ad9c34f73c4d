"""The switch that turns a judge on. It imports no model code, so the Overview opens quickly."""

from typing import Any

import streamlit as st


def wants_judge(purpose: str) -> bool:
    return st.toggle(
        f"Use my own model as a judge, to {purpose}",
        help="Nothing is sent until you have seen how much, and to whom.",
        **shared_field("wanted", False),
    )


def shared_field(name: str, blank: object) -> dict[str, Any]:
    """Options that make a widget keep its value across pages, so a judge is chosen only once."""
    kept, key = st.session_state.setdefault("judge's fields", {}), f"judge {name}"

    def changed() -> None:
        kept[name] = st.session_state[key]

    return {"key": key, "value": kept.get(name, blank), "on_change": changed}
