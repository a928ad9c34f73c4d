"""The calls that correct a workspace. A conclusion cannot be edited, only deleted and added."""

from memlens.reading.service import segment
from memlens.records import Claim
from memlens.vendor.fixing import Fixing, Request, Step, curl

from . import layout

_SET_UP = Step(
    "Set HONCHO_URL to the server's address, WORKSPACE to the workspace's id, and HONCHO_API_KEY "
    "if the server needs one.",
    "unknown",
)
_DREAMED = "A later dream can draw it again, from any conclusion that is left."


def _call(method: str, route: str, body: object = None) -> str:
    address = f"$HONCHO_URL/v3/workspaces/$WORKSPACE/{route}"
    return curl(method, address, "Authorization: Bearer $HONCHO_API_KEY", body)


def _steps(request: Request) -> list[Step]:
    steps, added, cards = [_SET_UP], [], []
    for copy in request.copies:
        memory, peer = copy.memory, _peer(copy.memory)
        if memory.view.name == layout.CARD.name and not copy.is_new:
            cards.append(peer)
            continue
        if not copy.is_new:
            delete = _call("DELETE", f"conclusions/{segment(memory.native_id)}")
            steps.append(Step(f"Delete the conclusion “{memory.text}”", "ran", delete))
        row = {"content": copy.text, "observer_id": memory.writer or peer, "observed_id": peer}
        if copy.text and row not in added:
            added.append(row)
    if added:
        add = _call("POST", "conclusions", {"conclusions": added})
        steps.append(Step("Add what is true instead.", "ran", add))
    return [*steps, *(_card(request, peer) for peer in dict.fromkeys(cards))]


def _card(request: Request, peer: str) -> Step:
    new = {copy.memory.id: copy.text for copy in request.copies}
    entries = [
        f"{memory.kind.upper()}: {text}" if memory.kind else text
        for memory in request.held
        if memory.view.name == layout.CARD.name and _peer(memory) == peer
        if (text := new.get(memory.id, memory.text))
    ]
    call = _call("PUT", f"peers/{segment(peer)}/card", {"peer_card": entries})
    text = "Replace the peer card. This sends all of it, so check that it has not grown since."
    return Step(text, "source", call)


def _peer(memory: Claim) -> str:
    return memory.about or memory.view.person or "PEER_ID"


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    generated={
        view.name: _DREAMED
        for view in (*layout.LEVELS.values(), layout.CARD)
        if view.stage == "derived"
    },
    caution="Deleting the conversation is not enough: what was derived from it stays.",
)
