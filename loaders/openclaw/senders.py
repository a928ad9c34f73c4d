"""Who sent a turn, from the metadata before it or, in later releases, beside it."""

import re
from typing import Any

from memlens.reading.decode import as_mapping, as_text, json_in

from ..guests import Sender

_BLOCK = re.compile(
    r"(Conversation info|Sender)[^\n`{]{0,60}\s*```json\s*(\{[^`]{0,4000}\})\s*```",
)
_GROUP_KEY = re.compile(r"agent:[^:]+:([^:]+):(?:[^:]+:)?(?:group|channel):")
# The dashboard and the terminal, which only the operator has.
_OWN_CLIENTS = ("openclaw-", "gateway-client", "webchat")


def sender_of(session: str, key: str, text: str, stored: dict[str, Any]) -> Sender | None:
    """The sender of a turn. `stored` is what the transcript keeps beside its text."""
    # The first of each, since a person can paste more.
    blocks = {name: as_mapping(json_in(body)) for name, body in _BLOCK.findall(text)[::-1]}
    chat, who = blocks.get("Conversation info", {}), blocks.get("Sender", {})
    who = who or as_mapping(chat.get("sender"))
    number = str(stored.get("senderId") or chat.get("sender_id") or who.get("id") or "")
    names = stored.get("senderName"), who.get("name"), chat.get("sender"), who.get("label")
    name = next(filter(None, map(as_text, names)), "")
    if not (number or name) or (number or name).startswith(_OWN_CLIENTS):
        return None
    group = _GROUP_KEY.match(key)
    is_owner = stored.get("senderIsOwner") is True
    if not (group or chat.get("is_group_chat") is True):
        # The main session joins the person's direct chats from every service, each with its own id.
        return Sender(number, name, f"direct {number or name}", False, is_owner)
    return Sender(number, name, group[1] if group else session, True, is_owner)
