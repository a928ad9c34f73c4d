"""Each past answer beside what the export shows that it was given."""

import streamlit as st

from memlens.context.past import Exchange, PastSession, past_sessions
from memlens.language.dates import moment
from memlens.language.sentences import count, shorten
from memlens.records import Prompt, Use
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.context.exact_text import exact
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import paged
from memlens.ui.widgets.markup import badge, box
from memlens.ui.widgets.turns import turn

LATEST = 200
USE: dict[Use, str] = {"sent": "Recalled", "cited": "Cited", "read": "Looked up"}


def past_answers(snapshot: Snapshot, owner: str | None) -> None:
    sessions = cached(past_sessions, "Reading the conversations")(snapshot, owner, LATEST)
    if not sessions:
        st.info(
            "This export does not record what past answers were given. Some assistants keep that "
            "with their conversations, so import the whole folder, not only the memory files."
        )
        return
    frozen = [session for session in sessions if session.frozen]
    st.write(f"This is what {count(len(sessions), 'conversation')} really got.")
    markup.caption(f"The latest {LATEST} at most are read. “memlens context --past” reads all.")
    if frozen:
        markup.warning(
            f"{count(len(frozen), 'conversation')} kept running on a snapshot of memory from "
            "before a correction. After you correct something, start a new conversation."
        )
    ordered = [*frozen, *(session for session in sessions if not session.frozen)]
    number = st.selectbox(
        "Conversation", range(len(ordered)), format_func=lambda n: _title(ordered[n])
    )
    session, shown = ordered[number], st.container()
    titles = {(view.layout, view.name): view.title for view in inventory(snapshot).views}
    for exchange in paged(session.exchanges, 10, session.name):
        with shown.container(border=True):
            _exchange(session, exchange, titles)


def _title(session: PastSession) -> str:
    first = next(
        (exchange.question.text for exchange in session.exchanges if exchange.question),
        session.name,
    )
    when = f"{moment(session.started)} · " if session.started else ""
    return f"{'Frozen · ' * bool(session.frozen)}{when}{shorten(session.title or first, 70)}"


def _exchange(session: PastSession, exchange: Exchange, titles: dict[tuple[str, str], str]) -> None:
    said, supplied = st.columns(2, gap="medium")
    with said:
        markup.show(*(turn(message) for message in (exchange.question, exchange.answer) if message))
    with supplied:
        for change in exchange.outdated:
            what = f"corrected to “{shorten(change.new.text, 140)}”" if change.new else "removed"
            where = " earlier in this conversation" if change.session == session.name else ""
            markup.warning(
                f"The prompt still said “{shorten(change.old.text, 140)}” It had been "
                f"{what}{where} on {moment(change.time)}."
            )
        if exchange.recalled:
            markup.show(
                *(
                    box("badges", "", badge(USE[how]), box("text", shorten(memory.text, 240)))
                    for memory, how in exchange.recalled[:30]
                )
            )
        _prompts(exchange.prompts, titles)
        if exchange.injected:
            with st.expander("Text added to this turn"):
                exact("\n\n".join(message.text for message in exchange.injected))
        if not (exchange.recalled or exchange.prompts):
            markup.caption("No memory is recorded for this answer.")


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
        markup.caption(f"Characters sent, as the text was not kept: {'; '.join(sizes)}.")
