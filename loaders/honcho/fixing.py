"""The calls that correct a workspace. A conclusion cannot be edited, only deleted and added."""

from memlens.reading.service import segment
from memlens.records import Claim, View
from memlens.vendor.fixing import Fixing, Request, Step, curl

from . import layout
from .workspace import Pair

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
    changed = [copy.memory for copy in request.copies if not copy.is_new]
    steps = [_SET_UP, *(_delete(memory) for memory in changed if not layout.is_card(memory.view))]
    added = [
        {"content": text, "observer_id": observer, "observed_id": observed}
        for text, (observer, observed) in dict.fromkeys(_additions(request, changed))
    ]
    for start in range(0, len(added), layout.BATCH):
        add = _call("POST", "conclusions", {"conclusions": added[start : start + layout.BATCH]})
        steps.append(Step("Add what is true instead.", "ran", add))
    cards = {
        (memory.view, _pair(memory)): None for memory in changed if layout.is_card(memory.view)
    }
    return [*steps, *(_card(request, view, pair) for view, pair in cards)]


def _delete(memory: Claim) -> Step:
    text = f"Delete the conclusion “{memory.text}”"
    if not memory.native_id:
        return Step(f"{text} This export lacks its id, which `memlens pull` fetches.", "unknown")
    return Step(text, "ran", _call("DELETE", f"conclusions/{segment(memory.native_id)}"))


def _additions(request: Request, changed: list[Claim]) -> list[tuple[str, Pair]]:
    worded = [
        c for c in request.copies if c.text and (c.is_new or not layout.is_card(c.memory.view))
    ]
    added = [(copy.text, _pair(copy.memory)) for copy in worded]
    if not request.correction:
        return added
    # An observer searches only its own conclusions, so each one needs the correction.
    served = {pair for _, pair in added}
    subjects = {(copy.memory.owner, _pair(copy.memory)[1]) for copy in worded}
    pairs = (_pair(m) for m in changed or request.held if (m.owner, _pair(m)[1]) in subjects)
    return added + [(request.correction, pair) for pair in pairs if pair not in served]


def _card(request: Request, view: View, pair: Pair) -> Step:
    new = {copy.memory.id: copy.text for copy in request.copies}
    entries = [
        f"{memory.kind.upper()}: {text}" if memory.kind else text
        for memory in request.held
        if memory.view.key == view.key and _pair(memory) == pair
        if (text := new.get(memory.id, memory.text))
    ]
    observer, observed = pair
    route = f"peers/{segment(observer)}/card?target={segment(observed)}"
    whose = "own card" if observer == observed else f"card of {observed}"
    text = f"Replace {observer}'s {whose}. This sends all of it, so check that it has not grown."
    return Step(text, "ran", _call("PUT", route, {"peer_card": entries}))


def _pair(memory: Claim) -> Pair:
    observed = memory.about or memory.view.person or "PEER_ID"
    return memory.writer or observed, observed


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    generated={
        view.name: _DREAMED
        for view in (*layout.LEVELS.values(), *layout.CARDS)
        if view.stage == "derived"
    },
    caution="Deleting the conversation is not enough: what was derived from it stays.",
)
