"""The approved guide, ready for the assistant that the person picks."""

from functools import partial

import streamlit as st

from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.patch import Patch
from memlens.fixing.replay import next_version
from memlens.fixing.writing import write_fix
from memlens.language.sentences import count, shorten
from memlens.review.guide_export import (
    ExportedGuide,
    export_guide,
    guide_formats,
    owners_of,
    plan_guide,
)
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.undo import offer_undo
from memlens.ui.frame import address, session, work
from memlens.ui.review.saving import saving
from memlens.ui.widgets import markup

_PROBLEM = "guide problem"


def export_panel(snapshot: Snapshot | None) -> None:
    st.subheader("Give it to your assistant")
    formats = guide_formats()
    own = next((name for name in formats if snapshot and name in snapshot.layouts), "text")
    target = st.selectbox(
        "Export for",
        list(formats),
        list(formats).index(own),
        lambda name: formats[name].title,
        **address.held("for"),
    )
    owners = owners_of(snapshot, target) if snapshot else []
    owner = st.selectbox("Whose", owners, **address.held("whose")) if owners[1:] else None
    made = export_guide(target, snapshot, owner)
    for rule, reason in made.left_out:
        markup.warning(f"Left out: “{shorten(rule.text, 80)}” {reason}")
    if made.included:
        _text(made)
    elif not made.left_out:
        st.info("Approve a rule, and the text for your assistant appears here.")
    if snapshot and made.source:
        # The new import is opened first, so that a click on "done" does not lead back to this one.
        is_importing = work.is_running(_importing(snapshot))
        if again := work.outcome(_importing(snapshot)):
            session.switch_to(again.name)
        if not is_importing:
            _file(made, plan_guide(snapshot, made))
            offer_undo(snapshot, partial(_after_undo, snapshot))
        if problem := st.session_state.pop(_PROBLEM, None):
            markup.error(problem)
    elif made.included:
        name = f"guide.{made.format.file_name.rpartition('.')[2]}"
        label = f"Download {count(len(made.included), 'rule')}"
        st.download_button(label, made.text, name, icon=":material/download:", on_click="ignore")


def _text(made: ExportedGuide) -> None:
    if made.budget:
        whole = f"{made.path} with the guide" if made.path else "The guide alone"
        used = f"{whole}: {made.used:,} of {made.budget:,} characters"
        st.progress(min(1.0, made.used / made.budget), markup.literal(used))
    st.code(made.text, language=None, wrap_lines=True)
    with st.expander("To add it by hand", type="compact"):
        markup.caption(made.format.steps)


def _file(made: ExportedGuide, plan: Patch) -> None:
    name = markup.literal(made.format.file_name)
    if not plan.edits and made.included:
        st.success(f"{name} holds this guide. {NEW_SESSION}", icon=":material/check_circle:")
    if not plan.edits:
        return
    if not made.included:
        markup.warning(f"{made.path} still holds rules that are no longer approved.")
    if plan.source and not plan.obstacles:
        with st.popover(f"Write it to {name}", type="primary", key=f"guide {plan.name}"):
            markup.caption(f"This changes {made.path} in {plan.source.root}. You can undo it.")
            st.code(plan.edits[0].diff, language="diff", wrap_lines=True)
            if st.button("Yes, write the guide", type="primary", key=f"write {plan.name}"):
                with saving():
                    write_fix(plan)
                    _import_again(plan.snapshot)
        return
    if made.file_text is None:
        markup.caption(f"Paste it into {made.path} by hand. {plan.obstacles[0]}")
        return
    label = f"Download {name} with the guide in it"
    why = markup.literal(plan.obstacles[0])
    st.download_button(label, made.file_text, made.format.file_name, help=why, on_click="ignore")
    markup.caption(
        f"Put it in place of {made.path} in your assistant's folder. If your assistant has run "
        "since this import, import again first."
    )


def _after_undo(snapshot: Snapshot, problem: str | None) -> None:
    if problem:
        st.session_state[_PROBLEM] = problem
    else:
        _import_again(snapshot)


def _import_again(snapshot: Snapshot) -> None:
    again = partial(next_version, Patch(title="", snapshot=snapshot))
    work.start(_importing(snapshot), "Importing the folder", again, "review")


def _importing(snapshot: Snapshot) -> str:
    return f"guide import of {snapshot.name}"
