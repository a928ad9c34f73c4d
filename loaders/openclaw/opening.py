"""The workspace files that open each kind of session."""

from collections.abc import Sequence

from memlens.prompting import Kind, Opening, Prompting, Search, Session, Settings, Source

from . import layout
from .budget import StartBudget
from .recent import recent_notes
from .releases import SMALL_BUDGETS, VERSIONS, limits_for

# Files are shown in another order than the one in which they spend the budget.
_SHOWN = ("AGENTS", "SOUL", "IDENTITY", "USER", "TOOLS", "BOOTSTRAP", "MEMORY", "HEARTBEAT")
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
    blocks = list(filter(None, taken))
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
    daily = [source for source in sources if source.view.name not in starting]
    if limits.kind == "reset":
        recent = recent_notes(daily, limits, session.day)
        blocks, notes = blocks + recent.blocks, [*notes, _ON_RESET, *recent.notes]
    elif daily:
        notes.append("Daily notes are sent unasked only after a reset.")
    return Opening(blocks, notes, limits.total, separator="\n")


_MEMORY_SEARCH = Search(
    method="OpenClaw mixes embeddings and keywords over chunks of the notes, and returns six. "
    "memlens matches keywords, statement by statement."
)
_SEARCHED = (layout.DAILY, layout.TOPICS, layout.CONTACTS, layout.SESSION_NOTES, layout.REPORTS)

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
