"""Each past answer beside what the export shows that it was given."""

import streamlit as st

from memlens.context.past import PastSession, past_sessions, recorded_sessions
from memlens.language.dates import moment
from memlens.language.sentences import abridge, count
from memlens.records import Claim, Prompt, Use, stable_id
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.context.exact_text import exact
from memlens.ui.frame import address
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.linked import linked
from memlens.ui.widgets.listing import listing, paged
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.turns import turn

LATEST = 200
USE: dict[Use, str] = {"sent": "Recalled", "cited": "Cited", "read": "Looked up"}


def past_answers(snapshot: Snapshot, owner: str | None) -> None:
    recorded = cached(recorded_sessions, "Counting the chats")(snapshot, owner)
    reads_all = recorded <= LATEST or st.checkbox(
        f"Read all {recorded:,} chats, not only the latest {LATEST}", **address.held("all")
    )
    latest = None if reads_all else LATEST
    sessions = cached(past_sessions, "Reading the chats")(snapshot, owner, latest)
    if not sessions:
        st.info(
            "This export does not record what past answers were given. Some assistants keep that "
            "with their chats, so import the whole folder."
        )
        return
    if frozen := [session for session in sessions if session.frozen]:
        markup.warning(
            f"{count(len(frozen), 'chat')} went on using memory from before a correction. "
            "After you correct something, start a new chat."
        )
    ordered = [*frozen, *(session for session in sessions if not session.frozen)]
    # A chat's title is private, so the address holds an id.
    by_id = {stable_id("chat", session.name): session for session in ordered}
    named = st.query_params.get("chat", "")
    if named and named not in by_id:
        markup.warning("The chat that the link names is not among these.")
    chosen = st.selectbox(
        f"What {count(len(sessions), 'chat was', 'chats were')} really given",
        list(by_id),
        format_func=lambda name: markup.visible(_title(by_id[name])),
        **linked("chat", named if named in by_id else next(iter(by_id))),
    )
    session, shown = by_id[chosen], st.container()
    titles = {(view.layout, view.name): view.title for view in inventory(snapshot).views}
    for number in paged(list(range(len(session.exchanges))), 10, session.name):
        with shown.container(border=True):
            _exchange(session, number, titles)


def _title(session: PastSession) -> str:
    first = next(
        (exchange.question.text for exchange in session.exchanges if exchange.question),
        session.name,
    )
    when = f"{moment(session.started)} · " if session.started else ""
    return f"{'Old memory · ' * bool(session.frozen)}{when}{abridge(session.title or first, 70)}"


def _exchange(session: PastSession, number: int, titles: dict[tuple[str, str], str]) -> None:
    exchange = session.exchanges[number]
    said, supplied = st.columns(2, gap="medium")
    with said:
        markup.show(*(turn(message) for message in (exchange.question, exchange.answer) if message))
    with supplied:
        for change in exchange.outdated:
            what = f"corrected to “{abridge(change.new.text, 140)}”" if change.new else "removed"
            where = " earlier in this chat" if change.session == session.name else ""
            markup.warning(
                f"The prompt still said “{abridge(change.old.text, 140)}” It had been "
                f"{what}{where} on {moment(change.time)}."
            )
        listing(exchange.recalled, _recalled, f"recalled {session.name} {number}", 10)
        _prompts(exchange.prompts, titles)
        if exchange.injected:
            with st.expander("Text added to this turn"):
                exact("\n\n".join(message.text for message in exchange.injected))
        if not (exchange.recalled or exchange.prompts):
            markup.caption("No memory is recorded for this answer.")


def _recalled(use: tuple[Claim, Use]) -> Html:
    return box("badges", "", badge(USE[use[1]]), box("text", abridge(use[0].text, 240)))


def _prompts(prompts: list[Prompt], titles: dict[tuple[str, str], str]) -> None:
    sizes = []
    for prompt in prompts:
        title = titles.get((prompt.layout, prompt.view), prompt.view)
        if not prompt.text:
            sizes.append(f"{title}, {prompt.sent_chars or 0:,} of {prompt.file_chars or 0:,}")
            continue
        size = count(len(prompt.text), "character")
        with st.expander(f"{markup.literal(title)}, as sent · {size}"):
            exact(prompt.text)
    if sizes:
        markup.caption(f"Only sizes were kept, in characters sent: {'; '.join(sizes)}.")
