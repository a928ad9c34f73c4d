"""Choosing a judge, saying what it would be sent, and asking it."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from memlens.errors import MemlensError
from memlens.eval import AnswerCache, Answerer, second_opinion, settings_of, wording
from memlens.runtime.progress import Progress
from memlens.ui.frame import work
from memlens.ui.widgets import markup
from memlens.ui.widgets.judge_switch import shared_field
from memlens.ui.widgets.server_form import server_form

Found = TypeVar("Found")


def choose_judge() -> Answerer | None:
    try:
        return server_form(shared_field)
    except MemlensError as error:
        markup.error(str(error))
        return None


def consult(
    judge: Answerer,
    inquiry: "second_opinion.Inquiry[Found]",
    action: str,
    about: object,
    then: Callable[[], None] | None = None,
) -> "second_opinion.Report[Found] | None":
    """Say what would be sent, and offer to ask. Returns the report until `about` changes."""
    reports: dict[str, Any] = st.session_state.setdefault("judge's reports", {})
    name = repr((action, about, judge.name, judge.model, settings_of(judge)))
    export = st.session_state.get("export") or ""

    def ask(progress: Progress) -> None:
        # Asking again fills the gaps of a report. One with none can only be wanted afresh.
        fresh = name in reports and not reports[name].gaps
        reports[name] = inquiry.ask(judge, progress, AnswerCache(fresh, export))
        if then:
            then()

    if inquiry.materials:
        (markup.warning if judge.remote_host else markup.caption)(inquiry.disclosure(judge))
        with st.container(horizontal=True, vertical_alignment="center"):
            label = "Ask the judge again" if name in reports else action
            label += f" (sends to {judge.remote_host})" if judge.remote_host else ""
            if st.button(markup.literal(label), key=action, disabled=work.is_running(name)):
                work.start(name, "Asking the judge", ask)
                st.rerun()
            shows = st.checkbox("See exactly what will be sent", key=f"sent {action}")
        if shows:
            sent = "\n\n\n".join(map(wording.session_text, inquiry.sessions))
            st.code(sent, language=None, wrap_lines=True, height=320)
    work.outcome(name)
    report: second_opinion.Report[Found] | None = reports.get(name)
    for gap in report.gaps if report else ():
        markup.warning(gap)
    return report
