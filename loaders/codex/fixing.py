"""How Codex's memory is changed. It generates its files, so a correction goes in a note."""

import re
from datetime import UTC, datetime

from memlens.records import Claim
from memlens.vendor.fixing import Fixing, Request, Step, by_hand
from memlens.vendor.guide import GuideFormat, with_section

from .layout import GENERATED, INSTRUCTIONS, NOTES_FOLDER

_WHY = "Codex generates it, so memlens leaves the file alone. It changes once a note is worked in."
_GENERATED = {view.name: _WHY for view in GENERATED}
_WAIT = (
    "Start a new Codex session later, and import again. Codex works notes in as a session starts, "
    "unless it did so recently. Until then, sessions get the old summary."
)
_CAUTION = (
    "A note does not change Codex's rollout summaries or raw memories, which keep their words "
    "until Codex drops them. The note holds the old words too, and Codex never deletes it."
)


def steps(request: Request) -> list[Step]:
    others = [copy for copy in request.copies if copy.memory.view.name not in _GENERATED]
    own = by_hand(Request(request.claim, request.correction, others))
    generated = [copy.memory for copy in request.copies if copy not in others]
    if not request.copies:
        # The note needs no entry's wording approved, since Codex words its own.
        generated = [memory for memory in request.held if memory.view.name in _GENERATED]
    name = f"{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}-correction.md"
    for folder in dict.fromkeys(map(_folder_of, generated)):
        where = (
            f"Save these words as {folder}{NOTES_FOLDER}{name}, in the folder that you imported."
        )
        own.append(Step(where, "ran", say=_note(request)))
    return [*own, Step(_WAIT, "ran"), Step(_CAUTION, "source")] if generated else own


def _folder_of(memory: Claim) -> str:
    is_nested = "/" in memory.view.kept_in
    inner = memory.view.kept_in.partition("/")[0]
    at = f"/{memory.path.lower()}".rfind(f"/{inner}/" if is_nested else "/")
    return memory.path[: max(0, at)]


def _note(request: Request) -> str:
    """Old words stand in a code block, so that the note is not read as asserting them again."""
    copies = [copy for copy in request.copies if copy.memory.view.name in _GENERATED]
    if request.is_tidying:
        old = [f"{c.memory.place}: {c.memory.text}" for c in copies if not c.is_new]
        heading = "Remove only these entries, and keep any other that says the same"
        new = [copy.text for copy in copies]
    else:
        old = [request.claim]
        heading = "Remove this from memory, and keep whatever else an entry says"
        new = [request.correction or ""]
    quoted = "\n".join(dict.fromkeys(" ".join(text.split()) for text in old))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", quoted))])
    added = "\n".join(f"- {text}" for text in dict.fromkeys(new) if text)
    parts = [
        quoted and f"## {heading}\n\n{fence}\n{quoted}\n{fence}",
        added and f"## Remember this, and draw no wider rule\n\n{added}",
    ]
    return "\n\n".join(filter(None, parts))


FIXING = Fixing(steps=steps, generated=_GENERATED, read_only=frozenset(_GENERATED))

GUIDE = GuideFormat(
    title="Codex's AGENTS.md",
    file_name="AGENTS.md",
    steps=(
        "Add this section to ~/.codex/AGENTS.md, or to AGENTS.override.md if you have one, in "
        "place of any earlier guide. Only a new session sees it."
    ),
    view=INSTRUCTIONS.name,
    compose=with_section,
)
