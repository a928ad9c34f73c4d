"""The workspace files that open each kind of session."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.prompting import Kind, Opening, Prompting, Search, Session, Settings, Source

from . import layout
from .budget import StartBudget
from .recent import recent_notes
from .releases import SMALL_BUDGETS, VERSIONS, limits_for
from .stock import is_untouched

# Files are shown in another order than the one in which they spend the budget.
_SHOWN = ("AGENTS", "SOUL", "IDENTITY", "USER", "TOOLS", "BOOTSTRAP", "MEMORY", "HEARTBEAT")
_OUTLIVED = (
    "This script is for the first conversation only, yet the assistant already has memories. "
    "Delete the file, or every session is told to start from nothing."
)
# Stock instructions and a stock persona work as they are. These are meant to be filled in.
_FORMS = ("IDENTITY.md", "USER.md", "TOOLS.md")
_UNFILLED = "This is still OpenClaw's blank template. Fill it in, or empty it."
_ON_RESET = (
    "Daily notes are added when a reset starts a turn by itself. In release 2026.9.6, /reset soft "
    "does, and a bare /new does not."
)


def opening(sources: Sequence[Source], settings: Settings, session: Session) -> Opening:
    starting = {view.name: view for view in layout.START_FILES}
    files = {source.view.kept_in: source for source in sources if source.view.name in starting}
    limits = limits_for(settings, files, session)
    budget = StartBudget(limits)
    taken = [
        budget.take(files[view.kept_in]) if view.kept_in in files else budget.miss(view)
        for view in layout.START_FILES
    ]
    daily = [source for source in sources if source.view.name not in starting]
    has_memories = bool(daily) or layout.MEMORY.kept_in in files
    blocks = [replace(b, caution=_caution(b.source) * has_memories) for b in filter(None, taken)]
    if limits.release >= SMALL_BUDGETS:
        blocks.sort(key=lambda block: _SHOWN.index(block.source.view.kept_in.removesuffix(".md")))
    release = ".".join(map(str, limits.release))
    named = session.version or settings.get("release")
    notes = [f"By the rules of release {release}" + ("." if named else ", which is assumed.")]
    if "folder" not in settings:
        notes.append(
            "The export does not say where the workspace lies, so headings lack that path, and "
            "the short notices for missing files are left out."
        )
    if limits.kind == "reset":
        recent = recent_notes(daily, limits, session.day)
        blocks, notes = blocks + recent.blocks, [*notes, _ON_RESET, *recent.notes]
    elif daily:
        notes.append("Daily notes are sent unasked only after a reset.")
    return Opening(blocks, notes, limits.total, separator="\n")


def _caution(source: Source) -> str:
    """What is wrong with sending a file once the workspace is in use."""
    name = source.view.kept_in
    if name == layout.BOOTSTRAP.kept_in:
        return _OUTLIVED
    return _UNFILLED if name in _FORMS and is_untouched(name, source.text) else ""


_MEMORY_SEARCH = Search(
    method="OpenClaw mixes embeddings and keywords over chunks of the notes, and returns six. "
    "memlens matches keywords, statement by statement."
)
_SEARCHED = (
    *(layout.MEMORY, layout.USER),
    *(layout.DAILY, layout.TOPICS, layout.CONTACTS, layout.SESSION_NOTES, layout.REPORTS),
)

PROMPTING = Prompting(
    opening=opening,
    has_total_budget=True,
    searches={view.name: _MEMORY_SEARCH for view in _SEARCHED},
    kinds={
        "main": Kind("Main"),
        "reset": Kind("After a reset", dated=True),
        "group": Kind("Group chat"),
        "cron": Kind("Scheduled job"),
        "subagent": Kind("Subagent"),
    },
    versions=VERSIONS,
)
