"""A picture made of HTML, whose parts are buttons: its text wraps, and a keyboard can reach it."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path

import streamlit as st

from memlens.ui.widgets.markup import Html, class_names


def target(
    classes: str, value: list[str], *children: Html, is_chosen: bool = False, hint: str = ""
) -> Html:
    """A part that can be clicked. One without words of its own needs a `hint`."""
    names = class_names(f"target {classes}")
    title = f' title="{escape(hint)}"' if hint else ""
    return Html(
        f'<button class="{names}" value="{escape(json.dumps(value))}"{title} '
        f'aria-pressed="{str(is_chosen).lower()}">{"".join(children)}</button>'
    )


def measured(classes: str, measures: dict[str, float], *children: Html) -> Html:
    """A box that gives numbers to the style sheet, as its variables."""
    style = "; ".join(f"--{name}: {number:.5g}" for name, number in measures.items())
    return Html(f'<div class="{class_names(classes)}" style="{style}">{"".join(children)}</div>')


def draw(markup: Html, key: str, on_click: Callable[[list[str]], None]) -> None:
    """`on_click` is given the value of the `target` that was clicked."""
    script, styles = (
        Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".js", ".css")
    )
    picture = st.components.v2.component("picture", js=script, css=styles, isolate_styles=False)

    def clicked() -> None:
        if (value := st.session_state[key].get("click")) is not None:
            on_click(value)

    picture(key=key, data={"markup": markup}, on_click_change=clicked)
