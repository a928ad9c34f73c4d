"""The approved guide, ready for the assistant that the person picks."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.patch import Patch
from memlens.fixing.replay import import_again
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import is_written, write_fix
from memlens.language.sentences import count, shorten
from memlens.review.guide_export import (
    ExportedGuide,
    export_guide,
    guide_formats,
    owners_of,
    plan_guide,
)
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import session, work
from memlens.ui.review.saving import saving
from memlens.ui.widgets import markup

_WRITTEN = "guide written"


def export_panel(snapshot: Snapshot | None) -> None:
    st.subheader("Give it to your assistant")
    formats = guide_formats()
    own = next((name for name in formats if snapshot and name in snapshot.layouts), "text")
    target = st.selectbox(
        "Export for", list(formats), list(formats).index(own), lambda name: formats[name].title
    )
    owners = owners_of(snapshot, target) if snapshot else []
    owner = st.selectbox("Whose", owners) if owners[1:] else None
    made = export_guide(target, snapshot, owner)
    for rule, reason in made.left_out:
        markup.warning(f"Left out: “{shorten(rule.text, 80)}” {reason}")
    if made.included:
        _text(made)
    elif not made.left_out:
        st.info("Approve a rule, and the text for your assistant appears here.")
    if snapshot and made.source:
        # The new import is opened first, so that a click on "done" does not lead back to this one.
        is_importing = work.is_running(_WRITTEN)
        if again := work.outcome(_WRITTEN):
            session.switch_to(again.name)
        if not is_importing:
            _file(made, plan_guide(snapshot, made))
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
    markup.caption(f"By hand: {made.format.steps}")


def _file(made: ExportedGuide, plan: Patch) -> None:
    name = markup.literal(made.format.file_name)
    last: Patch | None = st.session_state.get(_WRITTEN)
    if not plan.edits and made.included:
        st.success(f"{name} holds this guide. {NEW_SESSION}", icon=":material/check_circle:")
    source = last.source if last and last.source == plan.source and is_written(last) else None
    if last and source and st.button("Undo the last change", icon=":material/undo:"):
        _change(last, lambda: undo_fix(source))
    if not plan.edits:
        return
    if not made.included:
        markup.warning(f"{made.path} still holds rules that are no longer approved.")
    if plan.source and not plan.obstacles:
        with st.popover(f"Write it to {name}", type="primary", key=f"guide {plan.name}"):
            markup.caption(f"This changes {made.path} in {plan.source.root}. You can undo it.")
            st.code(plan.edits[0].diff, language="diff", wrap_lines=True)
            if st.button("Yes, write the guide", type="primary", key=f"write {plan.name}"):
                _change(plan, lambda: write_fix(plan))
        return
    if made.file_text is None:
        markup.caption(f"memlens cannot write it for you. {plan.obstacles[0]} Paste it by hand.")
        return
    label = f"Download {name} with the guide in it"
    st.download_button(label, made.file_text, made.format.file_name, on_click="ignore")
    markup.caption(
        f"memlens cannot write it for you. {plan.obstacles[0]} The rest of the download is as it "
        "was at this import, so import again first if your assistant has run since."
    )


def _change(plan: Patch, change: Callable[[], object]) -> None:
    with saving():
        change()
        st.session_state[_WRITTEN] = plan
        work.start(_WRITTEN, "Importing the folder", partial(import_again, plan), "review")
