"""Tidying standing memory: the proposals beside their effect, and writing them."""

from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.fixing import replay
from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.patch import Patch
from memlens.fixing.source import is_sample
from memlens.fixing.tidying.describing import summary
from memlens.fixing.tidying.outcome import Outcome, preview, verify
from memlens.fixing.tidying.plan import TidyPlan, accepted
from memlens.fixing.tidying.planning import plan_tidy
from memlens.fixing.tidying.proposals import Tidying, propose
from memlens.fixing.writing import ChangedError, is_written, write_fix
from memlens.language.sentences import count
from memlens.runtime.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui.eval import fix_plan
from memlens.ui.eval.report import add_styles
from memlens.ui.eval.step4_write import offer_download, offer_to_write
from memlens.ui.eval.undo import offer_undo
from memlens.ui.frame import session, work
from memlens.ui.review import tidy_choices, tidy_outcome
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show

_WRITTEN, _NOTICE, _PROBLEM = "tidy written", "tidy notice", "tidy problem"
_IMPORTING = "Importing the folder"
_CHANGED = (
    "The folder had changed since it was imported, so nothing was written. It has been imported "
    "again. Check the proposals once more."
)


def tidy() -> None:
    snapshot = session.current()
    add_styles()
    is_importing = work.is_running(_importing(snapshot))
    if imported := work.outcome(_importing(snapshot)):
        after, st.session_state[_WRITTEN] = imported
        tidy_choices.forget()
        session.switch_to(after.name)
    if is_importing:
        return
    inputs = snapshot.name, snapshot.manifest.analysis
    if not (
        tidying := work.needed(
            "Looking for what can go", inputs, lambda _: propose(snapshot), patient=True
        )
    ):
        return
    if notice := st.session_state.pop(_NOTICE, None):
        st.info(notice)
    if problem := st.session_state.pop(_PROBLEM, None):
        markup.error(problem)
    is_shown = _what_was_written(snapshot)
    left, right = st.columns([6, 5], gap="large")
    with left:
        show(box("claim", summary(tidying)))
        tidy_choices.draw(tidying)
    with right:
        _effect(tidying, snapshot, is_shown)


def _importing(snapshot: Snapshot) -> str:
    """The work's key. A tab that shows another export must not take its outcome."""
    return f"tidy import of {snapshot.name}"


def _what_was_written(snapshot: Snapshot) -> bool:
    if not (written := st.session_state.get(_WRITTEN)):
        return False
    name, plan, outcome = written
    if is_current := name == snapshot.name and is_written(plan):
        with st.container(border=True):
            st.success(f"Written to {count(len(plan.edits), 'file')}. {NEW_SESSION}")
            tidy_outcome.draw(outcome, "written")
            with st.expander("What was written", expanded=bool(plan.steps)):
                fix_plan.draw(plan)
    return is_current


def _effect(tidying: Tidying, snapshot: Snapshot, is_shown: bool) -> None:
    """`is_shown` if the prompt as it is stands higher on the page already."""
    choices = tidy_choices.chosen(tidying)
    try:
        plan = plan_tidy(tidying, choices or accepted(tidying.changes))
    except MemlensError as error:
        markup.error(str(error))
        return
    if is_shown and not (choices or plan.choices):
        offer_undo(snapshot, partial(_after_undo, snapshot))
        return
    title = "If you accept every proposal" if plan.choices else "The prompt as it is"
    st.subheader("With your choices" if choices else title, anchor=False)
    bar = st.container(horizontal=True, vertical_alignment="center")
    if choices and plan.edits and plan.source and not plan.obstacles:
        offer_to_write(plan, bar, "Write the changes", f"tidy {plan.name}", partial(_write, plan))
    elif choices and plan.edits and is_sample(snapshot):
        st.info("A sample is never changed. Make a copy of it, and tidy the copy.")
        bar.button("Make a copy to tidy", type="primary", on_click=_copy, args=[snapshot])
    elif choices and plan.edits:
        offer_download(plan, bar)
    with bar:
        offer_undo(snapshot, partial(_after_undo, snapshot))
    inputs = snapshot.name, plan.name, sorted((e.id, c) for e, c in plan.choices.items())
    if outcome := work.needed("Working out the prompt", inputs, partial(preview, plan)):
        tidy_outcome.draw(outcome, "preview")
    if choices:
        fix_plan.draw(plan)


def _write(plan: TidyPlan) -> None:
    if is_written(plan):
        return
    try:
        write_fix(plan)
    except ChangedError:
        _import_again(plan.snapshot, _CHANGED)
    except MemlensError as error:
        st.session_state[_PROBLEM] = str(error)
    else:
        work.start(_importing(plan.snapshot), _IMPORTING, partial(_check, plan), "review")


def _check(plan: TidyPlan, progress: Progress) -> tuple[Snapshot, tuple[str, TidyPlan, Outcome]]:
    after = replay.next_version(plan, part_of(progress, 0, 0.9))
    return after, (after.name, plan, verify(plan, after, part_of(progress, 0.9, 1)))


def _after_undo(snapshot: Snapshot, problem: str | None) -> None:
    if problem:
        st.session_state[_PROBLEM] = problem
    else:
        _import_again(snapshot, "It is undone.")


def _import_again(snapshot: Snapshot, notice: str) -> None:
    st.session_state[_NOTICE] = notice
    again = partial(replay.next_version, Patch(title="", snapshot=snapshot))
    work.start(_importing(snapshot), _IMPORTING, lambda p: (again(p), None), "review")


def _copy(snapshot: Snapshot) -> None:
    st.session_state[_NOTICE] = "This is a copy of the sample, which you can write to."
    copy = partial(replay.practice_copy, snapshot)
    work.start(_importing(snapshot), "Copying the sample", lambda p: (copy(p), None), "review")
