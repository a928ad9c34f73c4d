"""What a page needs in order to go on. If that takes long, it becomes long work by itself."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import streamlit as st

from memlens.jobs import Cancelled, Job
from memlens.progress import Progress
from memlens.ui import work

MOST_KEPT = 24
Outcome = TypeVar("Outcome")


def worked_out(
    title: str, inputs: object, work_out: Callable[[Progress], Outcome], patient: bool = False
) -> Outcome | None:
    """It is done once for these `inputs` in this tab. Until then None, with its progress drawn.

    A `patient` page waits longer, since a progress bar would take the place of a list in use.
    """
    jobs: dict[tuple[str, str], Job[Any]] = st.session_state.setdefault("worked out", {})
    name = title, repr(inputs)
    if name not in jobs:
        for other in list(jobs):
            # Its inputs have been edited since, so nobody waits for it.
            if other[0] == title and not jobs[other].has_ended():
                jobs.pop(other).cancel()
        for old in list(jobs)[:-MOST_KEPT]:
            del jobs[old]
        jobs[name] = Job(work_out)
        jobs[name].has_ended(wait=work.PATIENCE_SECONDS * (10 if patient else 1))
    job = jobs[name] = jobs.pop(name)
    key = f"{title} {id(job)}"
    if not job.has_ended() and key not in st.session_state.get("work on the page", ()):
        # Not only in the run that started it: a click can overtake that run while it waits.
        work.begin(key, work.Work(title, job, None, {}))
        work.outcome(key)
    if not job.has_ended():
        return None
    try:
        outcome: Outcome = job.outcome()
    except Cancelled:
        st.info(f"{title} was cancelled.")
        # One page can wait for the same work in two places.
        st.button("Start it again", key=uuid4().hex, on_click=partial(_forget, name))
        return None
    except Exception:
        # Its cause may be mended by the next click.
        _forget(name)
        raise
    return outcome


def _forget(name: tuple[str, str]) -> None:
    st.session_state["worked out"].pop(name, None)
