"""The proposals of a tidy-up, each with what the person can choose for it."""

import json
import re
from collections.abc import Iterable

import streamlit as st

from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice, accepted
from memlens.fixing.tidying.proposals import ACTIONS, Proposal, Tidying
from memlens.language.sentences import count
from memlens.ui.frame import address, links
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import Html, badge, box, show

PROPOSALS_A_PAGE, ENTRIES_A_PAGE, KEPT_A_PAGE = 6, 5, 15
_KEEP = Choice("keep")
_CHOICES = "choices"


def chosen(tidying: Tidying) -> dict[Entry, Choice]:
    """The choices on this export's entries. One lapses when its entry's file changes."""
    return {tidying.entries[name]: c for name, c in _choices().items() if name in tidying.entries}


def forget() -> None:
    st.query_params.pop(_CHOICES, None)


def draw(tidying: Tidying) -> None:
    sure = [proposal for proposal in tidying.changes if proposal.is_sure]
    with st.container(horizontal=True):
        if accepted(sure).keys() - chosen(tidying).keys():
            label = f"Accept {count(len(sure), 'sure proposal')}"
            st.button(label, type="primary", on_click=_accept_sure, args=[sure])
        if chosen(tidying):
            st.button("Clear my choices", on_click=forget)
    for title, proposals in (("Proposed", tidying.changes), ("Your choice", tidying.questions)):
        if proposals:
            if title == "Your choice":
                st.subheader(f"{title} ({len(proposals):,})", anchor=False)
            place = st.container()
            for proposal in paged(proposals, PROPOSALS_A_PAGE, f"tidy {title}"):
                with place.container(border=True):
                    _proposal(tidying, proposal)
    if kept := [entry for entry in tidying.entries.values() if entry not in tidying.proposed]:
        with st.expander(f"Everything else ({len(kept):,})"):
            paths = list(dict.fromkeys(entry.written.path for entry in kept))
            path = st.selectbox("File", paths) if paths[1:] else paths[0]
            own = [entry for entry in kept if entry.written.path == path]
            _entries(tidying, own, f"kept {path}", KEPT_A_PAGE)


def _choices() -> dict[str, Choice]:
    """They are kept as typed text is, so that Back and a reload return to them."""
    kept = json.loads(st.session_state[address.private(_CHOICES, "{}")])
    return {name: Choice(*choice) for name, choice in kept.items()}


def _keep(choices: dict[str, Choice]) -> None:
    st.session_state[address.private(_CHOICES, "{}")] = json.dumps(_choices() | choices)


def _accept(proposals: Iterable[Proposal]) -> None:
    _keep({entry.id: choice for entry, choice in accepted(proposals).items()})


def _accept_sure(proposals: list[Proposal]) -> None:
    _keep({entry.id: choice for entry, choice in accepted(proposals).items()} | _choices())


def _proposal(tidying: Tidying, proposal: Proposal) -> None:
    problem, badges = proposal.problem, [markup.priority(proposal.problem)]
    if proposal.action != "keep":
        badges = [badge(ACTIONS[proposal.action], "blue")]
        badges.append(badge("Sure", "passed") if proposal.is_sure else badge("Check it", "open"))
    if proposal.saved:
        badges.append(box("quiet", f"Saves {count(proposal.saved, 'character')}"))
    # Where the copy that stays is shown, the finding has nothing to add.
    is_plain = proposal.is_sure or proposal.action == "merge"
    detail = "" if is_plain else f"{problem.detail} "
    show(
        box("badges", "", *badges),
        box("heading", problem.headline),
        box("quiet", detail + proposal.why),
    )
    _entries(tidying, proposal.entries, f"{problem.id} {proposal.id}", ENTRIES_A_PAGE)
    if proposal.can_be_fixed:
        links.link("eval", "Correct every copy", finding=problem.id)
    elif proposal.action != "keep":
        is_accepted = accepted([proposal]).items() <= chosen(tidying).items()
        label = f"Accept all {len(proposal.entries):,}" if proposal.entries[1:] else "Accept"
        st.button(
            "Accepted" if is_accepted else label,
            key=f"accept {problem.id} {proposal.id}",
            icon=":material/check:" if is_accepted else None,
            disabled=is_accepted,
            on_click=_accept,
            args=[[proposal]],
        )


def _entries(tidying: Tidying, entries: list[Entry], name: str, size: int) -> None:
    place = st.container()
    for entry in paged(entries, size, f"tidy {name}"):
        with place:
            _entry(tidying, entry, f"tidy {name} {entry.id}")


def _entry(tidying: Tidying, entry: Entry, key: str) -> None:
    choice = _choices().get(entry.id, _KEEP)
    words, control = st.columns([5, 3], vertical_alignment="center")
    repeat = tidying.repeats.get(entry)
    own = repeat.own_words if repeat else []
    with words:
        about = f"{entry.written.place} · {count(entry.size, 'character')}"
        show(_marked(entry.text, own) if own else markup.quotation(entry.text), box("quiet", about))
    if repeat:
        lacking = " It lacks what is underlined." if own else ""
        show(box("turn passed", "", box("quiet", repeat.in_words() + lacking)))
    # A new box for each choice, or a browser that lags could send the old one back as a change.
    key, actions = f"{key} {choice.action}", tidying.actions(entry)
    control.selectbox(
        markup.literal(f"What to do with {entry.written.place}"),
        actions,
        index=actions.index(choice.action) if choice.action in actions else 0,
        format_func=ACTIONS.__getitem__,
        key=key,
        label_visibility="collapsed",
        on_change=_choose,
        args=[entry, key, choice],
    )
    if choice.action == "reword":
        st.session_state[f"{key} text"] = choice.text
        st.text_area(
            "The whole entry", key=f"{key} text", on_change=_choose, args=[entry, key, choice]
        )


def _marked(text: str, words: list[str]) -> Html:
    # A script without spaces has no edge of a word to look for.
    edged = (
        rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])" for word in sorted(words, key=len)[::-1]
    )
    pieces = re.split(f"({'|'.join(edged)})", text, flags=re.IGNORECASE)
    return box("text marked", "", *(box("own" * (n % 2), piece) for n, piece in enumerate(pieces)))


def _choose(entry: Entry, key: str, drawn: Choice) -> None:
    action = st.session_state[key]
    typed = st.session_state.get(f"{key} text", "").strip() or entry.text
    choice = Choice(action, typed if action == "reword" else "")
    # After Back, a box that is drawn again can report its own value as a change.
    if choice != drawn:
        _keep({entry.id: choice})
