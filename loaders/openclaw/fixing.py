"""A workspace's Markdown, and the files that only OpenClaw's own agent may change."""

import re

from memlens.reading.export import folder_of, name_of
from memlens.records import View
from memlens.runtime.shell import command
from memlens.vendor.fixing import Copy, Fixing, Request, Shelf, Step, Syntax, instruction

from . import layout
from .locking import pausing
from .trust import RECORDED, distrusts

_ENTRIES = Syntax(
    above=r"\s*<!--\s*(?:openclaw-memory-(?:promotion|lineage):|observed:).*-->\s*$",
)
_ASK = (
    "Have the agent make the change. Run this in your own terminal, since OpenClaw also distrusts "
    "a write that it cannot tell is its owner's. Check that --agent names this workspace's agent. "
    "Add --local if the gateway is not running, and --profile NAME if you use one."
)


def _steps(request: Request) -> list[Step]:
    orders: dict[str, list[str]] = {}
    steps = []
    for copy in request.copies:
        if name := re.search(rf"(?:^|/)({RECORDED})$", copy.memory.path):
            orders.setdefault(copy.memory.owner or "main", []).append(_order(name[1], copy))
        else:
            steps.append(Step(instruction(copy), "unknown"))
    for agent, own in orders.items():
        # A shell's write is an outside edit too, and a page from the web taints the whole turn.
        words = f"Use only your read and edit tools. {' '.join(own)} Change nothing else."
        call = command("openclaw", "agent", "--agent", agent, "--message", " ".join(words.split()))
        steps.append(Step(_ASK, "ran", call=call))
    return steps


def _order(name: str, copy: Copy) -> str:
    if copy.is_new:
        return f"In {name}, add “{copy.text}”"
    old = f"“{copy.memory.text}” (line {copy.memory.line})"
    return f"In {name}, change {old} to “{copy.text}”" if copy.text else f"In {name}, remove {old}."


def _shelf(view: View, path: str) -> Shelf | None:
    if name_of(path).lower() not in layout.START_NAMES:
        return None
    # Search finds any note, but only a dated one is sent after a reset or promoted by dreaming.
    name = f"moved-from-{view.kept_in.lower()}"
    return Shelf(f"{folder_of(path)}memory/{name}", layout.TOPICS)


FIXING = Fixing(
    syntax=lambda _view: _ENTRIES,
    steps=_steps,
    pausing=pausing,
    distrusts=distrusts,
    shelf=_shelf,
    generated={
        layout.MEMORY.name: "Dreaming promotes notes into it, so a copy in one can return.",
        layout.RECALL_STORE.name: "OpenClaw fills it from the notes that a search returns.",
    },
    caution=(
        "Do not replace MEMORY.md, USER.md or a note by hand or from a download: OpenClaw "
        "2026.8.1 and later can then stop using it. Fix its own folder, or ask its agent."
    ),
)
