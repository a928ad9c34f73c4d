"""Custom instructions: one set with its earlier versions, however many chats repeat it."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from memlens.reading.blocks import parse
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.pieces import passage_kind, pieces

from ..chats.ledger import Entry, Item, Ledger, wording
from ..chats.rebuilt import store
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
    """OpenAI's preamble comes first, and the person's words follow in a fence."""
    if _FENCE in text:
        text = text.partition(_FENCE)[2].rstrip().removesuffix(_FENCE)
    return text.strip()


class CustomInstructions:
    def __init__(self) -> None:
        self._ledgers: dict[str, Ledger] = defaultdict(Ledger)
        self._first_node: dict[Entry, str] = {}

    def observe(self, trace: Instructions) -> None:
        for box, text in trace.boxes.items():
            ledger = self._ledgers[box]
            before = ledger.present()
            now = ledger.observe(_sentences(text, box), trace.chat.path, time_of(trace))
            gone = [entry for entry in before if not entry.present]
            new = [entry for entry in now if entry not in self._first_node]
            if len(gone) == len(new) == 1:
                gone[0].successor = new[0]
            self._first_node |= dict.fromkeys(new, trace.node)

    def quoted_in(self, snippet: str) -> list[Entry]:
        quoted = wording(snippet.rstrip("…"))
        return [
            entry
            for ledger in self._ledgers.values()
            for entry in ledger.present()
            if (own := wording(entry.item.text)) in quoted or quoted in own
        ]

    def sight(self, snippet: str, path: str, node: str) -> list[Entry]:
        """Instructions that are known only because an answer cites them."""
        ledger = self._ledgers["Cited"]
        entries = [ledger.sight(item, path, None) for item in _sentences(snippet, None)]
        self._first_node |= dict.fromkeys(entries, node)
        return entries

    def store(self, out: Collector) -> None:
        for ledger in self._ledgers.values():
            if ledger.entries:
                for entry, claim in store(out, out.use(INSTRUCTIONS), ledger).items():
                    # The person typed these, so the trail ends at their own words.
                    node = self._first_node[entry]
                    out.cite(claim, "message", node, speaker="user", quote=claim.text)


@lru_cache(maxsize=16)
def _sentences(text: str, box: str | None) -> list[Item]:
    return [
        Item(piece.text, context=box)
        for block in parse(text).blocks
        if block.is_prose
        for piece in pieces(block, by_sentence=True)
        if not passage_kind(piece.text)
    ]
