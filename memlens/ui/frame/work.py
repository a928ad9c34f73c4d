"""Long work on a page. It runs apart from the page, so it outlasts a click, a reload or the tab.

    if st.button("Run"):
        work.start(key, "Asking the model", partial(run, scenario), page="eval")
    if result := work.outcome(key):
        ...

The work is called with a `Progress`, in another thread, where it must not use Streamlit.
"""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens.errors import MemlensError
from memlens.records import stable_id
from memlens.runtime import home
from memlens.runtime.jobs import Cancelled, Job
from memlens.runtime.progress import Progress
from memlens.store.caching import per_snapshot
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.widgets import markup

# Work that ends within this time is simply waited for, which spares the page a redraw.
PATIENCE_SECONDS = 0.5
_REFRESH_SECONDS = 0.5
# Of the outcomes that pages need on every run.
MOST_KEPT = 48

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True)
class Work:
    title: str
    job: Job[Any]
    # The page, address and tab that show its outcome. No page if there is nothing to go and see.
    page: links.PageName | None = None
    parameters: dict[str, str] = field(default_factory=dict)
    tab: str = ""
    # Draws something more under its progress bar.
    beside: Callable[[], None] | None = None
    # A page needs its outcome on every run, so it is not forgotten once it has been shown.
    is_kept: bool = False


# Every tab sees all the work in its data folder.
_WORK: dict[Path, dict[str, Work]] = {}


def start(
    key: str,
    title: str,
    work: Callable[[Progress], object],
    page: links.PageName | None = None,
    queue: bool = False,
    beside: Callable[[], None] | None = None,
) -> None:
    """Start `work`. If work under `key` is running, do nothing; or with `queue`, run after it."""
    earlier = _all()[key].job if is_running(key) else None
    if queue or not earlier:
        job = Job(work, earlier)
        begin(key, Work(title, job, page, st.query_params.to_dict(), _tab(), beside))
        _wait_briefly(job)


def begin(key: str, work: Work) -> None:
    """As `start`, for a caller that has no page to draw on."""
    _all()[key] = work


def is_running(key: str) -> bool:
    work = _all().get(key)
    return work is not None and not work.job.has_ended()


def outcome(key: str) -> Any:
    """What the work returned, once. Until then None, with its progress or its error drawn here."""
    if is_running(key):
        _show_on_the_page(key)
    elif work := _all().pop(key, None):
        try:
            return work.job.outcome()
        except Cancelled:
            st.toast(markup.literal(f"Cancelled: {work.title}"))
        except MemlensError as error:
            markup.error(str(error))
    return None


def needed(
    title: str, inputs: object, compute: Callable[[Progress], Outcome], patient: bool = False
) -> Outcome | None:
    """What a page needs in order to go on, computed once for these `inputs` in this tab.

    Until it is there, this returns None and draws its progress. A `patient` page waits longer
    first, since a progress bar would take the place of a list that is in use.
    """
    key = f"{title} {stable_id(_tab(), repr(inputs))}"
    if not (work := _all().pop(key, None)):
        _make_room(title)
        work = _all()[key] = Work(title, Job(compute), tab=_tab(), is_kept=True)
        work.job.has_ended(wait=PATIENCE_SECONDS * (10 if patient else 1))
    _all()[key] = work
    if not work.job.has_ended():
        # One page can wait for the same work in two places.
        if key not in st.session_state.get("work on the page", ()):
            _show_on_the_page(key)
        return None
    try:
        result: Outcome = work.job.outcome()
    except Cancelled:
        st.info(f"{title} was cancelled.")
        st.button("Start it again", key=uuid.uuid4().hex, on_click=_forget, args=[key])
        return None
    except Exception:
        # Its cause may be mended by the next click.
        _forget(key)
        raise
    return result


def cached(
    report: Callable[Concatenate[Snapshot, Arguments], Outcome], doing: str
) -> Callable[Concatenate[Snapshot, Arguments], Outcome]:
    """A report that the page waits for the first time, with `doing` beside a spinner."""

    @wraps(report)
    def spinning(
        snapshot: Snapshot, /, *rest: Arguments.args, **named: Arguments.kwargs
    ) -> Outcome:
        with st.spinner(doing):
            return report(snapshot, *rest, **named)

    # `report` may be cached under its own name too.
    spinning.__qualname__ += " on a page"
    return per_snapshot(spinning)


