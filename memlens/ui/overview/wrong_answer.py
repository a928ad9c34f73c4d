"""Finds the memories behind something that the assistant said."""

import streamlit as st

from memlens.language.sentences import count, listed, sentences, shorten
from memlens.reports.counts import copies_of, correction_finding, tally, without_recounts
from memlens.reports.findings import problems
from memlens.reports.overlap import statement_of
from memlens.reports.search import SENTENCES_READ, Match
from memlens.reports.subjects import is_subject, like
from memlens.reports.trail import trail
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, links, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import Html, badge, box, show
from memlens.ui.widgets.memory_panel import source_summary

IN_SIGHT, COLUMNS = 8, 2


def wrong_answer_box(snapshot: Snapshot) -> None:
    with st.form("said", border=False):
        field, button = st.columns([6, 1.3], vertical_alignment="bottom")
        said = field.text_input(
            "Did the assistant say something wrong?",
            placeholder="Paste what it said, to find the memories behind it",
            key=address.private("said"),
        )
        button.form_submit_button("Find out why", type="primary", width="stretch")
    if not said.strip():
        return
    if is_subject(said):
        links.link(
            "memories",
            f"Everything about “{said}”, newest first",
            **address.setting("memories", search=said),
        )
    if len(sentences(said)) > SENTENCES_READ:
        markup.caption(f"Only its first {SENTENCES_READ} sentences were looked up.")
    matches = work.cached(like, "Looking for the memories behind it")(snapshot, said, IN_SIGHT)
    if not matches.best:
        st.info("No memory matches those words. It may be stored in others, or not at all.")
        return
    more = f", and {len(matches.others):,} more below" if matches.others else ""
    show(box("heading", f"{count(len(matches.best), 'memory', 'memories')} may be behind it{more}"))
    _cards(snapshot, matches.best)
    if matches.others:
        title = count(len(matches.others), "more match", "more matches")
        if (rest := st.expander(title, **address.opens("more"))).open:
            with rest:
                place, shown = st.container(), paged(matches.others, IN_SIGHT, "matches")
            with place:
                _cards(snapshot, shown)


def _cards(snapshot: Snapshot, matches: list[Match]) -> None:
    for start in range(0, len(matches), COLUMNS):
        for column, match in zip(st.columns(COLUMNS), matches[start:], strict=False):
            with column.container(border=True, gap="xsmall", height="stretch"):
                _card(snapshot, match)


def _card(snapshot: Snapshot, match: Match) -> None:
    memory = match.memory
    if match.is_line:
        show(box("heading", shorten(memory.text, 400)), markup.line_badges(memory))
        return
    copies, followed = copies_of(snapshot, memory), trail(snapshot, memory)
    where = listed(statement_of(inventory(snapshot), copies).views)
    if len(copies) != 1 and not correction_finding(snapshot, memory):
        where = " · ".join(filter(None, [where, tally(snapshot, memory)]))
    otherwise = [box("quiet", "Memory also says otherwise:")] if match.disagrees else []
    show(
        *otherwise,
        box("heading", shorten(memory.statement, 400)),
        markup.badges(memory, where),
        *_problems(snapshot, match),
        *(box("text", f"Replaced by “{shorten(new.text, 160)}”") for new in followed.replaced_by),
        source_summary(followed),
    )
    with st.container(horizontal=True):
        links.link("provenance", "Where it came from", memory=memory.id)
        links.link("eval", "Correct it", correct=memory.id)


def _problems(snapshot: Snapshot, match: Match) -> list[Html]:
    if corrected := correction_finding(snapshot, match.memory):
        mark = badge("Corrected, but still stored", corrected.severity)
        return [box("badges", "", mark), box("text", corrected.detail)]
    own = without_recounts(problems(snapshot, match.memory.id))
    more = f", with {count(len(own) - 1, 'other problem')}" if own[1:] else ""
    return [box(f"card {first.severity} text", first.headline + more) for first in own[:1]]
