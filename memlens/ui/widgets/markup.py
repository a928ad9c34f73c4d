"""Puts an export's text on a page as text. Every string that is passed in here is escaped."""

import html
import re
from pathlib import Path
from typing import NewType

import streamlit as st

from memlens.language.secrets.masks import spelled_out
from memlens.records import Claim
from memlens.reports import labels
from memlens.reports.findings import Problem

# Markup that was built here, and so needs no further escaping.
Html = NewType("Html", str)

LONGEST_QUOTE = 1_500
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after unescaping; a word joiner hides them from it.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def add_styles() -> None:
    st.html(Path(__file__).with_name("styles.css"))


def scroll_to_top(occasion: str) -> None:
    """Scroll up once for each occasion. Streamlit keeps its place when content is replaced."""
    script = "document.querySelector('[data-testid=stMain]').scrollTo(0, 0)"
    with st.container(key="unseen"):
        st.html(f"<script>{script} // {hash(occasion)}</script>", unsafe_allow_javascript=True)


def literal(text: str) -> str:
    """Escape text for a label or a message, where Streamlit would read Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(visible(text).split())))


def error(text: str) -> None:
    st.error("\n\n".join(map(literal, text.splitlines())), icon=":material/error:")


def warning(text: str) -> None:
    st.warning(literal(text), icon=":material/warning:")


def caption(text: str) -> None:
    show(box("quiet", text))


def box(classes: str, text: str = "", *children: Html) -> Html:
    return Html(f'<div class="{class_names(classes)}">{_escape(text)}{"".join(children)}</div>')


def badge(text: str, tone: str = "plain") -> Html:
    return Html(f'<span class="{class_names(f"badge {tone}")}">{_escape(text)}</span>')


def table(header: list[str], rows: list[list[Html]], row_titles: bool = True) -> Html:
    """An HTML table. A row of one cell spans it, as a heading."""
    head = "".join(f'<th scope="col">{_escape(title)}</th>' for title in header)
    body = "".join(
        f'<tr class="ml-group"><td colspan="{len(header)}">{row[0]}</td></tr>'
        if len(row) == 1
        else f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>"
        for row in rows
    )
    grid = Html(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
    return box("table titled" if row_titles else "table", "", grid)


def show(*parts: Html) -> None:
    st.html("".join(parts))


def quotation(text: str, passage: str | None = None) -> Html:
    """A text with a passage marked. A long one is cut down to the part around that passage."""
    start = text.find(passage) if passage else -1
    start, end = (start, start + len(passage or "")) if start >= 0 else (0, 0)
    before, after = text[:start], text[end:]
    if len(text) > LONGEST_QUOTE:
        before = f"…{before[-300:]}" if len(before) > 300 else before
        after = f"{after[:600]}…" if len(after) > 600 else after
    marked = f"<mark>{_escape(text[start:end])}</mark>" if end else ""
    return Html(f'<div class="ml-text">{_escape(before)}{marked}{_escape(after)}</div>')


def marked(pieces: list[tuple[str, bool]]) -> Html:
    """A text from its pieces, each with whether it is marked."""
    parts = (
        f"<mark>{_escape(text)}</mark>" if on else _escape(text) for text, on in pieces if text
    )
    return box("text", "", *map(Html, parts))


def badges(memory: Claim, place: str = "") -> Html:
    status = [] if memory.status == "current" else [badge(labels.STATUS[memory.status], "medium")]
    origin = badge(labels.origin(memory), memory.origin)
    return box(
        "badges", "", *status, origin, badge(labels.REACH[memory.reach]), box("quiet", place)
    )


def line_badges(line: Claim) -> Html:
    """For a heading, code or other text that is no memory, and so has no origin."""
    return box("badges", "", badge(labels.REACH[line.reach]), box("quiet", line.place))


def priority(problem: Problem) -> Html:
    return badge(f"{problem.severity.title()} priority", problem.severity)


def visible(text: str) -> str:
    """Spell out masks, and the overrides of direction that could make a line read backwards."""
    return spelled_out(text).replace("\u202d", r"\u202d").replace("\u202e", r"\u202e")


def _escape(text: str) -> str:
    return html.escape(visible(text))


def class_names(names: str) -> str:
    return _escape(" ".join(f"ml-{name}" for name in names.split()))
