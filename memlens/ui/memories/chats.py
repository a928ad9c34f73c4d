"""Browse and search an export's conversations."""

from datetime import datetime

import streamlit as st

from memlens.language.dates import day
from memlens.language.sentences import count, shorten
from memlens.records import Message
from memlens.reports import chats, labels
from memlens.reports.overview import reading
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import address
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import ListChoice, choice_list, page_start, paged
from memlens.ui.widgets.markup import Html, box, show
from memlens.ui.widgets.turns import said_by, turn

CHATS_SHOWN = 10
TURNS_SHOWN = 20
LONGEST_MESSAGE = 50_000


def chat_browser(snapshot: Snapshot) -> None:
    if not snapshot.manifest.messages:
        st.info(
            "This export holds no conversations. Import them together with the memories, and each "
            "memory is traced to what was said."
        )
        return
    query = st.text_input(
        "Search the chats",
        placeholder="Words that were said",
        max_chars=200,
        **address.held("words"),
    )
    left, right = st.columns([5, 7], gap="medium")
    with left:
        heading, place = st.container(), st.container()
        note, choices = _hits(snapshot, query) if query.strip() else _latest(snapshot)
        with heading:
            markup.caption(note)
    if not choices:
        return
    chosen = st.query_params.get("message", "")
    is_listed = chosen in (choice.id for choice in choices)
    if not is_listed and (query.strip() or not chats.has_message(snapshot, chosen)):
        chosen = choices[0].id
    with place:
        choice_list(choices, chosen, lambda name: st.query_params.update(message=name))
    with right.container(border=True):
        _chat(snapshot, chosen, query)


def _latest(snapshot: Snapshot) -> tuple[str, list[ListChoice]]:
    total = reading(snapshot).sessions
    start = page_start(total, CHATS_SHOWN, "chats")
    choices = [
        ListChoice(
            chat.opening.id,
            chat.opening.title or chat.opening.text or chat.opening.session,
            _about(chat.last, count(chat.messages, "message")),
        )
        for chat in cached(chats.chats, "Listing the chats")(snapshot, start, CHATS_SHOWN)
    ]
    return f"{count(total, 'chat')}, the latest first.", choices


def _hits(snapshot: Snapshot, query: str) -> tuple[str, list[ListChoice]]:
    hits = cached(chats.search, "Searching")(snapshot, query)
    shown = paged(hits, CHATS_SHOWN, f"hits {query}")
    choices = [
        ListChoice(
            message.id,
            _excerpt(message, query),
            _about(message.time, labels.speaker(message), shorten(message.title or "", 40)),
        )
        for message in (chats.message_by_id(snapshot, name) for name in shown)
    ]
    if len(hits) == chats.MOST_HITS:
        return f"The latest {len(hits)} matches. Add a word to find earlier ones.", choices
    if not hits:
        return "No message has all of those words. Try fewer.", choices
    return f"{count(len(hits), 'message')}, the latest first.", choices


def _chat(snapshot: Snapshot, chosen: str, query: str) -> None:
    message = chats.message_by_id(snapshot, chosen)
    ids = chats.turn_ids(snapshot, message)
    show(box("claim", message.title or f"Session {message.session}"), box("quiet", message.path))
    start = page_start(len(ids), TURNS_SHOWN, f"turns {chosen}", showing=ids.index(chosen))
    turns = (chats.message_by_id(snapshot, name) for name in ids[start : start + TURNS_SHOWN])
    said = [spoken for spoken in turns if spoken.text]
    has_long = any(len(spoken.text) > markup.LONGEST_QUOTE for spoken in said)
    if has_long and st.toggle("Show long messages in full"):
        show(*map(_in_full, said))
    else:
        show(*(turn(spoken, chats.matched(spoken, query)) for spoken in said))


def _in_full(message: Message) -> Html:
    text, who = message.text, box("quiet", said_by(message))
    rest = f"… and {len(text) - LONGEST_MESSAGE:,} more characters." * (len(text) > LONGEST_MESSAGE)
    return box(f"turn {message.speaker}", "", who, box("text", text[:LONGEST_MESSAGE] + rest))


def _excerpt(message: Message, query: str) -> str:
    start = message.text.find(chats.matched(message, query) or "")
    return f"…{message.text[start - 40 : start + 200]}" if start > 60 else message.text[:240]


def _about(when: datetime | None, *facts: str) -> str:
    return " · ".join(filter(None, (day(when) if when else None, *facts)))
