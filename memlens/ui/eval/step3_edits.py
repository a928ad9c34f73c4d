"""Step 3: the person accepts, rewords or skips each change that is not certain."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens.analysis.copies.search import texts_of
from memlens.analysis.copies.wording import lost_words
from memlens.errors import MemlensError
from memlens.eval import Edit, Opinion
from memlens.fixing.choosing import Proposal
from memlens.fixing.plan import Plan
from memlens.ui.eval import checks
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.judge import on_entries
from memlens.ui.eval.state import EntryKey, Flow, FlowStep
from memlens.ui.widgets import markup
from memlens.ui.widgets.copies import whereabouts
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import Html, badge, box, show

PAGE = 12


def approve(flow: Flow, now: MemoryNow, bar: DeltaGenerator) -> None:
    if not (plan := _unedited(flow, now)):
        return
    proposals = plan.to_approve
    waiting = [proposal for proposal in proposals if _key(plan, proposal) not in flow.edits]
    flow.next_button(bar, "See the changes", FlowStep.WRITE, main=not waiting)
    if proposals:
        left = f"{len(waiting):,} of {len(proposals):,} left" if waiting else "all decided"
        show(box("heading", f"Edits for you to approve: {left}"))
        with st.container():
            opinions = on_entries(
                flow, now, [proposal.entry for proposal in waiting], "propose wordings"
            )
        cards = st.container(gap="xsmall", key="proposals")
        for proposal in paged(proposals, PAGE, f"{flow.key} proposals"):
            with cards, st.container(border=True, gap="xsmall", key=f"proposal {proposal.at}"):
                _proposal(flow, plan, proposal)
                if proposal in waiting and (opinion := opinions.get(proposal.entry.id)):
                    _judges_wording(flow, plan, proposal, opinion)
    if plan.copies:
        show(box("heading", "These say only the old claim, so they need no approval"))
        rows = st.container(gap="xsmall")
        for copy in paged(plan.copies, PAGE, f"{flow.key} certain"):
            was = "" if copy.is_new else copy.memory.text
            place = whereabouts(now.snapshot, copy.memory, "" if copy.text else "Removed")
            rows.html(place + _change(was, copy.text))
    if not (proposals or plan.copies):
        markup.caption("There is no copy to change.")


def approved_plan(flow: Flow, now: MemoryNow) -> Plan | None:
    """The plan with the person's edits. One counts only while its entry is still a copy."""
    if not (plan := _unedited(flow, now)):
        return None
    edits = [
        Edit(at=proposal.at, was=proposal.was, text=text or None)
        for proposal in plan.to_approve
        if (text := flow.edits.get(_key(plan, proposal))) is not None
    ]
    scenario = now.scenario.model_copy(update={"edits": [*now.scenario.edits, *edits]})
    return checks.plan(scenario, now.snapshot) if edits else plan


def _unedited(flow: Flow, now: MemoryNow) -> Plan | None:
    try:
        return checks.plan(now.scenario, now.snapshot)
    except MemlensError as error:
        if not now.scenario.edits:
            raise
        markup.error(str(error))
        st.button("Go on without the file's edits", on_click=flow.form.fields.pop, args=["edits"])
        return None


def _key(plan: Plan, proposal: Proposal) -> EntryKey:
    return proposal.entry.path, texts_of(plan.snapshot).titles(proposal.entry), proposal.was


def _proposal(flow: Flow, plan: Plan, proposal: Proposal) -> None:
    key, name = _key(plan, proposal), f"{flow.key} {flow.about} {proposal.at} {proposal.was}"
    place = whereabouts(plan.snapshot, proposal.entry)
    if key not in flow.edits:
        _undecided(flow, plan, proposal, name)
        return

    def reopen() -> None:
        if text := flow.edits.pop(key, None):
            flow.drafts[key] = text

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if (text := flow.edits[key]) is None:
            mark = box("badges", "", badge("Skipped: it stays as it is", "open"), place)
            show(mark, box("text", proposal.was))
        else:
            mark = box("badges", "", badge("Accepted" if text else "To remove", "passed"), place)
            lost = lost_words(plan.scenario.claim, proposal.was, text)
            show(mark, _change(proposal.was, text), _loss(lost))
        st.button("Change", key=f"change {name}", on_click=reopen)


def _judges_wording(flow: Flow, plan: Plan, proposal: Proposal, opinion: Opinion) -> None:
    is_same = opinion.text is not None and opinion.text == proposal.text
    said = [box("quiet", opinion.in_words() + " It suggests the same wording." * is_same)]
    if (text := None if is_same else opinion.text) is not None:
        lost = lost_words(plan.scenario.claim, proposal.was, text)
        said += [_change(proposal.was, text), _loss(lost)]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show(box("turn assistant", "", *said))
        if text is not None:
            label = "Accept its wording" if text else "Accept its removal"
            decided = [{_key(plan, proposal): text}]
            st.button(label, key=f"judged {proposal.at}", on_click=flow.edits.update, args=decided)


def _undecided(flow: Flow, plan: Plan, proposal: Proposal, name: str) -> None:
    key, was, field = _key(plan, proposal), proposal.was, f"wording {name}"

    def typed() -> None:
        flow.drafts[key] = st.session_state[field].strip()

    def accept() -> None:
        if (text := st.session_state[field].strip()) == was.strip():
            st.toast("That is what it says now. Reword it, or skip it.")
        else:
            flow.edits[key] = text

    text = flow.drafts.get(key, was if proposal.text is None else proposal.text)
    show(whereabouts(plan.snapshot, proposal.entry, proposal.why), box("text", was))
    label = "Suggested wording"
    if proposal.text is None:
        label = "Reword it without the old claim"
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        removed = "Empty: the entry is removed"
        st.text_area(label, text, "content", key=field, placeholder=removed, on_change=typed)
        kind: Literal["primary", "secondary"] = "secondary" if text == was else "primary"
        st.button("Accept", key=f"accept {name}", type=kind, on_click=accept)
        others: dict[str, str | None] = {"Remove": "", "Skip": None}
        if proposal.text is None and flow.form.correction:
            others = {"Use my correction": flow.form.correction} | others
        for action, outcome in others.items():
            decided = [{key: outcome}]
            st.button(action, key=f"{action} {name}", on_click=flow.edits.update, args=decided)
    if lost := lost_words(plan.scenario.claim, was, text):
        show(_loss(lost))
    elif text == was and (rest := lost_words(plan.scenario.claim, was, flow.form.correction)):
        markup.caption(f"Replacing or removing it would lose: “{'”, “'.join(rest)}”")


def _change(was: str, text: str) -> Html:
    lines = (("removed", "-", was), ("added", "+", text))
    rows = (
        box(f"line {kind}", "", box("sign", sign), box("text", words))
        for kind, sign, words in lines
        if words
    )
    return box("diff", "", *rows)


def _loss(words: list[str]) -> Html:
    quoted = " ".join(f"“{run}”" for run in words)
    return box("card high stopped loss", f"Would be lost: {quoted}") if words else Html("")
