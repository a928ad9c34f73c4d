"""Offers to undo the folder's last fix, whichever tab or command wrote it."""

from collections.abc import Callable

import streamlit as st

from memlens.errors import MemlensError
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import last_fix, undo_fix
from memlens.language.dates import moment
from memlens.language.sentences import listed
from memlens.store.fix_journal import FixRecord
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.state import Flow
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show

# It is told why nothing was undone, or None.
AfterUndo = Callable[[str | None], None]


def undo_button(flow: Flow, snapshot: Snapshot) -> None:
    def after(problem: str | None) -> None:
        if problem:
            flow.problem = problem
        else:
            flow.fix = None
            flow.outdate("undone")

    offer_undo(snapshot, after)


def offer_undo(snapshot: Snapshot, after: AfterUndo) -> None:
    try:
        source = SourceFolder.of(snapshot)
    except MemlensError:
        return
    if not (entry := last_fix(source)):
        return
    is_whole = entry.state == "written"
    key = f"undo {entry.number} {entry.time}"
    with st.popover(
        "Undo the last fix" if is_whole else "A fix was interrupted",
        type="tertiary" if is_whole else "primary",
        icon=":material/undo:",
        key=key,
    ):
        paths = listed([target.path for target in entry.targets])
        show(box("text", f"This puts {paths} back to before the fix of {moment(entry.time)}."))
        markup.caption(f"Saved as: {entry.scenario}")
        st.button(
            "Yes, undo it",
            f"yes {key}",
            type="primary",
            on_click=_undo,
            args=[source, entry, after],
        )


def _undo(source: SourceFolder, shown: FixRecord, after: AfterUndo) -> None:
    try:
        # Another tab may have written a later fix, which this button must not take back.
        if last_fix(source) != shown:
            raise MemlensError("The folder's last fix is now another one, so nothing was undone.")
        undo_fix(source)
    except MemlensError as error:
        after(str(error))
    else:
        after(None)
