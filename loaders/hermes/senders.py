"""Who sent each turn: the session's user, or in a shared session the name before the turn."""

import re

from memlens.records import Message

from ..guests import Sender
from .sessions import StoredSession

# "[Ida] Hello", or "[Ida|4417]" on a line of its own in a group that Hermes only listens to.
_NAMED = re.compile(r"\[([^\[\]|\n]{1,80})(?:\|([^\[\]\n]{1,80}))?\]\s")


def senders_in(session: StoredSession, messages: list[Message]) -> list[tuple[Message, Sender]]:
    """Each spoken message with its sender. A name that Hermes put before it is taken off."""
    spoken = [message for message in messages if message.speaker == "user"]
    named = [_NAMED.match(message.text) for message in spoken]
    if not _is_shared(session, named):
        return [(message, session.sender) for message in spoken]
    sent = []
    for message, prefix in zip(spoken, named, strict=True):
        if prefix:
            message.text = message.text[prefix.end() :]
            sender = Sender(prefix[2] or "", prefix[1], session.sender.network, in_group=True)
            sent.append((message, sender))
    return sent


def _is_shared(session: StoredSession, named: list[re.Match[str] | None]) -> bool:
    """Whether the brackets hold names. A person can open a message with "[urgent]" too."""
    names = [prefix[1] for prefix in named if prefix]
    if session.sender.network == "cli" or session.chat_type == "dm" or len(names) * 2 <= len(named):
        return False
    return session.sender.in_group or len(set(names)) > 1
