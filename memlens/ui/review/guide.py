"""The guide: drafting rules, reading each with its evidence, and approving it."""

from functools import partial

import streamlit as st

from memlens.language.sentences import count
from memlens.review import guide_rules
from memlens.review.drafting import draft_rules
from memlens.review.following import current_reviews
from memlens.review.guide_rules import GuideRule
from memlens.review.rule_checks import current_rules
from memlens.runtime.progress import Progress
from memlens.store import catalog
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address, links, session, work
from memlens.ui.review.guide_export import export_panel
from memlens.ui.review.saving import saving
from memlens.ui.review.worksheet import history
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import badge, box, quotation, show

_ORIGINS = {
    "user": "You said it",
    "evidence": "Outside evidence shows it",
    "assistant": "The assistant inferred it",
    "unknown": "Source not recorded",
}


def guide() -> None:
    snapshot = session.current() if st.session_state.get("export") else None
    st.write("Rules for your assistant. It gets only those that you approve.")
    imports = [manifest.analysis for manifest in catalog.list_snapshots()]
    if not work.needed("Checking the rules", imports, partial(_prepare, snapshot)):
        return
    drafted = work.outcome("drafting")
    if work.is_running("drafting"):
        return
    every = current_rules(snapshot)
    retired = [rule for rule in every if rule.state == "retired"]
    drafts = [rule for rule in every if rule.state == "draft"]
    left, right = st.columns([3, 2], gap="large")
    with left:
        _add(snapshot, is_first=not every)
        if drafted == []:
            st.info(
                "No further preference, boundary or correction was found. You can write a rule."
            )
        if back := sum(bool(rule.approved_at) for rule in drafts):
            st.warning(f"{count(back, 'rule')} that you approved must be read again.")
        if not (every or snapshot):
            markup.caption("No rules yet. Write one, or import an export to draft them from it.")
            links.link("import", "Import an export")
        if every:
            approved = len(every) - len(drafts) - len(retired)
            markup.caption(f"{approved:,} approved, {count(len(drafts), 'draft')} to read.")
        # A rule keeps its place once approved, so that a second click cannot approve the next.
        for rule in every:
            if rule.state != "retired":
                _card(rule)
        label = f"Show {count(len(retired), 'retired rule')}"
        if retired and st.toggle(label, **address.held("retired")):
            for rule in retired:
                _card(rule)
    with right:
        export_panel(snapshot)


def _prepare(snapshot: Snapshot | None, progress: Progress) -> bool:
    """Check the rules once. The first time follows each into new imports, and is slow."""
    current_reviews(snapshot, progress)
    current_rules(snapshot)
    return True


def _add(snapshot: Snapshot | None, is_first: bool) -> None:
    with st.container(horizontal=True):
        wanted = st.button(
            "Draft rules from this export",
            type="primary" if is_first else "secondary",
            help="From your preferences, boundaries, corrections and reviews. A few at a time.",
            disabled=not snapshot,
        )
        number = st.session_state.get("rules written", 0)
        with (
            st.popover("Write a rule", key=f"writing {number}"),
            st.form(f"rule {number}", border=False),
        ):
            typed = _rule_fields(None)
            if st.form_submit_button("Add as a draft", type="primary"):
                with saving():
                    guide_rules.write_rule(*typed)
                    st.session_state["rules written"] = number + 1
    if snapshot and wanted:
        work.start("drafting", "Drafting rules", lambda _: draft_rules(snapshot), "review")
        st.rerun()


def _rule_fields(rule: GuideRule | None) -> tuple[str, str, str]:
    text, scope, revisit = (rule.text, rule.scope, rule.revisit) if rule else ("", "", "")
    return (
        st.text_area("The rule", text, max_chars=guide_rules.LONGEST_RULE, width=480) or "",
        st.text_input("Where it applies", scope, placeholder="Everywhere") or "",
        st.text_input("A reason to revisit it", revisit, placeholder="When I change jobs") or "",
    )


def _card(rule: GuideRule) -> None:
    origin = _ORIGINS[rule.origin]
    origin = f"Probably {origin.lower()}" if rule.likely and rule.origin != "unknown" else origin
    origins = [badge(f"{rule.origins:,} separate sources")] if rule.origins > 1 else []
    scope = [box("quiet", f"Applies to: {rule.scope}")] if rule.scope else []
    state = badge(rule.state.title(), "passed" if rule.state == "approved" else "plain")
    if rule.state == "draft" and rule.approved_at:
        state = badge("Back for review", "high")
    with st.container(border=True, gap="xsmall", key=rule.id):
        show(
            box("heading", rule.text),
            box("badges", "", state, badge(origin, rule.origin), *origins),
            *scope,
        )
        if rule.caution and rule.state == "draft":
            show(box("card medium", "", box("text", rule.caution)))
        with st.container(horizontal=True):
            _actions(rule)


def _actions(rule: GuideRule) -> None:
    # The key holds the wording, so a click on a rule that has since changed approves nothing.
    key = f"{rule.id} {rule.line}"
    if rule.state == "draft" and st.button("Approve", key=f"approve {key}", type="primary"):
        with saving():
            guide_rules.approve(rule.id, rule.line)
    with st.popover("Evidence and history"):
        _evidence(rule)
    if rule.state == "retired":
        if st.button("Make it a draft again", key=f"restore {key}"):
            with saving():
                guide_rules.restore(rule.id)
        if st.button("Delete for good", key=f"delete {key}", type="tertiary"):
            with saving():
                guide_rules.remove_rule(rule.id)
        return
    version = f"{rule.id} {len(rule.history)}"
    with st.popover("Edit", key=f"editing {version}"), st.form(f"edit {version}", border=False):
        typed = _rule_fields(rule)
        if st.form_submit_button("Save", help="A new wording needs your approval again."):
            with saving():
                guide_rules.edit_rule(rule.id, *typed)
    if st.button("Retire", key=f"retire {key}", type="tertiary"):
        with saving():
            guide_rules.retire(rule.id)


def _evidence(rule: GuideRule) -> None:
    when = "The assistant reads:" if rule.state == "approved" else "Once approved, it would read:"
    show(box("quiet", when), box("text", rule.line))
    if rule.revisit:
        markup.caption(f"Revisit: {rule.revisit}")
    for evidence in rule.evidence:
        words = (
            [box("quiet", "Its source:"), quotation(evidence.passage)] if evidence.passage else []
        )
        show(box("turn", "", box("quiet", evidence.place), box("text", evidence.text), *words))
    history(rule.history)