def banner(page: str) -> None:
    """Draw, above the page, the work that the page does not show itself."""
    # The container is always there, so that the page below it keeps its state.
    with st.container():
        for key, work in list(_all().items()):
            is_elsewhere = (work.page, work.tab) != (page, _tab())
            if work.job.has_ended() and is_elsewhere and not work.is_kept:
                _ended(key, work)
        if running := _for_the_banner():
            _above_the_page(running)
    st.session_state["work on the page"] = set()


def is_busy(export: str) -> bool:
    """Whether work is running that will store something under this export's name."""
    own = (work for work in list(_all().values()) if work.parameters.get("export") == export)
    return any(work.page != "import" and not work.job.has_ended() for work in own)


def stop_for(export: str) -> None:
    """End the work on an export, which would go on storing its text, and drop all outcomes."""
    for work in list(_all().values()):
        if work.parameters.get("export") == export and work.page != "import":
            work.job.cancel()
            work.job.has_ended(wait=None)
    for key in set(_all()) - set(_running()):
        _forget(key)


def _all() -> dict[str, Work]:
    return _WORK.setdefault(home.folder("scratch"), {})


def _tab() -> str:
    return str(st.session_state.setdefault("browser tab", uuid.uuid4()))


def _forget(key: str) -> None:
    _all().pop(key, None)


def _make_room(title: str) -> None:
    kept = {key: work for key, work in list(_all().items()) if work.is_kept}
    for key, work in kept.items():
        # Its inputs have been edited since, so nobody waits for it.
        if (work.title, work.tab) == (title, _tab()) and not work.job.has_ended():
            work.job.cancel()
            _forget(key)
    for key in list(kept)[:-MOST_KEPT]:
        _forget(key)


def _show_on_the_page(key: str) -> None:
    st.session_state.setdefault("work on the page", set()).add(key)
    # The banner was drawn first, and could not know that the page would show this work.
    st.html(f"<style>:has(> .st-key-{_in_banner(key)}) {{ display: none; }}</style>")
    _on_the_page(key)


def _in_banner(key: str) -> str:
    return stable_id("banner", key)


def _running() -> list[str]:
    return [key for key in list(_all()) if is_running(key)]


def _for_the_banner() -> list[str]:
    """The running work, less what another tab's page needs for itself."""
    others = {key for key, work in list(_all().items()) if work.is_kept and work.tab != _tab()}
    return [key for key in _running() if key not in others]


def _wait_briefly(job: Job[Any]) -> None:
    bar, until = st.empty(), time.monotonic() + PATIENCE_SECONDS
    while not job.has_ended(wait=0.1) and time.monotonic() < until:
        step, done = job.position
        bar.progress(done, markup.literal(step))
    bar.empty()


@st.fragment(run_every=_REFRESH_SECONDS)
def _on_the_page(key: str) -> None:
    if not is_running(key):
        st.rerun()
    _progress(key, "page")


@st.fragment(run_every=2 * _REFRESH_SECONDS)
def _above_the_page(keys: list[str]) -> None:
    if _for_the_banner() != keys:
        st.rerun()
    for key in keys:
        if key not in st.session_state.get("work on the page", ()):
            with st.container(key=_in_banner(key)):
                _progress(key, "banner")


def _progress(key: str, place: str) -> None:
    if not (work := _all().get(key)):
        return
    step, done = work.job.position
    stopping = work.job.is_cancelled
    with _strip():
        doing = "Stopping" if stopping else markup.literal(step)
        st.progress(done, f"**{markup.literal(work.title)}** · {doing}")
        if work.beside:
            work.beside()
        st.button(
            "Cancel", key=f"cancel {place} {key}", on_click=work.job.cancel, disabled=stopping
        )


def _strip() -> DeltaGenerator:
    # The first one on a page would lie under Streamlit's header.
    st.space(1)
    return st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False)


def _ended(key: str, work: Work) -> None:
    """Show a failure, or a link to a result on another page, until it is opened or dismissed."""
    _forget(key)
    problem, page, parameters = None, work.page, work.parameters
    try:
        result = work.job.outcome()
    except Cancelled:
        return
    except MemlensError as error:
        problem = str(error)
    else:
        if isinstance(result, Manifest):
            is_open = result.name == st.session_state.get("export shown")
            page, parameters = None if is_open else "overview", {"export": result.name}
    if not (problem or page):
        return
    begin(key, work)
    with _strip():
        if problem:
            markup.error(f"{work.title} failed.\n{problem}")
        elif page:
            st.markdown(f"**{markup.literal(work.title)}** · Done", width="stretch")
            links.link(page, "See the result", **parameters)
        st.button("Dismiss", key=f"dismiss {key}", on_click=_forget, args=[key])
