"""One claim's worksheet, the decision about it, and its verification."""

import streamlit as st

from memlens.eval import RunSummary, list_runs
from memlens.language.dates import moment
from memlens.language.sentences import count, shorten
from memlens.reports.counts import without_recounts
from memlens.review import deciding
from memlens.review.queue import QueueItem
from memlens.review.reviews import FIXING, State, remove_review
from memlens.review.sheets import STANDINGS, Sheet, sheet, to_markdown
from memlens.review.storage import Event
from memlens.review.verification import describe_run, runs_of
from memlens.review.worksheet import FIELDS, KINDS, NOT_RECORDED, TYPED
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, links
from memlens.ui.review.decision import decision_form, save
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import Html, badge, box, show

ONE_LINE = 80
FINDINGS_SHOWN = 3
# The downloaded worksheet keeps an auditor's terms.
_TITLES = FIELDS | {
    "passage": "The source's words",
    "scope": "Holds for",
    "later_evidence": "Since then",
    "event_time": "Date of the source",
    "last_verified": "Last checked",
    "authority": "What to trust now",
    "recheck": "When to check again",
    "verification": "Test of the fix",
    "uncertainty": "Still in doubt",
}
STATES: dict[State, tuple[str, str]] = {
    "open": ("Not decided", "plain"),
    "reopened": ("Reopened", "high"),
    "to fix": ("Still to fix", "medium"),
    "done": ("Done", "passed"),
}
_TONES = {"unchallenged": "plain", "challenged": "medium", "confirmed": "passed"}


def worksheet(snapshot: Snapshot, entry: QueueItem) -> None:
    runs, review = list_runs(), entry.review
    filled = sheet(snapshot, entry, runs)
    standing = badge(STANDINGS[filled.standing], _TONES[filled.standing])
    is_decided = bool(review and review.decision and not review.reopened)
    problems = without_recounts(entry.case.problems) if entry.case and not is_decided else []
    cards = [box(f"card {p.severity}", "", box("text", p.headline)) for p in problems]
    show(
        box("claim", shorten(entry.claim, 600)),
        box("badges", "", badge(*STATES[entry.state]), standing),
        box("findings", "", *cards[:FINDINGS_SHOWN]),
    )
    if more := cards[FINDINGS_SHOWN:]:
        with st.expander(count(len(more), "more finding"), type="compact"):
            show(box("findings", "", *more))
    if review and review.reopened:
        markup.warning(review.reopened)
    elif review and not review.held:
        markup.caption(f"The latest import, “{review.seen.export}”, no longer holds this claim.")
    is_fixing = bool(is_decided and review and review.decision in FIXING)
    if review and is_fixing:
        label = "Test the fix, or undo it" if entry.state == "done" else "Fix it"
        if st.button(label, type="secondary" if entry.state == "done" else "primary"):
            links.go("eval", review=review.id)
    title = markup.literal(f"Your decision: {filled.fields['decision']}")
    with st.expander(title) if is_decided else st.container(border=True):
        decision_form(snapshot, entry)
    with st.expander("Worksheet", expanded=True):
        _fields(snapshot, filled)
    if review:
        _verification(snapshot, filled, runs_of(review, runs))
        with st.expander("History of this review"):
            history(review.history)
            with st.popover("Delete"):
                st.button("Delete this review for good", on_click=remove_review, args=[review.id])


def history(events: list[Event]) -> None:
    rows = [
        box("row field", "", box("quiet", moment(event.time)), box("text", event.what))
        for event in reversed(events)
    ]
    show(*rows or [box("quiet", "Nothing has happened yet.")])


def _fields(snapshot: Snapshot, filled: Sheet) -> None:
    entry = filled.entry
    # A save starts the controls afresh.
    key = f"{entry.id} {len(filled.history)}"
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        is_editing = st.toggle("Edit", key=f"editing {key}")
        if st.button("I checked its source today", type="tertiary"):
            save(lambda: deciding.mark_verified(snapshot, entry))
        markdown = to_markdown(snapshot, [entry])
        st.download_button("Download", markdown, "worksheet.md", on_click="ignore", type="tertiary")
        if entry.case:
            links.link("provenance", "See where it came from", memory=entry.case.memory.id)
    with place:
        if is_editing:
            _editor(snapshot, filled, key)
        else:
            blank = filled.blank
            # The claim, and a decision that still holds, stand above the worksheet already.
            above = {"claim"} if entry.state == "reopened" else {"claim", "decision"}
            above -= set(filled.edited)
            show(*(_row(filled, name) for name in FIELDS if name not in (*blank, *above)))
            if blank:
                with st.expander(f"{count(len(blank), 'field')} not recorded", type="compact"):
                    markup.caption(f"{', '.join(_TITLES[name] for name in blank)}.")


def _row(filled: Sheet, name: str) -> Html:
    title = f"{_TITLES[name]} (edited)" if name in filled.edited else _TITLES[name]
    return box("row field", "", box("quiet", title), box("text", filled.fields[name]))


def _editor(snapshot: Snapshot, filled: Sheet, key: str) -> None:
    known = {name: text for name, text in filled.fields.items() if name not in filled.blank}
    typed: dict[str, str | None] = {}
    with st.form(f"fields {key}", border=False):
        markup.caption("These are your notes, and change no memory. Empty a field to reset it.")
        for name in TYPED:
            title, text = _TITLES[name], known.get(name, "")
            if name == "kind":
                kinds = list(dict.fromkeys([*KINDS, *filter(None, [text])]))
                at = kinds.index(text) if text else None
                typed[name] = st.selectbox(title, kinds, at, placeholder=NOT_RECORDED)
            elif text.isprintable() and len(text) < ONE_LINE:
                typed[name] = st.text_input(title, text, placeholder=NOT_RECORDED)
            else:
                typed[name] = st.text_area(title, text)
        if st.form_submit_button("Save the worksheet", type="primary"):
            changed = {n: t or "" for n, t in typed.items() if (t or "") != known.get(n, "")}
            save(lambda: deciding.edit(snapshot, filled.entry, changed))


def _verification(snapshot: Snapshot, filled: Sheet, runs: list[RunSummary]) -> None:
    if not runs:
        return
    with st.expander("Tests of the fix", expanded=bool(filled.run)):
        if filled.run:
            show(box("text", describe_run(filled.run)))
            links.link(
                "eval",
                "Open this run",
                run=filled.run.run,
                **address.setting("eval", tab="Past runs"),
            )
        others = {run.run: describe_run(run) for run in runs if run != filled.run}
        if others and (
            name := st.selectbox("Link another run of this claim", others, None, others.__getitem__)
        ):
            save(lambda: deciding.link_run(snapshot, filled.entry, name))
