"""An export's conversations: listed, searched and read, a page at a time."""

import re
from dataclasses import dataclass
from datetime import datetime

from memlens.records import Message
from memlens.store.snapshot import Snapshot

MOST_HITS = 200
MOST_WORDS = 12


@dataclass(frozen=True, slots=True)
class Chat:
    opening: Message
    messages: int
    last: datetime | None


def chats(snapshot: Snapshot, start: int, size: int) -> list[Chat]:
    """A page of chats, the latest first. Each opens with the person's first message, if any."""
    rows = snapshot.rows(
        """SELECT arg_min(id, (speaker != 'user', position)) AS id, count(*) AS n, max(time) AS last
           FROM messages GROUP BY owner, session
           ORDER BY last DESC NULLS LAST, id LIMIT ? OFFSET ?""",
        [size, start],
    )
    return [Chat(message_by_id(snapshot, row["id"]), row["n"], row["last"]) for row in rows]


def search(snapshot: Snapshot, query: str) -> list[str]:
    """The ids of the latest `MOST_HITS` messages that hold every word of a query."""
    words = _words(query)
    holds = " AND ".join(["regexp_matches(text, ?, 'il')"] * len(words)) or "true"
    rows = snapshot.rows(
        f"SELECT id FROM messages WHERE {holds} ORDER BY time DESC NULLS LAST, id LIMIT ?",
        [*words, MOST_HITS],
    )
    return [row["id"] for row in rows]


def matched(message: Message, query: str) -> str | None:
    """The part of a message to highlight: the whole query, or else its longest word there."""
    wanted = filter(None, [query.strip(), *_words(query)])
    matches = (re.search(re.escape(words), message.text, re.IGNORECASE) for words in wanted)
    return next((match[0] for match in matches if match), None)


def message_by_id(snapshot: Snapshot, name: str) -> Message:
    """Fetch one message. Asked for a list of ids, DuckDB would read every message's text."""
    return Message(**snapshot.rows("FROM messages WHERE id = ?", [name])[0])


def has_message(snapshot: Snapshot, name: str) -> bool:
    return bool(name and snapshot.rows("SELECT id FROM messages WHERE id = ?", [name]))


def turn_ids(snapshot: Snapshot, message: Message) -> list[str]:
    """The ids of the messages of its chat, in order."""
    query = """SELECT id FROM messages WHERE session = ? AND owner IS NOT DISTINCT FROM ?
               ORDER BY position"""
    return [row["id"] for row in snapshot.rows(query, [message.session, message.owner])]


def _words(query: str) -> list[str]:
    return sorted(query.split(), key=len, reverse=True)[:MOST_WORDS]
