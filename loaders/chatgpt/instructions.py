"""Custom instructions: one set with its earlier versions, however many chats repeat it."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.pieces import passage_kind, pieces

from ..history import HistoryEntry, MemoryHistory, Wording, chat_history, loose_key, store
from .layout import INSTRUCTIONS
from .traces import Instructions, time_of

# Each box's name in the message's metadata, and in its content.
_BOXES = {
    "About you": ("about_user_message", "user_profile"),
    "How to respond": ("about_model_message", "user_instructions"),
}
_FENCE = "```"


def boxes_of(message: dict[str, Any]) -> dict[str, str]:
    """The person's words in a message that carries them; empty for any other message."""
    content = as_mapping(message.get("content"))
    bare = as_mapping(as_mapping(message.get("metadata")).get("user_context_message_data"))
    if not bare and content.get("content_type") != "user_editable_context":
        return {}
    boxes = {
        box: as_text(bare.get(plain)).strip() or _unwrapped(as_text(content.get(wrapped)))
        for box, (plain, wrapped) in _BOXES.items()
    }
    return boxes if any(boxes.values()) else {}


def _unwrapped(text: str) -> str:
    """The person's words, which follow OpenAI's preamble in a fence."""
    if _FENCE in text:
        text = text.partition(_FENCE)[2].rstrip().removesuffix(_FENCE)
    return text.strip()


class CustomInstructions:
    def __init__(self) -> None:
        self._histories: dict[str, MemoryHistory] = defaultdict(chat_history)
        self._first_node: dict[HistoryEntry, str] = {}

    def observe(self, trace: Instructions) -> None:
        for box, text in trace.boxes.items():
            history = self._histories[box]
            before = history.present_in_order()
            now = history.observe(_sentences(text, box), time_of(trace), trace.chat.path)
            gone = [entry for entry in before if entry not in history.present]
            new = [entry for entry in now if entry not in self._first_node]
            if len(gone) == len(new) == 1:
                gone[0].successor = new[0]
            self._first_node |= dict.fromkeys(new, trace.node)

    def quoted_in(self, snippet: str) -> list[HistoryEntry]:
        quoted = loose_key(snippet.rstrip("…"))
        return [
            entry
            for history in self._histories.values()
            for entry in history.present_in_order()
            if (own := loose_key(entry.wording.text)) in quoted or quoted in own
        ]

    def sight(self, snippet: str, path: str, node: str) -> list[HistoryEntry]:
        """Record instructions that are known only because an answer cites them."""
        history = self._histories["Cited"]
        entries = [history.sight(wording, None, path) for wording in _sentences(snippet, None)]
        self._first_node |= dict.fromkeys(entries, node)
        return entries

    def store(self, out: Collector) -> None:
        for history in self._histories.values():
            if history.entries:
                for entry, claim in store(out, out.use(INSTRUCTIONS), history):
                    # An instruction that is gone gave way to the box's new text.
                    claim.status = "current" if entry in history.present else "superseded"
                    # The person typed these, so the trail ends at their own words.
                    node = self._first_node[entry]
                    out.cite(claim, "message", node, speaker="user", quote=claim.text)


@lru_cache(maxsize=16)
def _sentences(text: str, box: str | None) -> list[Wording]:
    return [
        Wording(piece.text, context=box)
        for block in parse(text).blocks
        if block.is_prose
        for piece in pieces(block, by_sentence=True)
        if not passage_kind(piece.text)
    ]
